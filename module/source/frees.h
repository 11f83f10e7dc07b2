/* SPDX-License-Identifier: GPL-2.0 */
/* Noticing that a source's objects are freed, whatever their cache. */
#ifndef HWBP_SOURCE_FREES_H
#define HWBP_SOURCE_FREES_H

#include "kernel/slab_cache.h"
#include "source.h"

/**
 * struct hwbp_frees - a part of the source's own struct
 * @source: whose objects they are
 * @freed: the watched bytes of @object, at @addr, are no longer its own. Any context, even with
 *	the source's lock held
 * @watches_allocator: the function is the allocator's own, so its frees and stores are wanted
 * @kfree: without tracepoints, the trigger on that function
 * @cache_free: likewise, on kmem_cache_free()
 */
struct hwbp_frees {
	struct hwbp_source *source;
	void (*freed)(struct hwbp_object *object, unsigned long addr);
	bool watches_allocator;
	struct hwbp_binding kfree, cache_free;
};

/* For the source's functions of these names. The triggers get @calls, and @freed must be set. */
void hwbp_frees_alloc(struct hwbp_frees *frees, struct hwbp_source *source,
		      const struct hwbp_binding_calls *calls);
int hwbp_frees_resolve(struct hwbp_frees *frees, struct hwbp_refusal *why);
int hwbp_frees_start(struct hwbp_frees *frees);
void hwbp_frees_stop(struct hwbp_frees *frees);
void hwbp_frees_reached(struct hwbp_frees *frees, const struct hwbp_binding *trigger,
			const struct hwbp_call_regs *call);

bool __hwbp_frees_follow(struct hwbp_frees *frees);

/* With the lock, when an object has come or gone. False if the free of one could pass unseen. */
static inline bool hwbp_frees_follow(struct hwbp_frees *frees)
{
	return IS_ENABLED(CONFIG_TRACING) || __hwbp_frees_follow(frees);
}

bool __hwbp_frees_by_allocator(const struct hwbp_frees *frees, unsigned long addr);

/*
 * In the handler. Is it the slab allocator that touches the object at @addr? The link register
 * covers a memset() that poisons or clears the object.
 */
static __always_inline bool hwbp_frees_by_allocator(const struct hwbp_frees *frees,
						    unsigned long addr, unsigned long pc,
						    const struct pt_regs *regs)
{
	return (hwbp_slab_runs(pc) || hwbp_slab_runs(hwbp_arch_link(regs) - 1)) &&
	       __hwbp_frees_by_allocator(frees, addr);
}

#endif
