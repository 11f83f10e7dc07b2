/* SPDX-License-Identifier: GPL-2.0 */
/* JSON output through json-c, which a build may lack. */
#ifndef HWBP_LIB_JSON_H
#define HWBP_LIB_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct json;

/* Call this on --json. Without json-c it says so and returns false, and the rest do nothing. */
bool json_available(void);

/* An empty object. */
struct json *json_new(void);

/* Add to an object, or with a NULL @key to an array. The parent owns what is returned. */
struct json *json_add_object(struct json *parent, const char *key);
struct json *json_add_array(struct json *parent, const char *key);
/* Any bytes may be passed: see text_utf8(). NULL gives null. */
void json_add_string(struct json *parent, const char *key, const char *value);
void json_add_int(struct json *parent, const char *key, int64_t value);
void json_add_u64(struct json *parent, const char *key, uint64_t value);
void json_add_bool(struct json *parent, const char *key, bool value);
/* With six decimals. */
void json_add_double(struct json *parent, const char *key, double value);
/* As a string, "0x...": many readers round numbers to 53 bits. */
void json_add_hex(struct json *parent, const char *key, uint64_t value);

/*
 * An array with an object for each of @count @items, of @size bytes each. A tree takes ten times
 * the memory of its text, so @fill makes them one at a time, in json_print(). The items must last
 * until then.
 */
void json_add_each(struct json *parent, const char *key, const void *items, size_t count,
		   size_t size, void (*fill)(struct json *object, const void *item));

/* Print @root on one line, and free it. */
void json_print(FILE *out, struct json *root);

#endif
