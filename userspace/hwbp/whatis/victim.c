// SPDX-License-Identifier: GPL-2.0
/* An address of an earlier boot means something else now, so it is never looked up as it stands. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "../lib/debugfs.h"
#include "../lib/kcore.h"
#include "../lib/log.h"
#include "../lib/symtab.h"
#include "../lib/util.h"
#include "../symbols/locate.h"
#include "place.h"
#include "victim.h"

#define TAG_BITS	0xff00000000000000ULL
#define SEARCH_WORDS	64
#define IMAGE_MAX	(256 << 20)

/* With its addresses, a report is as good as unique. */
static bool is_of_this_boot(const struct crash *crash)
{
	char *log = log_of_this_boot();
	bool found = crash->witness ? !!strstr(log, crash->witness) : !!crash->oops.known;

	for (unsigned int reg = 0; reg < OOPS_REGS && found; reg++) {
		char value[sizeof(": 1122334455667788")];

		snprintf(value, sizeof(value), ": %016" PRIx64, crash->oops.regs[reg]);
		found = !(crash->oops.known >> reg & 1) || strstr(log, value);
	}
	free(log);
	return found;
}

static uint64_t find_pc(const struct oops *oops)
{
	const struct symbol *symbol = NULL, *found = NULL;

	while ((symbol = symtab_find_next(kallsyms(), oops->function, symbol))) {
		if (strcmp(symbol->module ?: "", oops->module) != 0)
			continue;
		if (found)
			return 0;
		found = symbol;
	}
	return found && found->address ? found->address + oops->offset : 0;
}

/* How many words from @address on belong to one variable or slab object. -1 after saying why. */
static int words_at(uint64_t address)
{
	struct place place;
	int words = place_ask(&place, address);

	if (!words && (record_find(&place.keys, "object") || record_find(&place.keys, "symbol")) &&
	    (uint64_t)record_signed(&place.keys, "offset") < record_number(&place.keys, "size") &&
	    !place_is(&place, "percpu") && !place_is_code(&place))
		words = (int)MIN((record_number(&place.keys, "size") -
				  record_number(&place.keys, "offset")) / 8, SEARCH_WORDS);
	place_free(&place);
	return words;
}

/* The code has lost the object's address, but another register often has a copy. */
static int search_registers(struct victim *victim, const struct oops *oops,
			    const struct origin *origin)
{
	/* Zeros are everywhere. */
	if (!origin->was_loaded && !origin->value)
		return 0;

	for (unsigned int reg = 0; reg < OOPS_REGS; reg++) {
		const uint64_t start = (oops->regs[reg] | TAG_BITS) + origin->offset;
		uint64_t words[SEARCH_WORDS];
		int count = start % 8 ? 0 : words_at(oops->regs[reg] + origin->offset);

		count = origin->was_loaded ? MIN(count, 1) : count;
		if (count < 0 || (count && kcore_read(start, words, count * sizeof(*words))))
			return -1;
		for (int i = 0; i < count; i++) {
			if (words[i] != origin->value)
				continue;
			victim->address = start + i * sizeof(*words);
			victim->how = xasprintf("the bad pointer is still in what x%u points to",
						reg);
			return 0;
		}
	}
	return 0;
}

/* Where an address in the kernel's image has moved to, or 0. */
static uint64_t slide(const struct crash *crash, uint64_t address)
{
	const uint64_t image = kernel_symbol_address("_text");
	struct place place;

	if (!image || address - crash->image >= IMAGE_MAX)
		return 0;
	address += image - crash->image;
	if (place_ask(&place, address) || !place_is(&place, "kernel"))
		address = 0;
	place_free(&place);
	return address;
}

int victim_find(struct victim *victim, const struct crash *crash, bool is_of_other_kernel)
{
	const bool is_current = is_of_this_boot(crash);
	struct origin origin = { .address = crash->address };
	bool stays;

	if (crash->is_oops)
		origin = oops_trace(&crash->oops, find_pc);
	*victim = (struct victim){
		.stale = origin.address,
		.was_freed = oops_is_free_poison(origin.value),
	};
	if (crash->is_oops && origin.address)
		victim->how = xasprintf("the bad pointer, 0x%" PRIx64 ", had just been loaded",
					origin.value);

	/* The kernel's own code is as far from its data in any boot. A module's is not. */
	stays = is_current || (origin.address && origin.by_pc && !*crash->oops.module &&
			       !is_of_other_kernel);
	if (!stays && (is_of_other_kernel || origin.by_pc || !origin.address || !crash->image))
		return 0;
	if (module_connect(MODULE_LOAD))
		return -1;
	victim->address = stays ? origin.address : slide(crash, origin.address);
	return crash->is_oops && !origin.address ? search_registers(victim, &crash->oops, &origin) :
						   0;
}

void victim_explain(const struct victim *victim, const struct crash *crash)
{
	if (!victim->stale) {
		print_error("the report does not show which memory was damaged");
		print_hint(crash->is_oops && !crash->oops.code_count ?
			   "give all of it, down to the line that starts with Code:" :
			   "slub_debug=FZPU or KASAN may catch the fault earlier, and tell more");
		return;
	}
	print_error("the report is not in this boot's log, and does not say what was at 0x%" PRIx64,
		    victim->stale);
	print_hint("ask before the reboot: with kernel.panic_on_oops=0, the machine may live on");
	print_hint("if it is from this boot, 'hwbp whatis 0x%" PRIx64 "' tells", victim->stale);
}
