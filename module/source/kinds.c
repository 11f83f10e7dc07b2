// SPDX-License-Identifier: GPL-2.0
/* Making the source that a spec asks for. No other file knows the kinds. */
#include "kernel/alloc.h"
#include "record/hit.h"
#include "source.h"

static const struct hwbp_source_ops *kind_of(const struct hwbp_spec *spec)
{
	if (hwbp_spec_has_mappings(spec))
		return &hwbp_mappings_source;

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
	if (!ops->alloc || !ops->alloc(source))
		return source;
err:
	kfree(objects);
	kfree(source);
	return NULL;
}

void hwbp_source_free(struct hwbp_source *source)
{
	struct hwbp_object *objects = source->objects;

	if (source->ops->free)
		source->ops->free(source);
	kfree(objects);
	kfree(source);
}

unsigned int hwbp_source_nr_triggers(const struct hwbp_spec *spec)
{
	const struct hwbp_source_ops *ops = kind_of(spec);

	return ops->nr_triggers ? ops->nr_triggers(spec) : 0;
}

bool hwbp_source_has_objects(const struct hwbp_spec *spec)
{
	return kind_of(spec)->finds_objects;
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
