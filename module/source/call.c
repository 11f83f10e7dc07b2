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

/* The triggers follow the objects' bindings: the entry, the end if any, and the returns. */
static struct hwbp_binding *call_entry(const struct hwbp_source *source)
{
	return &source->bindings[source->nr_objects];
}

static struct hwbp_binding *call_returns(const struct hwbp_source *source)
{
	return call_entry(source) + 1 + call_has_end(source->spec);
}

static struct hwbp_binding *call_return_of(const struct hwbp_source *source,
					   const struct hwbp_object *object)
{
	return call_returns(source) + (object - source->objects);
}

static void call_park(struct hwbp_binding *binding)
{
	if (binding->addr)
		hwbp_binding_move(binding, 0);
}

static void call_release(struct hwbp_source *source, struct hwbp_object *object)
{
	call_park(hwbp_object_binding(source, object));
	if (call_awaits_return(source->spec))
		call_park(call_return_of(source, object));
	object->phase = HWBP_OBJECT_NONE;
}

static void call_await(struct hwbp_source *source, struct hwbp_object *object,
		       enum hwbp_object_phase phase, unsigned long pc)
{
	object->phase = phase;
	hwbp_binding_move(call_return_of(source, object), pc);
}

static void call_bind(struct hwbp_source *source, struct hwbp_object *object, unsigned long addr)
{
	if (!addr || !hwbp_object_bind(source, object, addr, object->return_to)) {
		call_release(source, object);
	} else if (source->spec->when == HWBP_WHEN_DURING) {
		call_await(source, object, HWBP_OBJECT_IN_CALL, object->return_to);
	} else {
		if (object->phase == HWBP_OBJECT_IN_CALL)
			call_park(call_return_of(source, object));
		object->phase = HWBP_OBJECT_ALIVE;
		object->since = local_clock();
	}
}

/* Is the call of @object this task's, and on this stack? */
static bool call_is_current(const struct hwbp_object *object, unsigned long sp)
{
	return (object->phase == HWBP_OBJECT_IN_PROLOGUE || object->phase == HWBP_OBJECT_IN_CALL) &&
	       object->task == current && object->sp - sp < THREAD_SIZE;
}

static void call_enter(struct hwbp_source *source, const struct hwbp_call_regs *call)
{
	const struct hwbp_spec *spec = source->spec;
	struct hwbp_object *object;
	unsigned long addr = 0;

	/* The function has jumped to its own start, or its first instruction has trapped twice. */
	hwbp_for_each_object(object, source)
		if (call_is_current(object, call->sp) && object->sp == call->sp)
			call_release(source, object);

	if (spec->base == HWBP_BASE_ARGUMENT) {
		addr = hwbp_object_bytes(source, hwbp_call_arg(call, spec->argument));
		object = addr ? hwbp_object_at(source, addr) : NULL;
		/* There is no object, or it is watched already, and for longer. */
		if (!addr || (object && (object->phase == HWBP_OBJECT_ALIVE ||
					 call_is_current(object, call->sp))))
			return;
	}
	if (call_awaits_return(spec) && !hwbp_may_break(call->return_to)) {
		atomic_long_inc(&source->skipped);
		return;
	}

	object = hwbp_object_place(source);
	if (!object)
		return;
	if (object->phase != HWBP_OBJECT_NONE)
		call_release(source, object);
	object->task = current;
	object->sp = call->sp;
	object->return_to = call->return_to;
	object->base = hwbp_call_arg(call, spec->argument);
	if (spec->when != HWBP_WHEN_DURING)
		object->since = local_clock();
	if (spec->on_caller) {
		hwbp_binding_confine(hwbp_object_binding(source, object), current);
		hwbp_binding_confine(call_return_of(source, object), current);
	}

	if (call_is_in_frame(spec))
		call_await(source, object, HWBP_OBJECT_IN_PROLOGUE, source->prologue.end);
	else if (spec->base == HWBP_BASE_RETVAL)
		call_await(source, object, HWBP_OBJECT_IN_CALL, object->return_to);
	else
		call_bind(source, object, addr);
}

/* Any task may pass here. */
static void call_go_on(struct hwbp_source *source, struct hwbp_object *object,
		       const struct hwbp_call_regs *call)
{
	const struct hwbp_prologue *prologue = &source->prologue;
	struct hwbp_object *former;
	unsigned long addr;

	if (!call_is_current(object, call->sp))
		return;

	if (object->phase == HWBP_OBJECT_IN_PROLOGUE) {
		addr = (prologue->from_fp ? call->fp : call->sp) + prologue->offset;
		call_bind(source, object, hwbp_object_bytes(source, addr));
	} else if (call->sp != object->sp) {
		return;
	} else if (source->spec->when == HWBP_WHEN_DURING) {
		call_release(source, object);
	} else {
		addr = hwbp_object_bytes(source, hwbp_call_arg(call, 0));
		/* Its former life has ended by some other way than `until`. */
		former = addr ? hwbp_object_at(source, addr) : NULL;
		if (former)
			call_release(source, former);
		object->base = hwbp_call_arg(call, 0);
		call_bind(source, object, addr);
	}
}

/*
 * Nothing tells how many arguments `until` has, and a register that is none may still hold the
 * object. So unless `until_arg` names one, an end that is found in a later one is in doubt.
 */
static bool call_ends_life(struct hwbp_source *source, const struct hwbp_object *object,
			   const struct hwbp_call_regs *call)
{
	unsigned int i, named = source->spec->until_arg;

	if (named)
		return hwbp_call_arg(call, named - 1) == object->base;

	for (i = 0; i < HWBP_ARGS_MAX; i++) {
		if (hwbp_call_arg(call, i) != object->base)
			continue;
		atomic_long_add(i > 0, &source->skipped);
		return true;
	}
	return false;
}

static void call_end(struct hwbp_source *source, const struct hwbp_call_regs *call)
{
	struct hwbp_object *object;

	hwbp_for_each_object(object, source) {
		if (source->spec->when == HWBP_WHEN_DURING ? object->task == current :
		    object->phase == HWBP_OBJECT_ALIVE && call_ends_life(source, object, call))
			call_release(source, object);
	}
}

static noinline void call_reached_any(struct hwbp_source *source,
				      const struct hwbp_binding *trigger,
				      const struct hwbp_call_regs *call)
{
	/* Another CPU may have moved it, or stopped the watch, while we waited for the lock. */
	if (!READ_ONCE(source->running) || trigger->addr != call->pc)
		return;

	if (trigger == call_entry(source))
		call_enter(source, call);
	else if (trigger < call_returns(source))
		call_end(source, call);
	else
		call_go_on(source, &source->objects[trigger - call_returns(source)], call);
}

static void call_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
			 const struct hwbp_call_regs *call)
{
	hwbp_source_lock(source);
	call_reached_any(source, trigger, call);
	hwbp_source_unlock(source);
}

/* The usual watch is on a field of an argument, during one call at a time. */
enum { USUAL_BYTES, USUAL_ENTRY, USUAL_EXIT, USUAL_RETURN };

bool hwbp_call_is_usual(const struct hwbp_spec *spec)
{
	return spec->base == HWBP_BASE_ARGUMENT && spec->when == HWBP_WHEN_DURING &&
	       !spec->nr_arrows && hwbp_spec_objects(spec) == 1;
}

/* Returns false, with nothing bound, for all that is out of the ordinary. */
static __always_inline bool call_enter_usual(struct hwbp_source *source,
					     const struct hwbp_call_regs *call)
{
	struct hwbp_binding *bindings = source->bindings;
	struct hwbp_object *object = source->objects;
	const unsigned long base = hwbp_call_arg(call, source->spec->argument);
	const unsigned long addr = base + source->spec->offset;

	if (!READ_ONCE(source->running) || !hwbp_source_is_alert(source) || in_nmi() ||
	    hwbp_is_user_address(base) || !hwbp_is_kernel_memory(addr, bindings->len) ||
	    (call->return_to != object->return_to && !hwbp_may_break(call->return_to)) ||
	    !hwbp_may_bind(bindings, addr))
		return false;

	if (source->spec->on_caller) {
		hwbp_binding_confine(&bindings[USUAL_BYTES], current);
		hwbp_binding_confine(&bindings[USUAL_RETURN], current);
	}
	WRITE_ONCE(bindings->bound_by, call->return_to);
	if (hwbp_binding_shift(&bindings[USUAL_BYTES], addr))
		return false;
	hwbp_binding_shift(&bindings[USUAL_RETURN], call->return_to);

	object->phase = HWBP_OBJECT_IN_CALL;
	object->task = current;
	object->sp = call->sp;
	object->return_to = call->return_to;
	/* Only the lock's holder changes it. */
	atomic_long_set(&source->bound, atomic_long_read(&source->bound) + 1);
	return true;
}

static void call_reached_usual(struct hwbp_source *source, const struct hwbp_binding *trigger,
			       const struct hwbp_call_regs *call)
{
	struct hwbp_binding *bindings = source->bindings;
	struct hwbp_object *object = source->objects;

	hwbp_source_lock(source);
	if (object->phase == HWBP_OBJECT_NONE) {
		if (trigger != &bindings[USUAL_ENTRY] || !call_enter_usual(source, call))
			call_reached_any(source, trigger, call);
	} else if (object->task == current && object->sp == call->sp &&
		   object->return_to == call->pc) {
		hwbp_binding_shift(&bindings[USUAL_BYTES], 0);
		hwbp_binding_shift(&bindings[USUAL_RETURN], 0);
		object->phase = HWBP_OBJECT_NONE;
	} else {
		call_reached_any(source, trigger, call);
	}
	hwbp_source_unlock(source);
}

/* Whatever that trigger waits for may now pass unseen, and later hits would be wrong. */
static void call_paused(struct hwbp_source *source, const struct hwbp_binding *trigger)
{
	struct hwbp_object *object;

	if (trigger == call_entry(source))
		return;

	hwbp_source_lock(source);
	hwbp_for_each_object(object, source) {
		if (object->phase == HWBP_OBJECT_NONE ||
		    (trigger >= call_returns(source) && trigger != call_return_of(source, object)))
			continue;
		atomic_long_inc(&source->skipped);
		call_release(source, object);
	}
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
	const struct hwbp_object *object = &source->objects[binding - source->bindings];
	const unsigned long start = source->target.addr, size = source->prologue.function_size;
	const unsigned long sp = READ_ONCE(object->sp);
	unsigned long stack[HWBP_STACK_MAX];
	struct hwbp_origin origin;
	unsigned int i, depth;

	if (READ_ONCE(object->task) != current || pc - start < size)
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
	struct hwbp_object *object;

	hwbp_for_each_object(object, source) {
		hwbp_binding_switch(hwbp_object_binding(source, object), next);
		hwbp_binding_switch(call_return_of(source, object), next);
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
	struct hwbp_object *object;
	struct hwbp_quiet quiet;

	hwbp_arch_quiet_begin(&quiet);
	hwbp_source_lock(source);
	hwbp_for_each_object(object, source)
		call_release(source, object);
	hwbp_source_unlock(source);
	hwbp_arch_quiet_end(&quiet);

	if (!source->spec->on_caller)
		return;
	hwbp_tracepoint_detach("sched_switch", call_switch, source);
	hwbp_tracepoints_sync();
}

static int call_find_prologue(struct hwbp_source *source, struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = source->spec;
	bool canary = spec->base == HWBP_BASE_CANARY;

	if (canary && !IS_ENABLED(CONFIG_STACKPROTECTOR_PER_TASK))
		return hwbp_refuse(why, -EOPNOTSUPP, spec->column.target,
				   "watch the word after the array, as sp+OFFSET",
				   "this kernel has no canaries (CONFIG_STACKPROTECTOR_PER_TASK)");

	source->prologue.function_size = hwbp_symbol_size(source->target.addr);
	if (hwbp_arch_find_prologue(source->target.addr, canary, &source->prologue))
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
	struct hwbp_binding *binding;
	int ret;

	ret = call_refuse_kernel(spec, why) ?:
	      hwbp_source_set_trigger(call_entry(source), &spec->function, spec->column.function,
				      &source->target, why);
	if (!ret && call_has_end(spec))
		ret = hwbp_source_set_trigger(call_entry(source) + 1,
					      spec->until.name[0] ? &spec->until : &task_exit,
					      spec->column.until, &source->end, why);
	if (!ret && call_is_in_frame(spec))
		ret = call_find_prologue(source, why);
	if (ret)
		return ret;

	hwbp_source_set_objects(source, &bytes);
	code.addr = source->target.addr;
	for (binding = call_returns(source); binding < source->bindings + source->nr_bindings;
	     binding++) {
		hwbp_binding_set(binding, &code, false);
		binding->addr = 0;
	}
	return 0;
}

#define CALL_OPS				\
	.nr_triggers = call_nr_triggers,	\
	.resolve = call_resolve,		\
	.start = call_start,			\
	.stop = call_stop,			\
	.calls.paused = call_paused

const struct hwbp_source_ops hwbp_call_source = { CALL_OPS, .calls.reached = call_reached };

const struct hwbp_source_ops hwbp_usual_call_source = {
	CALL_OPS, .calls.reached = call_reached_usual
};

const struct hwbp_source_ops hwbp_frame_source = {
	CALL_OPS, .calls.reached = call_reached, .calls.is_hit = call_frame_is_live
};
