// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "../lib/util.h"
#include "guess.h"
#include "locate.h"
#include "lock.h"
#include "lookup.h"

#define KINDS	"spinlock, raw_spinlock, mutex or rwsem"

/* Those that return an int give 0, or -1 after saying why. */

static int find_kind(struct type type, const char *name, struct hwbp_lock_name *lock)
{
	static const char * const structs[] = {
		[HWBP_LOCK_SPIN] = "spinlock",
		[HWBP_LOCK_RAW_SPIN] = "raw_spinlock",
		[HWBP_LOCK_MUTEX] = "mutex",
		[HWBP_LOCK_RWSEM] = "rw_semaphore",
	};
	const struct type_info info = type.ops->describe(type);

	for (lock->kind = HWBP_LOCK_SPIN; lock->kind < ARRAY_SIZE(structs); lock->kind++) {
		if (!strcmp(info.name, structs[lock->kind]))
			return 0;
	}
	print_error("%s is not a " KINDS, name);
	if (info.kind == TYPE_POINTER)
		print_hint("it is a pointer: name the lock itself, or write KIND:0xADDRESS");
	return -1;
}

/* The lock is @offset bytes from @symbol, or at that address if the symbol is "". */
static int place_lock(struct hwbp_lock_name *lock, const char *module, const char *symbol,
		      uint64_t offset)
{
	struct hwbp_spec place = { .offset = offset };

	snprintf(place.module, sizeof(place.module), "%s", module);
	snprintf(place.symbol, sizeof(place.symbol), "%s", symbol);
	if (place.symbol[0] && locate_in_files(&place))
		return -1;
	if (strlen(place.symbol) >= sizeof(lock->symbol.name)) {
		print_error("the name of a lock has at most %zu characters",
			    sizeof(lock->symbol.name) - 1);
		return -1;
	}
	lock->symbol = (struct hwbp_function){};
	memcpy(lock->symbol.module, place.module, sizeof(place.module));
	memcpy(lock->symbol.name, place.symbol, strlen(place.symbol));
	lock->offset = place.offset;
	return 0;
}

static int resolve_variable_lock(const struct expression *e, struct hwbp_lock_name *lock)
{
	const char *path = e->lock + symbol_name_length(e->lock_module, e->lock);
	char *name = xstrndup(e->lock, path - e->lock);
	const char *module = symbol_module(e->lock_module, name);
	const struct type_list list = find_types(LOOKUP_VARIABLE, module, name);
	struct field field;
	int err = -1;

	if (list.count) {
		err = agree_on_field(&list, name, path, "", &field) ?:
		      find_kind(field.type, e->lock, lock) ?:
		      place_lock(lock, e->lock_module, name, field.offset);
	} else {
		print_error("neither BTF nor DWARF knows the type of the lock %s", name);
		if (!symbol_is_known(e->lock_module, name))
			guess_symbol(module, name);
		print_hint("give its kind, as in unlocked=spinlock:%s%s; that is " KINDS, name,
			   *path ? "+OFFSET" : "");
		explain_sources(module);
	}
	free(list.types);
	free(name);
	return err;
}

/*
 * The path to @member, from whichever of the nested structs around the target has one. To be freed.
 * If none has, it is from the innermost, so that the refusal lists that one's fields.
 */
static char *path_to_member(const struct route *route, const char *member)
{
	const struct type type = route->holder.types.types[0];
	const char *path = route->holder.path;
	size_t innermost = 0;
	char *found = NULL;

	for (size_t len = 0; len <= strlen(path); len++) {
		char *outer = xstrndup(path, len), *whole = xasprintf("%s%s", outer, member);
		struct field field;
		const bool is_step = (!len || strchr(".[", path[len])) &&
				     field_find(type, "", outer, &field, NULL);

		free(outer);
		if (is_step && field.type.ops->describe(field.type).kind == TYPE_STRUCT)
			innermost = len;
		if (!is_step || !field_find(type, "", whole, &field, NULL)) {
			free(whole);
			continue;
		}
		if (found) {
			print_error("both %s and %s may be the lock of %s", found, whole,
				    route->name);
			print_hint("write the second in full, or give KIND:object+OFFSET");
			free(found);
			free(whole);
			return NULL;
		}
		found = whole;
	}
	return found ?: xasprintf("%.*s%s", (int)innermost, path, member);
}

static int resolve_member_lock(const struct expression *e, const struct route *route)
{
	const struct type_list *types = &route->holder.types;
	struct hwbp_spec *spec = route->spec;
	struct field field;
	char *path;
	int err;

	if (!types->count || e->spec.nr_arrows) {
		print_error("no type is known of the object that is to have the lock %s", e->lock);
		print_hint("name the watched field, or write unlocked=KIND:object+OFFSET, with "
			   KINDS);
		return -1;
	}
	path = path_to_member(route, e->lock);
	err = !path ? -1 :
	      agree_on_field(types, types->types[0].ops->describe(types->types[0]).name, path, "",
			     &field) ?: find_kind(field.type, e->lock, &spec->lock);
	free(path);
	if (err)
		return err;

	field.offset += route->holder.start;
	if (spec->base == HWBP_BASE_FIXED && !spec->nr_arrows)
		return place_lock(&spec->lock, spec->module, spec->symbol, field.offset);
	spec->lock.in_object = true;
	spec->lock.offset = field.offset;
	return 0;
}

int lock_resolve(const struct expression *e, const struct route *route)
{
	struct hwbp_spec *spec = route->spec;
	struct hwbp_lock_name *lock = &spec->lock;

	if (e->lock[0] == '.')
		return resolve_member_lock(e, route);
	if (e->lock[0])
		return resolve_variable_lock(e, lock);
	if (!lock->kind || lock->in_object)
		return 0;
	/* The parser has named an `object` after the target, before that was resolved. */
	if (!spec->nr_arrows && !strcmp(lock->symbol.name, e->spec.symbol) &&
	    !strcmp(lock->symbol.module, e->spec.module) && lock->offset <= HWBP_ARROW_OFFSET_MAX)
		return place_lock(lock, spec->module, spec->symbol, route->origin + lock->offset);
	return place_lock(lock, lock->symbol.module, lock->symbol.name, lock->offset);
}
