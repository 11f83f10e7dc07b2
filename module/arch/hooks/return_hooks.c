// SPDX-License-Identifier: GPL-2.0
/* For the ports whose kernel's unwinder does not restore a replaced return address. */
#include <linux/sched.h>
#include "kernel/symbol.h"
#include "return_hooks.h"

static unsigned long (*graph_return)(struct task_struct *task, int *index, unsigned long pc,
				     unsigned long *key) __read_mostly;
static unsigned long (*kretprobe_return)(struct task_struct *task, void *key,
					 struct llist_node **cursor) __read_mostly;
static unsigned long (*rethook_return)(struct task_struct *task, unsigned long key,
				       struct llist_node **cursor) __read_mostly;
static unsigned long kretprobe_hook __read_mostly, rethook_hook __read_mostly;

unsigned long hwbp_real_return(struct hwbp_return_hooks *hooks, unsigned long pc,
			       const struct hwbp_return_keys *keys)
{
	if (graph_return)
		pc = graph_return(current, &hooks->graph_index, pc, (unsigned long *)keys->graph);
	if (rethook_return && pc == rethook_hook)
		return rethook_return(current, keys->rethook, &hooks->kretprobe);
	if (kretprobe_return && pc == kretprobe_hook)
		return kretprobe_return(current, (void *)keys->kretprobe, &hooks->kretprobe);
	return pc;
}

void hwbp_return_hooks_init(void)
{
	graph_return = hwbp_kernel_function("ftrace_graph_ret_addr");
	kretprobe_return = hwbp_kernel_function("kretprobe_find_ret_addr");
	kretprobe_hook = (unsigned long)hwbp_kernel_function("__kretprobe_trampoline");
	rethook_return = hwbp_kernel_function("rethook_find_ret_addr");
	rethook_hook = (unsigned long)hwbp_kernel_function("arch_rethook_trampoline");
}
