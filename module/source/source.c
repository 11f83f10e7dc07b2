// SPDX-License-Identifier: GPL-2.0
/* Choosing a watch's source, and what all sources share. */
#include "record/hit.h"
#include "source.h"

/* Never mapped. An object's slots are reserved here. */
#define NOWHERE		PAGE_MASK

const struct hwbp_source_ops *hwbp_source_of(const struct hwbp_spec *spec)
{
	if (hwbp_spec_has_mappings(spec))
		return &hwbp_mappings_source;

	switch (spec->base) {
	case HWBP_BASE_ARGUMENT:
	case HWBP_BASE_RETVAL:
		return hwbp_call_is_usual(spec) ? &hwbp_usual_call_source : &hwbp_call_source;
	case HWBP_BASE_SP:
	case HWBP_BASE_CANARY:
		return &hwbp_frame_source;
	case HWBP_BASE_SLAB:
		return &hwbp_slab_source;
	default:
		return spec->nr_arrows || hwbp_spec_is_mortal(spec) ? &hwbp_pointer_source :
								      &hwbp_fixed_source;
	}
}

unsigned int hwbp_source_nr_triggers(const struct hwbp_spec *spec)
{
	const struct hwbp_source_ops *ops = hwbp_source_of(spec);

	return ops->nr_triggers ? ops->nr_triggers(spec) : 0;
}

u32 hwbp_source_offset(const struct hwbp_spec *spec)
{
	if (spec->nr_arrows)
		return spec->arrows[spec->nr_arrows - 1];
	if (hwbp_spec_has_mappings(spec))
		return 0;
	if (hwbp_source_has_objects(spec))
		return spec->offset - spec->object;
	return spec->len > HWBP_VALUE_MAX ? 0 : HWBP_NO_OBJECT;
}

/* An object is taken to be aligned. One that is not, and so needs another slot, is skipped. */
struct hwbp_span hwbp_source_object_bytes(const struct hwbp_spec *spec)
{
	unsigned int usual = spec->base == HWBP_BASE_CANARY ? sizeof(long) : HWBP_LEN_OF_ADDRESS;
	unsigned long offset = spec->nr_arrows ? hwbp_source_offset(spec) : spec->offset;

	return (struct hwbp_span) {
		NOWHERE + offset % sizeof(u64), spec->len ?: usual, spec->access
	};
}

void hwbp_source_set_objects(struct hwbp_source *source, const struct hwbp_span *bytes)
{
	struct hwbp_binding *binding;

	hwbp_for_each_object_binding(binding, source) {
		hwbp_binding_set(binding, bytes, false);
		binding->addr = 0;
		hwbp_binding_plan(binding, HWBP_ARCH_PIECES_MAX);
	}
}

int hwbp_source_set_trigger(struct hwbp_binding *trigger, const struct hwbp_function *function,
			    unsigned int column, struct hwbp_target *found,
			    struct hwbp_refusal *why)
{
	struct hwbp_target target;
	int ret = hwbp_function_find(function, column, &target, why);

	if (ret)
		return ret;
	*found = target;
	hwbp_binding_set(trigger, &(struct hwbp_span) { target.addr, target.len, HWBP_ACCESS_X },
			 false);
	trigger->is_fixed = true;
	return 0;
}

int hwbp_source_set_kernel_trigger(struct hwbp_source *source, unsigned int which,
				   const char *name, struct hwbp_refusal *why)
{
	struct hwbp_function function = { .module = "vmlinux" };
	struct hwbp_target found;

	strscpy(function.name, name, sizeof(function.name));
	return hwbp_source_set_trigger(&source->bindings[source->nr_objects + which], &function,
				       source->spec->column.target, &found, why);
}

void hwbp_source_reset(struct hwbp_source *source)
{
	struct hwbp_quiet quiet;
	long bound;

	hwbp_arch_quiet_begin(&quiet);
	hwbp_source_lock(source);
	bound = hwbp_source_has_objects(source->spec) ? hwbp_source_nr_addrs(source) : 0;
	atomic_long_set(&source->bound, bound);
	atomic_long_set(&source->skipped, (source->latest && !bound) || source->may_have_ended);
	hwbp_source_unlock(source);
	hwbp_arch_quiet_end(&quiet);
}

void hwbp_source_lapsed(struct hwbp_source *source)
{
	const struct hwbp_binding_calls *calls = &source->ops->calls;
	const struct hwbp_binding *binding;
	struct hwbp_quiet quiet;

	hwbp_arch_quiet_begin(&quiet);
	hwbp_for_each_source_binding(binding, source) {
		if (binding->is_trigger && calls->refresh)
			calls->refresh(source);
		else if (binding->is_trigger && calls->paused)
			calls->paused(source, binding);
	}
	hwbp_arch_quiet_end(&quiet);
}

unsigned long hwbp_source_addr(const struct hwbp_source *source, unsigned int cpu)
{
	const struct hwbp_binding *binding;
	unsigned long addr = 0;

	hwbp_for_each_object_binding(binding, source)
		addr = addr ?: hwbp_binding_addr(binding, cpu);
	return addr;
}

unsigned int hwbp_source_nr_addrs(const struct hwbp_source *source)
{
	const struct hwbp_binding *binding;
	unsigned int count = 0;

	hwbp_for_each_object_binding(binding, source)
		count += !!READ_ONCE(binding->addr);
	return count;
}

unsigned int hwbp_source_nr_slots(const struct hwbp_source *source, enum hwbp_access access)
{
	const struct hwbp_binding *binding;
	unsigned int code = 0, data = 0;

	hwbp_for_each_source_binding(binding, source) {
		if (binding->access == HWBP_ACCESS_X)
			code += binding->nr_slots;
		else
			data += binding->nr_slots;
	}
	return access == HWBP_ACCESS_X ? code : data;
}
