// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

#include "checks.h"
#include "kernel.h"
#include "lib/debugfs.h"
#include "lib/text.h"
#include "trap.h"

#define READS	5

/* Sets the guard's state and reason, and returns its count of hits. */
static uint64_t read_guard(struct livelock_facts *livelock)
{
	char text[1024] = "", *cursor = text, *line;
	const char *root, *value;
	uint64_t hits = 0;

	if (!module_is_loaded())
		return 0;

	livelock->guard = GUARD_UNKNOWN;
	root = debugfs_root();
	if (root) {
		char *path = xasprintf("%s/hwbp/guard", root);

		read_setting(path, text, sizeof(text));
		free(path);
	}

	while ((line = text_next_line(&cursor))) {
		const char *key = text_next_word(&line) ?: "";

		value = text_trim(line);
		if (!strcmp(key, "state:"))
			livelock->guard = !strcmp(value, "on") ? GUARD_ON :
					  !strcmp(value, "off") ? GUARD_OFF : GUARD_UNAVAILABLE;
		else if (!strcmp(key, "hits:"))
			parse_u64(value, 10, &hits);
		else if (!strcmp(key, "reason:"))
			snprintf(livelock->guard_reason, sizeof(livelock->guard_reason), "%s",
				 value);
	}
	return hits;
}

void probe_livelock(const struct board *board, double deadline, union facts *facts)
{
	struct livelock_facts *livelock = &facts->livelock;
	struct trap trap = trap_choose(board, TRAP_WATCHPOINT);
	int cpu = stay_on_cpu();
	uint64_t before;

	/* The kernel steps a breakpoint in the same way, and functions have names everywhere. */
	if (!trap.in_kernel && board->arch->breakpoint_len)
		trap = trap_choose(board, TRAP_BREAKPOINT);
	if (!trap.in_kernel)
		return;
	livelock->has_target = true;
	livelock->kind = trap.kind;

	livelock->buffered = trap_run(&trap, cpu, READS);
	before = read_guard(livelock);
	trap.unbuffered = true;
	livelock->unbuffered = trap_run(&trap, cpu, READS);
	livelock->guard_hits = read_guard(livelock) - before;
}
