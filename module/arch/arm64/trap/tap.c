// SPDX-License-Identifier: GPL-2.0
/* An ftrace callback on one of the kernel's exception handlers. */
#include "insn/opcode.h"
#include "kernel/locks.h"
#include "tap.h"

#ifdef HWBP_FTRACE_HAS_ARGS

#define SITE_WORDS	3	/* BTI, the move of LR, and the call */

static void tap_called(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		       struct ftrace_regs *fregs)
{
	const struct hwbp_tap *tap = container_of(ops, struct hwbp_tap, ops);

	tap->called((struct pt_regs *)hwbp_ftrace_argument(fregs, tap->argument));
}

/* This frees the filter too. Not every kernel exports ftrace_free_filter(). */
static void tap_unfilter(struct hwbp_tap *tap)
{
	ftrace_set_filter(&tap->ops, NULL, 0, true);
}

void hwbp_tap_attach(struct hwbp_tap *tap, unsigned long handler)
{
	int ret = -EINVAL;
	unsigned int i;

	lockdep_assert_held(&hwbp_commands_mutex);
	if (tap->is_attached || !handler)
		return;

	/* Permanent, so that kernel.ftrace_enabled=0 cannot take the hook away unnoticed. */
	tap->ops.flags |= HWBP_FTRACE_FL_ARGS | FTRACE_OPS_FL_PERMANENT;
	tap->ops.func = tap_called;
	/* By address, as by name takes a walk over all functions. */
	for (i = 0; i < SITE_WORDS && ret == -EINVAL; i++)
		ret = ftrace_set_filter_ip(&tap->ops, handler + i * HWBP_INSN_SIZE, false, false);
	if (ret || register_ftrace_function(&tap->ops))
		tap_unfilter(tap);
	else
		WRITE_ONCE(tap->is_attached, true);
}

void hwbp_tap_detach(struct hwbp_tap *tap)
{
	if (!tap->is_attached)
		return;
	unregister_ftrace_function(&tap->ops);
	tap_unfilter(tap);
}

#endif
