/* SPDX-License-Identifier: GPL-2.0 */
/* How arm64 kernels handle a BRK, such as a kprobe's, and a probe on a function's return. */
#ifndef HWBP_COMPAT_KPROBES_H
#define HWBP_COMPAT_KPROBES_H

#include <linux/kprobes.h>
#include <asm/exception.h>

#ifdef HWBP_HAVE_DO_EL1_BRK64
#define HWBP_BRK_HANDLER	"do_el1_brk64"
#define HWBP_BRK_REGS_ARGUMENT	1

static inline void hwbp_call_brk_handler(void *handler, struct pt_regs *regs, unsigned long esr)
{
	((typeof(do_el1_brk64) *)handler)(esr, regs);
}
#else
#define HWBP_BRK_HANDLER	"brk_handler"
#define HWBP_BRK_REGS_ARGUMENT	2

/* Before 5.19 the syndrome is an unsigned int, in the same register. */
static inline void hwbp_call_brk_handler(void *handler, struct pt_regs *regs, unsigned long esr)
{
	((int (*)(unsigned long far, unsigned long esr, struct pt_regs *))handler)(0, esr, regs);
}
#endif

/* The bytes of the hash table in kernel/kprobes.c, which is private. */
#define HWBP_KPROBE_TABLE_SIZE	(64 * sizeof(struct hlist_head))

/* May a return address on this task's stack be a tracer's? Without the list, nothing tells. */
static inline bool hwbp_returns_may_be_hooked(void)
{
#ifdef CONFIG_FUNCTION_GRAPH_TRACER
	if (current->ret_stack)
		return true;
#endif
#if defined(CONFIG_KRETPROBES) && defined(HWBP_HAVE_TASK_KRETPROBES)
	return current->kretprobe_instances.first || IS_ENABLED(CONFIG_KRETPROBE_ON_RETHOOK);
#else
	return IS_ENABLED(CONFIG_KRETPROBES);
#endif
}

/* Its type has been u32 and __le32. The kernel is little-endian. */
static inline u32 hwbp_kprobe_opcode(const struct kprobe *probe)
{
	return (__force u32)probe->opcode;
}

#endif
