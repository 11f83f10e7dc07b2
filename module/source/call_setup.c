// SPDX-License-Identifier: GPL-2.0
/* The operations of the call source: its triggers, and its probes. */
#include "call.h"

static void call_switched(struct hwbp_source *source, const struct task_struct *next)
{
	struct call *call;

	for_each_call(call, source) {
		hwbp_binding_switch(&call->object->binding, next);
		hwbp_binding_switch(&call->awaited, next);
	}
}

static void call_stop(struct hwbp_source *source)
{
	struct call *call;

	guard(hwbp_source)(source);
	for_each_call(call, source)
		hwbp_call_release(call);
}

static int call_resolve(struct hwbp_source *source, struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = source->spec;
	struct hwbp_span bytes = hwbp_source_object_bytes(spec);
	struct call_source *calls = to_calls(source);
	int ret;

	if (spec->on_caller && !IS_ENABLED(CONFIG_TRACING))
		return hwbp_refuse(why, -EOPNOTSUPP, spec->column.cpus, "leave cpus out",
				   "cpus=caller needs the sched_switch tracepoint (CONFIG_TRACING)");
	ret = hwbp_source_set_trigger(&calls->entry, &spec->function, spec->column.function,
				      &source->target, why);
	if (!ret && spec->until.name[0])
		ret = hwbp_source_set_trigger(&calls->end, &spec->until, spec->column.until,
					      &source->end, why);
	if (!ret && source->ops == &hwbp_frame_source)
		ret = hwbp_frame_resolve(source, why);
	if (!ret && call_minds_frees(source))
		ret = hwbp_frees_resolve(source, why);
	/* Without the tap, it may take a store to show that the object has gone. */
	bytes.access |= call_minds_frees(source) && !hwbp_frees_tap.is_attached ? HWBP_ACCESS_W : 0;
	hwbp_source_set_objects(source, &bytes);
	calls->task_dead = hwbp_kernel_symbol_once("do_task_dead");
	return ret;
}

static int call_alloc(struct hwbp_source *source)
{
	const struct hwbp_call_triggers *on = &hwbp_call_triggers;
	const struct hwbp_spec *spec = source->spec;
	/* Where a task leaves the calls that it will never return from. */
	const char *last_stop = strcmp(spec->function.name, "do_exit") ? "do_exit" : "do_task_dead";
	struct call_source *calls = to_calls(source);
	struct call *call;

	calls->minds_frees = source->ops == &hwbp_argument_source;
	source->switched = spec->on_caller ? call_switched : NULL;
	calls->release = hwbp_call_release;
	hwbp_source_add_trigger(source, &calls->entry, &on->entry, HWBP_ACCESS_X, NULL);
	if (spec->when == HWBP_WHEN_DURING || spec->until.name[0])
		hwbp_source_add_trigger(source, &calls->end, &on->end, HWBP_ACCESS_X,
					spec->until.name[0] ? NULL : last_stop);
	for_each_call(call, source) {
		call->object = &source->objects[call - calls->calls];
		if (call_awaits_return(spec))
			hwbp_source_add_trigger(source, &call->awaited, &on->awaited, HWBP_ACCESS_X,
						NULL);
	}
	if (call_minds_frees(source) && !IS_ENABLED(CONFIG_TRACING)) {
		hwbp_source_add_trigger(source, &calls->kfree, &on->free, HWBP_ACCESS_X, "kfree");
		hwbp_source_add_trigger(source, &calls->cache_free, &on->free, HWBP_ACCESS_X,
					"kmem_cache_free");
		calls->kfree.is_left_out = true;
		calls->cache_free.is_left_out = true;
	}
	return 0;
}

/* A call that has lost its object keeps its address until it returns, and no access counts. */
static void call_recount(struct hwbp_source *source)
{
	const struct call *call;

	hwbp_objects_recount(source);
	for_each_call(call, source)
		if (call->object->binding.addr &&
		    READ_ONCE(call->gone) == call->object->binding.addr)
			hwbp_source_count(source, HWBP_GIVEN_UP);
}

#define CALL_OPS				\
	.size = sizeof(struct call_source),	\
	.finds_objects = true,			\
	.alloc = call_alloc,			\
	.resolve = call_resolve,		\
	.stop = call_stop,			\
	.recount = call_recount

const struct hwbp_source_ops hwbp_call_source = { CALL_OPS };
const struct hwbp_source_ops hwbp_argument_source = {
	CALL_OPS, .tap = &hwbp_frees_tap, .tapped = hwbp_frees_tapped, .start = hwbp_frees_start,
	.calls.is_hit = hwbp_call_is_hit
};

const struct hwbp_source_ops hwbp_frame_source = {
	CALL_OPS, .hides_stores = true, .calls.is_hit = hwbp_call_is_hit
};
