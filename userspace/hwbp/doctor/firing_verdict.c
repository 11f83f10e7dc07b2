// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "checks.h"

#define ALLOW_DEBUG \
	"detach any external debugger; have the firmware or hypervisor allow self-hosted debug"

enum failing { FAILING_NONE, FAILING_REFUSED, FAILING_SILENT, FAILING_STUCK, FAILINGS };

static enum failing classify(const struct trap_result *result)
{
	if (result->error)
		return FAILING_REFUSED;
	if (!result->hits)
		return FAILING_SILENT;
	return result->out_of_hits || result->out_of_time ? FAILING_STUCK : FAILING_NONE;
}

static void report(const struct board *board, const char *what, enum failing failing, int err,
		   const cpu_set_t *cpus, struct verdict *verdict)
{
	char *list = cpus_format(cpus);
	char *subject = xasprintf("a %s on CPU %s", what, list);

	if (failing == FAILING_SILENT)
		verdict_fault(verdict, board->arch->is_arm64 ?
			      "boot without nodebugmon; " ALLOW_DEBUG : ALLOW_DEBUG,
			      "%s was accepted, and did not fire", subject);
	else if (failing == FAILING_STUCK)
		verdict_fault(verdict, "use hwbp's watches, which do not rely on the kernel's step",
			      "%s fired again and again for one access: the kernel's single step does not get past it",
			      subject);
	else if (err == ENODEV && board->arch->if_disabled)
		verdict_fault(verdict, board->arch->if_disabled,
			      "perf refused %s: the hardware is switched off", subject);
	else
		verdict_refused(verdict, subject, err);
	free(subject);
	free(list);
}

static void judge_kind(const struct board *board, const struct firing_facts *firing,
		       enum trap_kind kind, struct verdict *verdict)
{
	cpu_set_t cpus[FAILINGS] = {};
	int err = 0;

	for (int cpu = 0; cpu < CPUS_MAX; cpu++) {
		const struct trap_result *result = &firing->on[kind][cpu];

		if (!CPU_ISSET(cpu, &board->online) || CPU_ISSET(cpu, &firing->unreachable))
			continue;
		CPU_SET(cpu, &cpus[classify(result)]);
		/* A lack of slots or time is no fault, and must not hide one. */
		if (result->error && (!err || err == ENOSPC || err == ETIME))
			err = result->error;
	}

	for (enum failing failing = FAILING_REFUSED; failing < FAILINGS; failing++) {
		if (CPU_COUNT(&cpus[failing]))
			report(board, kind == TRAP_WATCHPOINT ? "watchpoint" : "breakpoint",
			       failing, err, &cpus[failing], verdict);
	}
}

static const char *mode(const struct firing_facts *firing, enum trap_kind kind)
{
	return firing->in_kernel[kind] ? "kernel" : "user-space";
}

void judge_firing(const struct board *board, const union facts *facts, struct verdict *verdict)
{
	const struct firing_facts *firing = &facts->firing;
	bool complete = !CPU_COUNT(&firing->unreachable);
	char *list = cpus_format(complete ? &board->online : &firing->unreachable);

	judge_kind(board, firing, TRAP_WATCHPOINT, verdict);
	if (board->arch->breakpoint_len)
		judge_kind(board, firing, TRAP_BREAKPOINT, verdict);

	if (!complete)
		verdict_skip(verdict, "this process may not run on CPU %s", list);
	else if (verdict->outcome == OUTCOME_PASS && board->arch->breakpoint_len)
		verdict_summary(verdict, "a %s watchpoint and a %s breakpoint fire on CPU %s",
				mode(firing, TRAP_WATCHPOINT), mode(firing, TRAP_BREAKPOINT), list);
	else if (verdict->outcome == OUTCOME_PASS)
		verdict_summary(verdict,
				"a %s watchpoint fires on CPU %s; perf has no breakpoints here",
				mode(firing, TRAP_WATCHPOINT), list);
	free(list);
}
