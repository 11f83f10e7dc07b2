// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>

#include "../lib/file.h"
#include "../lib/symtab.h"
#include "../lib/util.h"
#include "array.h"
#include "btf.h"
#include "function.h"
#include "guess.h"
#include "iomem.h"
#include "locate.h"
#include "lock.h"
#include "lookup.h"
#include "object.h"
#include "resolve.h"
#include "route.h"

/* The most that alignment puts between a pointer and the next symbol. */
#define PADDING_MAX	128

/* The variable, or the field of one, that a watch's symbol stands for. */
struct variable {
	char name[HWBP_SYMBOL_SIZE];	/* with its fields */
	uint64_t offset;		/* that the user added to it */
	uint64_t size;			/* at most; 0 if not known */
	struct type type;		/* without ops if not known */
};

static struct type_list find_variable(const char *module, const char *name)
{
	return find_types(LOOKUP_VARIABLE, symbol_module(module, name), name);
}

/* For a symbol without fields. */
static void describe_variable(const struct hwbp_spec *spec, struct variable *variable)
{
	const struct type_list list = find_variable(spec->module, spec->symbol);

	if (list.count == 1) {
		variable->type = list.types[0];
		variable->size = variable->type.ops->describe(variable->type).size;
	} else {
		variable->size = symbol_room(spec->module, spec->symbol);
	}
	free(list.types);
}

/* Whether the struct @root, which is of @type, can be where @variable is. If not, it says why. */
static bool can_hold(const struct variable *variable, struct type type, const char *root,
		     const char *path, const char *where)
{
	const struct type_info wanted = type.ops->describe(type);
	const uint64_t offset = variable->offset, size = variable->size;
	enum presence presence = PRESENT_NOT;
	enum type_kind kind = TYPE_SCALAR;

	if (variable->type.ops) {
		kind = variable->type.ops->describe(variable->type).kind;
		presence = type_presence(variable->type, offset, &wanted);
	}
	/* Beyond its end, a symbol is only a base to count from. */
	if (presence == PRESENT || (offset && offset >= size))
		return true;

	if (presence == PRESENT_BY_POINTER || kind == TYPE_POINTER) {
		print_error("%s %s a pointer, not the %s itself", variable->name,
			    kind == TYPE_POINTER ? "is" : "holds", root);
	} else if (size && wanted.size > size - offset) {
		print_error("%s does not match %s: the type has %" PRIu64
			    " bytes, and there is room for %" PRIu64,
			    root, variable->name, wanted.size, size - offset);
	} else {
		/* It may be meant, as a cast is. */
		if (kind == TYPE_STRUCT || kind == TYPE_UNION)
			print_warning("%s has no %s at offset %" PRIu64, variable->name, root,
				      offset);
		return true;
	}
	print_hint("for what a pointer points to, write %s%s->%s", root, where,
		   *path == '.' ? path + 1 : "FIELD");
	return false;
}

/* Of the types that share a name, the smallest is the least likely to be refused wrongly. */
static struct type smallest_type(const struct type_list *list)
{
	struct type best = list->types[0];

	for (size_t i = 1; i < list->count; i++) {
		const uint64_t size = list->types[i].ops->describe(list->types[i]).size;

		if (size && size < best.ops->describe(best).size)
			best = list->types[i];
	}
	return best;
}

static void rename_route(struct route *route, char *name)
{
	free(route->name);
	route->name = name;
}

/* The types that what stands before the '@' may be. Empty after saying why. */
static struct type_list find_named_type(const struct expression *e, const char *root,
					struct route *route)
{
	struct type_list list;

	if (e->type_module[0]) {
		route->module = module_or_null(e->type_module);
		return require_type(route->module, root);
	}
	list = find_types(LOOKUP_TYPE, route->module, root);
	/* A module's variable may be of another module's type. */
	if (!list.count && route->module)
		list = find_types(LOOKUP_TYPE, NULL, root);
	return list.count ? list : require_type(route->module, root);
}

/* For STRUCT@TARGET->FIELD: whether @variable can be a pointer to @type. If not, it says why. */
static bool can_point(const struct variable *variable, struct type type, const char *root,
		      const char *where, const char *chain)
{
	const struct type_info wanted = type.ops->describe(type);

	if (!variable)
		print_error("is the %s at that address, or a pointer to it?", root);
	else if (variable->type.ops &&
		 type_presence(variable->type, variable->offset, &wanted) == PRESENT)
		print_error("%s is the %s itself, not a pointer", variable->name, root);
	else if (variable->type.ops && !variable->offset && variable->size != sizeof(void *))
		print_error("%s is not a pointer", variable->name);
	else if (!variable->type.ops && wanted.size > PADDING_MAX && variable->size >= wanted.size)
		print_error("%s has room for the %s itself, and may not be a pointer",
			    variable->name, root);
	else
		return true;
	print_hint("for the struct itself, write %s.%.*s%s", root, (int)strcspn(chain + 2, "-"),
		   chain + 2, where);
	print_hint("for a pointer, give offsets: %s->OFFSET/LEN", where + 1);
	return false;
}

static int follow_pointer(struct route *route, const char *chain, bool starts_inside)
{
	const struct type_list pointee = route_pointee(route, chain);
	const int err = pointee.count ? route_follow(route, &pointee, chain, starts_inside) : -1;

	free(pointee.types);
	return err;
}

/* STRUCT.FIELD@TARGET or STRUCT@TARGET->FIELD. @variable is NULL unless the target is one. */
static int resolve_typed(const struct expression *e, const struct variable *variable,
			 struct route *route)
{
	const char *path = e->type + strcspn(e->type, ".[");
	char *root = xstrndup(e->type, path - e->type);
	char *where = xasprintf("@%s", route->name);
	const struct type_list list = find_named_type(e, root, route);
	int err = -1;

	if (list.count && !*path && e->chain[0]) {
		rename_route(route, xasprintf("%s%s", root, where));
		if (e->starts_inside ||
		    can_point(variable, smallest_type(&list), root, where, e->chain))
			err = route_follow(route, &list, e->chain, e->starts_inside);
	} else if (list.count) {
		rename_route(route, xstrdup(root));
		if (!route_enter(route, &list, path, where) &&
		    (!variable || can_hold(variable, smallest_type(&list), root, path, where)))
			err = 0;
		if (!err && e->chain[0]) {
			rename_route(route, xasprintf("%s%s", e->type, where));
			err = follow_pointer(route, e->chain, false);
		}
	}
	free(list.types);
	free(where);
	free(root);
	return err;
}

static void explain_untyped(const struct hwbp_spec *spec, const char *name, const char *path)
{
	const char *module = module_or_null(spec->module);
	const bool known = symbol_is_known(spec->module, name);
	struct type_list namesakes = {};

	if (!known)
		kernel_btf_find(LOOKUP_TYPE, module, name, &namesakes);
	free(namesakes.types);
	if (namesakes.count && *path) {
		print_error("%s is a type, not a variable", name);
		print_hint("say where it is: %s%s@0xADDRESS or %s%s@SYMBOL",
			   name, path, name, path);
		return;
	}

	print_error("neither BTF nor DWARF knows the type of %s", name);
	if (!known)
		guess_symbol(module, name);
	if (*path)
		guess_form(module, name, path);
	else
		print_hint("name what it points to: STRUCT@%s%s%s->FIELD", module ?: "",
			   module ? ":" : "", name);
	explain_sources(symbol_module(spec->module, name));
}

/* Most likely a static variable such as "count.3", which the module will look up when it can. */
static bool awaits_its_module(const struct hwbp_spec *spec, const char *path)
{
	return module_or_null(spec->module) && module_is_absent(spec->module) &&
	       !path[strspn(path, ".0123456789")];
}

/* SYMBOL.FIELD, or with @needs_type a symbol alone. The spec is left with the symbol. */
static int enter_variable(struct route *route, bool needs_type)
{
	struct hwbp_spec *spec = route->spec;
	char *path = spec->symbol + symbol_name_length(spec->module, spec->symbol);
	char *name = xstrndup(spec->symbol, path - spec->symbol);
	struct type_list list;
	int err = -1;

	route->module = symbol_module(spec->module, name);
	if (!*path && !needs_type) {
		free(name);
		return 0;
	}

	list = find_variable(spec->module, name);
	if (!list.count && !needs_type && awaits_its_module(spec, path)) {
		err = 0;
	} else if (!list.count) {
		explain_untyped(spec, name, path);
	} else {
		rename_route(route, xstrdup(name));
		err = route_enter(route, &list, path, "");
		*path = '\0';
	}
	free(list.types);
	free(name);
	return err;
}

static int resolve_variable(const struct expression *e, struct route *route)
{
	struct hwbp_spec *spec = route->spec;
	struct variable variable = { .offset = spec->offset };

	/* The module can look a plain name up, much faster than we can read kallsyms. */
	if (!e->type[0] && !e->chain[0] && !strpbrk(spec->symbol, ".["))
		return 0;

	memcpy(variable.name, spec->symbol, sizeof(variable.name));
	if (spec->access != HWBP_ACCESS_X && enter_variable(route, e->chain[0] && !e->type[0]))
		return -1;
	if (!e->type[0])
		return e->chain[0] ? follow_pointer(route, e->chain, false) : 0;

	variable.type = route->field.type;
	variable.size = route->field.size;
	if (!variable.type.ops)
		describe_variable(spec, &variable);
	rename_route(route, expression_target(e));
	return resolve_typed(e, &variable, route);
}

static int resolve_object(const struct expression *e, struct route *route)
{
	const char *type = object_locate(e->object, route->spec);
	struct type_list list;
	int err;

	if (!type)
		return -1;
	route->origin = route->spec->offset - e->spec.offset;
	if (e->type[0])
		return resolve_typed(e, NULL, route);
	if (!e->chain[0])
		return 0;
	list = require_type(NULL, type);
	err = list.count ? route_follow(route, &list, e->chain, true) : -1;
	free(list.types);
	return err;
}

static int resolve_in_call(const struct expression *e, struct route *route)
{
	const struct hwbp_spec *spec = route->spec;

	route->module = symbol_module(spec->function.module, spec->function.name);
	function_warn_of_copies(&spec->function);
	function_warn_of_copies(&spec->until);
	if (e->type[0])
		return resolve_typed(e, NULL, route);
	if (!e->chain[0])
		return 0;
	return function_value_type(spec, &route->field.type) ?:
	       follow_pointer(route, e->chain, true);
}

/* 0 if the kernel does not tell. For merged caches, it is the largest of theirs. */
static uint64_t cache_object_size(const char *cache)
{
	char *path = xasprintf("/sys/kernel/slab/%s/object_size", cache);
	const uint64_t size = file_read_number(path, 10);

	free(path);
	return size;
}

/* STRUCT.FIELD@slab:CACHE, or slab:CACHE.FIELD for a cache that is named after its struct. */
static int resolve_slab(const struct expression *e, struct route *route)
{
	char *cache = route->spec->symbol, *path = strchrnul(cache, '.');
	struct variable object = { .offset = e->spec.offset };
	struct expression typed = *e;

	if (*path && !e->type[0] && !cache_object_size(cache)) {
		struct type_list namesakes;

		memcpy(typed.type, cache, sizeof(typed.type));
		*path = '\0';
		namesakes = find_types(LOOKUP_TYPE, NULL, cache);
		free(namesakes.types);
		if (!namesakes.count) {
			print_error("no struct is called %s, as the cache is", cache);
			print_hint("name its type: STRUCT%s@slab:%s", typed.type + (path - cache),
				   cache);
			explain_sources(NULL);
			return -1;
		}
	}
	if (!typed.type[0])
		return 0;

	memcpy(object.name, cache, sizeof(object.name));
	object.size = cache_object_size(cache);
	rename_route(route, xasprintf("slab:%s", cache));
	return resolve_typed(&typed, &object, route);
}

/*
 * STRUCT.FIELD@heap:MODULE. A module allocates more than one type, and the same offset is another
 * field in the others. So unless the options pick the objects, the struct's size does.
 */
static int resolve_heap(const struct expression *e, struct route *route)
{
	struct hwbp_spec *spec = route->spec;
	struct type_list list;
	char *root;

	if (!e->type[0])
		return 0;
	route->module = module_or_null(spec->module);
	if (resolve_typed(e, NULL, route))
		return -1;
	if (spec->by[0] || spec->size_min || e->spec.offset)
		return 0;

	root = xstrndup(e->type, strcspn(e->type, ".["));
	list = find_named_type(e, root, route);
	if (list.count == 1 && !type_is_open_ended(list.types[0])) {
		spec->size_min = list.types[0].ops->describe(list.types[0]).size;
		spec->size_max = spec->size_min;
	} else {
		print_error("the size of a %s does not tell it from the other objects", root);
		print_hint("pick them with by=FUNCTION or size=A-B");
	}
	free(list.types);
	free(root);
	return spec->size_min ? 0 : -1;
}

/* Whether a type can be looked up for what the chain of @e starts at. */
static bool has_own_type(const struct expression *e)
{
	const struct hwbp_spec *spec = &e->spec;

	if (spec->base == HWBP_BASE_SP || spec->base == HWBP_BASE_CANARY)
		return false;
	return !spec->offset && (spec->symbol[0] || e->object[0]);
}

static int resolve_route(const struct expression *e, struct route *route)
{
	if (e->chain[0] && !e->type[0] && !has_own_type(e)) {
		print_error("%s has no type, and so no fields", route->name);
		print_hint("name one: STRUCT.FIELD@%s", route->name);
		return -1;
	}
	if (e->object[0])
		return resolve_object(e, route);
	if (e->spec.base == HWBP_BASE_SLAB)
		return resolve_slab(e, route);
	if (e->spec.base == HWBP_BASE_HEAP)
		return resolve_heap(e, route);
	if (e->spec.function.name[0])
		return resolve_in_call(e, route);
	if (e->spec.symbol[0])
		return resolve_variable(e, route);
	return e->type[0] ? resolve_typed(e, NULL, route) : 0;
}

/* A variable of which no field is named may still have a type, or else a size. */
static int type_array_variable(const struct expression *e, struct route *route)
{
	const struct hwbp_spec *spec = route->spec;
	struct variable variable = {};

	/* What the module takes as it is needs neither. */
	if (route->field.type.ops || !spec->symbol[0] || spec->offset ||
	    (spec->nr_elements && !e->each[0]))
		return 0;
	describe_variable(spec, &variable);
	route->field.type = variable.type;
	if (variable.type.ops || !variable.size ||
	    variable.size >= spec->nr_elements * sizeof(void *))
		return 0;
	print_error("%s has no room for %u pointers", route->name, spec->nr_elements);
	print_hint("if it points to the array, give the array's address");
	return -1;
}

/* In STRUCT@ARRAY[*]->FIELD, the struct is what the elements point to. */
static int resolve_array(const struct expression *e, struct route *route)
{
	const bool names_pointee = e->type[0] && !strpbrk(e->type, ".[") && !e->chain[0];
	struct expression array = *e;
	struct type_list list;
	int err;

	if (names_pointee)
		array.type[0] = '\0';
	if (resolve_route(&array, route) || type_array_variable(e, route) || array_enter(route))
		return -1;
	if (!e->each[0])
		return 0;
	if (!names_pointee && route->field.type.ops)
		return follow_pointer(route, e->each, false);
	if (!names_pointee) {
		print_error("neither BTF nor DWARF knows what %s points to", route->name);
		print_hint("name that: STRUCT@ARRAY[*%u]%s", route->spec->nr_elements, e->each);
		return -1;
	}
	list = find_named_type(e, e->type, route);
	err = list.count ? route_follow(route, &list, e->each, false) : -1;
	free(list.types);
	return err;
}

/* What lies beyond a struct has nothing to do with its field. Most likely a buffer was meant. */
static int check_room(const struct expression *e, const struct route *route)
{
	const struct type type = route->field.type;
	struct expression buffer = *e;
	char *text;

	if (e->spec.nr_arrows || !route->room || e->spec.len <= route->room)
		return 0;
	print_error("the length runs past the end of the object: there are only %" PRIu64
		    " bytes from %s on", route->room, route->name);
	if (type.ops->describe(type).kind != TYPE_POINTER || e->spec.base == HWBP_BASE_SLAB ||
	    e->spec.base == HWBP_BASE_HEAP || e->is_array) {
		print_hint("leave the length out, or give an offset in place of the field");
		return -1;
	}
	buffer.spec.nr_arrows = 1;
	buffer.spec.arrows[0] = 0;
	if (e->spec.function.name[0])
		buffer.spec.follow = HWBP_FOLLOW_ONCE;
	text = expression_text(&buffer);
	print_hint("that is a pointer; for what it points to, write %s", text);
	free(text);
	return -1;
}

/* Types take a while to load, so a few bytes are not worth it. */
static bool is_whole_variable(const struct hwbp_spec *spec)
{
	return spec->base == HWBP_BASE_FIXED && spec->symbol[0] && !spec->offset &&
	       !spec->nr_arrows && spec->len > HWBP_VALUE_MAX;
}

static int resolve_target(struct expression *e, struct extent *extent)
{
	struct hwbp_spec spec = e->spec;
	struct route route = { .spec = &spec, .name = expression_target(e) };
	int err;

	*extent = (struct extent){};
	spec.nr_arrows = 0;
	err = (e->is_array ? resolve_array : resolve_route)(e, &route) ?: check_room(e, &route) ?:
	      route_finish(&route, &e->spec, &extent->field_size) ?: lock_resolve(e, &route);
	if (!e->spec.nr_arrows && (e->type[0] || e->is_array || !e->spec.offset))
		extent->type = route.field.type;
	if (!err && !extent->type.ops && is_whole_variable(&spec)) {
		struct variable variable = {};

		describe_variable(&spec, &variable);
		extent->type = variable.type;
	}
	route_free(&route);
	if (!err && spec.base == HWBP_BASE_FIXED && spec.symbol[0])
		err = locate_in_files(&spec);
	e->spec = spec;
	return err;
}

static int check_process(const struct hwbp_spec *spec)
{
	return spec->base == HWBP_BASE_USER ? require_kernel_pids() : 0;
}

int resolve(struct expression *e, struct extent *extent)
{
	int err;

	array_settle_index(e);
	err = check_process(&e->spec) ?: resolve_target(e, extent);

	/* The options may not go with the length that the watch now has. */
	if (!err && e->spec.len <= WATCH_LEN_MAX) {
		char *text = spec_text(&e->spec);

		err = spec_check(text);
		free(text);
	}
	return err;
}

char *resolve_watch(const char *text)
{
	char *expanded = iomem_expand(text);
	struct expression e;
	struct extent extent;
	const int err = expanded ? expression_parse(expanded, &e) : -1;

	free(expanded);
	return err || resolve(&e, &extent) ? NULL : spec_text(&e.spec);
}

static void suggest_functions(const char *list)
{
	char *names = xstrdup(list);

	for (char *cursor = *names ? names : NULL; cursor;) {
		const char *name = strsep(&cursor, "+"), *colon = strchr(name, ':');
		const char *function = colon ? colon + 1 : name;

		if (!symtab_find(kallsyms(), function))
			guess_symbol(NULL, function);
	}
	free(names);
}

void resolve_suggest(const struct hwbp_spec *spec)
{
	const char *module = module_or_null(spec->module);

	if (module && module_is_absent(module))
		guess_module(module);
	else if (spec->base == HWBP_BASE_FIXED && spec->symbol[0] &&
		 !symbol_is_known(spec->module, spec->symbol))
		guess_symbol(module, spec->symbol);
	function_suggest(&spec->function);
	function_suggest(&spec->until);
	suggest_functions(spec->ignore);
	suggest_functions(spec->caller);
	suggest_functions(spec->ignore_caller);
}
