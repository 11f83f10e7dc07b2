/* SPDX-License-Identifier: GPL-2.0 */
/* Whether a request fits, why not, and what would make it fit. */
#ifndef HWBP_HOLDERS_EXPLAIN_H
#define HWBP_HOLDERS_EXPLAIN_H

#include "snapshot.h"

/* The slots that a watch or another tool asks perf for. */
struct hwbp_need {
	struct hwbp_span span;
	unsigned int needed;		/* slots on each CPU */
	unsigned int pointers;		/* those of them that follow a pointer */
	unsigned int objects;		/* of a watch, which has a slot or more for each */
	const struct cpumask *cpus;	/* not empty */
	unsigned long task;		/* as in struct hwbp_scope */
	bool is_watch;			/* so /LEN and cpus= are remedies */
	pid_t asker;			/* the process that made it, if it is another tool's */
	const char *preface;		/* the first line of the cause, or NULL */
	unsigned int column;		/* for the caret */
};

struct hwbp_room {
	unsigned int slots;		/* on the fullest of the request's CPUs */
	enum hwbp_check check;
};

/*
 * Does @request fit, and why not? @room and @why may be NULL. @why is filled in as if perf had
 * refused the request, even after an error; if it fits, the holders are said to be unattributed or
 * gone. Sleeps, and takes the hotplug lock. Returns 0 or an errno.
 */
int hwbp_need_explain(const struct hwbp_need *request, struct hwbp_room *room,
		      struct hwbp_refusal *why);

/* As above. The slots for @access that are free on every online CPU, or 0 if that is not known. */
unsigned int hwbp_slots_free(enum hwbp_access access);

/* Logging the ENOSPC that other users get. Where that does not work, only the state says so. */
int hwbp_other_refusals_init(void);
void hwbp_other_refusals_exit(void);

/* One word: "logged", "off" or "unavailable". */
const char *hwbp_other_refusals_state(void);

#endif

