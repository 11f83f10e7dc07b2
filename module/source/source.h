/* SPDX-License-Identifier: GPL-2.0 */
/* A source: where a watch's address comes from. The hit path never knows which one it was. */
#ifndef HWBP_SOURCE_SOURCE_H
#define HWBP_SOURCE_SOURCE_H

#include "hit/account.h"
#include "kernel/tracepoints.h"
#include "check.h"

struct hwbp_departure;
struct hwbp_source;
struct seq_file;

/**
 * struct hwbp_source_ops - one kind of target. Only @size and @resolve are required
 * @size: of the kind's own struct, which starts with a struct hwbp_source and is zeroed
 * @finds_objects: it finds its addresses as it goes, and counts each with hwbp_source_count()
 * @maps_one_memory: its objects are mappings of the same bytes
 * @hides_stores: @calls.is_hit disowns stores to the watched bytes, so a change proves nothing
 * @is_heavy: it traps rightful accesses too, and so needs a larger share of a CPU
 * @made_by_init: its target is made by the init function of a module that the spec does not name
 * @alloc: add the triggers, and allocate what else it needs. Returns 0 or -ENOMEM
 * @free: undo a successful @alloc
 * @resolve: find and check what the spec names, and set the closed bindings. Returns 0, a
 *	refusal's errno, or -EAGAIN (no refusal) to wait for a module
 * @unresolve: undo a successful @resolve, once the watch is disarmed
 * @keep_frames: a module's text is going: keep the names of the callers that later hits may tell of
 * @is_stale: a module has come or gone. Would @resolve find something else now?
 * @poll: the same, a few times a second, for a target that can come or go with no module
 * @plan: trim the plan of an object's @binding, for which @most slots were allowed. Returns what
 *	the plan could take in that it must not, or NULL
 * @start: before the watch is armed
 * @stop: once it has stopped @running, and before it is disarmed
 * @look: find what no trigger told of. With the watches lock, and it may sleep
 * @recount: the counts have been cleared: count again what still holds. With the source's lock
 * @lapsed: while it was @running, some CPU has run without its triggers. With the source's lock
 * @show: append "key: value" lines to the watch's stats. With the watches lock
 * @move: check @addr, and move there for the driver that added the watch. Any context
 * @tap: attached before the first @resolve, with hwbp_sources_tapped() as its callback
 * @tapped: that callback, for one source that is started. Exceptions off
 * @calls: for the bindings of the objects. Each trigger has its own
 *
 * Those from @alloc to @stop are called with the commands lock alone.
 */
struct hwbp_source_ops {
	size_t size;
	bool finds_objects, maps_one_memory, hides_stores, is_heavy, made_by_init;

	int (*alloc)(struct hwbp_source *source);
	void (*free)(struct hwbp_source *source);
	int (*resolve)(struct hwbp_source *source, struct hwbp_refusal *why);
	void (*unresolve)(struct hwbp_source *source);
	void (*keep_frames)(const struct hwbp_source *source,
			    const struct hwbp_departure *departure);
	bool (*is_stale)(struct hwbp_source *source);
	bool (*poll)(struct hwbp_source *source);
	const char *(*plan)(struct hwbp_binding *binding, unsigned int most);
	void (*start)(struct hwbp_source *source);
	void (*stop)(struct hwbp_source *source);
	void (*look)(struct hwbp_source *source);
	void (*recount)(struct hwbp_source *source);
	void (*lapsed)(struct hwbp_source *source);
	void (*show)(const struct hwbp_source *source, struct seq_file *m);
	int (*move)(struct hwbp_source *source, unsigned long addr);
	struct hwbp_tap *tap;
	void (*tapped)(struct hwbp_source *source, unsigned int index, const unsigned long *args);
	struct hwbp_binding_calls calls;
};

/* Each object or call that a source is offered ends in exactly one of the first three. */
enum hwbp_outcome {
	HWBP_BOUND,
	HWBP_SKIPPED,
	HWBP_NONE,	/* no new object: NULL, an error, or one that is watched already */
	HWBP_GIVEN_UP,	/* later, for one that was bound: it was not watched to its end */
	HWBP_OUTCOMES,
};

/**
 * struct hwbp_object - a place for one of the objects that a watch has at a time
 * @binding: of its watched bytes
 * @held: the place is taken, though @binding may have no address yet
 * @base: the object's address, as functions pass it
 * @since: when the place was taken, by local_clock(), if `hold` applies
 */
struct hwbp_object {
	struct hwbp_binding binding;
	bool held;
	unsigned long base;
	u64 since;
};

/**
 * struct hwbp_source - what every kind of source has
 * @ops: its kind
 * @spec: the watch's
 * @rule: the watch's
 * @objects: the places for objects; at least one
 * @nr_objects: their number
 * @bindings: those of @objects, and then the triggers
 * @started: from its start to its stop
 * @probes: for the kind to set: these are attached while it is started, with the source as data
 * @switched: likewise: this is told of each context switch, with interrupts off
 * @running: every CPU has its bindings
 * @ended: its one object has gone for good
 * @sampled: the kind sets this if objects can come or go without its being told
 * @lock: for @objects, the kind's own state, and the moves that go with them
 * @counts: of each enum hwbp_outcome but HWBP_NONE
 * @target: what the symbol or address in @spec stands for, or its function
 * @end: the function that ends an object's life, if there is one
 * @named_lock: that of `unlocked`, unless it is in the object
 * @lock_trigger: on that, if it tells of no owner
 */
struct hwbp_source {
	const struct hwbp_source_ops *ops;
	const struct hwbp_spec *spec;
	const struct hwbp_rule *rule;
	struct hwbp_object *objects;
	unsigned int nr_objects;
	struct list_head bindings;
	const struct hwbp_probe *probes;
	void (*switched)(struct hwbp_source *source, const struct task_struct *next);
	bool started, running, ended, sampled;

	arch_spinlock_t lock;
	atomic_long_t counts[HWBP_OUTCOMES];
	struct hwbp_target target, end, named_lock;
	struct hwbp_binding lock_trigger;
};

#define hwbp_for_each_object(object, source)							\
	for (object = (source)->objects; object < (source)->objects + (source)->nr_objects;	\
	     object++)
#define hwbp_for_each_source_binding(binding, source) \
	list_for_each_entry(binding, &(source)->bindings, source_node)
#define hwbp_for_each_source_binding_reverse(binding, source) \
	list_for_each_entry_reverse(binding, &(source)->bindings, source_node)

/*
 * Exceptions off. This is the one lock that a handler takes. Its holder has exceptions off too, and
 * so is never interrupted, and waits for nothing.
 */
DEFINE_LOCK_GUARD_1(hwbp_source_raw, struct hwbp_source, arch_spin_lock(&_T->lock->lock),
		    arch_spin_unlock(&_T->lock->lock))

/* The same for code that has exceptions on. */
DEFINE_LOCK_GUARD_1(hwbp_source, struct hwbp_source,
		    ({ hwbp_exceptions_off(&_T->irqflags); arch_spin_lock(&_T->lock->lock); }),
		    ({ arch_spin_unlock(&_T->lock->lock);
		       hwbp_exceptions_restore(&_T->irqflags); }), struct hwbp_irqflags irqflags)

/* Any context. All of a source's bookkeeping goes through here. */
static __always_inline void hwbp_source_count(struct hwbp_source *source, enum hwbp_outcome outcome)
{
	if (outcome != HWBP_NONE)
		atomic_long_inc(&source->counts[outcome]);
}

static inline unsigned long hwbp_source_counted(const struct hwbp_source *source,
						enum hwbp_outcome outcome)
{
	return atomic_long_read(&source->counts[outcome]);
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

/* kinds.c: from a spec to its source. */

extern const struct hwbp_source_ops hwbp_fixed_source, hwbp_pointer_source, hwbp_mappings_source;
extern const struct hwbp_source_ops hwbp_call_source, hwbp_argument_source, hwbp_frame_source;
extern const struct hwbp_source_ops hwbp_slab_source, hwbp_heap_source;
extern const struct hwbp_source_ops hwbp_array_source, hwbp_user_source;

/* Its bindings have yet to get their per-CPU parts. Returns NULL for want of memory. */
struct hwbp_source *hwbp_source_alloc(const struct hwbp_spec *spec, const struct hwbp_rule *rule);
void hwbp_source_free(struct hwbp_source *source);

/* Refuse what this port lacks. All the rest needs a @spec that has passed. */
int hwbp_check_port(const struct hwbp_spec *spec, struct hwbp_refusal *why);

/* What a watch would need beside the slots of its objects. */
struct hwbp_source_needs {
	bool finds_objects;
	unsigned int watchpoints, breakpoints;
};

int hwbp_source_needs(const struct hwbp_spec *spec, struct hwbp_source_needs *needs,
		      struct hwbp_refusal *why);

/* Where the watched bytes lie in their object or range, or HWBP_NO_OBJECT. */
s32 hwbp_source_offset(const struct hwbp_spec *spec);

/* source.c: for the kinds. */

/*
 * For @alloc: make @trigger, a part of the kind's struct, one of the bindings. It starts with no
 * address, and traps @access. With @functions, it is a breakpoint that stays on one of those.
 */
void hwbp_source_add_trigger(struct hwbp_source *source, struct hwbp_binding *trigger,
			     const struct hwbp_binding_calls *calls, enum hwbp_access access,
			     const char *functions);

/* Watched bytes with the alignment that they will have, and at an address that is never mapped. */
struct hwbp_span hwbp_source_object_bytes(const struct hwbp_spec *spec);

/* For @resolve: give the objects' bindings their length and their slots, and no address. */
void hwbp_source_set_objects(struct hwbp_source *source, const struct hwbp_span *bytes);

/* For @resolve: find and check what @name and @span stand for, as for a watch on them. */
int hwbp_source_find(const struct hwbp_function *name, const struct hwbp_span *span,
		     unsigned int column, struct hwbp_target *found, struct hwbp_refusal *why);

/* For @resolve: make @trigger a breakpoint that stays on @function, and say where that is. */
int hwbp_source_set_trigger(struct hwbp_binding *trigger, const struct hwbp_function *function,
			    unsigned int column, struct hwbp_target *found,
			    struct hwbp_refusal *why);

void hwbp_sources_tapped(const struct hwbp_tap *tap, unsigned int index, const unsigned long *args);

/* source.c: for the watch. */

/* The kind's operations of these names, with what all kinds need. */
int hwbp_source_resolve(struct hwbp_source *source, struct hwbp_refusal *why);
int hwbp_source_start(struct hwbp_source *source);
void hwbp_source_stop(struct hwbp_source *source);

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

/* Where a read looks like a write, if=changed would blame it for another's. It keeps no read. */
static inline enum hwbp_access hwbp_access_to_trap(const struct hwbp_spec *spec)
{
	bool writes_only = !HWBP_ARCH_TELLS_READS && spec->condition.test == HWBP_TEST_CHANGED;

	return writes_only ? HWBP_ACCESS_W : spec->access;
}

#endif
