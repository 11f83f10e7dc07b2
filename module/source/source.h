/* SPDX-License-Identifier: GPL-2.0 */
/* A source: where a watch's address comes from. The hit path never knows which one it was. */
#ifndef HWBP_SOURCE_SOURCE_H
#define HWBP_SOURCE_SOURCE_H

#include "hit/account.h"
#include "slot/plan.h"
#include "target.h"

struct hwbp_source;

/**
 * struct hwbp_source_ops - one kind of target. Only @resolve is required
 * @nr_triggers: how many bindings it needs besides those of the watched bytes
 * @resolve: find and check what the spec names, and set the closed bindings. Returns 0, a
 *	refusal's errno, or -EAGAIN (no refusal) to wait for a module
 * @is_stale: a module has come or gone. Would @resolve find something else now?
 * @start: before the watch is armed. Returns 0 or an errno
 * @stop: once it has stopped @running, and before it is disarmed
 * @look: find what no trigger told of. With the watches lock, and it may sleep
 * @move: check @addr, and move there for the driver that added the watch. Any context
 * @calls: for the handler
 *
 * Those from @resolve to @stop are called with the commands lock alone.
 */
struct hwbp_source_ops {
	unsigned int (*nr_triggers)(const struct hwbp_spec *spec);
	int (*resolve)(struct hwbp_source *source, struct hwbp_refusal *why);
	bool (*is_stale)(struct hwbp_source *source);
	int (*start)(struct hwbp_source *source);
	void (*stop)(struct hwbp_source *source);
	void (*look)(struct hwbp_source *source);
	int (*move)(struct hwbp_source *source, unsigned long addr);
	struct hwbp_binding_calls calls;
};

enum hwbp_object_phase {
	HWBP_OBJECT_NONE,
	HWBP_OBJECT_IN_PROLOGUE,
	HWBP_OBJECT_IN_CALL,
	HWBP_OBJECT_ALIVE,	/* from `from` to `until`, or what `while` says */
};

/* One of the objects or calls that a watch follows at a time. */
struct hwbp_object {
	enum hwbp_object_phase phase;
	unsigned long base;		/* as the functions pass it */
	u64 since;
	const struct task_struct *task;	/* that made the call; only compared */
	unsigned long sp, return_to;	/* at the call */
};

struct hwbp_slab_source {
	struct kmem_cache *cache;	/* only compared: it may have gone */
	size_t size;			/* of an object */
	unsigned long hashes;		/* a bit for each object that is watched */
	unsigned long full_until;	/* in jiffies: all places are held till then; or 0 */
	struct hwbp_functions by;
	unsigned int locked_by;		/* the CPU that has the lock, plus 1; or 0 */
	u64 bulk_at;			/* when a bulk allocation last began; under the lock */
};

/**
 * struct hwbp_source - one watch's
 * @ops: its kind
 * @spec: the watch's
 * @rule: the watch's
 * @target: what the symbol or address in @spec stands for, or its function
 * @end: the function that ends an object's life, if there is one
 * @prologue: of the function, for a target in its frame
 * @slab: for a target in a slab cache
 * @phys: for a target with mappings
 * @nr_objects: how many of @bindings are of watched bytes. The rest are triggers
 * @nr_bindings: of both kinds
 * @bindings: the watch's
 * @running: every CPU has its bindings
 * @ended: its one object has gone for good
 * @may_have_ended: that could have happened unseen
 * @lock: for @objects, @latest, and the moves that go with them
 * @objects: what the first @nr_objects of @bindings watch
 * @latest: where a chain of pointers last led, or 0
 * @once: where it led at first
 * @bound: how many objects were watched
 * @skipped: how many could not be
 */
struct hwbp_source {
	const struct hwbp_source_ops *ops;
	const struct hwbp_spec *spec;
	const struct hwbp_rule *rule;
	struct hwbp_target target, end;
	struct hwbp_prologue prologue;
	struct hwbp_slab_source slab;
	phys_addr_t phys;
	unsigned int nr_objects, nr_bindings;
	struct hwbp_binding *bindings;
	bool running, ended, may_have_ended;

	arch_spinlock_t lock;
	struct hwbp_object objects[HWBP_OBJECTS_MAX];
	unsigned long latest, once;
	atomic_long_t bound, skipped;
};

#define __hwbp_for_each_binding_of(binding, source, count)	\
	for (binding = (source)->bindings; binding < (source)->bindings + (count); binding++)
#define hwbp_for_each_source_binding(binding, source)		\
	__hwbp_for_each_binding_of(binding, source, (source)->nr_bindings)
#define hwbp_for_each_object_binding(binding, source)		\
	__hwbp_for_each_binding_of(binding, source, (source)->nr_objects)

/*
 * Quiet. This is the one lock that a handler takes. Its holder is quiet too, and so is never
 * interrupted, and waits for nothing.
 */
static inline void hwbp_source_lock(struct hwbp_source *source)
{
	arch_spin_lock(&source->lock);
}

static inline void hwbp_source_unlock(struct hwbp_source *source)
{
	arch_spin_unlock(&source->lock);
}

static inline void hwbp_source_look(struct hwbp_source *source)
{
	if (source->ops->look)
		source->ops->look(source);
}

/* Would the end of an object be seen on every CPU? While not, none may be bound. */
static inline bool hwbp_source_is_alert(const struct hwbp_source *source)
{
	return !atomic_read(&source->rule->triggers_off);
}

extern const struct hwbp_source_ops hwbp_fixed_source, hwbp_pointer_source;
extern const struct hwbp_source_ops hwbp_call_source, hwbp_frame_source, hwbp_slab_source;
extern const struct hwbp_source_ops hwbp_usual_call_source, hwbp_mappings_source;

bool hwbp_call_is_usual(const struct hwbp_spec *spec);

const struct hwbp_source_ops *hwbp_source_of(const struct hwbp_spec *spec);
unsigned int hwbp_source_nr_triggers(const struct hwbp_spec *spec);

/* Does it find its addresses as it goes? Then it counts them as bound or skipped. */
static inline bool hwbp_source_has_objects(const struct hwbp_spec *spec)
{
	return hwbp_source_of(spec) != &hwbp_fixed_source;
}

/* Where the watched bytes lie in their object or range, or HWBP_NO_OBJECT. */
u32 hwbp_source_offset(const struct hwbp_spec *spec);

/* Watched bytes with the alignment that they will have, and at an address that is never mapped. */
struct hwbp_span hwbp_source_object_bytes(const struct hwbp_spec *spec);

/* For @resolve: give the objects' bindings their length and their slots, and no address. */
void hwbp_source_set_objects(struct hwbp_source *source, const struct hwbp_span *bytes);

/* For @resolve: make @trigger a breakpoint that stays on @function, and say where that is. */
int hwbp_source_set_trigger(struct hwbp_binding *trigger, const struct hwbp_function *function,
			    unsigned int column, struct hwbp_target *found,
			    struct hwbp_refusal *why);

/* The same for a function of the kernel's that the source has chosen. @which counts triggers. */
int hwbp_source_set_kernel_trigger(struct hwbp_source *source, unsigned int which,
				   const char *name, struct hwbp_refusal *why);

/* May sleep. Count as bound only what is now, and as skipped only what stays unwatched. */
void hwbp_source_reset(struct hwbp_source *source);

/* May sleep. Some CPU has run without its triggers: it has come or gone, or the watch was off. */
void hwbp_source_lapsed(struct hwbp_source *source);

/* The first address that is watched now on @cpu, or 0. */
unsigned long hwbp_source_addr(const struct hwbp_source *source, unsigned int cpu);

/* How many addresses are watched now. */
unsigned int hwbp_source_nr_addrs(const struct hwbp_source *source);

/* Of a resolved source: the slots that it needs of the kind that serves @access. */
unsigned int hwbp_source_nr_slots(const struct hwbp_source *source, enum hwbp_access access);

/*
 * Quiet. Follow the arrows of the spec from the pointer at @addr. Returns the address of the
 * watched bytes or 0, and that of each pointer in @places.
 */
unsigned long hwbp_pointers_walk(const struct hwbp_source *source, unsigned long addr,
				 unsigned long places[HWBP_ARROWS_MAX]);

/* Where a read looks like a write, if=changed would blame it for another's. It keeps no read. */
static inline enum hwbp_access hwbp_access_to_trap(const struct hwbp_spec *spec)
{
	bool writes_only = !HWBP_ARCH_TELLS_READS && spec->condition.test == HWBP_TEST_CHANGED;

	return writes_only ? HWBP_ACCESS_W : spec->access;
}

#endif
