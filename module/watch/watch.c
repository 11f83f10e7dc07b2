// SPDX-License-Identifier: GPL-2.0
/* One watch: its memory, and finding what its spec names. */
#include "hit/deliver.h"
#include "kernel/alloc.h"
#include "record/sites.h"
#include "watch.h"

static void watch_set_state(struct hwbp_watch *watch, enum hwbp_state state)
{
	lockdep_assert_held(&hwbp_commands_mutex);
	guard(hwbp_watches)();
	watch->state = state;
}

/* What each CPU has for each binding. */
struct watch_cpu {
	struct hwbp_cpu_binding binding;
	struct hwbp_account account;
	struct hwbp_last_known last_known;	/* one CPU's serves all, unless they are per-CPU */
};

static struct watch_cpu *watch_cpu_of(const struct hwbp_binding *binding, unsigned int cpu)
{
	return container_of(per_cpu_ptr(binding->cpus, cpu), struct watch_cpu, binding);
}

static bool watch_alloc_cpus(struct hwbp_watch *watch, struct hwbp_binding *binding)
{
	struct watch_cpu __percpu *cpus = alloc_percpu_gfp(struct watch_cpu, HWBP_GFP_PERCPU);
	const struct hwbp_spec *spec = &watch->spec;
	unsigned int cpu;

	/* So that the one pointer also frees it. */
	BUILD_BUG_ON(offsetof(struct watch_cpu, binding));
	if (!cpus)
		return false;
	binding->cpus = &cpus->binding;
	for_each_possible_cpu(cpu) {
		struct watch_cpu *own = watch_cpu_of(binding, cpu);
		struct hwbp_account *account = &own->account;

		own->binding.shared = binding;
		own->binding.account = account;
		own->last_known.binding = binding;
		own->last_known.cpu = cpu;
		hwbp_last_known_suspend(&own->last_known);
		account->binding = &own->binding;
		account->rule = &watch->rule;
		account->filters = hwbp_filter_wanted(spec);
		if (binding->is_trigger || binding->finding || spec->poll_ns)
			account->filters |= HWBP_FILTER_SOURCE;
		account->count_only = spec->record == HWBP_RECORD_COUNT && !account->filters &&
				      !spec->limit && spec->action == HWBP_ACTION_NONE;
	}
	return true;
}

static bool watch_alloc_records(struct hwbp_watch *watch)
{
	const struct hwbp_spec *spec = &watch->spec;
	unsigned int cpu, depth = spec->record == HWBP_RECORD_VALUES ? 0 : HWBP_STACK_MAX;

	if (spec->record == HWBP_RECORD_COUNT)
		return true;
	/* The owner of an attached watch is there to read it, and is not to lose a burst. */
	watch->rule.recent = hwbp_recent_alloc(spec->name,
					       spec->has_cpus ? &spec->cpus : cpu_possible_mask,
					       watch->owner_type == HWBP_OWNER_FILE);
	if (!watch->rule.recent)
		return false;
	for_each_possible_cpu(cpu) {
		const struct hwbp_object *object;
		struct hwbp_sites *sites;

		if (!hwbp_watch_covers(watch, cpu))
			continue;
		sites = hwbp_sites_alloc(depth, cpu);
		if (!sites)
			return false;
		hwbp_for_each_object(object, watch->source) {
			struct hwbp_account *account = hwbp_account_of(&object->binding, cpu);

			account->sites = sites;
			account->recent = hwbp_recent_ring_of(watch->rule.recent, cpu);
		}
	}
	return !spec->dumps || hwbp_dump_add(watch->rule.recent);
}

/* All that the handler will need is allocated here, also for CPUs that are offline. */
struct hwbp_watch *hwbp_watch_alloc(const struct hwbp_spec *spec, enum hwbp_owner_type owner_type,
				    struct irq_work *limit_reached)
{
	struct hwbp_watch *watch = hwbp_memory_to_spare() ? kzalloc(sizeof(*watch), HWBP_GFP) :
							    NULL;
	struct hwbp_binding *binding;

	if (!watch)
		return NULL;
	watch->spec = *spec;
	watch->owner_type = owner_type;
	watch->source = hwbp_source_alloc(&watch->spec, &watch->rule);
	if (!watch->source) {
		kfree(watch);
		return NULL;
	}
	watch->binding = &watch->source->objects->binding;
	watch->state = HWBP_STATE_PENDING;
	watch->disabled = spec->disabled;
	watch->rule.spec = &watch->spec;
	watch->rule.offset = hwbp_source_offset(spec);
	watch->rule.is_heavy = watch->source->ops->is_heavy;
	if (watch->source->lock_trigger.is_trigger)
		watch->rule.lock_trigger = &watch->source->lock_trigger;
	watch->rule.limit_reached = limit_reached;
	watch->callers_missing = spec->caller[0] ? UINT_MAX : 0;
	hwbp_for_each_watch_binding(binding, watch)
		if (!watch_alloc_cpus(watch, binding))
			goto err;
	if (watch_alloc_records(watch))
		return watch;
err:
	hwbp_watch_free(watch);
	return NULL;
}

void hwbp_watch_free(struct hwbp_watch *watch)
{
	const struct hwbp_binding *binding;
	unsigned int cpu;

	hwbp_watch_unresolve(watch);
	if (watch->binding->cpus)
		for_each_possible_cpu(cpu)
			kvfree(hwbp_watch_account(watch, cpu)->sites);
	hwbp_for_each_watch_binding(binding, watch)
		free_percpu(binding->cpus);
	if (watch->rule.recent) {
		hwbp_dump_remove(watch->rule.recent);
		hwbp_recent_end(watch->rule.recent);
	}
	hwbp_source_free(watch->source);
	kfree(rcu_access_pointer(watch->rule.functions));
	kfree(watch);
}

/* Even after a refusal the functions that were found are in force. */
int hwbp_watch_resolve_filters(struct hwbp_watch *watch, struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = &watch->spec;
	struct hwbp_function_filters *found;
	int ret, err;

	if (!hwbp_watch_names_functions(watch))
		return 0;
	found = kzalloc(sizeof(*found), HWBP_GFP);
	if (!found) {
		watch->callers_lost |= !!spec->caller[0];
		return hwbp_refuse_memory(why);
	}
	/* No kernel has all of these. */
	if (hwbp_spec_filters_callers(spec))
		hwbp_functions_resolve(HWBP_ARCH_STACK_ROOTS, 0, &found->roots, why);
	ret = hwbp_functions_resolve(spec->ignore, spec->column.ignore, &found->ignore, why);
	err = hwbp_functions_resolve(spec->ignore_caller, spec->column.ignore_caller,
				     &found->ignore_caller, why);
	ret = err ?: ret;
	err = hwbp_functions_resolve(spec->caller, spec->column.caller, &found->caller, why);
	watch->callers_lost |= err && err != -ENOENT;
	WRITE_ONCE(watch->callers_missing, watch->callers_missing & found->caller.missing);
	found = rcu_replace_pointer(watch->rule.functions, found,
				    lockdep_is_held(&hwbp_commands_mutex));
	/* A handler can run where RCU is not watching, but never where an IPI can. */
	if (watch->state == HWBP_STATE_ARMED)
		kick_all_cpus_sync();
	kfree(found);
	return err ?: ret;
}

/* CPUs and mappings that watch the same bytes share what is known of them. */
static void watch_share_last_known(struct hwbp_watch *watch, const struct hwbp_binding *binding)
{
	const bool is_mapping = watch->source->ops->maps_one_memory && !binding->is_trigger;
	const struct hwbp_binding *keeper = is_mapping ? watch->binding : binding;
	unsigned int cpu, first = cpumask_first(cpu_possible_mask);

	for_each_possible_cpu(cpu) {
		struct hwbp_account *account = hwbp_account_of(binding, cpu);
		bool compares = hwbp_watch_compares(watch) && !binding->is_trigger &&
				!account->count_only && binding->len <= HWBP_VALUE_MAX;

		account->last_known =
			&watch_cpu_of(keeper, binding->percpu ? cpu : first)->last_known;
		account->binding->last_known = compares ? account->last_known : NULL;
	}
}

/* Returns -EAGAIN, and refuses nothing, if the watch stays pending. */
int hwbp_watch_resolve(struct hwbp_watch *watch, struct hwbp_refusal *why)
{
	/* No reader looks at these while the watch is pending. */
	int ret = hwbp_source_resolve(watch->source, why);
	const struct hwbp_binding *binding;

	if (ret)
		return ret;
	hwbp_for_each_watch_binding(binding, watch)
		watch_share_last_known(watch, binding);
	watch->rule.lock = watch->source->named_lock.addr;
	watch_set_state(watch, HWBP_STATE_UNARMED);
	ret = HWBP_FOLLOWS_OBJECTS && watch->spec.poll_ns ? hwbp_poll_start(watch, why) : 0;
	if (ret)
		hwbp_watch_unresolve(watch);
	return ret;
}

void hwbp_watch_unresolve(struct hwbp_watch *watch)
{
	if (hwbp_watch_is_pending(watch))
		return;
	hwbp_watch_disarm(watch);
	watch_set_state(watch, HWBP_STATE_PENDING);
	if (HWBP_FOLLOWS_OBJECTS && watch->rule.shadow)
		hwbp_poll_stop(watch);
	if (watch->source->ops->unresolve)
		watch->source->ops->unresolve(watch->source);
}

/* A binding that moves is checked as it does. */
int hwbp_watch_check_again(const struct hwbp_watch *watch, struct hwbp_refusal *why)
{
	const struct hwbp_target *target = &watch->source->target;

	if (!hwbp_watch_lacks_slots(watch) || watch->source->ops->finds_objects ||
	    READ_ONCE(watch->binding->addr) != target->addr)
		return 0;
	return hwbp_target_check(&watch->spec, target, why);
}
