// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "../lib/text.h"
#include "../lib/util.h"
#include "lookup.h"
#include "route.h"

static bool advance(struct hwbp_spec *spec, uint64_t offset)
{
	if (!spec->nr_arrows)
		return !__builtin_add_overflow(spec->offset, offset, &spec->offset);
	spec->arrows[spec->nr_arrows - 1] = offset;
	return offset <= HWBP_ARROW_OFFSET_MAX;
}

/* Older code ends a struct in an array of one element, where newer code has a flexible one. */
static uint64_t room_from(const struct field *field, const struct type_list *types)
{
	const bool is_array = field->type.ops->describe(field->type).kind == TYPE_ARRAY;
	uint64_t size = 0;

	for (size_t i = 0; i < types->count; i++) {
		if (type_is_open_ended(types->types[i]))
			return 0;
		size = MAX(size, types->types[i].ops->describe(types->types[i]).size);
	}
	if (size <= field->offset ||
	    (is_array && field->type.ops->describe(field->type).count == 1 &&
	     size - field->offset < field->size + sizeof(uint64_t)))
		return 0;
	return size - field->offset;
}

void route_free(struct route *route)
{
	free(route->name);
	free(route->holder.types.types);
	free(route->holder.path);
}

static void note_holder(struct route *route, const struct type_list *types, const char *path)
{
	struct type_list *kept = &route->holder.types;

	free(kept->types);
	*kept = (struct type_list){};
	for (size_t i = 0; i < types->count; i++)
		*APPEND(kept->types, kept->count) = types->types[i];
	free(route->holder.path);
	route->holder.path = xstrdup(path);
	route->holder.start = route->spec->nr_arrows ? 0 : route->spec->offset;
}

int route_enter(struct route *route, const struct type_list *types, const char *path,
		const char *where)
{
	char *name;

	if (agree_on_field(types, route->name, path, where, &route->field))
		return -1;
	note_holder(route, types, path);
	route->room = *path ? room_from(&route->field, types) : 0;
	name = xasprintf("%s%s", route->name, path);
	free(route->name);
	route->name = name;
	if (advance(route->spec, route->field.offset))
		return 0;
	print_error("%s is beyond the end of the address space", name);
	return -1;
}

static bool has_fields(const struct type_info *info)
{
	return info->kind == TYPE_STRUCT || info->kind == TYPE_UNION;
}

struct type_list route_pointee(const struct route *route, const char *chain)
{
	const struct type_info info = route->field.type.ops->describe(route->field.type);
	struct type_list list = {};
	struct type_info pointee;

	if (info.kind != TYPE_POINTER) {
		print_error("%s is not a pointer", route->name);
		if (text_after(chain, "->") && (has_fields(&info) || info.kind == TYPE_ARRAY))
			print_hint("write %s%s.%s", route->name, has_fields(&info) ? "" : "[0]",
				   chain + 2);
		return list;
	}

	pointee = info.element.ops->describe(info.element);
	if (!has_fields(&pointee)) {
		print_error("%s does not point to a struct or union", route->name);
		print_hint("name the type, as in STRUCT@TARGET->FIELD, or give offsets and /LEN");
		return list;
	}
	/* Where the pointer was declared, the struct may have been no more than a name. */
	if (!pointee.size)
		return require_type(route->module, pointee.name);
	*APPEND(list.types, list.count) = info.element;
	return list;
}

int route_follow(struct route *route, const struct type_list *first, const char *chain,
		 bool starts_inside)
{
	const char *rest = strstr(chain + 1, "->") ?: strchr(chain, '\0');
	struct type_list next;
	char *step;
	int err;

	if (!text_after(chain, "->")) {
		print_error("%s is a pointer", route->name);
		hint_arrow(route->name, "", "", chain);
		return -1;
	}
	/* The parser has counted the arrows. */
	if (!starts_inside)
		route->spec->nr_arrows++;
	step = xstrndup(chain, rest - chain);
	err = route_enter(route, first, step, "");
	free(step);
	if (err || !*rest)
		return err;

	next = route_pointee(route, rest);
	err = next.count ? route_follow(route, &next, rest, false) : -1;
	free(next.types);
	return err;
}

static void warn_of_bits(const char *name, const struct field *field)
{
	const uint64_t mask = UINT64_MAX >> (64 - MIN(field->bits, 64)) << field->first_bit;

	print_warning("%s is a bit field, so accesses to its neighbours are hits too", name);
	print_hint("its mask in the values is 0x%" PRIx64, mask);
}

int route_finish(struct route *route, const struct hwbp_spec *typed, uint64_t *field_size)
{
	const struct field *field = &route->field;
	struct hwbp_spec *spec = route->spec;

	for (unsigned int i = 0; i < typed->nr_arrows; i++)
		spec->arrows[spec->nr_arrows++] = typed->arrows[i];
	if (!field->type.ops)
		return 0;

	if (typed->nr_arrows) {
		/* An unsigned long may hold an address too. */
		if (field->size == sizeof(void *) && !field->bits)
			return 0;
		print_error("%s is not a pointer", route->name);
		return -1;
	}
	if (field->bits % 8 || field->first_bit)
		warn_of_bits(route->name, field);
	if (spec->len)
		return 0;
	if (!field->size) {
		print_error("%s has no fixed size", route->name);
		print_hint("name an element, or give /LEN after the target");
		return -1;
	}
	spec->len = MIN(field->size, UINT_MAX);
	*field_size = field->size;
	return 0;
}
