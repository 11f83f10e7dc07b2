// SPDX-License-Identifier: GPL-2.0
/* What all kinds of source share. */
#include "kernel/alloc.h"
#include "source.h"

/* Never mapped. An object's slots are reserved here. */
#define NOWHERE		PAGE_MASK

void hwbp_source_enter(struct hwbp_source *source, struct hwbp_irqflags *irqflags)
{
	hwbp_exceptions_off(irqflags);
	hwbp_source_lock(source);
}

void hwbp_source_leave(struct hwbp_source *source, const struct hwbp_irqflags *irqflags)
{
	hwbp_source_unlock(source);
	hwbp_exceptions_restore(irqflags);
}

void hwbp_source_add_trigger(struct hwbp_source *source, struct hwbp_binding *trigger,
			     const struct hwbp_binding_calls *calls)
{
	hwbp_binding_init(trigger, source, &source->bindings, calls);
	trigger->is_trigger = true;
}

/* An object is taken to be aligned. One that is not, and so needs another slot, is skipped. */
struct hwbp_span hwbp_source_object_bytes(const struct hwbp_spec *spec)
{
	unsigned int usual = spec->base == HWBP_BASE_CANARY ? sizeof(long) : HWBP_LEN_OF_ADDRESS;
	unsigned long offset = spec->nr_arrows ? spec->arrows[spec->nr_arrows - 1] : spec->offset;

	return (struct hwbp_span) {
		NOWHERE + offset % sizeof(u64), spec->len ?: usual, spec->access
	};
}

void hwbp_source_set_objects(struct hwbp_source *source, const struct hwbp_span *bytes)
{
	struct hwbp_object *object;

	hwbp_for_each_object(object, source)
		hwbp_binding_set_parked(&object->binding, bytes);
}

/* The function is resolved and checked as a breakpoint on it would be. */
int hwbp_source_set_trigger(struct hwbp_binding *trigger, const struct hwbp_function *function,
			    unsigned int column, struct hwbp_target *found,
			    struct hwbp_refusal *why)
{
	struct hwbp_spec *breakpoint = kzalloc(sizeof(*breakpoint), HWBP_GFP);
	struct hwbp_target target;
	int ret;

	if (!breakpoint)
		return hwbp_refuse_memory(why);
	strscpy(breakpoint->module, function->module, sizeof(breakpoint->module));
	strscpy(breakpoint->symbol, function->name, sizeof(breakpoint->symbol));
	breakpoint->access = HWBP_ACCESS_X;
	breakpoint->column.target = column;
	ret = hwbp_target_resolve(breakpoint, &target, why);
	kfree(breakpoint);

	if (ret == -ENOENT)
		return hwbp_refuse(why, ret, column,
				   "look for NAME.isra.0 or the like in /proc/kallsyms, or name a caller; to wait for a module, write MODULE:FUNCTION",
				   "no function %s: it is misspelt, inlined, or in a module that is not loaded",
				   function->name);
	if (ret)
		return ret;
	*found = target;
	hwbp_binding_set(trigger, &(struct hwbp_span) { target.addr, target.len, HWBP_ACCESS_X },
			 false);
	trigger->is_fixed = true;
	return 0;
}

int hwbp_source_set_kernel_trigger(struct hwbp_binding *trigger, const char *name,
				   struct hwbp_refusal *why)
{
	struct hwbp_function function = { .module = "vmlinux" };
	struct hwbp_target found;

	strscpy(function.name, name, sizeof(function.name));
	return hwbp_source_set_trigger(trigger, &function, trigger->source->spec->column.target,
				       &found, why);
}

void hwbp_source_reset(struct hwbp_source *source)
{
	struct hwbp_irqflags irqflags;
	unsigned int i;

	hwbp_source_enter(source, &irqflags);
	for (i = 0; i < HWBP_OUTCOMES; i++)
		atomic_long_set(&source->counts[i], 0);
	if (source->ops->recount)
		source->ops->recount(source);
	hwbp_source_leave(source, &irqflags);
}

void hwbp_source_lapsed(struct hwbp_source *source)
{
	const struct hwbp_binding *binding;
	struct hwbp_irqflags irqflags;

	hwbp_source_enter(source, &irqflags);
	if (source->ops->lapsed && READ_ONCE(source->running))
		source->ops->lapsed(source);
	hwbp_source_unlock(source);

	hwbp_for_each_source_binding(binding, source) {
		if (binding->calls->refresh)
			binding->calls->refresh(source);
		else if (binding->calls->paused)
			binding->calls->paused(source, binding);
	}
	hwbp_exceptions_restore(&irqflags);
}

unsigned long hwbp_source_addr(const struct hwbp_source *source, unsigned int cpu)
{
	const struct hwbp_object *object;
	unsigned long addr = 0;

	hwbp_for_each_object(object, source)
		addr = addr ?: hwbp_binding_addr(&object->binding, cpu);
	return addr;
}

unsigned int hwbp_source_nr_addrs(const struct hwbp_source *source)
{
	const struct hwbp_object *object;
	unsigned int count = 0;

	hwbp_for_each_object(object, source)
		count += !!READ_ONCE(object->binding.addr);
	return count;
}

unsigned int hwbp_source_nr_slots(const struct hwbp_source *source, enum hwbp_access access)
{
	const struct hwbp_binding *binding;
	unsigned int count = 0;

	hwbp_for_each_source_binding(binding, source)
		if ((binding->access & HWBP_ACCESS_X) == (access & HWBP_ACCESS_X))
			count += binding->nr_slots;
	return count;
}
