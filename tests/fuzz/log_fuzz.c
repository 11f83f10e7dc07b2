// SPDX-License-Identifier: GPL-2.0
/* Any bytes as a log: `whatis` and `report` read them, and print nothing but text. */
#define HWBP_VERSION "0"

#include "fuzzer.h"
#include "tests/unit/cli/logs.h"
#include "userspace/hwbp/data/bugs.c"
#include "userspace/hwbp/data/counters.c"
#include "userspace/hwbp/lib/debugfs.c"
#include "userspace/hwbp/lib/json.c"
#include "userspace/hwbp/lib/suggest.c"
#include "userspace/hwbp/symbols/field.c"
#include "userspace/hwbp/view/balance.c"
#include "userspace/hwbp/view/bugs.c"
#include "userspace/hwbp/view/calltree.c"
#include "userspace/hwbp/view/event.c"
#include "userspace/hwbp/view/hit.c"
#include "userspace/hwbp/view/objects.c"

struct type heap_type(uint64_t size, const struct frame *allocator, const struct frame *accessor,
		      const struct frame *freer)
{
	return (struct type){};
}

static void print_crash(FILE *out, const char *log)
{
	struct crash crash;

	crash_parse(&crash, log);
	oops_trace(&crash.oops, faulting_pc);
	fprintf(out, "%s %s %s %s %s\n", crash.story ?: "", crash.heap ?: "", crash.watch ?: "",
		crash.suspect ?: "", crash.sample ?: "");
	crash_free(&crash);
}

static void print_dump(FILE *out, const struct dump *dump)
{
	const struct counters watch = { .name = dump->watch };
	struct bugs bugs = {};
	struct sites sites;

	for (size_t i = 0; i < dump->count; i++) {
		if (hit_is_bug(&dump->events[i].record))
			bugs_add(&bugs, &dump->events[i].record);
		event_show(out, &dump->events[i], &watch, FORMAT_TEXT, 0);
	}
	bugs_print(out, &bugs, 0, 0);
	bugs_free(&bugs);
	sites_from_events(&sites, dump->events, dump->count);
	sites_add_sources(&sites);
	calltree_print(out, &sites, &watch);
	balance_print(out, &sites, 0);
	sites_free(&sites);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *log = cleaned(data, size), *text;
	FILE *out = open_memstream(&text, &size);
	struct dumps dumps;

	print_crash(out, log);
	dumps_parse(&dumps, log);
	for (size_t i = 0; i < dumps.count; i++)
		print_dump(out, &dumps.dumps[i]);
	fclose(out);

	for (size_t i = 0; i < size; i++) {
		if ((unsigned char)text[i] < ' ' && text[i] != '\n')
			abort();
	}
	tdestroy(known_frames, free);
	known_frames = NULL;
	dumps_free(&dumps);
	free(text);
	free(log);
	return 0;
}
