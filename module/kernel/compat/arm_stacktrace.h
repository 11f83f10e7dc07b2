/* SPDX-License-Identifier: GPL-2.0 */
/* 32-bit ARM's walk_stackframe(), as the newest kernel has it. */
#ifndef HWBP_COMPAT_ARM_STACKTRACE_H
#define HWBP_COMPAT_ARM_STACKTRACE_H

#include <linux/sched.h>
#include <asm/stacktrace.h>

#ifdef HWBP_HAVE_ARM_WALK_BY_FRAME

struct hwbp_stack_consumer {
	bool (*fn)(void *cookie, unsigned long pc);
	void *cookie;
};

static inline int hwbp_consume_frame(struct stackframe *frame, void *data)
{
	const struct hwbp_stack_consumer *consumer = data;

	return !consumer->fn(consumer->cookie, frame->pc);
}

static inline void hwbp_walk_stackframe(struct stackframe *frame,
					bool (*fn)(void *cookie, unsigned long pc), void *cookie)
{
	struct hwbp_stack_consumer consumer = { fn, cookie };

	walk_stackframe(frame, hwbp_consume_frame, &consumer);
}

#else
#define hwbp_walk_stackframe walk_stackframe
#endif

#endif
