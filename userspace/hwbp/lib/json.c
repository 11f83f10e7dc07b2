// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "json.h"
#include "text.h"
#include "util.h"

#ifdef HAVE_JSON_C

#include <json-c/json.h>

bool json_available(void)
{
	return true;
}

struct json *json_new(void)
{
	return must(json_object_new_object());
}

static struct json *add(struct json *parent, const char *key, struct json_object *value)
{
	struct json_object *to = (struct json_object *)parent;

	if (key ? json_object_object_add(to, key, value) : json_object_array_add(to, value))
		must(NULL);
	return (struct json *)value;
}

struct json *json_add_object(struct json *parent, const char *key)
{
	return add(parent, key, must(json_object_new_object()));
}

struct json *json_add_array(struct json *parent, const char *key)
{
	return add(parent, key, must(json_object_new_array()));
}

static bool is_ascii(const char *s)
{
	while ((unsigned char)(*s - 1) < '~')
		s++;
	return !*s;
}

void json_add_string(struct json *parent, const char *key, const char *value)
{
	char *valid = value && !is_ascii(value) ? text_utf8(value) : NULL;

	add(parent, key, value ? must(json_object_new_string(valid ?: value)) : NULL);
	free(valid);
}

void json_add_int(struct json *parent, const char *key, int64_t value)
{
	add(parent, key, must(json_object_new_int64(value)));
}

void json_add_u64(struct json *parent, const char *key, uint64_t value)
{
	add(parent, key, must(json_object_new_uint64(value)));
}

void json_add_bool(struct json *parent, const char *key, bool value)
{
	add(parent, key, must(json_object_new_boolean(value)));
}

void json_add_double(struct json *parent, const char *key, double value)
{
	char *text = xasprintf("%.6f", value);

	add(parent, key, must(json_object_new_double_s(value, text)));
	free(text);
}

struct each {
	const char *items;
	size_t count, size;
	void (*fill)(struct json *object, const void *item);
};

/* That of json_print(), which has no way to hand it to a serializer. */
static FILE *json_out;

static void print_and_free(struct json *root)
{
	struct json_object *object = (struct json_object *)root;

	fputs(json_object_to_json_string_ext(object, JSON_C_TO_STRING_NOSLASHESCAPE), json_out);
	json_object_put(object);
}

/* @before holds the text that precedes the array. */
static int print_each(struct json_object *array, struct printbuf *before, int level, int flags)
{
	const struct each *each = json_object_get_userdata(array);

	fputs(before->buf, json_out);
	printbuf_reset(before);
	fputc('[', json_out);
	for (size_t i = 0; i < each->count; i++) {
		struct json *object = json_new();

		if (i)
			fputc(',', json_out);
		each->fill(object, each->items + i * each->size);
		print_and_free(object);
	}
	fputc(']', json_out);
	return 0;
}

void json_add_each(struct json *parent, const char *key, const void *items, size_t count,
		   size_t size, void (*fill)(struct json *object, const void *item))
{
	struct each *each = xcalloc(1, sizeof(*each));

	*each = (struct each){ items, count, size, fill };
	json_object_set_serializer((struct json_object *)json_add_array(parent, key), print_each,
				   each, json_object_free_userdata);
}

void json_print(FILE *out, struct json *root)
{
	json_out = out;
	print_and_free(root);
	fputc('\n', out);
}

#else

bool json_available(void)
{
	print_error("--json needs json-c, and this hwbp was built without it");
	print_hint("install libjson-c-dev and build hwbp again");
	return false;
}

struct json *json_new(void) { return NULL; }
struct json *json_add_object(struct json *parent, const char *key) { return NULL; }
struct json *json_add_array(struct json *parent, const char *key) { return NULL; }
void json_add_string(struct json *parent, const char *key, const char *value) { }
void json_add_int(struct json *parent, const char *key, int64_t value) { }
void json_add_u64(struct json *parent, const char *key, uint64_t value) { }
void json_add_bool(struct json *parent, const char *key, bool value) { }
void json_add_double(struct json *parent, const char *key, double value) { }

void json_add_each(struct json *parent, const char *key, const void *items, size_t count,
		   size_t size, void (*fill)(struct json *object, const void *item))
{
}

void json_print(FILE *out, struct json *root) { }

#endif

void json_add_hex(struct json *parent, const char *key, uint64_t value)
{
	char *text = xasprintf("0x%" PRIx64, value);

	json_add_string(parent, key, text);
	free(text);
}
