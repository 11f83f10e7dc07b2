/* SPDX-License-Identifier: GPL-2.0 */
/* Following a path of fields and array elements through a type. */
#ifndef HWBP_SYMBOLS_FIELD_H
#define HWBP_SYMBOLS_FIELD_H

#include "type.h"

struct field {
	uint64_t offset;
	uint64_t size;		/* 0 if the type does not say */
	/* For a bit field, where it is within those bytes. Otherwise both are 0. */
	unsigned int first_bit, bits;
	struct type type;
};

/* The strings are owned. @hint may be NULL. */
struct field_error {
	char *cause;
	char *hint;
	const char *after_pointer;	/* the rest of the path, if a pointer stopped it */
};

/*
 * @path is empty or like ".a.b[2].c", where ".2" is as good as "[2]". It may start with "->" in
 * place of the dot. Messages call the outermost object @root. @error, which may be NULL, is filled
 * in only if the result is false.
 */
bool field_find(struct type type, const char *root, const char *path, struct field *field,
		struct field_error *error);
void field_error_free(struct field_error *error);

/* The path of the innermost field that holds the byte at @offset, to be freed. It may be empty. */
char *field_path_at(struct type type, uint64_t offset);

/* Whether @type ends in a flexible array, so that an object may be larger than its type. */
bool type_is_open_ended(struct type type);

/* From the least to the most telling. */
enum presence {
	PRESENT_NOT,
	PRESENT_BY_POINTER,	/* a pointer to it is there */
	PRESENT,
};

/* Whether an object of type @wanted starts @offset bytes into one of type @outer. */
enum presence type_presence(struct type outer, uint64_t offset, const struct type_info *wanted);

#endif
