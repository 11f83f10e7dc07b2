// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "../lib/suggest.h"
#include "../lib/util.h"
#include "field.h"

/* Only a damaged file nests anonymous members so deeply. */
#define NESTING_MAX	32
#define LISTED_MAX	12

struct walk {
	struct member at;	/* its offset counts from the root */
	char *walked;		/* the path so far, for messages */
	struct field_error error;
};

static __printf(3, 4) bool refuse(struct walk *walk, char *hint, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	if (vasprintf(&walk->error.cause, fmt, args) < 0)
		must(NULL);
	va_end(args);
	walk->error.hint = hint;
	return false;
}

/* Append the members that can be named, including those of anonymous structs and unions. */
static void flatten(const struct member *outer, unsigned int depth, struct member **all,
		    size_t *total)
{
	size_t count;
	struct member *members = outer->type.ops->members(outer->type, &count);

	for (size_t i = 0; i < count; i++) {
		members[i].bit_offset += outer->bit_offset;
		if (*members[i].name)
			*APPEND(*all, *total) = members[i];
		else if (depth < NESTING_MAX)
			flatten(&members[i], depth + 1, all, total);
	}
	free(members);
}

static char *member_hint(const char *typed, const struct member *members, size_t count)
{
	struct suggestions close = { .typed = typed };
	char *hint;

	for (size_t i = 0; i < count; i++)
		suggest_offer(&close, members[i].name);
	if (close.count || !count || count > LISTED_MAX)
		return suggest_text(&close);

	hint = xasprintf("it has %s", members[0].name);
	for (size_t i = 1; i < count; i++) {
		char *longer = xasprintf("%s, %s", hint, members[i].name);

		free(hint);
		hint = longer;
	}
	return hint;
}

static bool enter_member(struct walk *walk, const char *name)
{
	struct member *members = NULL;
	size_t count = 0, i;

	flatten(&walk->at, 0, &members, &count);
	for (i = 0; i < count && strcmp(members[i].name, name) != 0; i++)
		;
	if (i < count)
		walk->at = members[i];
	else
		refuse(walk, member_hint(name, members, count), "%s has no field '%s'",
		       walk->walked, name);
	free(members);
	return i < count;
}

static bool enter_element(struct walk *walk, const struct type_info *array, const char *text)
{
	const uint64_t size = array->element.ops->describe(array->element).size;
	uint64_t index, bits;

	if (!parse_u64(text, 0, &index))
		return refuse(walk, xasprintf("name an element, as in %s.0", walk->walked),
			      "%s is an array, and '%s' is not an index", walk->walked, text);
	if (array->count && index >= array->count)
		return refuse(walk, xasprintf("the last is %s.%" PRIu64, walk->walked,
					      array->count - 1),
			      "%s has %" PRIu64 " elements", walk->walked, array->count);
	if (!size)
		return refuse(walk, NULL, "the elements of %s have no size", walk->walked);
	if (__builtin_mul_overflow(index, 8 * size, &bits) ||
	    __builtin_add_overflow(walk->at.bit_offset, bits, &walk->at.bit_offset))
		return refuse(walk, NULL, "the index %s is too large", text);
	walk->at.type = array->element;
	return true;
}

static bool refuse_pointer(struct walk *walk, const char *rest)
{
	walk->error.after_pointer = rest;
	return refuse(walk, NULL, "%s is a pointer", walk->walked);
}

/* @rest is the path from @step on. */
static bool enter(struct walk *walk, const char *step, const char *rest)
{
	const struct type_info info = walk->at.type.ops->describe(walk->at.type);

	switch (info.kind) {
	case TYPE_STRUCT:
	case TYPE_UNION:
		if (*rest == '[' || isdigit((unsigned char)*step))
			return refuse(walk, NULL, "%s is not an array", walk->walked);
		return enter_member(walk, step);
	case TYPE_ARRAY:
		return enter_element(walk, &info, step);
	case TYPE_POINTER:
		return refuse_pointer(walk, rest);
	default:
		return refuse(walk, NULL, "%s has no fields or elements", walk->walked);
	}
}

static bool follow(struct walk *walk, const char *root, const char *path)
{
	for (const char *at = path; *at;) {
		const bool arrow = at == path && at[0] == '-' && at[1] == '>';
		const char *name = at + 1 + arrow;
		const size_t len = strcspn(name, ".[]");
		const bool bracket = *at == '[';
		char *step;
		bool found;

		free(walk->walked);
		walk->walked = xasprintf("%s%.*s", root, (int)(at - path), path);
		if (!len || (!bracket && !arrow && *at != '.') || bracket != (name[len] == ']'))
			return refuse(walk, NULL, "expected .FIELD, .INDEX or [INDEX] after %s",
				      walk->walked);

		step = xstrndup(name, len);
		found = enter(walk, step, at);
		free(step);
		if (!found)
			return false;
		at = name + len + bracket;
	}
	return true;
}

bool field_find(struct type type, const char *root, const char *path, struct field *field,
		struct field_error *error)
{
	struct walk walk = { .at.type = type };
	const bool found = follow(&walk, root, path);

	free(walk.walked);
	if (!found) {
		if (error)
			*error = walk.error;
		else
			field_error_free(&walk.error);
		return false;
	}

	*field = (struct field){
		.offset = walk.at.bit_offset / 8,
		.bits = walk.at.bit_size,
		.type = walk.at.type,
	};
	if (field->bits) {
		field->first_bit = walk.at.bit_offset % 8;
		field->size = (field->first_bit + field->bits + 7) / 8;
	} else {
		field->size = type.ops->describe(walk.at.type).size;
	}
	return true;
}

void field_error_free(struct field_error *error)
{
	free(error->cause);
	free(error->hint);
	*error = (struct field_error){};
}

/* One step inwards, or NULL. Of a union's members, or of bit fields, it takes the first. */
static char *step_to(struct type *type, uint64_t *offset)
{
	const struct type_info info = type->ops->describe(*type);
	struct member *members = NULL;
	char *step = NULL;
	size_t count = 0;

	if (info.kind == TYPE_ARRAY) {
		const uint64_t size = info.element.ops->describe(info.element).size;

		if (!size)
			return NULL;
		step = xasprintf("[%" PRIu64 "]", *offset / size);
		*offset %= size;
		*type = info.element;
	} else if (info.kind == TYPE_STRUCT || info.kind == TYPE_UNION) {
		flatten(&(struct member){ .type = *type }, 0, &members, &count);
	}

	for (size_t i = 0; i < count && !step; i++) {
		const struct member *member = &members[i];
		const uint64_t start = member->bit_offset / 8;
		const uint64_t size = member->bit_size ?
				      (member->bit_offset % 8 + member->bit_size + 7) / 8 :
				      member->type.ops->describe(member->type).size;

		if (*offset - start >= size)
			continue;
		step = xasprintf(".%s", member->name);
		*offset -= start;
		*type = member->type;
	}
	free(members);
	return step;
}

char *field_path_at(struct type type, uint64_t offset)
{
	const uint64_t size = type.ops->describe(type).size;
	char *path = xstrdup(""), *step;

	if (size && offset >= size)
		return path;
	for (int depth = 0; depth < NESTING_MAX && (step = step_to(&type, &offset)); depth++) {
		char *longer = xasprintf("%s%s", path, step);

		free(step);
		free(path);
		path = longer;
	}
	return path;
}

/* They may come from different files, and a pointer may know no more of a struct than its name. */
static bool is_same_type(const struct type_info *a, const struct type_info *b)
{
	if (*a->name || *b->name)
		return !strcmp(a->name, b->name);
	return a->kind == b->kind && a->size == b->size;
}

static enum presence presence_at(struct type outer, uint64_t offset,
				 const struct type_info *wanted, unsigned int depth)
{
	const struct type_info info = outer.ops->describe(outer);
	enum presence best = PRESENT_NOT;
	struct member *members;
	size_t count;

	if (depth == NESTING_MAX || (info.size && offset >= info.size))
		return PRESENT_NOT;
	if (!offset && is_same_type(&info, wanted))
		return PRESENT;

	if (info.kind == TYPE_POINTER || info.kind == TYPE_ARRAY) {
		const struct type_info element = info.element.ops->describe(info.element);

		if (info.kind == TYPE_ARRAY && element.size)
			return presence_at(info.element, offset % element.size, wanted, depth + 1);
		return !offset && is_same_type(&element, wanted) ? PRESENT_BY_POINTER : PRESENT_NOT;
	}

	members = outer.ops->members(outer, &count);
	for (size_t i = 0; i < count; i++) {
		const uint64_t start = members[i].bit_offset / 8;

		if (start <= offset)
			best = max(best, presence_at(members[i].type, offset - start, wanted,
						     depth + 1));
	}
	free(members);
	return best;
}

enum presence type_presence(struct type outer, uint64_t offset, const struct type_info *wanted)
{
	return presence_at(outer, offset, wanted, 0);
}

bool type_is_open_ended(struct type type)
{
	const struct type_info info = type.ops->describe(type);
	struct member *members;
	bool open = false;
	size_t count;

	if (info.kind != TYPE_STRUCT && info.kind != TYPE_UNION)
		return info.kind == TYPE_ARRAY && !info.count;
	members = type.ops->members(type, &count);
	for (size_t i = 0; i < count; i++) {
		if (info.kind == TYPE_UNION || i == count - 1)
			open |= type_is_open_ended(members[i].type);
	}
	free(members);
	return open;
}
