/* SPDX-License-Identifier: GPL-2.0 */
/* A binding: what a watch's slots point at now. */
#ifndef HWBP_SLOT_BINDING_H
#define HWBP_SLOT_BINDING_H

#include <linux/list.h>
#include <linux/percpu.h>
#include "cover.h"
#include "port_ops.h"
#include "slot.h"

struct hwbp_binding;
struct hwbp_finding;
struct hwbp_source;

/* The registers at a trigger's breakpoint. */
struct hwbp_call_regs {
	unsigned long pc, sp, fp;
	unsigned long return_to;	/* at a function's first instruction */
	const u64 *args;
	struct pt_regs *regs;
};

/* Without a pointer's tag. After a return, the first is the result. */
static inline unsigned long hwbp_call_arg(const struct hwbp_call_regs *call, unsigned int index)
{
	return hwbp_arch_untag(call->args[index]);
}

/**
 * struct hwbp_binding_calls - what a source wants to hear of. Each has exceptions off, and may be
 * NULL
 * @refresh: what a data trigger watches may have changed. Look where the bindings should be, and
 *	move them there, on any CPU and on several at once. Returns true if one has moved
 * @reached: the instruction of a breakpoint trigger is about to run
 * @paused: a trigger is off on this CPU for a while
 * @is_hit: should the access to @span by the instruction at @pc count? @span is all that the
 *	instruction touches. @regs is as for hwbp_deliver()
 */
struct hwbp_binding_calls {
	bool (*refresh)(const struct hwbp_binding *trigger);
	void (*reached)(struct hwbp_source *source, const struct hwbp_binding *trigger,
			const struct hwbp_call_regs *call);
	void (*paused)(struct hwbp_source *source, const struct hwbp_binding *trigger);
	bool (*is_hit)(const struct hwbp_source *source, const struct hwbp_binding *binding,
		       const struct hwbp_span *span, unsigned long pc, const struct pt_regs *regs);
};

/**
 * struct hwbp_binding - a range of bytes, which can move, and the slots that cover it
 * @generation: counts the moves. A CPU that has another number is behind
 * @addr: the first byte, or 0 for none
 * @moved_at: when, by local_clock()
 * @task: if not NULL, it is armed only where that task runs
 * @bound_by: the code that its object came from, or 0
 * @nr_attached: on how many CPUs it is
 * @first_addr: where its slots are reserved, wherever it has moved since
 * @len: its length
 * @access: what it traps
 * @percpu: @addr is a per-CPU pointer
 * @in_user: @addr is in user space. A trap from there parks this CPU's copy, for its source to undo
 * @cpus: each CPU's copy
 * @is_trigger: its hits are not the user's, but tell the source when to move
 * @is_fixed: it never moves, so that it can share its slots
 * @is_left_out: a trigger that its source can do without, and that is to get no slot
 * @calls: the source's
 * @finding: if it takes in many objects: what @calls.is_hit has just found on each CPU
 * @functions: for a trigger in the kernel: its function, or one after a '+' if that is missing
 * @source: for @calls; opaque here
 * @source_node: in the list of the bindings of @source
 * @masked: its slots have a cover of it, which may take in more than its bytes
 * @nr_slots: as planned. With none it can have no address
 * @slots: open while the watch is armed, and else NULL
 * @sharers: the ring of the bindings that have the same @slots
 *
 * The first six change without a lock, and the last four under the commands and watches locks. The
 * rest is fixed while the slots are open.
 */
struct hwbp_binding {
	atomic_t generation;
	unsigned long addr;
	atomic64_t moved_at;
	const struct task_struct *task;
	unsigned long bound_by;
	atomic_t nr_attached;

	unsigned long first_addr;
	unsigned int len;
	enum hwbp_access access;
	bool percpu, in_user;
	struct hwbp_cpu_binding __percpu *cpus;
	bool is_trigger, is_fixed, is_left_out;
	const struct hwbp_binding_calls *calls;
	struct hwbp_finding __percpu *finding;
	const char *functions;
	struct hwbp_source *source;
	struct list_head source_node;

	bool masked;
	unsigned int nr_slots;
	struct hwbp_slot *slots;
	struct list_head sharers;
};

/**
 * struct hwbp_cpu_binding - a binding as one CPU has it, which is what the handler goes by
 * @addr: the first byte on this CPU, or 0
 * @len: as in @shared
 * @access: as in @shared
 * @generation: of @shared, when @addr was taken from there
 * @live: it has an address and is not @paused, so a trap is a hit
 * @is_trigger: as in @shared
 * @paused: its account is off
 * @unprogrammed: the registers have yet to follow
 * @triggered_at: since when a call of the source's refresh is due, or 0
 * @is_simple: it is attached and not @paused, has its slots to itself, no mask, and @nr_pieces
 * @port: the port's
 * @shared: what it is a copy of
 * @account: where its hits go; opaque here
 * @last_known: what its bytes held; opaque here. NULL if hits are to leave that alone
 * @sharer: the next in the ring of those that have the same @events here; itself if it is alone
 * @node: hashed while it is attached
 * @nr_events: that of @shared's slots
 * @nr_pieces: how many of them its bytes took when it last had an address, or 0
 * @events: this CPU's part of each slot
 * @late_ns: how long this CPU has lagged behind moves
 * @late_until: the end of the last lag in @late_ns, so that no time is counted twice
 * @beside: traps on its cover that were not its hits; see hwbp_binding_share_traps()
 * @unshared_traps: its own, which its sharers have yet to count as @beside
 *
 * While it is attached only its own CPU touches it, and only with exceptions off. No IPI arrives in
 * a handler or during a step, so the hit path needs neither locks nor RCU. Otherwise it belongs to
 * the holder of the watches lock.
 */
struct hwbp_cpu_binding {
	unsigned long addr;
	unsigned long len;
	enum hwbp_access access;
	int generation;
	bool live, is_trigger, paused, unprogrammed, is_simple;
	struct hwbp_port_binding port;
	struct hwbp_binding *shared;
	struct hwbp_account *account;
	struct hwbp_last_known *last_known;

	u64 triggered_at;
	struct hwbp_cpu_binding *sharer;
	struct hlist_node node;
	unsigned int nr_events, nr_pieces;
	struct perf_event *events[HWBP_ARCH_PIECES_MAX];
	u64 late_ns, late_until;
	u64 beside, unshared_traps;
};

/* The attached bindings of each CPU, parked ones too. It changes under the watches lock. */
DECLARE_PER_CPU(struct hlist_head, hwbp_bindings);

/* Exceptions off. */
#define hwbp_for_each_binding(binding) \
	hlist_for_each_entry(binding, this_cpu_ptr(&hwbp_bindings), node)

/* Exceptions off. @first itself, and then its sharers. */
#define hwbp_for_each_cpu_sharer(each, first) \
	for (each = (first); each; each = each->sharer == (first) ? NULL : each->sharer)

/* In the handler. One that @event serves, and which may not be live. */
static inline struct hwbp_cpu_binding *hwbp_binding_of(const struct perf_event *event)
{
	const struct hwbp_slot *slot = event->overflow_handler_context;

	return this_cpu_ptr(READ_ONCE(slot->bindings));
}

static inline bool hwbp_binding_is_attached(const struct hwbp_cpu_binding *binding)
{
	return !hlist_unhashed_lockless(&binding->node);
}

/*
 * True if the binding has moved and this CPU's registers still hold the old address. A trap there
 * is no hit. Context: exceptions off.
 */
static inline bool hwbp_binding_is_behind(const struct hwbp_cpu_binding *binding)
{
	return binding->generation != atomic_read(&binding->shared->generation);
}

/* Where @binding is to be on @cpu, or 0. Any context. */
unsigned long hwbp_binding_addr(const struct hwbp_binding *binding, unsigned int cpu);

/* Any context. What the slots would hold for @range. Returns how many, or 0 if it won't fit. */
unsigned int hwbp_binding_pieces(const struct hwbp_binding *binding, const struct hwbp_span *range,
				 struct hwbp_span pieces[HWBP_ARCH_PIECES_MAX]);

/* Any context. All that would trap if @binding were at @addr. It is empty if that does not fit. */
struct hwbp_span hwbp_binding_extent(const struct hwbp_binding *binding, unsigned long addr);

/* Exceptions off. The first needs @binding->events, which are disabled unless a sharer has them. */
void hwbp_binding_attach(struct hwbp_cpu_binding *binding);
void hwbp_binding_detach(struct hwbp_cpu_binding *binding);
void hwbp_binding_pause(struct hwbp_cpu_binding *binding, bool paused);

/* In an IPI. The bindings that have the array of @slots are to do without its last. */
void hwbp_binding_shed_slot(void *slots);

/*
 * Exceptions off. A trap for one sharer is beside all the others that are live. So that it costs
 * the same however many those are, the handler only counts it in @unshared_traps, and this hands it
 * round.
 */
void hwbp_binding_share_traps(struct hwbp_cpu_binding *binding);

/* Exceptions off, and in no step. Bring this CPU's bindings up to date. True if one has moved. */
bool hwbp_bindings_follow(void);

/*
 * Exceptions off. What a trigger watches may have been written. Bindings must stay put while a
 * handler goes through them, so its source gets to look later: when the port calls the second
 * function, once the access has retired, or else by irq_work, which counts as late.
 */
void hwbp_binding_trigger(struct hwbp_cpu_binding *binding);
void hwbp_bindings_refresh(void);

/**
 * hwbp_binding_move() - point a binding at other bytes
 * @binding: not a per-CPU one
 * @addr: the new first byte, which has passed hwbp_may_bind(); or 0 to park its slots
 *
 * This CPU has moved on return, unless it is in an NMI. The others follow by irq_work, and count
 * the wait in their @late_ns.
 *
 * Context: Exceptions off, and so even an NMI. In a handler, only once the access has retired.
 * Return: 0, or -ERANGE if @addr is so aligned that it does not fit the slots that @binding has.
 */
int hwbp_binding_move(struct hwbp_binding *binding, unsigned long addr);

/*
 * Exceptions off, and not in an NMI. Point only this CPU's copy of @binding at @addr, or at 0,
 * until @binding itself moves. Returns whether the copy is now live.
 */
bool hwbp_binding_point(const struct hwbp_binding *binding, unsigned long addr);

static inline void hwbp_binding_park(struct hwbp_binding *binding)
{
	if (binding->addr)
		hwbp_binding_move(binding, 0);
}

/*
 * Before a move, and in @task itself: arm @binding only where @task runs, and send no IPI. The
 * source then reports each context switch, with interrupts off.
 */
static inline void hwbp_binding_confine(struct hwbp_binding *binding,
					const struct task_struct *task)
{
	WRITE_ONCE(binding->task, task);
}

void hwbp_binding_switch(const struct hwbp_binding *binding, const struct task_struct *next);

int hwbp_bindings_init(void);
void hwbp_bindings_exit(void);

/* How many slots a binding gets, and whose they are. All of it needs the commands lock. */

/* Make the zeroed @binding one of those of @source, which has them in @list. */
static inline void hwbp_binding_init(struct hwbp_binding *binding, struct hwbp_source *source,
				     struct list_head *list, const struct hwbp_binding_calls *calls)
{
	binding->source = source;
	binding->calls = calls;
	INIT_LIST_HEAD(&binding->sharers);
	list_add_tail(&binding->source_node, list);
}

/**
 * hwbp_binding_set() - give a binding its bytes, and plan as many slots as it can use
 * @binding: its slots are closed
 * @range: the bytes, and the access to trap
 * @percpu: the address is that of a per-CPU variable
 */
void hwbp_binding_set(struct hwbp_binding *binding, const struct hwbp_span *range, bool percpu);

/* The same for one that has no address yet, and will move to ranges that are aligned as @like. */
void hwbp_binding_set_parked(struct hwbp_binding *binding, const struct hwbp_span *like);

/* Plan at most @most, with masks if that is too few without. Then check its extent. */
void hwbp_binding_plan(struct hwbp_binding *binding, unsigned int most);

/**
 * hwbp_binding_open() - reserve the planned slots from perf; their events start disabled
 * @binding: has a plan
 * @name: what the slot diagnostics call them
 * @all_cpus: see hwbp_slot_open()
 *
 * Context: Without the watches lock.
 * Return: 0 or perf's errno.
 */
int hwbp_binding_open(struct hwbp_binding *binding, const char *name, bool all_cpus);

/* In place of opening: use the slots of @host. Both are fixed, and are on all CPUs. */
void hwbp_binding_join(struct hwbp_binding *binding, struct hwbp_binding *host);

/* Without the watches lock, and once it is off all CPUs. Any sharers keep the slots. */
void hwbp_binding_close(struct hwbp_binding *binding);

/* If it has sharers, the slots now go by this name. */
void hwbp_binding_name_slots(struct hwbp_binding *binding, const char *name);

/* With the watches lock. Do with a slot less, and return that, for the caller to close. */
struct hwbp_slot *hwbp_binding_squeeze(struct hwbp_binding *binding);

/* Its bytes, with those of its sharers. */
struct hwbp_span hwbp_binding_hull(const struct hwbp_binding *binding);

static inline bool hwbp_binding_has_sharers(const struct hwbp_binding *binding)
{
	return !list_empty(&binding->sharers);
}

#define hwbp_for_each_sharer(sharer, binding) \
	list_for_each_entry(sharer, &(binding)->sharers, sharers)

#endif
