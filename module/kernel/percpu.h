/* SPDX-License-Identifier: GPL-2.0 */
/* Where per-CPU variables lie. */
#ifndef HWBP_KERNEL_PERCPU_H
#define HWBP_KERNEL_PERCPU_H

#include <linux/percpu.h>

#include "syntax/access.h"

static inline unsigned long hwbp_copy_on_cpu(unsigned long pointer, unsigned int cpu)
{
	return (unsigned long)per_cpu_ptr((void __percpu *)pointer, cpu);
}

/* Any context. Does @span cover any CPU's copy of the @size bytes at the per-CPU @pointer? */
bool hwbp_covers_percpu(const struct hwbp_span *span, unsigned long pointer, unsigned long size);

/* The same for the variables of vmlinux, among which is all that exceptions keep track of. */
bool hwbp_covers_kernel_percpu(const struct hwbp_span *span);

/* Those, as a per-CPU pointer and a size. */
extern struct hwbp_span hwbp_kernel_percpu;

int hwbp_percpu_init(void);

#endif
