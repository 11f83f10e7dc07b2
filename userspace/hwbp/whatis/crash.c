// SPDX-License-Identifier: GPL-2.0
/* Finding a report in a log, and the reader for its kind. */
#include <string.h>
#include <sys/param.h>

#include "../lib/util.h"
#include "paste.h"
#include "readers.h"

/* Newer kernels tell of the object just before the report's first line, perhaps with its stacks. */
#define SLUB_LINES_BEFORE	4
#define LIST_LINES_BEFORE	40
#define REPORT_MAX		65536

static const struct reader {
	const char *start;
	void (*read)(struct crash *crash, const char *report);
	unsigned int lines_before;
	bool is_warning;
} readers[] = {
	{ "Unable to handle kernel ", read_oops, 0, false },
	{ "BUG: ?KASAN: ", read_kasan, 0, false },
	{ "BUG: ?KFENCE: ", read_kfence, 0, false },
	{ "BUG " NAME " \\((Not t|T)ainted", read_slub, SLUB_LINES_BEFORE, false },
	{ LIST_REPORT, read_list_corruption, LIST_LINES_BEFORE, false },
	{ "Kernel stack is corrupted in: ", read_stack_protector, 0, false },
	{ "refcount_t: [a-z]", read_refcount, 0, true },
	{ "BUG: ?(spinlock|rwlock) bad magic", read_lock_magic, 0, true },
	{ "ODEBUG: [a-z_]+ [a-z]+ (available )?\\(active state", read_odebug, 0, true },
	{ "BUG: ?Bad page (state|map|cache) in", read_bad_page, 0, true },
	{ "pagealloc: (memory corruption|single bit error)", read_page_poison, 0, true },
};

/* The reader of the first report, or else of the first warning, or NULL. */
static const struct reader *find_report(const char *text, bool or_warning, struct log_match *first)
{
	const struct reader *found = NULL;

	for (const struct reader *r = readers; r < readers + ARRAY_SIZE(readers); r++) {
		struct log_match match;

		if (r->is_warning && (!or_warning || (found && !found->is_warning)))
			break;
		if (log_find(text, r->start, &match) && (!found || match.start < first->start)) {
			found = r;
			*first = match;
		}
	}
	return found;
}

static const char *lines_before(const char *log, const char *at, unsigned int count)
{
	while (at > log && (at[-1] != '\n' || count--))
		at--;
	return at;
}

static void read_first_report(struct crash *crash, const char *text)
{
	struct log_match first, next;
	const struct reader *reader = find_report(text, true, &first);
	const char *start, *body;
	char *report;

	if (!reader)
		return;
	crash->is_found = true;
	crash->has_more = find_report(first.end, reader->is_warning, &next);
	start = lines_before(text, first.start, reader->lines_before);
	start = first.start - start < REPORT_MAX ? start : first.start;
	report = xstrndup(start, MIN(crash->has_more ? next.start - start : REPORT_MAX,
				     REPORT_MAX));
	body = report + (first.start - start);
	if (log_find(body, "Booting Linux|Linux version ", &next))
		report[next.start - report] = '\0';
	reader->read(crash, report);
	if (log_find(body, "Kernel Offset: 0x" HEX " from 0x" HEX, &next))
		crash->image = hex(next.group[1]) + hex(next.group[2]);
	free(report);
}

void crash_parse(struct crash *crash, const char *log)
{
	char *text = paste_strip(log);

	*crash = (struct crash){};
	read_first_report(crash, text);
	free(text);
}

void crash_free(struct crash *crash)
{
	free(crash->story);
	free(crash->heap);
	free(crash->watch);
	free(crash->suspect);
	free(crash->sample);
	free(crash->module);
	free(crash->witness);
}
