// SPDX-License-Identifier: GPL-2.0
/*
 * The call source: `during`, `from` and `until`. It needs only breakpoints, and so no tracer.
 *
 * One trigger lies on the function's first instruction, where the return address is still the true
 * one: neither signed, nor replaced by a tracer. Each call that is followed has a trigger of its
 * own, which waits at that return address for the same task with the same SP. That holds through
 * sleep, migration, recursion and tail calls. For a target in the function's frame, it waits first
 * at the end of the prologue. The last trigger lies on `until`, or on do_exit() for a call that
 * never returns.
 */
#include <linux/mm.h>
#include <linux/sched/clock.h>

#include <trace/events/sched.h>

#include "kernel/symbol.h"
#include "kernel/tracepoints.h"
#include "record/hit.h"
#include "check.h"
#include "objects.h"

enum call_phase { CALL_OVER, CALL_IN_PROLOGUE, CALL_IN_BODY };

/**
 * struct call - a call that is followed, under the source's lock
 * @awaited: the trigger that waits for the end of its prologue, or for its return
 * @object: the place that it has
 * @phase: once it is over, the object of `from` stays bound
 * @task: that made it; only compared
 * @sp: at the function's first instruction
 * @return_to: likewise
 */
struct call {
	struct hwbp_binding awaited;
	struct hwbp_object *object;
	enum call_phase phase;
	const struct task_struct *task;
	unsigned long sp, return_to;
};

/**
 * struct call_source - the calls of one function
 * @source: has a place for each of @calls
 * @entry: the trigger on the function
 * @end: the one on `until`, or on do_exit()
 * @prologue: of the function, for a target in its frame
 * @calls: one for each place
 */
struct call_source {
	struct hwbp_source source;
	struct hwbp_binding entry, end;
	struct hwbp_prologue prologue;
	struct call calls[HWBP_OBJECTS_MAX];
};

#define to_calls(ptr)	container_of(ptr, struct call_source, source)
#define for_each_call(call, src) \
	for (call = to_calls(src)->calls; call < to_calls(src)->calls + (src)->nr_objects; call++)

static struct call *call_of(const struct hwbp_object *object)
{
	struct hwbp_source *source = object->binding.source;

	return &to_calls(source)->calls[object - source->objects];
}

static bool call_is_in_frame(const struct hwbp_spec *spec)
{
	return spec->base == HWBP_BASE_SP || spec->base == HWBP_BASE_CANARY;
}

static bool call_awaits_return(const struct hwbp_spec *spec)
{
	return spec->when == HWBP_WHEN_DURING || spec->base == HWBP_BASE_RETVAL;
}

static bool call_has_end(const struct hwbp_spec *spec)
{
	return spec->when == HWBP_WHEN_DURING || spec->until.name[0];
}

static unsigned int call_nr_triggers(const struct hwbp_spec *spec)
{
	return 1 + call_has_end(spec) + (call_awaits_return(spec) ? hwbp_spec_objects(spec) : 0);
}

static void call_release(struct call *call)
{
	hwbp_object_release(call->object);
	hwbp_binding_park(&call->awaited);
	call->phase = CALL_OVER;
}

static void call_give_up(struct hwbp_source *source, struct call *call)
{
	hwbp_object_give_up(source, call->object);
	call_release(call);
}

static void call_await(struct call *call, enum call_phase phase, unsigned long pc)
{
	call->phase = phase;
	hwbp_binding_move(&call->awaited, pc);
}

/* The watched bytes of the object at @base, or 0 if that is NULL or the like. */
static unsigned long call_bytes(const struct hwbp_source *source, unsigned long base)
{
	unsigned long places[HWBP_ARROWS_MAX], addr = base + source->spec->offset;

	if (hwbp_is_user_address(base) || IS_ERR_VALUE(base) || addr < base)
		return 0;
	if (source->spec->nr_arrows)
		return hwbp_pointers_walk(source, addr, places);
	return hwbp_is_kernel_memory(addr, source->objects->binding.len) ? addr : 0;
}

static enum hwbp_outcome call_bind(struct hwbp_source *source, struct call *call,
				   unsigned long addr)
{
	const enum hwbp_outcome outcome =
		addr ? hwbp_object_bind(source, call->object, addr, call->return_to) : HWBP_NONE;

	if (outcome != HWBP_BOUND) {
		call_release(call);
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

/* A call whose object is not known yet is counted when it is. */
static enum hwbp_outcome call_enter(struct hwbp_source *source, const struct hwbp_call_regs *regs)
{
	const struct hwbp_spec *spec = source->spec;
	const unsigned long base = hwbp_call_arg(regs, spec->argument);
	struct hwbp_object *object;
	unsigned long addr = 0;
	struct call *call;

	/* The function has jumped to its own start, or its first instruction has trapped twice. */
	for_each_call(call, source)
		if (call_is_current(call, regs->sp) && call->sp == regs->sp)
			call_release(call);

	if (spec->base == HWBP_BASE_ARGUMENT) {
		addr = call_bytes(source, base);
		object = addr ? hwbp_object_at(source, addr) : NULL;
		/* There is no object, or it is watched already, and for longer. */
		if (!addr || (object && (call_of(object)->phase == CALL_OVER ||
					 call_is_current(call_of(object), regs->sp))))
			return HWBP_NONE;
	}
	if (call_awaits_return(spec) && !hwbp_may_break(regs->return_to))
		return HWBP_SKIPPED;
	object = hwbp_object_place(source);
	if (!object)
		return HWBP_SKIPPED;

	call = call_of(object);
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

static enum hwbp_outcome call_go_on(struct hwbp_source *source, struct call *call,
				    const struct hwbp_call_regs *regs)
{
	const struct hwbp_prologue *prologue = &to_calls(source)->prologue;
	struct hwbp_object *former;
	unsigned long addr;

	if (call->phase == CALL_IN_PROLOGUE) {
		addr = (prologue->from_fp ? regs->fp : regs->sp) + prologue->offset;
		return call_bind(source, call, call_bytes(source, addr));
	}
	if (regs->sp != call->sp)
		return HWBP_NONE;
	if (source->spec->when == HWBP_WHEN_DURING) {
		call_release(call);
		return HWBP_NONE;
	}

	call->object->base = hwbp_call_arg(regs, 0);
	addr = call_bytes(source, call->object->base);
	/* Its former life has ended by some other way than `until`. */
	former = addr ? hwbp_object_at(source, addr) : NULL;
	if (former)
		call_release(call_of(former));
	return call_bind(source, call, addr);
}

static void call_entry_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
			       const struct hwbp_call_regs *regs)
{
	hwbp_source_lock(source);
	if (READ_ONCE(source->running))
		hwbp_source_count(source, call_enter(source, regs));
	hwbp_source_unlock(source);
}

/* Any task may pass here, and another CPU may have moved the trigger while we waited. */
static void call_awaited_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
				 const struct hwbp_call_regs *regs)
{
	struct call *call = container_of(trigger, struct call, awaited);

	hwbp_source_lock(source);
	if (trigger->addr == regs->pc && call_is_current(call, regs->sp))
		hwbp_source_count(source, call_go_on(source, call, regs));
	hwbp_source_unlock(source);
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
		return call_release(call);
	for (i = 1; i < HWBP_ARGS_MAX && !named; i++)
		if (hwbp_call_arg(regs, i) == call->object->base)
			return call_give_up(source, call);
}

static void call_end_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
			     const struct hwbp_call_regs *regs)
{
	struct call *call;

	hwbp_source_lock(source);
	for_each_call(call, source) {
		if (source->spec->when != HWBP_WHEN_DURING && call->phase == CALL_OVER)
			call_check_until(source, call, regs);
		else if (source->spec->when == HWBP_WHEN_DURING && call->task == current)
			call_release(call);
	}
	hwbp_source_unlock(source);
}

/* Whatever that trigger waits for may now pass unseen, and later hits would be wrong. */
static void call_paused(struct hwbp_source *source, const struct hwbp_binding *trigger)
{
	struct call *call;

	hwbp_source_lock(source);
	for_each_call(call, source)
		if (trigger == &to_calls(source)->end || trigger == &call->awaited)
			call_give_up(source, call);
	hwbp_source_unlock(source);
}

/*
 * The frame goes before the return: a tail call, a tracer's trampoline or an interrupt may then use
 * its place. That is so if the task that made the call is no longer in the function, or was
 * interrupted with its stack pointer above that place.
 */
static bool call_frame_is_live(const struct hwbp_source *source, const struct hwbp_binding *binding,
			       const struct hwbp_span *span, unsigned long pc,
			       const struct pt_regs *regs)
{
	const struct call *call = call_of(container_of(binding, struct hwbp_object, binding));
	const unsigned long start = source->target.addr, sp = READ_ONCE(call->sp);
	const unsigned long size = to_calls(binding->source)->prologue.function_size;
	unsigned long stack[HWBP_STACK_MAX];
	struct hwbp_origin origin;
	unsigned int i, depth;

	if (READ_ONCE(call->task) != current || pc - start < size)
		return true;

	hwbp_arch_origin(&origin, regs, pc);
	if (hwbp_arch_interrupted_between(&origin, READ_ONCE(binding->addr), sp))
		return false;

	/* Code on another stack has no frame of its own there. */
	if ((sp ^ kernel_stack_pointer((struct pt_regs *)regs)) >= THREAD_SIZE)
		return true;

	depth = hwbp_arch_unwind(&origin, stack, ARRAY_SIZE(stack));
	for (i = 0; i < depth; i++)
		if (stack[i] - start <= size)
			return true;

	/* A stack that is too deep, or breaks off before the task's entry, may be this bug's. */
	return !depth || depth == ARRAY_SIZE(stack) || !hwbp_arch_is_entry(stack[depth - 1]);
}

static void call_switch(void *data, bool preempt, struct task_struct *prev,
			struct task_struct *next, unsigned int prev_state)
{
	struct hwbp_source *source = data;
	struct call *call;

	for_each_call(call, source) {
		hwbp_binding_switch(&call->object->binding, next);
		hwbp_binding_switch(&call->awaited, next);
	}
}

static int call_start(struct hwbp_source *source)
{
	BUILD_BUG_ON(!hwbp_probe_fits(sched_switch, call_switch));

	if (!source->spec->on_caller)
		return 0;
	return hwbp_tracepoint_attach("sched_switch", call_switch, source);
}

static void call_stop(struct hwbp_source *source)
{
	struct hwbp_quiet quiet;
	struct call *call;

	hwbp_source_enter(source, &quiet);
	for_each_call(call, source)
		call_release(call);
	hwbp_source_leave(source, &quiet);

	if (!source->spec->on_caller)
		return;
	hwbp_tracepoint_detach("sched_switch", call_switch, source);
	hwbp_tracepoints_sync();
}

static int call_find_prologue(struct hwbp_source *source, struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = source->spec;
	struct hwbp_prologue *prologue = &to_calls(source)->prologue;
	bool canary = spec->base == HWBP_BASE_CANARY;

	if (canary && !IS_ENABLED(CONFIG_STACKPROTECTOR_PER_TASK))
		return hwbp_refuse(why, -EOPNOTSUPP, spec->column.target,
				   "watch the word after the array, as sp+OFFSET",
				   "this kernel has no canaries (CONFIG_STACKPROTECTOR_PER_TASK)");

	prologue->function_size = hwbp_symbol_size(source->target.addr);
	if (hwbp_arch_find_prologue(source->target.addr, canary, prologue))
		return 0;
	return hwbp_refuse(why, -EINVAL, spec->column.target,
			   "name the function that has the array on its stack",
			   "%s sets up no %s before its first branch", spec->function.name,
			   canary ? "canary" : "frame");
}

static int call_refuse_kernel(const struct hwbp_spec *spec, struct hwbp_refusal *why)
{
	if (!IS_ENABLED(CONFIG_ARM64))
		return hwbp_refuse(why, -EOPNOTSUPP, spec->column.function,
				   "add the watch from the driver, with hwbp_watch_add()",
				   "during, from and until are for arm64 only");
	if (spec->on_caller && !IS_ENABLED(CONFIG_TRACING))
		return hwbp_refuse(why, -EOPNOTSUPP, spec->column.cpus, "leave cpus out",
				   "cpus=caller needs the sched_switch tracepoint (CONFIG_TRACING)");
	return 0;
}

static int call_resolve(struct hwbp_source *source, struct hwbp_refusal *why)
{
	static const struct hwbp_function task_exit = { "vmlinux", "do_exit" };
	const struct hwbp_spec *spec = source->spec;
	const struct hwbp_span bytes = hwbp_source_object_bytes(spec);
	struct hwbp_span code = { .size = HWBP_ARCH_INSN_ALIGN, .access = HWBP_ACCESS_X };
	struct call_source *calls = to_calls(source);
	struct call *call;
	int ret;

	ret = call_refuse_kernel(spec, why) ?:
	      hwbp_source_set_trigger(&calls->entry, &spec->function, spec->column.function,
				      &source->target, why);
	if (!ret && call_has_end(spec))
		ret = hwbp_source_set_trigger(&calls->end,
					      spec->until.name[0] ? &spec->until : &task_exit,
					      spec->column.until, &source->end, why);
	if (!ret && call_is_in_frame(spec))
		ret = call_find_prologue(source, why);
	if (ret)
		return ret;

	hwbp_source_set_objects(source, &bytes);
	code.addr = source->target.addr;
	for_each_call(call, source)
		hwbp_binding_set_parked(&call->awaited, &code);
	return 0;
}

static int call_alloc(struct hwbp_source *source)
{
	static const struct hwbp_binding_calls at_entry = { .reached = call_entry_reached },
		at_end = { .reached = call_end_reached, .paused = call_paused },
		at_awaited = { .reached = call_awaited_reached, .paused = call_paused };
	struct call_source *calls = to_calls(source);
	struct hwbp_object *object = source->objects;
	struct call *call;

	hwbp_source_add_trigger(source, &calls->entry, &at_entry);
	if (call_has_end(source->spec))
		hwbp_source_add_trigger(source, &calls->end, &at_end);
	for_each_call(call, source) {
		call->object = object++;
		if (call_awaits_return(source->spec))
			hwbp_source_add_trigger(source, &call->awaited, &at_awaited);
	}
	return 0;
}

#define CALL_OPS				\
	.size = sizeof(struct call_source),	\
	.finds_objects = true,			\
	.nr_triggers = call_nr_triggers,	\
	.alloc = call_alloc,			\
	.resolve = call_resolve,		\
	.start = call_start,			\
	.stop = call_stop,			\
	.recount = hwbp_objects_recount

const struct hwbp_source_ops hwbp_call_source = { CALL_OPS };

const struct hwbp_source_ops hwbp_frame_source = {
	CALL_OPS, .hides_stores = true, .calls.is_hit = call_frame_is_live
};
