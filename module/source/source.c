// SPDX-License-Identifier: GPL-2.0
/* What all kinds of source share. */
#include <linux/mm.h>
#include <trace/events/sched.h>
#include "kernel/alloc.h"
#include "source.h"

/* Never mapped. An object's slots are reserved here. */
#define NOWHERE		PAGE_MASK

void hwbp_source_add_trigger(struct hwbp_source *source, struct hwbp_binding *trigger,
			     const struct hwbp_binding_calls *calls, enum hwbp_access access,
			     const char *functions)
{
	const unsigned int size = access == HWBP_ACCESS_X ? HWBP_ARCH_INSN_ALIGN : sizeof(void *);

	hwbp_binding_init(trigger, source, &source->bindings, calls);
	trigger->is_trigger = true;
	trigger->functions = functions;
	hwbp_binding_set_parked(trigger, &(struct hwbp_span) { NOWHERE, size, access });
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

int hwbp_source_find(const struct hwbp_function *name, const struct hwbp_span *span,
		     unsigned int column, struct hwbp_target *found, struct hwbp_refusal *why)
{
	struct hwbp_spec *spec __free(hwbp_memory) = kzalloc(sizeof(*spec), HWBP_GFP);
	struct hwbp_target target;
	int ret;

	if (!spec)
		return hwbp_refuse_memory(why);
	strscpy(spec->module, name->module, sizeof(spec->module));
	strscpy(spec->symbol, name->name, sizeof(spec->symbol));
	spec->offset = span->addr;
	spec->len = span->size;
	spec->access = span->access;
	spec->column.target = column;
	ret = hwbp_target_resolve(spec, &target, why);
	if (!ret)
		*found = target;
	return ret;
}

int hwbp_source_set_trigger(struct hwbp_binding *trigger, const struct hwbp_function *function,
			    unsigned int column, struct hwbp_target *found,
			    struct hwbp_refusal *why)
{
	const struct hwbp_span code = { .access = HWBP_ACCESS_X };
	const int ret = hwbp_source_find(function, &code, column, found, why);

	if (ret == -ENOENT)
		return hwbp_refuse(why, ret, column,
				   "look for NAME.isra.0 or the like in /proc/kallsyms, or name a caller; to wait for a module, write MODULE:FUNCTION",
				   "no function %s: it is misspelt, inlined, or in a module that is not loaded",
				   function->name);
	if (ret)
		return ret;
	hwbp_binding_set(trigger, &(struct hwbp_span) { found->addr, found->len, HWBP_ACCESS_X },
			 false);
	trigger->is_fixed = true;
	return 0;
}

static int source_set_kernel_trigger(struct hwbp_binding *trigger, struct hwbp_refusal *why)
{
	struct hwbp_function function = { .module = "vmlinux" };
	const char *name = trigger->functions;
	struct hwbp_target found;
	int ret = -ENOENT;

	for (; ret == -ENOENT && *name; name = hwbp_next_stem(name)) {
		strscpy(function.name, name, strcspn(name, "+") + 1);
		ret = hwbp_source_set_trigger(trigger, &function,
					      trigger->source->spec->column.target, &found, why);
	}
	return ret;
}

static int source_find_lock(struct hwbp_source *source, struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = source->spec;
	struct hwbp_span span = { spec->lock.offset, 1, HWBP_ACCESS_W };
	const int ret = hwbp_source_find(&spec->lock.symbol, &span, spec->column.lock,
					 &source->named_lock, why);

	if (ret)
		return ret;
	span.addr = source->named_lock.addr;
	if (source->named_lock.percpu || !IS_ALIGNED(span.addr, sizeof(u32)))
		return hwbp_refuse(why, -EINVAL, spec->column.lock, "give the address of one lock",
				   "this is per-CPU data, or is not aligned as a lock is");
	if (source->lock_trigger.is_trigger)
		hwbp_binding_set(&source->lock_trigger, &span, false);
	return 0;
}

int hwbp_source_resolve(struct hwbp_source *source, struct hwbp_refusal *why)
{
	struct hwbp_binding *binding;

	hwbp_for_each_source_binding(binding, source)
		if (binding->functions && source_set_kernel_trigger(binding, why))
			return why->err;
	if (HWBP_FOLLOWS_OBJECTS && source->ops->tap)
		hwbp_tap_attach(source->ops->tap);
	if (!source->spec->lock.kind || source->spec->lock.in_object)
		return source->ops->resolve(source, why);
	return source_find_lock(source, why) ?: source->ops->resolve(source, why);
}

/* A source's last binding is a trigger, if it has any, and so is on every CPU. */
void hwbp_sources_tapped(const struct hwbp_tap *tap, unsigned int index, const unsigned long *args)
{
	const struct hwbp_cpu_binding *binding;

	guard(hwbp_exceptions)();
	hwbp_for_each_binding(binding) {
		struct hwbp_source *source = binding->shared->source;

		if (source->ops->tap == tap && READ_ONCE(source->started) &&
		    list_is_last(&binding->shared->source_node, &source->bindings))
			source->ops->tapped(source, index, args);
	}
}

static void source_switched(void *data, bool preempt, struct task_struct *prev,
			    struct task_struct *next, unsigned int prev_state)
{
	((struct hwbp_source *)data)->switched(data, next);
}

static_assert(hwbp_probe_fits(sched_switch, source_switched));

#define HAS_PROBES	(HWBP_FOLLOWS_OBJECTS && IS_ENABLED(CONFIG_TRACEPOINTS))

static const struct hwbp_probe switch_probes[] = { { "sched_switch", source_switched }, {} };

int hwbp_source_start(struct hwbp_source *source)
{
	int ret = HAS_PROBES ? hwbp_probes_attach(source->probes, source) : 0;

	if (HAS_PROBES && !ret && source->switched) {
		ret = hwbp_probes_attach(switch_probes, source);
		if (ret)
			hwbp_probes_detach(source->probes, source);
	}
	if (ret)
		return ret;
	if (source->ops->start)
		source->ops->start(source);
	WRITE_ONCE(source->started, true);
	return 0;
}

void hwbp_source_stop(struct hwbp_source *source)
{
	WRITE_ONCE(source->running, false);
	WRITE_ONCE(source->started, false);
	if (source->ops->stop)
		source->ops->stop(source);
	if (HAS_PROBES) {
		hwbp_probes_detach(source->probes, source);
		hwbp_probes_detach(source->switched ? switch_probes : NULL, source);
	}
}

void hwbp_source_reset(struct hwbp_source *source)
{
	unsigned int i;

	guard(hwbp_source)(source);
	for (i = 0; i < HWBP_OUTCOMES; i++)
		atomic_long_set(&source->counts[i], 0);
	if (source->ops->recount)
		source->ops->recount(source);
}

void hwbp_source_lapsed(struct hwbp_source *source)
{
	const struct hwbp_binding *binding;

	scoped_guard(hwbp_source, source)
		if (source->ops->lapsed && READ_ONCE(source->running))
			source->ops->lapsed(source);
	guard(hwbp_exceptions)();
	hwbp_for_each_source_binding(binding, source) {
		if (binding->calls->refresh)
			binding->calls->refresh(binding);
		else if (binding->calls->paused)
			binding->calls->paused(source, binding);
	}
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
