/* SPDX-License-Identifier: GPL-2.0 */
/* The return addresses that the graph tracer and kretprobes replace. */
#ifndef HWBP_RETURN_HOOKS_H
#define HWBP_RETURN_HOOKS_H

#include <linux/llist.h>

/* How far one walk of the current stack has come. It starts as zeroes. */
struct hwbp_return_hooks {
	int graph_index;
	struct llist_node *kretprobe;
};

/* What the architecture gave each kind of hook to know the frame by: 0 if nothing. */
struct hwbp_return_keys {
	unsigned long graph, kretprobe, rethook;
};

/* Where a function that seems to return to @pc really does. 0 if that is unknown. */
unsigned long hwbp_real_return(struct hwbp_return_hooks *hooks, unsigned long pc,
			       const struct hwbp_return_keys *keys);

void hwbp_return_hooks_init(void);

#endif
