// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "checks.h"

/* An unrelated interrupt now and then repeats a hit too. That is not the livelock. */
#define STRAY_REPEATS	10

#define CAUSE \
	"perf's wake-up interrupts the kernel's single step, so the access is retried for ever"

static void blame(const struct livelock_facts *livelock, struct verdict *verdict)
{
	switch (livelock->guard) {
	case GUARD_NOT_LOADED:
		verdict_fault(verdict, "load hwbp (modprobe hwbp), whose guard cures it", CAUSE);
		break;
	case GUARD_OFF:
		verdict_fault(verdict, "write 1 to hwbp/guard in debugfs",
			      CAUSE "; hwbp's guard is off");
		break;
	case GUARD_UNAVAILABLE:
		verdict_fault(verdict, "remove that obstacle, and load hwbp again",
			      CAUSE "; hwbp's guard is unavailable: %s", livelock->guard_reason);
		break;
	case GUARD_UNKNOWN:
		verdict_fault(verdict, "load hwbp with guard=1, and see the setup check",
			      CAUSE "; hwbp is loaded, but its guard file cannot be read");
		break;
	case GUARD_ON:
		verdict_fault(verdict, "use hwbp's own watches, and report this",
			      CAUSE "; hwbp's guard is on, and did not prevent it");
		break;
	}
}

void judge_livelock(const struct board *board, const union facts *facts, struct verdict *verdict)
{
	const struct livelock_facts *livelock = &facts->livelock;
	const struct trap_result *plain = &livelock->buffered, *woken = &livelock->unbuffered;
	const char *what = livelock->kind == TRAP_WATCHPOINT ? "a watchpoint" : "a breakpoint";
	const char *end = woken->out_of_hits ? ", until the hit budget ran out" :
			  woken->out_of_time ? ", until the time limit" : "";
	const char *cure = "";

	if (!livelock->has_target) {
		verdict_skip(verdict, board->arch->user_only ?
			     "perf cannot watch kernel addresses on this architecture" :
			     "/proc/kallsyms gives no kernel address to watch");
		return;
	}
	if (plain->error || woken->error) {
		verdict_refused(verdict, what, plain->error ?: woken->error);
		return;
	}
	if (!plain->hits || !woken->hits) {
		verdict_skip(verdict, "%s does not fire: see the firing check", what);
		return;
	}

	/* On hardware that is slow to deliver the interrupt, a retry may get through by luck. */
	if (*end || woken->hits > 2 * plain->hits + STRAY_REPEATS) {
		verdict->state = "present";
		blame(livelock, verdict);
	} else if (livelock->guard_hits) {
		verdict->state = "cured";
		cure = " by hwbp's guard";
	} else {
		verdict->state = "absent";
	}
	verdict_summary(verdict,
			"%s%s: %s had %" PRIu64 " hits buffered and %" PRIu64 " unbuffered%s",
			verdict->state, cure, what, plain->hits, woken->hits, end);
}
