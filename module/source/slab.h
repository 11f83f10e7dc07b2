/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of the slab source share. slab.c says how it works. */
#ifndef HWBP_SOURCE_SLAB_H
#define HWBP_SOURCE_SLAB_H

#include "kernel/slab_cache.h"
#include "objects.h"

#define HWBP_UNTRACED_CALLS_MAX	32

/**
 * struct hwbp_untraced - the allocations that have no tracepoint. Under the source's lock
 * @bulk: the trigger on the bulk allocator
 * @nolock: the one on kmalloc_nolock(), if the kernel has that
 * @returned: the one on the address to which the latest call returns
 * @in_doubt: a call may be running whose return will not be seen
 * @unknown: the serial of the latest time when a call could begin and not be in @calls; or 0
 * @serial: that of the latest call
 * @nr_calls: of @calls
 * @calls: those that are not known to have returned
 */
struct hwbp_untraced {
	struct hwbp_binding bulk, nolock, returned;
	bool in_doubt;
	unsigned long unknown, serial;
	unsigned int nr_calls;
	struct hwbp_untraced_call {
		unsigned long sp, return_to, serial;
	} calls[HWBP_UNTRACED_CALLS_MAX];
};

/**
 * struct hwbp_slab_source - the objects of one cache, or of kmalloc()'s caches of one size
 * @source: has the places for them
 * @hashes: a bit for each object that is watched
 * @full_until: in jiffies: all places are held till then; or 0
 * @locked_by: the CPU that has the lock, plus 1; or 0
 * @family: the caches. Like @by, it changes only while the watch is pending
 * @holds_tasks: the objects are tasks, whose thread_info must not be watched
 * @takes_any: there is no `by`
 * @by: the functions of that option
 * @free: the trigger on kmem_cache_free(), if its tracepoint comes too late
 * @untraced: see slab_untraced.c
 */
struct hwbp_slab_source {
	struct hwbp_source source;
	unsigned long hashes, full_until;
	unsigned int locked_by;
	struct hwbp_slab_family family;
	bool holds_tasks, takes_any;
	struct hwbp_text_set by;
	struct hwbp_binding free;
	struct hwbp_untraced untraced;
};

#define to_slab(ptr)	container_of(ptr, struct hwbp_slab_source, source)

/* slab_probes.c: the places, and the allocator's tracepoints. */

/* Any context. Returns false if this CPU has the lock: a tracer within our code may allocate. */
bool hwbp_slab_lock(struct hwbp_slab_source *slab, struct hwbp_irqflags *irqflags);
void hwbp_slab_unlock(struct hwbp_slab_source *slab, const struct hwbp_irqflags *irqflags);

/* With that lock. */
void hwbp_slab_give_up_all(struct hwbp_slab_source *slab);

extern const struct hwbp_probe hwbp_slab_probes[2][8];	/* by whether it is while=live */
void hwbp_slab_stop(struct hwbp_source *source);

/* For the trigger that stands in for the tracepoint of kmem_cache_free(). */
void hwbp_slab_free_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
			    const struct hwbp_call_regs *call);

/* slab_untraced.c: for the source's operations, and its triggers'. */

extern const struct hwbp_binding_calls hwbp_untraced_entry_calls, hwbp_untraced_return_calls;
extern struct hwbp_tap hwbp_untraced_tap;
void hwbp_untraced_tapped(struct hwbp_source *source, unsigned int index,
			  const unsigned long *args);
void hwbp_slab_paused(struct hwbp_source *source, const struct hwbp_binding *trigger);
void hwbp_untraced_look(struct hwbp_source *source);

#endif
