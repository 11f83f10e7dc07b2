// SPDX-License-Identifier: GPL-2.0
/* The reports of KASAN, KFENCE and slub_debug, which know the object. */
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "../lib/util.h"
#include "readers.h"

#define LENGTH_MAX	32

/* Newer kernels add the CPU and the time, and KFENCE how long ago that was. */
#define BY_TASK		" by task [0-9]+( [[:alnum:].()]+)*:"

#define ADVICE_NO_STACK	"the report does not say who allocated the object"

static void read_kasan_object(struct crash *crash, const char *report, const char *bug,
			      bool is_read)
{
	struct log_match object, cache;
	uint64_t offset, size;

	if (!log_find(report, "belongs to the object at " HEX, &object) ||
	    !log_find(report, "belongs to the cache " NAME " of size " NUMBER, &cache))
		return;
	/* The two addresses may differ in their tags. */
	offset = (uint32_t)(crash->address - hex(object.group[1]));
	size = decimal(cache.group[2]);
	/* A wrong tag within an object means that it was freed, if it is not an overrun. */
	if (offset < size && (strstr(bug, "after-free") || !strcmp(bug, "invalid-access")))
		propose_slab(crash, report, &(struct slab_place){
			.cache = cache.group[1],
			.offset = offset,
			.length = MIN(crash->length, size - offset),
			.is_free = true,
			.is_read = is_read,
			.freer_heading = "Freed" BY_TASK,
		});
	/* The allocator has given that address to someone else by now. */
	crash->address = 0;
}

static void read_kasan_access(struct crash *crash, const char *report, const char *bug,
			      const struct log_match *access)
{
	const bool is_read = *access->group[1] == 'R';
	struct trace_symbol symbol;

	note_address(crash, hex(access->group[4]),
		     MIN(decimal(access->group[3]), LENGTH_MAX) ?: 1, access);
	crash->story = xasprintf("KASAN found a %s: %s", is_read ? "read" : "write", bug);
	if (trace_symbol_after(report, "belongs to the variable: ", &symbol))
		propose_variable(crash, &symbol, crash->length, is_read);
	else if (trace_symbol_after(report, " in frame: ", &symbol))
		propose_canary(crash, &symbol);
	else
		read_kasan_object(crash, report, bug, is_read);
}

void read_kasan(struct crash *crash, const char *report)
{
	struct log_match bug, access;

	if (!log_find(report, "BUG: ?KASAN: ([a-z-]+)", &bug))
		return;
	if (log_find(report, "(Read|Write) (of size " NUMBER " )?at addr " HEX, &access)) {
		read_kasan_access(crash, report, bug.group[1], &access);
	} else if (!strcmp(bug.group[1], "double-free") || !strcmp(bug.group[1], "invalid-free")) {
		crash->story = xasprintf("KASAN found a bad free: %s", bug.group[1]);
	} else if (log_find(report, "Asynchronous fault", &access)) {
		crash->story = xstrdup("KASAN found a wrong tag, some time after the access");
		crash->advice = "boot with kasan.mode=sync, and the report will name the object";
		return;
	} else {
		return;
	}

	propose_heap(crash, report, "Allocated" BY_TASK);
	if (crash->heap || !log_find(report, "belongs to the (object|cache)", &access))
		return;
	propose_suspect(crash, report);
	crash->advice = ADVICE_NO_STACK ": boot with kasan.stacktrace=on";
}

/* Its addresses are hashed, so the place in the object is not known. */
void read_kfence(struct crash *crash, const char *report)
{
	struct log_match bug, object;

	if (!log_find(report, "BUG: ?KFENCE: ([a-z-]+) ([a-z]+) in", &bug))
		return;
	if (log_find(report, "size=" NUMBER ", cache=" NAME, &object))
		crash->story = xasprintf("KFENCE found %s %s, at an object of %s bytes of %s",
					 bug.group[1], bug.group[2], object.group[1],
					 object.group[2]);
	else
		crash->story = xasprintf("KFENCE found %s %s", bug.group[1], bug.group[2]);
	propose_heap(crash, report, "allocated" BY_TASK);
	propose_suspect(crash, report);
	if (!crash->heap)
		crash->advice = ADVICE_NO_STACK;
}

/* Addresses may be hashed, but the offsets in the slab are true. Before 5.5 there are none. */
static bool find_slub_damage(const char *report, int64_t *offset, uint64_t *length)
{
	struct log_match bytes, object;
	uint64_t span;

	if (!log_find(report, "0x([^[:space:]-]+)-0x([^[:space:].]+)( @offset=" NUMBER
		      ")?\\. First byte", &bytes) ||
	    !log_find(report, "Object 0x([^[:space:]]+) @offset=" NUMBER, &object))
		return false;
	if (*bytes.group[4])
		*offset = (int32_t)(decimal(bytes.group[4]) - decimal(object.group[2]));
	else if (hex(object.group[1]) >> 32 && hex(bytes.group[1]) >> 32)
		*offset = (int32_t)(hex(bytes.group[1]) - hex(object.group[1]));
	else
		return false;
	span = hex(bytes.group[2]) - hex(bytes.group[1]);
	*length = span < LENGTH_MAX ? span + 1 : 1;
	return true;
}

void read_slub(struct crash *crash, const char *report)
{
	struct log_match bug, what;
	struct slab_place place = { .cache = bug.group[1], .freer_heading = "Freed in " };
	int64_t offset;

	if (!log_find(report, "BUG " NAME " \\(([^)]| )*\\): (.*)", &bug))
		return;
	place.is_free = log_find(report, "Poison overwritten", &what);
	if (find_slub_damage(report, &offset, &place.length)) {
		crash->story = xasprintf("slub_debug found byte %" PRId64
					 " of a%s object of %s changed", offset,
					 place.is_free ? " free" : "n", place.cache);
		place.offset = offset;
		if (place.is_free && offset >= 0)
			propose_slab(crash, report, &place);
	} else {
		crash->story = xasprintf("slub_debug says of %s: %s", place.cache, bug.group[3]);
	}

	propose_heap(crash, report, "Allocated in ");
	/* A red zone is checked as its owner frees the object, but poison by the next owner. */
	if (log_find(report, "Redzone overwritten|Object already free", &what))
		propose_suspect(crash, report);
	if (!crash->heap)
		crash->advice = ADVICE_NO_STACK ": boot with slub_debug=FZPU";
}
