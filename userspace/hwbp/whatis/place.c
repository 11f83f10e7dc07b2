// SPDX-License-Identifier: GPL-2.0
#include <glob.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "../lib/debugfs.h"
#include "../lib/file.h"
#include "../lib/text.h"
#include "../lib/util.h"
#include "../symbols/image.h"
#include "../symbols/iomem.h"
#include "../symbols/lookup.h"
#include "place.h"

#define SLAB_DIR	"/sys/kernel/slab/"

static char *keep(struct place *place, char *string)
{
	*APPEND(place->strings, place->string_count) = string;
	return string;
}

__printf(3, 4) static void add_key(struct place *place, const char *key, const char *fmt, ...)
{
	va_list args;
	char *value;

	va_start(args, fmt);
	if (vasprintf(&value, fmt, args) < 0)
		must(NULL);
	va_end(args);
	record_add(&place->keys, key, keep(place, value));
}

static int ask(struct place *place, const char *prefix, uint64_t address, struct record *keys)
{
	char *query = keep(place, xasprintf("%s0x%" PRIx64, prefix, address)), *answer;
	const int err = module_query("whatis", query, &answer);

	if (err) {
		show_refusal(query, -err);
		return -1;
	}
	keep(place, answer);
	record_read_lines(keys, &answer);
	return 0;
}

bool place_is(const struct place *place, const char *kind)
{
	return !strcmp(record_text(&place->keys, "kind"), kind);
}

bool place_is_code(const struct place *place)
{
	return !strcmp(record_text(&place->keys, "code"), "yes");
}

static uint64_t cache_number(const char *folder, const char *name)
{
	char *path = xasprintf(SLAB_DIR "%s/%s", folder, name);
	const uint64_t number = file_read_number(path, 10);

	free(path);
	return number;
}

/* Merged caches are links to one folder, whose own name is of no use to anybody. */
static void name_cache(struct place *place, const char *folder, struct pair *cache)
{
	const char *others = "";
	glob_t all;

	if (*folder != ':' || glob(SLAB_DIR "[!:]*", 0, NULL, &all))
		return;
	for (size_t i = 0; i < all.gl_pathc; i++) {
		const char *name = basename(all.gl_pathv[i]);
		char target[PATH_MAX];

		if (!realpath(all.gl_pathv[i], target) || strcmp(basename(target), folder) != 0)
			continue;
		if (cache->value == folder)
			cache->value = keep(place, xstrdup(name));
		else
			others = keep(place, xasprintf("%s%s%s", others, *others ? " " : "", name));
	}
	globfree(&all);
	if (*others)
		add_key(place, "merged_with", "%s", others);
}

static void add_slab_object(struct place *place)
{
	const char *folder = record_find(&place->keys, "cache");
	const uint64_t in_slab = record_number(&place->keys, "slab_offset");
	const uint64_t stride = folder ? cache_number(folder, "slab_size") : 0;
	uint64_t size, red_zone, offset;

	if (!stride)
		return;
	size = cache_number(folder, "object_size");
	red_zone = cache_number(folder, "red_zone") ? MAX(cache_number(folder, "align"), 8) : 0;
	offset = in_slab % stride - red_zone;

	add_key(place, "size", "%" PRIu64, size);
	if (record_find(&place->keys, "slab_offset") && offset < size &&
	    in_slab / stride < cache_number(folder, "objs_per_slab")) {
		add_key(place, "object", "0x%" PRIx64, place->address - offset);
		add_key(place, "offset", "%" PRIu64, offset);
	}
	for (size_t i = 0; i < place->keys.count; i++) {
		if (!strcmp(place->keys.pairs[i].key, "cache"))
			return name_cache(place, folder, &place->keys.pairs[i]);
	}
}

int place_ask(struct place *place, uint64_t address)
{
	*place = (struct place){ .address = address };
	if (ask(place, "", address, &place->keys))
		return -1;
	if (place_is(place, "slab"))
		add_slab_object(place);
	return 0;
}

/* A kernel without KALLSYMS_ALL has no names for its data. */
static void add_symbol_from_file(struct place *place)
{
	uint64_t slide;
	const struct symtab *table = image_symbols(&slide);
	const struct symbol *symbol = table ? symtab_at(table, place->address - slide) : NULL;

	if (!symbol || place->address - slide - symbol->address >= symtab_room(table, symbol))
		return;
	add_key(place, "symbol", "%s", symbol->name);
	add_key(place, "offset", "%" PRIu64, place->address - slide - symbol->address);
	add_key(place, "size", "%" PRIu64, symtab_room(table, symbol));
}

/*
 * Loading BTF costs thirty times as much as all the rest. Of variables it has only the per-CPU
 * ones, and no struct is called as a kmalloc cache is.
 */
static struct type_list find_type_of(const struct place *place)
{
	const char *symbol = record_find(&place->keys, "symbol");
	const char *module = record_find(&place->keys, "module");
	const char *cache = record_find(&place->keys, "cache");
	struct type_list found = {};

	if (symbol && text_after(record_text(&place->keys, "kind"), "percpu"))
		return find_types(LOOKUP_VARIABLE, module, symbol);
	if (symbol && image_dwarf(module))
		debuginfo_find(image_dwarf(module), LOOKUP_VARIABLE, symbol, &found);
	else if (cache && !strchr(cache, '-'))
		found = find_types(LOOKUP_TYPE, NULL, cache);
	return found;
}

static void add_field(struct place *place)
{
	const struct record *keys = &place->keys;
	struct type_list found;

	if (!record_find(keys, "offset") || place_is_code(place))
		return;
	found = find_type_of(place);
	if (found.count == 1) {
		const char *path = keep(place, field_path_at(found.types[0],
							     record_number(keys, "offset")));

		if (*path)
			add_key(place, "field", "%s", path);
	}
	free(found.types);
}

static int add_mappings(struct place *place, uint64_t phys)
{
	/* A tag makes no other mapping. */
	const uint64_t own = place->address << 8;
	struct record keys = {};
	uint64_t address, offset;
	char *resource;

	if (ask(place, "phys:", phys, &keys))
		return -1;
	for (size_t i = 0; i < keys.count; i++) {
		if (!strcmp(keys.pairs[i].key, "mapping") &&
		    parse_u64(keys.pairs[i].value, 16, &address) && address << 8 != own)
			*APPEND(place->mappings, place->mapping_count) = address;
	}
	add_key(place, "ram", "%s", record_text(&keys, "ram"));
	add_key(place, "mapping_count", "%s", record_text(&keys, "mappings"));
	resource = strcmp(record_text(&keys, "ram"), "yes") ? iomem_name_at(phys, &offset) : NULL;
	if (resource) {
		add_key(place, "resource", "%s", keep(place, resource));
		add_key(place, "resource_offset", "%" PRIu64, offset);
	}
	record_free(&keys);
	return 0;
}

/* The linear map tells least of what a byte is for. */
static int find_physical(struct place *place, uint64_t phys)
{
	struct place bare = {};
	int err = add_mappings(&bare, phys);

	if (err || !bare.mapping_count) {
		*place = bare;
		add_key(place, "kind", "%s",
			record_find(&bare.keys, "resource") ? "device" : "none");
		add_key(place, "phys", "0x%" PRIx64, phys);
		return err;
	}
	for (size_t i = 0; i < bare.mapping_count; i++) {
		err = place_find(place, bare.mappings[i], false);
		if (err || !place_is(place, "page") || i + 1 == bare.mapping_count)
			break;
		place_free(place);
	}
	place_free(&bare);
	return err;
}

int place_find(struct place *place, uint64_t address, bool is_physical)
{
	if (is_physical)
		return find_physical(place, address);
	if (place_ask(place, address))
		return -1;
	if (place_is(place, "kernel") && !record_find(&place->keys, "symbol"))
		add_symbol_from_file(place);
	add_field(place);
	if (!record_find(&place->keys, "phys"))
		return 0;
	return add_mappings(place, record_number(&place->keys, "phys"));
}

void place_free(struct place *place)
{
	for (size_t i = 0; i < place->string_count; i++)
		free(place->strings[i]);
	free(place->strings);
	free(place->mappings);
	record_free(&place->keys);
	*place = (struct place){};
}
