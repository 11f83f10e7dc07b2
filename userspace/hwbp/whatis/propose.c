// SPDX-License-Identifier: GPL-2.0
/* A proposal must be able to fire, and must not fire mostly on code that does no wrong. */
#include <inttypes.h>
#include <string.h>

#include "../lib/text.h"
#include "../lib/util.h"
#include "cache_name.h"
#include "readers.h"

#define TAG_MASK	0xff00000000000000ULL

/* The compiler's suffixes, such as .isra.0, differ from build to build. */
static int plain_length(const struct trace_symbol *function)
{
	return (int)strcspn(function->name, ".");
}

void propose_heap(struct crash *crash, const char *report, const char *heading)
{
	struct trace_symbol caller;

	if (trace_allocators_caller(report, heading, &caller))
		crash->heap = xasprintf("heap:%s,by=%.*s",
					*caller.module ? caller.module : "vmlinux",
					plain_length(&caller), caller.name);
}

void propose_suspect(struct crash *crash, const char *report)
{
	static const char * const headings[] = {
		"\\<(pc :|PC is at) ", "BUG: ?K(ASAN|FENCE): ([a-z-]+ ){1,3}in ", "Call [Tt]race:",
	};
	struct trace_symbol frame;

	for (size_t i = 0; i < ARRAY_SIZE(headings) && !crash->heap && !crash->suspect; i++) {
		if (trace_first_in_module(report, headings[i], &frame))
			crash->suspect = xasprintf("heap:%s", frame.module);
	}
}

/* RCU frees for everyone, from a function that differs between kernels. */
static bool find_freer(const char *report, const char *heading, struct trace_symbol *freer)
{
	return heading && trace_allocators_caller(report, heading, freer) &&
	       (*freer->module || !(text_after(freer->name, "rcu_") ||
				    text_after(freer->name, "process_")));
}

void propose_slab(struct crash *crash, const char *report, const struct slab_place *place)
{
	struct trace_symbol freer;
	const bool has_freer = find_freer(report, place->freer_heading, &freer);
	const bool is_shared = cache_is_kmalloc(place->cache) && !has_freer;
	char *cache;

	/* Nearly every write to a live object there is its rightful owner's. */
	if (is_shared && !place->is_free)
		return;
	cache = cache_lasting_name(place->cache);
	*(is_shared ? &crash->sample : &crash->watch) =
		xasprintf("slab:%s+0x%" PRIx64 "/%" PRIu64 ":%s,while=%s%s%.*s", cache,
			  place->offset, place->length, place->is_read ? "rw" : "w",
			  place->is_free ? "free" : "live", has_freer ? ",by=" : "",
			  has_freer ? plain_length(&freer) : 0, has_freer ? freer.name : "");
	if (has_freer && *freer.module)
		crash->module = xstrdup(freer.module);
	free(cache);
}

void propose_variable(struct crash *crash, const struct trace_symbol *symbol, unsigned int length,
		      bool is_read)
{
	if (symbol->has_offset)
		crash->watch = xasprintf("%s%s%s+0x%" PRIx64 "/%u:%s", symbol->module,
					 *symbol->module ? ":" : "", symbol->name, symbol->offset,
					 length, is_read ? "rw" : "w");
}

void propose_canary(struct crash *crash, const struct trace_symbol *function)
{
	crash->watch = xasprintf("canary:w,during=%s%s%s", function->module,
				 *function->module ? ":" : "", function->name);
}

void note_address(struct crash *crash, uint64_t address, unsigned int length,
		  const struct log_match *witness)
{
	crash->address = address;
	crash->length = length;
	crash->witness = xstrndup(witness->start, witness->end - witness->start);
	for (char *at = crash->witness; (at = strchr(at, '\n'));)
		*at = ' ';
}

/*
 * The linear map is the lower half of the kernel's addresses, so with N address bits it starts with
 * exactly 64 - N ones. With 52 bits it reaches up to where it ends with 48. The rare 47 bits look
 * like the upper half of 48, so the report has to say so.
 */
bool is_in_linear_map(uint64_t address, const char *report)
{
	const int bits = 64 - __builtin_clzll(~(address | TAG_MASK) | 1);

	return (bits >= 48 && bits <= 52) || bits == 42 || bits == 39 ||
	       (bits == 47 && strstr(report, "47-bit VAs"));
}
