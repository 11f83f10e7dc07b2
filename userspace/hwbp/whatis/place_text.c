// SPDX-License-Identifier: GPL-2.0
/* A place in words, and as a watch. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "../data/frame.h"
#include "../lib/util.h"
#include "cache_name.h"
#include "place.h"

#define WORD_SIZE	8
#define REGISTER_SIZE	4

/* Print the value of @key between the two, if there is one. */
static void tell(FILE *out, const struct place *place, const char *before, const char *key,
		 const char *after)
{
	if (record_find(&place->keys, key))
		fprintf(out, "%s%s%s", before, record_find(&place->keys, key), after);
}

static void tell_symbol(FILE *out, const struct place *place)
{
	if (record_find(&place->keys, "symbol"))
		tell(out, place, place_is_code(place) ? "the function " :
		     place_is(place, "percpu") ? "the per-CPU variable " : "the variable ",
		     "symbol", "");
	else
		fputs(place_is(place, "percpu") ? "per-CPU data" :
		      place_is(place, "kernel") ? "the kernel's image" : "data or code", out);
}

static void tell_percpu_pointer(FILE *out, const struct place *place)
{
	if (record_find(&place->keys, "symbol"))
		tell(out, place, "the per-CPU variable ", "symbol", "");
	else
		fputs("a per-CPU pointer, as from alloc_percpu()", out);
}

static void tell_kind(FILE *out, const struct place *place)
{
	if (place_is(place, "poison"))
		fputs(record_text(&place->keys, "what"), out);
	else if (place_is(place, "none"))
		fputs("not mapped by the kernel", out);
	else if (place_is(place, "slab"))
		fputs(record_find(&place->keys, "object") ? "a slab object" : "in a slab", out);
	else if (place_is(place, "heap"))
		fprintf(out, "a %s object in a heap watch's arena",
			strcmp(record_text(&place->keys, "use"), "free") ? "live" : "freed");
	else if (place_is(place, "stack"))
		fprintf(out, "the stack of %s[%s]", record_text(&place->keys, "comm"),
			record_text(&place->keys, "pid"));
	else if (place_is(place, "percpu-pointer"))
		tell_percpu_pointer(out, place);
	else if (place_is(place, "vmalloc") && record_find(&place->keys, "use"))
		fputs("in no vmalloc area now: it has been freed, or was never allocated", out);
	else if (place_is(place, "vmalloc"))
		fputs("a vmalloc area", out);
	else if (place_is(place, "device"))
		fputs("a device's memory", out);
	else if (place_is(place, "page"))
		tell(out, place, "in a page of the linear map (", "use", ")");
	else if (place_is(place, "other"))
		fputs("in a special mapping of RAM, such as the fixmap", out);
	else
		tell_symbol(out, place);
}

char *place_story(const struct place *place)
{
	char *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	tell(out, place, "byte ", "offset", " of ");
	tell_kind(out, place);
	if (record_find(&place->keys, "offset"))
		tell(out, place, " (", "size", " bytes)");
	tell(out, place, " in the module ", "module", "");
	tell(out, place, " of the cache ", "cache", "");
	tell(out, place, ", CPU ", "cpu", "'s copy");
	tell(out, place, ", made by ", "creator", "");
	tell(out, place, ", allocated by ", "allocator", "");
	tell(out, place, ", freed by ", "freer", "");
	fclose(out);
	return must(text);
}

/* A word ends where its alignment says, and no watch goes past its variable or object. */
static unsigned int length_at(const struct place *place, uint64_t address, unsigned int length)
{
	const unsigned int word = place_is(place, "device") ? REGISTER_SIZE : WORD_SIZE;
	const uint64_t left =
		record_number(&place->keys, "size") - record_number(&place->keys, "offset");

	if (!length)
		length = 1U << __builtin_ctzll(address | word);
	return record_find(&place->keys, "offset") && left && left < length ? left : length;
}

static char *physical_watch(const struct place *place, unsigned int length)
{
	const uint64_t phys = record_number(&place->keys, "phys");

	return xasprintf("phys:0x%" PRIx64 "/%u:w", phys, length_at(place, phys, length));
}

char *place_percpu_watch(const struct place *place, unsigned int length)
{
	if (!record_find(&place->keys, "first_copy"))
		return NULL;
	return xasprintf("percpu:0x%" PRIx64 "/%u:w", place->address,
			 length_at(place, place->address, length));
}

char *place_watch(const struct place *place, unsigned int length)
{
	if (place_is(place, "percpu-pointer"))
		return place_percpu_watch(place, length);
	if (!record_find(&place->keys, "phys"))
		return NULL;
	if (!place->address)
		return physical_watch(place, length);
	if (place_is_code(place))
		return xasprintf("0x%" PRIx64 ":x", place->address & ~(uint64_t)3);
	return xasprintf("0x%" PRIx64 "/%u:w", place->address,
			 length_at(place, place->address, length));
}

static char *slab_watch(const struct place *place, unsigned int length, bool while_free)
{
	char *cache = cache_lasting_name(record_text(&place->keys, "cache"));
	char *watch = xasprintf("slab:%s+0x%" PRIx64 "/%u:%s", cache,
				record_number(&place->keys, "offset"), length,
				while_free ? "rw,while=free" : "w,while=live");

	free(cache);
	return watch;
}

static char *heap_watch(const char *allocator)
{
	struct frame frame = {};
	char *watch = NULL;

	frame_parse(&frame, allocator);
	if (frame.function)
		watch = xasprintf("heap:%s,by=%.*s", frame.module ?: "vmlinux",
				  (int)strcspn(frame.function, "."), frame.function);
	frame_free(&frame);
	return watch;
}

char *place_lasting_watch(const struct place *place, unsigned int length, bool while_free)
{
	const char *symbol = record_find(&place->keys, "symbol");
	const char *module = record_find(&place->keys, "module");
	const uint64_t offset = record_number(&place->keys, "offset");

	if (place_is(place, "device"))
		return physical_watch(place, length);
	if (place_is(place, "heap"))
		return heap_watch(record_text(&place->keys, "allocator"));
	if (symbol && place_is_code(place))
		return xasprintf("%s%s%s+0x%" PRIx64 ":x", module ?: "", module ? ":" : "", symbol,
				 offset & ~(uint64_t)3);
	length = length_at(place, place->address, length);
	if (symbol)
		return xasprintf("%s%s%s+0x%" PRIx64 "/%u:w", module ?: "", module ? ":" : "",
				 symbol, offset, length);
	return record_find(&place->keys, "object") ? slab_watch(place, length, while_free) : NULL;
}
