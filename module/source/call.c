// SPDX-License-Identifier: GPL-2.0
/*
 * The call source: `during`, `from` and `until`. It needs only breakpoints, and so no tracer.
 *
 * One trigger lies on the function's first instruction, where the return address is still the true
 * one: neither signed, nor replaced by a tracer. Each call that is followed has a trigger of its
 * own, which waits at that return address for the same task with the same SP. That holds through
 * sleep, migration, recursion and tail calls. For a target in the function's frame, it waits first
 * at the end of the prologue. The last trigger lies on `until`, or on do_exit() for a call that
 * never returns. The calls of do_exit() itself end at do_task_dead().
 */
#include "call.h"

static struct call *call_of(const struct hwbp_object *object)
{
	struct call *call = to_calls(object->binding.source)->calls;

	while (call->object != object)
		call++;
	return call;
}

/* False if the free of an object could pass unseen. */
static bool call_sees_frees(struct hwbp_source *source)
{
	return IS_ENABLED(CONFIG_TRACING) || !call_minds_frees(source) || hwbp_frees_follow(source);
}

__always_inline void hwbp_call_release(struct call *call)
{
	hwbp_object_release(call->object);
	hwbp_binding_park(&call->awaited);
	call->phase = CALL_OVER;
	call_sees_frees(call->object->binding.source);
}

static noinline void call_give_up(struct hwbp_source *source, struct call *call)
{
	hwbp_object_give_up(source, call->object);
	hwbp_call_release(call);
}

static void call_await(struct call *call, enum call_phase phase, unsigned long pc)
{
	call->phase = phase;
	hwbp_binding_move(&call->awaited, pc);
}

/* As hwbp_object_bytes(), and through any arrows. */
static __always_inline unsigned long call_bytes(const struct hwbp_source *source,
						unsigned long pointer)
{
	const struct hwbp_spec *spec = source->spec;
	unsigned long places[HWBP_ARROWS_MAX];

	if (!spec->nr_arrows)
		return hwbp_object_bytes(pointer, spec->offset, source->objects->binding.len);
	return hwbp_pointers_walk(source, hwbp_object_bytes(pointer, spec->offset, sizeof(pointer)),
				  places);
}

static __always_inline enum hwbp_outcome call_bind(struct hwbp_source *source, struct call *call,
						   unsigned long addr)
{
	enum hwbp_outcome outcome = HWBP_NONE;

	WRITE_ONCE(call->gone, 0);
	if (call_minds_frees(source))
		hwbp_arch_phys_of(addr, &call->phys);
	smp_wmb(); /* Pairs with frees_probe_pages(). */
	if (addr)
		outcome = hwbp_object_bind(source, call->object, addr, call->return_to);
	if (outcome == HWBP_BOUND && !call_sees_frees(source))
		outcome = HWBP_SKIPPED;
	if (outcome != HWBP_BOUND) {
		hwbp_call_release(call);
	} else if (source->spec->when == HWBP_WHEN_DURING) {
		call_await(call, CALL_IN_BODY, call->return_to);
	} else {
		hwbp_binding_park(&call->awaited);
		call->phase = CALL_OVER;
		call->object->since = local_clock();
	}
	return outcome;
}

/* Is @call this task's, and on this stack? */
static bool call_is_current(const struct call *call, unsigned long sp)
{
	return call->phase != CALL_OVER && call->task == current && call->sp - sp < THREAD_SIZE;
}

/* A dead task's call may never return, and its stack will be another task's. */
static bool call_may_await(struct hwbp_source *source, const struct call *former,
			   const struct hwbp_call_regs *regs)
{
	if (regs->pc == to_calls(source)->task_dead || (hwbp_current_is_dead() && in_task()))
		return false;
	return (former->return_to && former->return_to == regs->return_to) ||
	       hwbp_may_break(regs->return_to);
}

/* A call whose object is not known yet is counted when it is. */
static enum hwbp_outcome call_enter(struct hwbp_source *source, const struct hwbp_call_regs *regs)
{
	const struct hwbp_spec *spec = source->spec;
	const unsigned long base = hwbp_call_arg(regs, spec->argument);
	struct hwbp_object *object;
	bool is_watched = false;
	unsigned long addr = 0;
	struct call *call;

	if (spec->base == HWBP_BASE_ARGUMENT)
		addr = call_bytes(source, regs->args[spec->argument]);
	for_each_call(call, source) {
		if (!call->object->held)
			continue;
		/* The function has jumped to its own start, or its entry has trapped twice. */
		if (call_is_current(call, regs->sp) && call->sp == regs->sp)
			hwbp_call_release(call);
		/* The object is watched already, and for longer. */
		else if (call->object->binding.addr == addr && READ_ONCE(call->gone) != addr &&
			 (call->phase == CALL_OVER || call_is_current(call, regs->sp)))
			is_watched = true;
	}
	if (spec->base == HWBP_BASE_ARGUMENT && (!addr || is_watched))
		return HWBP_NONE;
	object = hwbp_object_place(source);
	if (!object)
		return HWBP_SKIPPED;
	call = call_of(object);
	if (call_awaits_return(spec) && !call_may_await(source, call, regs))
		return HWBP_SKIPPED;
	if (object->held)
		call_give_up(source, call);
	call->task = current;
	call->sp = regs->sp;
	call->return_to = regs->return_to;
	object->base = base;
	if (spec->on_caller) {
		hwbp_binding_confine(&object->binding, current);
		hwbp_binding_confine(&call->awaited, current);
	}
	if (spec->base == HWBP_BASE_ARGUMENT)
		return call_bind(source, call, addr);
	object->held = true;
	if (spec->base == HWBP_BASE_RETVAL) {
		object->since = local_clock();
		call_await(call, CALL_IN_BODY, call->return_to);
	} else {
		call_await(call, CALL_IN_PROLOGUE, to_calls(source)->prologue.end);
	}
	return HWBP_NONE;
}

/* The prologue has ended, or the function has returned its object. */
static noinline enum hwbp_outcome call_go_on(struct hwbp_source *source, struct call *call,
					     const struct hwbp_call_regs *regs)
{
	const struct hwbp_prologue *prologue = &to_calls(source)->prologue;
	struct hwbp_object *former;
	unsigned long addr;

	if (call->phase == CALL_IN_PROLOGUE) {
		addr = (prologue->from_fp ? regs->fp : regs->sp) + prologue->offset;
		return call_bind(source, call, call_bytes(source, addr));
	}
	call->object->base = hwbp_call_arg(regs, 0);
	addr = call_bytes(source, regs->args[0]);
	/* Its former life has ended by some other way than `until`. */
	former = addr ? hwbp_object_at(source, addr) : NULL;
	if (former)
		hwbp_call_release(call_of(former));
	return call_bind(source, call, addr);
}

/* Any task may pass here, and another CPU may have moved the trigger while we waited. */
static void call_awaited_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
				 const struct hwbp_call_regs *regs)
{
	struct call *call = container_of(trigger, struct call, awaited);

	guard(hwbp_source_raw)(source);
	if (trigger->addr == regs->pc && call_is_current(call, regs->sp)) {
		const bool has_returned = call->phase == CALL_IN_BODY && call->sp == regs->sp;

		if (has_returned && source->spec->when == HWBP_WHEN_DURING)
			hwbp_call_release(call);
		else if (has_returned || call->phase == CALL_IN_PROLOGUE)
			hwbp_source_count(source, call_go_on(source, call, regs));
	}
}

/*
 * Nothing tells how many arguments `until` has, and a register that is none may still hold the
 * object. So unless `until_arg` names one, an end that is found in a later one is in doubt.
 */
static void call_check_until(struct hwbp_source *source, struct call *call,
			     const struct hwbp_call_regs *regs)
{
	const unsigned int named = source->spec->until_arg;
	unsigned int i;

	if (hwbp_call_arg(regs, (named ?: 1) - 1) == call->object->base)
		return hwbp_call_release(call);
	for (i = 1; i < HWBP_ARGS_MAX && !named; i++)
		if (hwbp_call_arg(regs, i) == call->object->base)
			return call_give_up(source, call);
}

static void call_end(struct hwbp_source *source, const struct hwbp_call_regs *regs)
{
	struct call *call;

	for_each_call(call, source) {
		if (source->spec->when != HWBP_WHEN_DURING && call->phase == CALL_OVER)
			call_check_until(source, call, regs);
		else if (source->spec->when == HWBP_WHEN_DURING && call->task == current)
			hwbp_call_release(call);
	}
}

/* If both triggers lie on one function, the old life ends before the new one begins. */
static void call_entry_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
			       const struct hwbp_call_regs *regs)
{
	guard(hwbp_source_raw)(source);
	if (unlikely(to_calls(source)->end.addr == regs->pc))
		call_end(source, regs);
	if (READ_ONCE(source->running))
		hwbp_source_count(source, call_enter(source, regs));
}

static void call_end_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
			     const struct hwbp_call_regs *regs)
{
	/* It has been lent to frees.c. */
	if (regs->pc != trigger->first_addr)
		return hwbp_frees_reached(source, trigger, regs);
	guard(hwbp_source_raw)(source);
	if (to_calls(source)->entry.addr != regs->pc)
		call_end(source, regs);
}

/* What the trigger waits for, for one call or all, may pass unseen. Later hits would be wrong. */
static void call_paused(struct hwbp_source *source, const struct hwbp_binding *trigger)
{
	struct call *call;

	guard(hwbp_source_raw)(source);
	for_each_call(call, source)
		if (trigger == &call->awaited || trigger->calls != call->awaited.calls)
			call_give_up(source, call);
}

/* A binding cannot move during a hit. It stays until the return, and no more accesses count. */
bool hwbp_call_is_hit(const struct hwbp_source *source, const struct hwbp_binding *binding,
		      const struct hwbp_span *span, unsigned long pc, const struct pt_regs *regs)
{
	struct call *call = call_of(container_of(binding, struct hwbp_object, binding));
	const unsigned long addr = this_cpu_ptr(binding->cpus)->addr;
	const struct call_source *calls = to_calls(binding->source);
	enum call_life life;

	if (READ_ONCE(call->gone) == addr)
		return false;
	life = call_minds_frees(source) ? hwbp_argument_life(calls, call, addr, pc, regs) :
					  hwbp_frame_life(calls, call, addr, pc, regs);
	if (life != CALL_LIVE && xchg(&call->gone, addr) != addr && life == CALL_IN_DOUBT)
		hwbp_source_count(binding->source, HWBP_GIVEN_UP);
	return life == CALL_LIVE && span->access & source->spec->access;
}

const struct hwbp_call_triggers hwbp_call_triggers = {
	.entry = { .reached = call_entry_reached },
	.end = { .reached = call_end_reached, .paused = call_paused },
	.awaited = { .reached = call_awaited_reached, .paused = call_paused },
	.free = { .reached = hwbp_frees_reached, .paused = call_paused },
};
