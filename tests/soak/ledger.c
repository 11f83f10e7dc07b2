// SPDX-License-Identifier: GPL-2.0
/*
 * The soak's one rule: a watch that reports no gap has counted exactly.
 *
 * Accesses that were under way when the watch started, or when it was read, may count or not.
 * That bounds its hits on both sides, and the bounds meet when the target was at rest both times.
 */
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "soak.h"

/* Before the watch is added or reset. */
void ledger_open(struct ledger *ledger)
{
	ledger->done_before = ledger->target->done;
}

/* After it. */
void ledger_opened(struct ledger *ledger)
{
	ledger->begun_after = ledger->target->begun;
}

/* False if the watch lost its slots to a rival while its module was away, and is unchanged. */
bool ledger_reset(struct ledger *ledger)
{
	struct ledger fresh = *ledger;
	int error;

	ledger_open(&fresh);
	error = try_write(HWBP "/control", "reset %s\n", ledger->name);
	if (error == ENOSPC)
		return false;
	must(error, "reset");
	ledger_opened(&fresh);
	*ledger = fresh;
	return true;
}

const char *stat_text(const char *stats, const char *key)
{
	const char *line = strstr(stats, key);

	if (!line)
		fail("no%s in:\n%s", key, stats);
	return line + strlen(key);
}

uint64_t stat_value(const char *stats, const char *key)
{
	return strtoull(stat_text(stats, key), NULL, 10);
}

/* Returns the watch's hits. */
uint64_t ledger_check(const struct ledger *ledger)
{
	uint64_t done = ledger->target->done, least, most, hits;
	char path[PATH_MAX], stats[4096];

	snprintf(path, sizeof(path), HWBP "/watches/%s/stats", ledger->name);
	read_file(path, stats, sizeof(stats));
	least = done > ledger->begun_after ? done - ledger->begun_after : 0;
	most = ledger->target->begun - ledger->done_before;

	hits = stat_value(stats, "\nhits:");
	if (stat_value(stats, "\nfiltered:") + stat_value(stats, "\nkept:") != hits)
		fail("filtered and kept do not add up to hits:\n%s", stats);
	if (stat_value(stats, "\nunseen:"))
		fail("%s reports a change that nobody made:\n%s", ledger->name, stats);

	totals[TOTAL_SHARED] += !!stat_value(stats, "\nsharers:");
	if (stat_value(stats, "\ngaps:"))
		totals[TOTAL_GAPS]++;
	else if (hits < least || hits > most)
		fail("%s has no gap, but there were %" PRIu64 " to %" PRIu64 " accesses:\n%s",
		     ledger->name, least, most, stats);
	else
		totals[least == most ? TOTAL_EXACT : TOTAL_BOUNDED]++;
	return hits;
}
