// SPDX-License-Identifier: GPL-2.0
/* Pointing slots at a binding, and keeping every CPU up to date as it moves. */
#include <linux/sched/clock.h>
#include "kernel/compat/core.h"
#include "kernel/locks.h"
#include "kernel/symbol.h"
#include "binding.h"

DEFINE_PER_CPU(struct hlist_head, hwbp_bindings);
static DEFINE_PER_CPU(struct irq_work, follow_work);
static struct irq_work relay_work;
static bool (*queue_on_cpu)(struct irq_work *work, int cpu) __read_mostly;

unsigned long hwbp_binding_addr(const struct hwbp_binding *binding, unsigned int cpu)
{
	unsigned long addr = READ_ONCE(binding->addr);

	return binding->percpu ? (unsigned long)per_cpu_ptr((void __percpu *)addr, cpu) : addr;
}

unsigned int hwbp_binding_pieces(const struct hwbp_binding *binding, const struct hwbp_span *range,
				 struct hwbp_span pieces[HWBP_ARCH_PIECES_MAX])
{
	unsigned int count;

	if (!binding->nr_slots)
		return 0;
	if (HWBP_HAS_MASKS && READ_ONCE(binding->masked)) {
		struct hwbp_span trapped = *range;

		trapped.access = hwbp_arch_cover_access(range->access);
		return hwbp_cover(&trapped, READ_ONCE(binding->nr_slots), pieces);
	}
	count = hwbp_arch_split(range, pieces);
	return count > binding->nr_slots ? 0 : count;
}

struct hwbp_span hwbp_binding_extent(const struct hwbp_binding *binding, unsigned long addr)
{
	const struct hwbp_span range = { addr, binding->len, binding->access };
	struct hwbp_span pieces[HWBP_ARCH_PIECES_MAX];
	unsigned int count = hwbp_binding_pieces(binding, &range, pieces);

	if (!count)
		return (struct hwbp_span) {};
	return binding->masked ? hwbp_hull(pieces, &pieces[count - 1]) : range;
}

/* What the slots of @binding are to watch: its bytes and its sharers', as far as those are live. */
static struct hwbp_span binding_wanted(const struct hwbp_cpu_binding *binding)
{
	const struct hwbp_cpu_binding *sharer;
	struct hwbp_span wanted = {};

	hwbp_for_each_cpu_sharer(sharer, binding) {
		const struct hwbp_span own = { sharer->addr, sharer->len, sharer->access };

		if (sharer->live)
			wanted = hwbp_hull(&wanted, &own);
	}
	return wanted;
}

void hwbp_binding_share_traps(struct hwbp_cpu_binding *binding)
{
	struct hwbp_cpu_binding *sharer;
	u64 total = 0;

	hwbp_for_each_cpu_sharer(sharer, binding)
		total += sharer->unshared_traps;
	hwbp_for_each_cpu_sharer(sharer, binding) {
		if (sharer->live)
			sharer->beside += total - sharer->unshared_traps;
		sharer->unshared_traps = 0;
	}
}

/* Write all of the registers of @binding anew. */
static void binding_program(struct hwbp_cpu_binding *binding)
{
	struct hwbp_span wanted, pieces[HWBP_ARCH_PIECES_MAX];
	unsigned int i, count = 0;

	hwbp_binding_share_traps(binding);
	binding->live = binding->addr && !binding->paused;
	binding->is_simple = false;
	binding->unprogrammed = !hwbp_arch_may_program();
	if (binding->unprogrammed) {
		irq_work_queue(this_cpu_ptr(&follow_work));
		return;
	}
	wanted = binding_wanted(binding);
	if (wanted.size)
		count = hwbp_binding_pieces(binding->shared, &wanted, pieces);
	binding->nr_pieces = count ?: binding->nr_pieces;
	binding->is_simple = !binding->paused && binding->sharer == binding && binding->nr_pieces &&
			     !binding->shared->masked;
	for (i = 0; i < count; i++) {
		struct perf_event *event = binding->events[i];
		unsigned long first = pieces[i].addr, last = first + pieces[i].size - 1;

		/* For whoever lists perf's events. */
		event->attr.bp_addr = first;
		event->attr.bp_len = pieces[i].size;
		if (!HWBP_HAS_MASKS) {
			first = max(first, wanted.addr);
			last = min(last, wanted.addr + wanted.size - 1);
		}
		hwbp_arch_program(event, first, last - first + 1, pieces[i].access);
	}
	for (; i < binding->nr_events; i++)
		hwbp_arch_program(binding->events[i], 0, 0, 0);
}

/* For each sharer, when the ring or its slots have changed. */
static void binding_review(struct hwbp_cpu_binding *binding)
{
	struct hwbp_cpu_binding *sharer;

	hwbp_for_each_cpu_sharer(sharer, binding) {
		sharer->nr_events = binding->shared->nr_slots;
		sharer->nr_pieces = 0;
		sharer->is_simple = false;
		hwbp_arch_bind(sharer);
	}
}

static void binding_copy(struct hwbp_cpu_binding *binding, const struct task_struct *running)
{
	const struct task_struct *task;

	/* Pairs with hwbp_binding_move(): the address is at least as new as the generation. */
	binding->generation = atomic_read_acquire(&binding->shared->generation);
	binding->addr = hwbp_binding_addr(binding->shared, smp_processor_id());
	task = READ_ONCE(binding->shared->task);
	if (task && task != running)
		binding->addr = 0;
	binding_program(binding);
}

void hwbp_binding_attach(struct hwbp_cpu_binding *binding)
{
	struct hwbp_cpu_binding *other;

	binding->sharer = binding;
	hwbp_for_each_binding(other) {
		if (binding->shared->slots && other->shared->slots == binding->shared->slots) {
			swap(binding->sharer, other->sharer);
			break;
		}
	}
	binding->len = binding->shared->len;
	binding->access = binding->shared->access;
	binding->is_trigger = binding->shared->is_trigger;
	binding->paused = false;
	binding->triggered_at = 0;
	binding->late_until = local_clock();
	hlist_add_head(&binding->node, this_cpu_ptr(&hwbp_bindings));
	binding_review(binding);
	/* Fully ordered. Pairs with hwbp_binding_move(): we see the move, or it sees us. */
	atomic_fetch_inc(&binding->shared->nr_attached);
	binding_copy(binding, current);
}

void hwbp_binding_detach(struct hwbp_cpu_binding *binding)
{
	struct hwbp_cpu_binding *before = binding;

	if (!hwbp_binding_is_attached(binding))
		return;
	hwbp_binding_share_traps(binding);
	hlist_del_init(&binding->node);
	atomic_dec(&binding->shared->nr_attached);
	binding->live = false;
	binding->is_simple = false;
	while (before->sharer != binding)
		before = before->sharer;
	if (before == binding)
		return;
	swap(before->sharer, binding->sharer);
	binding_review(before);
	binding_program(before);
}

void hwbp_binding_shed_slot(void *slots)
{
	struct hwbp_cpu_binding *binding;

	guard(hwbp_exceptions)();
	hwbp_for_each_binding(binding) {
		if (binding->shared->slots == slots) {
			binding_program(binding);
			binding_review(binding);
		}
	}
}

void hwbp_binding_pause(struct hwbp_cpu_binding *binding, bool paused)
{
	const struct hwbp_binding *shared = binding->shared;

	binding->paused = paused;
	binding_program(binding);
	if (!paused)
		hwbp_binding_trigger(binding);
	else if (binding->is_trigger && shared->calls->paused)
		shared->calls->paused(shared->source, shared);
}

void hwbp_binding_trigger(struct hwbp_cpu_binding *binding)
{
	if (!binding->is_trigger || !binding->shared->calls->refresh || binding->triggered_at)
		return;
	binding->triggered_at = local_clock();
	irq_work_queue(this_cpu_ptr(&follow_work));
}

static void binding_add_lateness(struct hwbp_cpu_binding *binding, u64 since)
{
	/* It is of no use where its task is not, and is up to date before that task runs. */
	if (READ_ONCE(binding->shared->task))
		return;
	since = max(since, binding->late_until);
	binding->late_until = local_clock();
	/* The clocks of two CPUs may differ by a little. */
	binding->late_ns += max_t(s64, binding->late_until - since, 1);
}

static noinline bool bindings_refresh(bool is_late)
{
	struct hwbp_cpu_binding *binding;
	bool moved = false;

	hwbp_for_each_binding(binding) {
		u64 since = binding->triggered_at;

		binding->triggered_at = 0;
		if (!since || !binding->shared->calls->refresh(binding->shared))
			continue;
		if (is_late)
			binding_add_lateness(binding, since);
		moved = true;
	}
	return moved;
}

static noinline bool bindings_catch_up(void)
{
	struct hwbp_cpu_binding *binding;
	bool moved = false;

	hwbp_for_each_binding(binding) {
		if (hwbp_binding_is_behind(binding)) {
			unsigned int next = binding->generation + 1U;

			binding_copy(binding, current);
			/* To be late in letting go is to miss nothing. */
			if (binding->addr || binding->generation != next)
				binding_add_lateness(binding,
						     atomic64_read(&binding->shared->moved_at));
			/* This CPU may have written there meanwhile. */
			hwbp_binding_trigger(binding);
			moved = true;
		} else if (binding->unprogrammed) {
			binding_program(binding);
		}
	}
	return moved;
}

static __always_inline bool bindings_have_work(void)
{
	const struct hwbp_cpu_binding *binding;

	hwbp_for_each_binding(binding)
		if (hwbp_binding_is_behind(binding) || binding->triggered_at ||
		    binding->unprogrammed)
			return true;
	return false;
}

void hwbp_bindings_refresh(void)
{
	if (!bindings_have_work())
		return;
	bindings_refresh(false);
	/* Another CPU may have seen the write first, and made the move. */
	bindings_catch_up();
}

bool hwbp_bindings_follow(void)
{
	bool moved;

	if (!bindings_have_work())
		return false;
	moved = bindings_catch_up();
	return bindings_refresh(true) || moved;
}

static void follow_in_interrupt(struct irq_work *work)
{
	guard(hwbp_exceptions)();
	hwbp_bindings_follow();
}

/* With interrupts off, no CPU can finish going offline. */
static void tell_cpu(unsigned int cpu)
{
	if (cpu_online(cpu))
		queue_on_cpu(per_cpu_ptr(&follow_work, cpu), cpu);
}

static void relay_to_all(struct irq_work *work)
{
	unsigned int cpu;

	for_each_cpu(cpu, &hwbp_cpus)
		tell_cpu(cpu);
}

/* Most moves change only the address registers, since objects are aligned alike. Those all fit. */
static __always_inline bool binding_can_shift(const struct hwbp_cpu_binding *binding,
					      unsigned long addr)
{
	return HWBP_FOLLOWS_OBJECTS && binding->is_simple &&
	       (!addr || binding->access == HWBP_ACCESS_X ||
		IS_ALIGNED(addr ^ binding->events[0]->attr.bp_addr, HWBP_COVER_GRANULE));
}

static noinline void binding_tell_others(const struct hwbp_binding *binding)
{
	unsigned int cpu;

	for_each_cpu(cpu, &hwbp_cpus)
		if (cpu != smp_processor_id() &&
		    hwbp_binding_is_attached(per_cpu_ptr(binding->cpus, cpu)))
			tell_cpu(cpu);
}

/* True if some other CPU has to follow a move. */
static __always_inline bool binding_has_followers(const struct hwbp_binding *binding, bool is_here)
{
	return !READ_ONCE(binding->task) && atomic_read(&binding->nr_attached) > is_here;
}

/* This CPU cannot shift its slots, or has yet to follow the move made at @former. */
static noinline void binding_follow_own(struct hwbp_cpu_binding *copy, int generation, u64 former)
{
	if (copy->generation + 1 != generation)
		binding_add_lateness(copy, former);
	binding_copy(copy, current);
}

/* It is compiled twice. The constant @is_quick says that it @shifts, and that no CPU follows. */
static __always_inline int binding_move(struct hwbp_binding *binding, unsigned long addr,
					struct hwbp_cpu_binding *copy, bool shifts, bool is_quick)
{
	const bool is_here = shifts || (!in_nmi() && hwbp_binding_is_attached(copy));
	const u64 former = atomic64_read(&binding->moved_at);
	int generation;

	/* The check of an address has worked out the cover of a mask. */
	if (unlikely(!shifts) && addr && !(binding->masked && binding->nr_slots) &&
	    !hwbp_binding_extent(binding, addr).size)
		return -ERANGE;
	if (!is_quick && binding_has_followers(binding, is_here))
		atomic64_set(&binding->moved_at, local_clock());
	WRITE_ONCE(binding->addr, addr);
	/* Fully ordered. Pairs with binding_copy() and hwbp_binding_attach(). */
	generation = atomic_inc_return(&binding->generation);
	if (likely(shifts && copy->generation + 1 == generation)) {
		copy->generation = generation;
		copy->addr = addr;
		hwbp_arch_shift(copy);
	} else if (is_here) {
		binding_follow_own(copy, generation, former);
	} else if (in_nmi()) {
		/* It may have interrupted perf or a handler, and may send no IPI. */
		irq_work_queue(&relay_work);
		return 0;
	}
	if (binding_has_followers(binding, is_here))
		binding_tell_others(binding);
	return 0;
}

static noinline int binding_move_any(struct hwbp_binding *binding, unsigned long addr, bool shifts)
{
	return binding_move(binding, addr, this_cpu_ptr(binding->cpus), shifts, false);
}

int hwbp_binding_move(struct hwbp_binding *binding, unsigned long addr)
{
	struct hwbp_cpu_binding *copy = this_cpu_ptr(binding->cpus);
	const struct task_struct *task = READ_ONCE(binding->task);

	if (unlikely(in_nmi() || (task && task != current) || !binding_can_shift(copy, addr)))
		return binding_move_any(binding, addr, false);
	if (binding_has_followers(binding, true))
		return binding_move_any(binding, addr, true);
	return binding_move(binding, addr, copy, true, true);
}

bool hwbp_binding_point(const struct hwbp_binding *binding, unsigned long addr)
{
	struct hwbp_cpu_binding *copy = this_cpu_ptr(binding->cpus);

	copy->addr = addr;
	if (binding_can_shift(copy, addr))
		hwbp_arch_shift(copy);
	else if (hwbp_binding_is_attached(copy))
		binding_program(copy);
	return copy->live && !copy->unprogrammed;
}

void hwbp_binding_switch(const struct hwbp_binding *binding, const struct task_struct *next)
{
	struct hwbp_cpu_binding *copy = this_cpu_ptr(binding->cpus);

	if (!hwbp_binding_is_attached(copy) || (!copy->addr && READ_ONCE(binding->task) != next))
		return;
	guard(hwbp_exceptions)();
	binding_copy(copy, next);
}

int hwbp_bindings_init(void)
{
	unsigned int cpu;

	queue_on_cpu = hwbp_needed_function("irq_work_queue_on");
	relay_work = IRQ_WORK_INIT_HARD(relay_to_all);
	for_each_possible_cpu(cpu)
		per_cpu(follow_work, cpu) = IRQ_WORK_INIT_HARD(follow_in_interrupt);
	return queue_on_cpu ? 0 : -ENOENT;
}

void hwbp_bindings_exit(void)
{
	unsigned int cpu;

	irq_work_sync(&relay_work);
	for_each_possible_cpu(cpu)
		irq_work_sync(per_cpu_ptr(&follow_work, cpu));
}
