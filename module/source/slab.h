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
 * @overflowed: one did not fit in @calls, so the doubt lasts until the watch is armed again
 * @serial: that of the latest call
 * @nr_calls: of @calls
 * @calls: those that are not known to have returned
 */
struct hwbp_untraced {
	struct hwbp_binding bulk, nolock, returned;
	bool in_doubt, overflowed;
	unsigned long serial;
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

/* Each trigger's @paused. An untraced call can outlast a pause, so none of those is forgotten. */
void hwbp_slab_paused(struct hwbp_source *source, const struct hwbp_binding *trigger);

int hwbp_slab_probes_attach(struct hwbp_source *source);
void hwbp_slab_stop(struct hwbp_source *source);

/* For the trigger that stands in for the tracepoint of kmem_cache_free(). */
extern const struct hwbp_binding_calls hwbp_slab_free_calls;

/* slab_untraced.c: for its triggers, and its part of the source's @poll. */

extern const struct hwbp_binding_calls hwbp_untraced_entry_calls, hwbp_untraced_return_calls;
void hwbp_untraced_poll(struct hwbp_slab_source *slab);

#endif
