// SPDX-License-Identifier: GPL-2.0
/* The kernel's table-driven unwinder stops at a replaced return address. */
#include <linux/sched.h>

#include "../../symbol.h"
#include "return_hooks.h"

static unsigned long (*graph_return)(struct task_struct *task, int *index, unsigned long pc,
				     unsigned long *where) __read_mostly;
static unsigned long (*kretprobe_return)(struct task_struct *task, void *fp,
					 struct llist_node **cursor) __read_mostly;
static unsigned long kretprobe_hook __read_mostly;

unsigned long hwbp_real_return(struct hwbp_return_hooks *hooks, unsigned long pc, unsigned long fp)
{
	/* This architecture does not record where the address was, so they are taken in order. */
	if (graph_return)
		pc = graph_return(current, &hooks->graph_index, pc, NULL);
	if (kretprobe_return && pc == kretprobe_hook)
		pc = kretprobe_return(current, (void *)fp, &hooks->kretprobe);
	return pc;
}

void hwbp_return_hooks_init(void)
{
	graph_return = hwbp_kernel_function("ftrace_graph_ret_addr");
	kretprobe_return = hwbp_kernel_function("kretprobe_find_ret_addr");
	kretprobe_hook = (unsigned long)hwbp_kernel_function("__kretprobe_trampoline");
}
