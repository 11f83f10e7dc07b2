/* SPDX-License-Identifier: GPL-2.0 */
/* Memory that a user's command asks for. Its lack is ENOMEM, and no reason to kill a process. */
#ifndef HWBP_KERNEL_ALLOC_H
#define HWBP_KERNEL_ALLOC_H

#include <linux/mm.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include "compat/cleanup.h"

#define HWBP_GFP	(GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)

/* The per-CPU allocator ignores __GFP_RETRY_MAYFAIL. */
#define HWBP_GFP_PERCPU	(GFP_KERNEL | __GFP_NORETRY | __GFP_NOWARN)

/* For __free(): what either allocator returned, or an ERR_PTR. */
DEFINE_FREE(hwbp_memory, const void *, kvfree(IS_ERR(_T) ? NULL : _T))

/*
 * The bytes that hwbp may take and keep. Were it to take the last, the next allocation would call
 * the OOM killer, be it a process's or one that perf or debugfs makes for the same command. The
 * kernel's own allocations cannot use CMA.
 */
static inline size_t hwbp_memory_to_spare(void)
{
	const long pages = si_mem_available() - global_zone_page_state(NR_FREE_CMA_PAGES) -
			   (SZ_4M >> PAGE_SHIFT);

	return clamp_t(long, pages, 0, LONG_MAX >> PAGE_SHIFT) << PAGE_SHIFT;
}

/* A buffer for @cpu to write to. Free it with kvfree(). */
static inline void *hwbp_alloc_buffer(size_t size, unsigned int cpu)
{
	if (size > hwbp_memory_to_spare())
		return NULL;
	return kvmalloc_node(size, HWBP_GFP, cpu_to_node(cpu));
}

#endif
