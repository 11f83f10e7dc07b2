/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The heap source: all that a module allocates. Four watchpoints cannot follow thousands of
 * objects, so the objects are brought to one, which covers an arena (heap/arena.h).
 *
 *   heap_probes.c picks the module's objects from all that are allocated
 *   heap_swap.c   exchanges each of them for one of the arena
 *   heap_judge.c  tells a bad access from a rightful one, and sees each free
 *   heap.c        sets them up
 */
#ifndef HWBP_SOURCE_HEAP_H
#define HWBP_SOURCE_HEAP_H

#include "heap/arena.h"
#include "source.h"

/* For tasks that were preempted between an allocation and its swap, and for each CPU's. */
#define HWBP_SWAPS_MAX	128

#define HWBP_DIRECT_CALLS	64

/* An object that is to be exchanged when the allocator returns it. */
struct hwbp_swap {
	struct hlist_node node;
	struct hwbp_heap_source *heap;
	const struct task_struct *task;		/* only compared */
	enum hwbp_context context;
	unsigned long return_to;
	const void *original;
	struct hwbp_shape shape;
	u16 allocated_by;
};

/* Used only on its own CPU, with all exceptions masked. */
struct hwbp_heap_cpu {
	u64 checked;
	unsigned int swaps_allowed;	/* before the throttle is asked again */
	struct hwbp_finding finding;
	unsigned long stack[HWBP_STACK_MAX];
};

/* The kernel's code, by what it is to a heap watch. Written once, under the commands lock. */
struct hwbp_heap_kernel {
	struct hwbp_text_set pages;		/* the ways into the page allocator */
	struct hwbp_text_set large;		/* kmalloc() of whole pages */
	struct hwbp_text_set devres;		/* these put a header before the object */
	struct hwbp_text_set inspectors;	/* these may rightly go past an object */
	struct hwbp_text_set comparers;		/* memcmp() */
	struct hwbp_text_set strings;		/* these may read a word after a string's last */
	const struct exception_table_entry *(*find_fixup)(unsigned long pc);
};

/**
 * struct hwbp_heap_source - one heap watch
 * @source: its one object's binding is the arena
 * @arena: NULL while the watch is pending
 * @field_start: the offset of the watched field in each object
 * @field_end: that of its end, or 0 in a hunt for bad accesses
 * @module: the watched one, or NULL for vmlinux. Valid while there is an arena
 * @text: its code and its init code
 * @cpus: each CPU's part
 * @kernel: the same for all watches
 * @callers: only its filter is used. It has the callers of the allocator that may act for @module
 * @direct_calls: return addresses in @module, each with its place in a probe's stack
 * @by: the functions of that option
 * @banned: caches whose objects the exception path uses
 * @swap_trigger: each CPU points it at where the allocator is about to return to
 * @rcu_trigger: on kvfree_call_rcu()
 * @bulk_trigger: on the bulk allocator
 * @resize_trigger: on krealloc()
 * @checked_before: the CPUs' counts at the last reset
 * @quarantine_ns: the least of its former arenas
 * @waiting: the swaps whose allocator has yet to return, newest first
 * @idle: those not in use
 * @running: those that are being made
 * @invalid_free: a pointer to no object, which the allocator has just been given; or 0
 * @swaps: all of them
 *
 * The last five are under the arena's lock.
 */
struct hwbp_heap_source {
	struct hwbp_source source;
	struct hwbp_arena *arena;
	unsigned long field_start, field_end;
	const struct module *module;
	struct hwbp_span text[2];
	struct hwbp_heap_cpu __percpu *cpus;
	const struct hwbp_heap_kernel *kernel;
	struct hwbp_text_set callers;
	unsigned long direct_calls[HWBP_DIRECT_CALLS];
	struct hwbp_text_set by;
	const struct kmem_cache *banned[3];
	struct hwbp_binding swap_trigger, rcu_trigger, bulk_trigger, resize_trigger;
	u64 checked_before, quarantine_ns;

	struct hlist_head waiting, idle, running;
	unsigned long invalid_free;
	struct hwbp_swap swaps[HWBP_SWAPS_MAX];
};

#define hwbp_heap_of(pointer)	container_of(pointer, struct hwbp_heap_source, source)

/* Is it a watch on one field of each object, and no hunt for bad accesses? */
static inline bool hwbp_heap_watches_field(const struct hwbp_spec *spec)
{
	return spec->when == HWBP_WHEN_LIVE;
}

/* heap_probes.c */
extern const struct hwbp_binding_calls hwbp_heap_bulk_calls, hwbp_heap_resize_calls;
extern const struct hwbp_probe hwbp_heap_probes[];

/* heap_swap.c */
extern const struct hwbp_binding_calls hwbp_heap_swap_calls;

/*
 * With the arena's lock. The running code is about to return @original to @frames[0]. Exchange it
 * there, or count it as skipped if @shape is NULL or the watch has enough to do.
 */
void hwbp_swap_begin(struct hwbp_heap_source *heap, const unsigned long *frames, unsigned int depth,
		     const void *original, const struct hwbp_shape *shape);

/* For the source's @switched and @stop. */
void hwbp_swaps_switch(struct hwbp_source *source, const struct task_struct *next);
void hwbp_swaps_end(struct hwbp_source *source);

/* heap_judge.c */
extern const struct hwbp_binding_calls hwbp_heap_rcu_calls;
bool hwbp_heap_is_hit(const struct hwbp_source *source, const struct hwbp_binding *binding,
		      const struct hwbp_span *span, unsigned long pc, const struct pt_regs *regs);

/* Any context. The allocator is about to free @addr, which is in the arena, or has just done so. */
void hwbp_heap_note_free(struct hwbp_heap_source *heap, unsigned long addr, bool is_done);

#endif
