// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>

#include "../lib/kcore.h"
#include "../lib/util.h"
#include "array.h"
#include "locate.h"
#include "lookup.h"

/* Is "NAME[N]" an element that can hold a pointer? */
static bool is_element(const char *module, const char *name, const char *index)
{
	const struct type_list list =
		find_types(LOOKUP_VARIABLE, symbol_module(module, name), name);
	struct field field;
	const bool is = list.count && field_find(list.types[0], name, index, &field, NULL) &&
			field.size == sizeof(void *);

	free(list.types);
	return is;
}

void array_settle_index(struct expression *e)
{
	struct hwbp_spec *spec = &e->spec;
	char *index = strchr(spec->symbol, '['), *name;

	if (!e->index_or_count ||
	    spec->symbol + symbol_name_length(spec->module, spec->symbol) != index)
		return;
	name = xstrndup(spec->symbol, index - spec->symbol);
	if (is_element(spec->module, name, index)) {
		print_warning("%s is that one element; for the first %u, write %s[*%u]",
			      spec->symbol, e->index_or_count, name, e->index_or_count);
	} else {
		*index = '\0';
		spec->nr_elements = e->index_or_count;
		e->is_array = true;
	}
	free(name);
}

/* @known is 0 if the type does not tell. */
static int settle_count(struct route *route, uint64_t known)
{
	struct hwbp_spec *spec = route->spec;

	if (known && spec->nr_elements > known) {
		print_error("%s has only %" PRIu64 " elements", route->name, known);
		return -1;
	}
	if (spec->nr_elements)
		return 0;
	if (known && known <= HWBP_ELEMENTS_MAX) {
		spec->nr_elements = known;
		return 0;
	}
	if (known)
		print_error("%s has %" PRIu64 " elements, and a watch takes at most %u",
			    route->name, known, HWBP_ELEMENTS_MAX);
	else
		print_error("no type tells how many elements %s has", route->name);
	print_hint("give the count, as in %s[*64]", route->name);
	return -1;
}

static int read_pointer(const struct route *route, unsigned long *address)
{
	if (kcore_read(*address, address, sizeof(*address)))
		return -1;
	if (*address)
		return 0;
	print_error("a pointer on the way to %s is NULL just now", route->name);
	return -1;
}

/* The module follows the array's own pointers, and no others. */
static int settle_place(struct route *route, bool is_pointer)
{
	struct hwbp_spec *spec = route->spec;

	if (!spec->nr_arrows && !is_pointer && !spec->until.name[0])
		return 0;
	if (locate_symbol(spec))
		return -1;
	for (unsigned int i = 0; i < spec->nr_arrows; i++) {
		if (read_pointer(route, &spec->offset))
			return -1;
		spec->offset += spec->arrows[i];
	}
	if (is_pointer && read_pointer(route, &spec->offset))
		return -1;
	spec->nr_arrows = 0;
	spec->until = (struct hwbp_function){};
	print_warning("%s is at 0x%lx now, and the watch stays there if it is replaced",
		      route->name, spec->offset);
	return 0;
}

int array_enter(struct route *route)
{
	const struct type type = route->field.type;
	struct type_info info = {};
	char *name;

	if (type.ops) {
		info = type.ops->describe(type);
		if ((info.kind != TYPE_ARRAY && info.kind != TYPE_POINTER) ||
		    info.element.ops->describe(info.element).kind != TYPE_POINTER) {
			print_error("%s is not an array of pointers", route->name);
			return -1;
		}
	}
	if (settle_count(route, info.count) || settle_place(route, info.kind == TYPE_POINTER))
		return -1;

	route->field = (struct field){ .size = sizeof(void *), .type = info.element };
	route->room = 0;
	name = xasprintf("%s[*]", route->name);
	free(route->name);
	route->name = name;
	return 0;
}
