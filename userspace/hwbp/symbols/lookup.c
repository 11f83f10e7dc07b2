// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <string.h>

#include "../lib/util.h"
#include "btf.h"
#include "guess.h"
#include "image.h"
#include "lookup.h"

/* A search goes through all types, and a walk of the kernel's lists asks for one many times. */
struct type_list find_types(enum type_lookup what, const char *module, const char *name)
{
	static struct search_result {
		char *key;
		struct type_list found;
	} *results;
	static size_t result_count;
	char *key = xasprintf("%d:%s:%s", what, module ?: "", name);
	struct type_list found = {}, copy = {};

	for (size_t i = 0; i < result_count; i++) {
		if (!strcmp(results[i].key, key))
			found = results[i].found;
	}
	if (!found.count) {
		kernel_btf_find(what, module, name, &found);
		if (!found.count)
			image_find(what, module, name, &found);
		if (found.count)
			*APPEND(results, result_count) =
				(struct search_result){ xstrdup(key), found };
	}
	for (size_t i = 0; i < found.count; i++)
		*APPEND(copy.types, copy.count) = found.types[i];
	free(key);
	return copy;
}

void explain_sources(const char *module)
{
	if (kernel_btf_missing())
		print_hint("%s", kernel_btf_missing());
	if (debuginfo_missing())
		print_hint("%s", debuginfo_missing());
	else if (!image_dwarf(module))
		print_hint("no DWARF was found for %s: %s FILE gives it", module ?: "the kernel",
			   module ? "--module" : "--vmlinux");
}

struct type_list require_type(const char *module, const char *name)
{
	const struct type_list list = find_types(LOOKUP_TYPE, module, name);

	if (!list.count) {
		print_error("no struct, union or typedef is called '%s'", name);
		guess_type_name(name);
		explain_sources(module);
	}
	return list;
}

static const char *pointee_name(struct type type)
{
	const struct type_info info = type.ops->describe(type);

	return info.kind == TYPE_POINTER ? info.element.ops->describe(info.element).name : "";
}

static bool is_same_field(const struct field *a, const struct field *b)
{
	return a->offset == b->offset && a->size == b->size && a->first_bit == b->first_bit &&
	       a->bits == b->bits && !strcmp(pointee_name(a->type), pointee_name(b->type));
}

void hint_arrow(const char *root, const char *path, const char *where, const char *rest)
{
	if (*rest == '.' && !isdigit((unsigned char)rest[1]))
		print_hint("write %s%s%s->%s", root, path, where, rest + 1);
	else
		print_hint("a pointer takes no index: give the offset in bytes, and /LEN");
}

static void show_field_error(const struct field_error *error, const char *root, const char *path,
			     const char *where)
{
	print_error("%s", error->cause);
	if (error->hint)
		print_hint("%s", error->hint);
	if (error->after_pointer) {
		char *walked = xstrndup(path, error->after_pointer - path);

		hint_arrow(root, walked, where, error->after_pointer);
		free(walked);
	}
}

int agree_on_field(const struct type_list *list, const char *root, const char *path,
		   const char *where, struct field *field)
{
	struct field_error error = {};
	bool found = false, differs = false;

	for (size_t i = 0; i < list->count; i++) {
		struct field other;

		if (!field_find(list->types[i], root, path, &other, error.cause ? NULL : &error))
			continue;
		differs |= found && !is_same_field(&other, field);
		*field = other;
		found = true;
	}

	if (differs) {
		print_error("%zu types are called %s, and they disagree about %s%s", list->count,
			    list->types[0].ops->describe(list->types[0]).name, root, path);
		print_hint("put MODULE: before the type, or give TARGET+OFFSET/LEN");
	} else if (!found) {
		show_field_error(&error, root, path, where);
	}
	field_error_free(&error);
	return found && !differs ? 0 : -1;
}
