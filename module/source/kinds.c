// SPDX-License-Identifier: GPL-2.0
/* Making the source that a spec asks for. No other file knows the kinds. */
#include "hit/deliver.h"
#include "kernel/alloc.h"
#include "source.h"

int hwbp_check_port(const struct hwbp_spec *spec, struct hwbp_refusal *why)
{
	static const char by_address[] = "find the address, and watch that";
	const struct hwbp_spec_columns *column = &spec->column;
	const struct {
		bool wanted;
		unsigned int column;
		const char *what, *remedy;
	} features[] = {
		{ hwbp_spec_filters_callers(spec), max(column->caller, column->ignore_caller),
		  "caller and ignore_caller are", "use ignore, or read the callers off its sites" },
		{ spec->record == HWBP_RECORD_REGS, column->record, "record=regs is",
		  "use record=stack" },
		{ hwbp_spec_has_mappings(spec), column->aliases, "phys: and aliases=all are",
		  "watch each mapping by its address, as /proc/vmallocinfo shows it" },
		{ spec->function.name[0] || spec->until.name[0], column->function,
		  "during, from and until are", "add the watch from the driver, with its API" },
		{ spec->base == HWBP_BASE_SLAB, column->target, "slab: is", by_address },
		{ spec->base == HWBP_BASE_HEAP, column->target, "heap: is", by_address },
		{ spec->base == HWBP_BASE_USER, column->target, "user: is", "use gdb" },
		{ spec->lock.kind, column->lock, "unlocked is", "read the callers off its sites" },
		{ spec->poll_ns, column->poll_ns, "poll is", "read its stats, which show unseen" },
		{ spec->condition.argument > 4 && IS_ENABLED(CONFIG_ARM), column->condition,
		  "arg5 to arg8 are", "test one of the first four" },
		{ spec->nr_arrows, column->target, "following a pointer with -> is", by_address },
	};
	unsigned int i;

	for (i = 0; !HWBP_FOLLOWS_OBJECTS && i < ARRAY_SIZE(features); i++)
		if (features[i].wanted)
			return hwbp_refuse(why, -EOPNOTSUPP, features[i].column, features[i].remedy,
					   "%s for arm64 only", features[i].what);
	if (spec->base == HWBP_BASE_USER && !IS_ENABLED(CONFIG_MMU_NOTIFIER))
		return hwbp_refuse(why, -EOPNOTSUPP, column->target, "watch its page, with phys:",
				   "user: needs CONFIG_MMU_NOTIFIER");
	return 0;
}

static const struct hwbp_source_ops *kind_of(const struct hwbp_spec *spec)
{
	if (!HWBP_FOLLOWS_OBJECTS)
		return &hwbp_fixed_source;
	if (hwbp_spec_has_mappings(spec))
		return &hwbp_mappings_source;
	if (spec->nr_elements)
		return &hwbp_array_source;
	switch (spec->base) {
	case HWBP_BASE_ARGUMENT:
	case HWBP_BASE_RETVAL:
		return spec->when == HWBP_WHEN_DURING ? &hwbp_argument_source : &hwbp_call_source;
	case HWBP_BASE_SP:
	case HWBP_BASE_CANARY:
		return &hwbp_frame_source;
	case HWBP_BASE_SLAB:
		return &hwbp_slab_source;
	case HWBP_BASE_HEAP:
		return &hwbp_heap_source;
	case HWBP_BASE_USER:
		return IS_ENABLED(CONFIG_MMU_NOTIFIER) ? &hwbp_user_source : NULL;
	default:
		return spec->nr_arrows || hwbp_spec_has_end(spec) ? &hwbp_pointer_source :
								      &hwbp_fixed_source;
	}
}

struct hwbp_source *hwbp_source_alloc(const struct hwbp_spec *spec, const struct hwbp_rule *rule)
{
	const struct hwbp_source_ops *ops = kind_of(spec);
	const unsigned int nr_objects = hwbp_spec_objects(spec);
	struct hwbp_source *source = kzalloc(ops->size, HWBP_GFP);
	struct hwbp_object *objects = kcalloc(nr_objects, sizeof(*objects), HWBP_GFP), *object;

	if (!source || !objects)
		goto err;
	*source = (struct hwbp_source) {
		.ops = ops,
		.spec = spec,
		.rule = rule,
		.objects = objects,
		.nr_objects = nr_objects,
		.bindings = LIST_HEAD_INIT(source->bindings),
		.lock = __ARCH_SPIN_LOCK_UNLOCKED,
	};
	hwbp_for_each_object(object, source)
		hwbp_binding_init(&object->binding, source, &source->bindings, &ops->calls);
	if (HWBP_FOLLOWS_OBJECTS && hwbp_lock_needs_trigger(&spec->lock))
		hwbp_source_add_trigger(source, &source->lock_trigger, &hwbp_lock_calls,
					HWBP_ACCESS_W, NULL);
	if (!ops->alloc || !ops->alloc(source))
		return source;
err:
	kfree(objects);
	kfree(source);
	return NULL;
}

void hwbp_source_free(struct hwbp_source *source)
{
	if (source->ops->free)
		source->ops->free(source);
	kfree(source->objects);
	kfree(source);
}

int hwbp_source_needs(const struct hwbp_spec *spec, struct hwbp_source_needs *needs,
		      struct hwbp_refusal *why)
{
	const struct hwbp_binding *binding;
	struct hwbp_source *source;

	if (hwbp_check_port(spec, why))
		return why->err;
	source = hwbp_source_alloc(spec, NULL);
	if (!source)
		return hwbp_refuse_memory(why);
	*needs = (struct hwbp_source_needs) { source->ops->finds_objects };
	hwbp_for_each_source_binding(binding, source) {
		needs->breakpoints += binding->access == HWBP_ACCESS_X && !binding->is_left_out;
		needs->watchpoints += binding->access == HWBP_ACCESS_W;
	}
	hwbp_source_free(source);
	return 0;
}

s32 hwbp_source_offset(const struct hwbp_spec *spec)
{
	const struct hwbp_source_ops *ops = kind_of(spec);

	if (spec->nr_arrows)
		return spec->arrows[spec->nr_arrows - 1];
	if (ops->maps_one_memory)
		return 0;
	if (ops->finds_objects)
		return spec->offset - spec->object;
	return spec->len > HWBP_VALUE_MAX ? 0 : HWBP_NO_OBJECT;
}
