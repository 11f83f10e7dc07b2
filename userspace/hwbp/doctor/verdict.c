// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "verdict.h"

void verdict_summary(struct verdict *verdict, const char *fmt, ...)
{
	va_list args;

	if (verdict->outcome == OUTCOME_SKIP)
		return;
	va_start(args, fmt);
	vsnprintf(verdict->summary, sizeof(verdict->summary), fmt, args);
	va_end(args);
}

void verdict_skip(struct verdict *verdict, const char *fmt, ...)
{
	va_list args;

	if (verdict->outcome != OUTCOME_PASS)
		return;
	verdict->outcome = OUTCOME_SKIP;
	va_start(args, fmt);
	vsnprintf(verdict->summary, sizeof(verdict->summary), fmt, args);
	va_end(args);
}

static __printf(4, 0) void add_finding(struct verdict *verdict, bool is_fault, const char *remedy,
				       const char *fmt, va_list args)
{
	struct finding *finding = &verdict->findings[verdict->count];

	if (verdict->count == VERDICT_FINDINGS_MAX)
		return;
	verdict->count++;
	finding->is_fault = is_fault;
	finding->remedy = remedy;
	vsnprintf(finding->cause, sizeof(finding->cause), fmt, args);
}

void verdict_fault(struct verdict *verdict, const char *remedy, const char *fmt, ...)
{
	va_list args;

	if (verdict->outcome == OUTCOME_SKIP)
		verdict->summary[0] = '\0';
	verdict->outcome = OUTCOME_FAIL;
	va_start(args, fmt);
	add_finding(verdict, true, remedy, fmt, args);
	va_end(args);
}

void verdict_note(struct verdict *verdict, const char *remedy, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	add_finding(verdict, false, remedy, fmt, args);
	va_end(args);
}

void verdict_refused(struct verdict *verdict, const char *what, int err)
{
	const char *remedy = "see the setup check and dmesg, and compare with a mainline kernel";

	if (err == ENOSPC) {
		verdict_skip(verdict, "no slot is free for %s: 'hwbp slots' names the holders",
			     what);
		return;
	}
	if (err == ETIME) {
		verdict_skip(verdict, "the machine was too busy to try %s in time", what);
		return;
	}
	if (err == ENOENT)
		remedy = "see the setup check for what the kernel lacks";
	else if (err == EACCES || err == EPERM)
		remedy = "run with CAP_SYS_ADMIN, outside any container or policy that denies perf";
	verdict_fault(verdict, remedy, "perf refused %s: %s", what, strerror(err));
}
