// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "../lib/util.h"
#include "dwarf_locals.h"
#include "heap_type.h"
#include "image.h"
#include "lookup.h"

/* Structs of one size, each name once. */
struct candidates {
	uint64_t size;
	const char *module;	/* whose types are meant */
	struct type_list list;
};

static const char *struct_name(struct type type)
{
	return type.ops->describe(type).name;
}

static bool is_candidate(const struct candidates *candidates, struct type type)
{
	for (size_t i = 0; i < candidates->list.count; i++) {
		if (!strcmp(struct_name(candidates->list.types[i]), struct_name(type)))
			return true;
	}
	return false;
}

/* Is @size that of the struct, with or without the padding at its end? */
static bool has_size(struct type type, uint64_t size)
{
	const uint64_t padded = type.ops->describe(type).size;
	struct member *members, *last;
	size_t count;
	bool fits;

	if (size >= padded)
		return size == padded;
	members = type.ops->members(type, &count);
	last = count ? &members[count - 1] : NULL;
	fits = last && last->bit_offset / 8 + last->type.ops->describe(last->type).size == size;
	free(members);
	return fits;
}

static void consider(struct candidates *candidates, struct type type)
{
	const struct type_info info = type.ops->describe(type);

	if (info.kind == TYPE_STRUCT && *info.name && has_size(type, candidates->size) &&
	    !is_candidate(candidates, type))
		*APPEND(candidates->list.types, candidates->list.count) = type;
}

static void consider_pointee(struct candidates *candidates, struct type pointer)
{
	const struct type_info info = pointer.ops->describe(pointer);

	if (info.kind == TYPE_POINTER)
		consider(candidates, info.element);
}

static void consider_named(const char *name, void *data)
{
	struct candidates *candidates = data;
	const struct type_list found = find_types(LOOKUP_TYPE, candidates->module, name);

	if (found.count == 1)
		consider(candidates, found.types[0]);
	free(found.types);
}

static bool is_known(const struct frame *frame)
{
	return frame && frame->function && !frame->unloaded;
}

/* A copy such as f.isra.0 is of the function f. Without ops if there is not just one. */
static struct type prototype(const struct frame *frame)
{
	char *name = xstrndup(frame->function, strcspn(frame->function, "."));
	const struct type_list found = find_types(LOOKUP_FUNCTION, frame->module, name);
	const struct type type = found.count == 1 ? found.types[0] : (struct type){};

	free(found.types);
	free(name);
	return type;
}

/* Its parameters do not count: they were there before the object. */
static void consider_allocator(struct candidates *candidates, const struct frame *frame)
{
	const struct type function = prototype(frame);
	struct debuginfo *file = image_dwarf(frame->module);
	const struct symtab *table = file ? debuginfo_symbols(file) : NULL;
	const struct symbol *symbol = table ? symtab_find(table, frame->function) : NULL;

	candidates->module = frame->module;
	if (function.ops)
		consider_pointee(candidates, function.ops->describe(function).element);
	if (symbol && !symtab_find_next(table, frame->function, symbol))
		debuginfo_each_local_struct(file, symbol->address + frame->offset - frame->past,
					    consider_named, candidates);
}

static void consider_parameters(struct candidates *candidates, const struct frame *frame)
{
	const struct type function = prototype(frame);
	size_t count = 0;
	struct member *parameters = function.ops ? function.ops->members(function, &count) : NULL;

	for (size_t i = 0; i < count; i++)
		consider_pointee(candidates, parameters[i].type);
	free(parameters);
}

static struct type only_one(const struct candidates *candidates)
{
	return candidates->list.count == 1 ? candidates->list.types[0] : (struct type){};
}

struct type heap_type(uint64_t size, const struct frame *allocator, const struct frame *accessor,
		      const struct frame *freer)
{
	struct candidates made = { .size = size }, used = made, freed = made;
	struct type type;

	if (is_known(allocator))
		consider_allocator(&made, allocator);
	type = only_one(&made);
	if (!made.list.count && is_known(accessor) && is_known(freer) &&
	    strcmp(accessor->function, freer->function) != 0) {
		consider_parameters(&used, accessor);
		consider_parameters(&freed, freer);
		if (used.list.count == 1 && is_candidate(&freed, used.list.types[0]))
			type = only_one(&freed);
	}
	free(made.list.types);
	free(used.list.types);
	free(freed.list.types);
	return type;
}
