// SPDX-License-Identifier: GPL-2.0
/* One watch: its memory, its state, and its slots on all CPUs. */
#include <linux/mm.h>
#include <linux/slab.h>

#include "hit/filter.h"
#include "hit/throttle.h"
#include "kernel/compat/core.h"
#include "record/dump.h"
#include "record/sites.h"
#include "source/check.h"
#include "on_cpu.h"
#include "room.h"
#include "turns.h"
#include "verdict.h"
#include "watch.h"

enum watch_event { FOUND, LOST, ENABLE, DISABLE, ARM, DISARM, WATCH_EVENTS };

/* An event that is not listed leaves the state as it is. */
static const enum hwbp_state transitions[][WATCH_EVENTS] = {
	[HWBP_STATE_PENDING] = {
		[FOUND] = HWBP_STATE_UNARMED,
		[DISABLE] = HWBP_STATE_PENDING_DISABLED,
	},
	[HWBP_STATE_PENDING_DISABLED] = {
		[FOUND] = HWBP_STATE_DISABLED,
		[ENABLE] = HWBP_STATE_PENDING,
	},
	[HWBP_STATE_DISABLED] = {
		[LOST] = HWBP_STATE_PENDING_DISABLED,
		[ENABLE] = HWBP_STATE_UNARMED,
	},
	[HWBP_STATE_UNARMED] = {
		[LOST] = HWBP_STATE_PENDING,
		[DISABLE] = HWBP_STATE_DISABLED,
		[ARM] = HWBP_STATE_ARMED,
	},
	[HWBP_STATE_ARMED] = {
		[DISARM] = HWBP_STATE_UNARMED,
	},
};

static void watch_change_locked(struct hwbp_watch *watch, enum watch_event event)
{
	lockdep_assert_held(&hwbp_commands_mutex);
	lockdep_assert_held(&hwbp_watches_mutex);

	watch->state = transitions[watch->state][event] ?: watch->state;
}

static void watch_change(struct hwbp_watch *watch, enum watch_event event)
{
	hwbp_watches_lock();
	watch_change_locked(watch, event);
	hwbp_watches_unlock();
}

static void watch_make_rule(struct hwbp_rule *rule, const struct hwbp_spec *spec)
{
	rule->spec = spec;
	memcpy(rule->name, spec->name, sizeof(rule->name));
	memcpy(rule->comm, spec->comm, sizeof(rule->comm));
	rule->record = spec->record;
	rule->rearm = spec->rearm;
	rule->action = spec->action;
	rule->pid = spec->pid;
	rule->condition = spec->condition;
	rule->limit = spec->limit;
	rule->offset = hwbp_source_offset(spec);
	rule->rate = spec->rate;
	rule->has_caller = spec->caller[0];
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
	struct watch_cpu __percpu *cpus = alloc_percpu(struct watch_cpu);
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
		if (binding->is_trigger || binding->calls->is_hit)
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
	watch->rule.recent = hwbp_recent_alloc(spec->name,
					       spec->has_cpus ? &spec->cpus : cpu_possible_mask);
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
struct hwbp_watch *hwbp_watch_alloc(const struct hwbp_spec *spec, struct irq_work *limit_reached)
{
	struct hwbp_watch *watch = kzalloc(sizeof(*watch), GFP_KERNEL);
	struct hwbp_binding *binding;

	if (!watch)
		return NULL;
	watch->spec = *spec;
	watch->source = hwbp_source_alloc(&watch->spec, &watch->rule);
	if (!watch->source) {
		kfree(watch);
		return NULL;
	}
	watch->binding = &watch->source->objects->binding;
	watch->state = spec->disabled ? HWBP_STATE_PENDING_DISABLED : HWBP_STATE_PENDING;
	watch_make_rule(&watch->rule, &watch->spec);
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

	found = kzalloc(sizeof(*found), GFP_KERNEL);
	if (!found) {
		watch->callers_lost |= watch->rule.has_caller;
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

/* CPUs that watch the same bytes share what is known of them. */
static void watch_share_last_known(struct hwbp_watch *watch, const struct hwbp_binding *binding)
{
	unsigned int cpu, first = cpumask_first(cpu_possible_mask);

	for_each_possible_cpu(cpu) {
		struct hwbp_account *account = hwbp_account_of(binding, cpu);
		bool compares = hwbp_watch_compares(watch) && !binding->is_trigger &&
				!account->count_only && binding->len <= HWBP_VALUE_MAX &&
				!watch->source->ops->maps_one_memory;

		account->last_known =
			&watch_cpu_of(binding, binding->percpu ? cpu : first)->last_known;
		account->binding->last_known = compares ? account->last_known : NULL;
	}
}

/* Returns -EAGAIN, and refuses nothing, if the watch stays pending. */
int hwbp_watch_resolve(struct hwbp_watch *watch, struct hwbp_refusal *why)
{
	/* No reader looks at these while the watch is pending. */
	int ret = watch->source->ops->resolve(watch->source, why);
	const struct hwbp_binding *binding;

	if (ret)
		return ret;
	hwbp_for_each_watch_binding(binding, watch)
		watch_share_last_known(watch, binding);
	watch_change(watch, FOUND);
	return 0;
}

void hwbp_watch_unresolve(struct hwbp_watch *watch)
{
	hwbp_watch_disarm(watch);
	watch_change(watch, LOST);
}

void hwbp_watch_enable(struct hwbp_watch *watch)
{
	watch_change(watch, ENABLE);
}

void hwbp_watch_disable(struct hwbp_watch *watch)
{
	hwbp_watch_disarm(watch);
	watch_change(watch, DISABLE);
}

static int watch_open_slots(struct hwbp_watch *watch)
{
	struct hwbp_binding *binding;
	int ret = 0;

	hwbp_for_each_watch_binding(binding, watch) {
		if (hwbp_binding_has_mates(binding))
			continue;
		watch->asked = binding;
		ret = hwbp_binding_open(binding, watch->rule.name,
					binding->is_trigger || hwbp_watch_covers_all(watch));
		if (ret)
			break;
	}
	return ret;
}

static void watch_close_slots(struct hwbp_watch *watch)
{
	struct hwbp_binding *binding;

	hwbp_for_each_watch_binding(binding, watch) {
		struct hwbp_binding *heir = list_next_entry(binding, mates);

		if (heir != binding && !strcmp(binding->slots->name, watch->rule.name))
			hwbp_binding_name_slots(binding, heir->source->rule->name);
		hwbp_binding_close(binding);
	}
}

static int watch_fill_slots(struct hwbp_watch *watch, struct hwbp_binding *binding)
{
	unsigned int i, cpu;

	if (hwbp_binding_has_mates(binding))
		return 0;
	watch->asked = binding;
	for (i = 0; i < binding->nr_slots; i++) {
		hwbp_slot_settle(&binding->slots[i]);
		for_each_cpu(cpu, hwbp_cpus()) {
			struct perf_event *event;

			if (!hwbp_watch_binds_on(watch, binding, cpu))
				continue;
			event = hwbp_slot_fill(&binding->slots[i], cpu);
			if (IS_ERR(event))
				return PTR_ERR(event);
		}
	}
	return 0;
}

static void watch_stop_on(struct hwbp_watch *watch, unsigned int cpu)
{
	struct hwbp_binding *binding;

	hwbp_for_each_watch_binding(binding, watch)
		if (hwbp_watch_binds_on(watch, binding, cpu))
			hwbp_stop_on_cpu(binding, cpu);
}

static void watch_stop_all(struct hwbp_watch *watch)
{
	unsigned int cpu;

	for_each_cpu(cpu, hwbp_cpus())
		watch_stop_on(watch, cpu);
}

/* It returns the result for the watched bytes, which come last. */
static int watch_start_on(struct hwbp_watch *watch, unsigned int cpu)
{
	struct hwbp_binding *binding;
	int ret = 0;

	hwbp_for_each_source_binding_reverse(binding, watch->source)
		if (hwbp_watch_binds_on(watch, binding, cpu))
			ret = hwbp_start_on_cpu(binding, cpu);
	return ret;
}

/* On the CPUs that lack it. One deaf CPU makes a watch partial; this fails if all are deaf. */
static int watch_start_all(struct hwbp_watch *watch)
{
	bool started = false;
	unsigned int cpu;
	int ret = 0;

	for_each_cpu(cpu, hwbp_cpus()) {
		int err = watch_start_on(watch, cpu);

		started |= !err && hwbp_watch_covers(watch, cpu);
		ret = err ?: ret;
	}
	return started ? 0 : ret;
}

/* The bytes that all CPUs share are known only while all CPUs watch. See also on_cpu.c. */
static void watch_follow_bytes(struct hwbp_watch *watch, bool follow)
{
	const struct hwbp_object *object;
	struct hwbp_quiet quiet;

	if (watch->binding->percpu)
		return;
	hwbp_arch_quiet_begin(&quiet);
	hwbp_for_each_object(object, watch->source) {
		struct hwbp_account *account = hwbp_account_of(&object->binding, smp_processor_id());

		if (follow)
			hwbp_last_known_resume(account->last_known);
		else
			hwbp_last_known_suspend(account->last_known);
	}
	hwbp_arch_quiet_end(&quiet);
}

static int watch_start(struct hwbp_watch *watch)
{
	struct hwbp_binding *binding;
	int ret = 0;

	/* Reserve every slot before any fires, so that a refusal leaves no hit behind. */
	hwbp_for_each_watch_binding(binding, watch)
		ret = ret ?: watch_fill_slots(watch, binding);
	if (ret)
		return ret;

	hwbp_source_lapsed(watch->source);
	hwbp_source_look(watch->source);
	ret = watch_start_all(watch);
	if (ret) {
		watch_stop_all(watch);
		return ret;
	}

	watch_change_locked(watch, ARM);
	watch->armed_since = ktime_get_ns();
	watch_follow_bytes(watch, true);
	hwbp_watch_start_findings(watch);
	WRITE_ONCE(watch->source->running, true);
	/* Its triggers took no notice until now. */
	hwbp_source_look(watch->source);
	return 0;
}

int hwbp_watch_take_slots(struct hwbp_watch *watch)
{
	int ret = watch_open_slots(watch);

	if (!ret) {
		hwbp_watches_lock();
		ret = watch_start(watch);
		hwbp_watches_unlock();
	}
	if (ret)
		watch_close_slots(watch);
	return ret;
}

static int watch_refuse_arming(struct hwbp_watch *watch, int err, struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = &watch->spec;

	switch (err) {
	case -ENOSPC:
		return hwbp_room_refuse(watch, why);
	case -ENOMEM:
		return hwbp_refuse_memory(why);
	case -EMEDIUMTYPE:
		return hwbp_check_len(watch->binding->len, spec->column.len, why) ?:
		       hwbp_room_refuse(watch, why);
	case -EPERM:
		return hwbp_refuse(why, err, spec->column.target,
				   "boot without nodebugmon, and detach any external debugger",
				   "the watch would never fire: no CPU takes debug exceptions");
	default:
		return hwbp_refuse(why, err, spec->column.target,
				   "run `hwbp doctor` to see what this kernel's breakpoints can do",
				   "perf turned the breakpoint down, with error %d", err);
	}
}

static void watch_stop_source(struct hwbp_source *source)
{
	WRITE_ONCE(source->running, false);
	if (source->ops->stop)
		source->ops->stop(source);
}

static int watch_arm(struct hwbp_watch *watch, u64 turns_before)
{
	int ret = watch->source->ops->start ? watch->source->ops->start(watch->source) : 0;

	if (ret)
		return ret;

	hwbp_arch_prepare(watch->binding->len > HWBP_VALUE_MAX);
	do
		ret = hwbp_room_find(watch);
	while (ret == -ENOSPC && hwbp_turns_end_one(watch, turns_before));

	if (ret)
		watch_stop_source(watch->source);
	return ret;
}

int hwbp_watch_arm(struct hwbp_watch *watch, struct hwbp_refusal *why)
{
	int ret;

	if (watch->state == HWBP_STATE_ARMED) {
		hwbp_watches_lock();
		watch_start_all(watch);
		hwbp_watches_unlock();
	}
	if (watch->state != HWBP_STATE_UNARMED)
		return 0;

	ret = hwbp_check_lockdown(0, why);
	if (ret)
		return ret;

	ret = watch_arm(watch, U64_MAX);
	if (ret && watch->spec.takes_turns)
		hwbp_turns_start();
	return ret ? watch_refuse_arming(watch, ret, why) : 0;
}

/* A binding that moves is checked as it does. */
int hwbp_watch_check_again(const struct hwbp_watch *watch, struct hwbp_refusal *why)
{
	const struct hwbp_target *target = &watch->source->target;

	if (watch->state != HWBP_STATE_UNARMED || watch->source->ops->finds_objects ||
	    READ_ONCE(watch->binding->addr) != target->addr)
		return 0;
	return hwbp_target_check(&watch->spec, target, why);
}

void hwbp_watch_take_turn(struct hwbp_watch *watch, u64 before)
{
	/* Nobody is there to read it. */
	static struct hwbp_refusal why;

	lockdep_assert_held(&hwbp_commands_mutex);
	if (!hwbp_watch_check_again(watch, &why) && !hwbp_check_lockdown(0, &why))
		watch_arm(watch, before);
}

void hwbp_watch_disarm(struct hwbp_watch *watch)
{
	if (watch->state != HWBP_STATE_ARMED)
		return;

	watch_stop_source(watch->source);
	hwbp_watches_lock();
	watch->armed_ns += ktime_get_ns() - watch->armed_since;
	hwbp_watch_update_findings(watch);
	watch_follow_bytes(watch, false);
	watch_stop_all(watch);
	watch_change_locked(watch, DISARM);
	hwbp_watches_unlock();
	watch_close_slots(watch);
}

void hwbp_watch_update_gap(struct hwbp_watch *watch)
{
	bool off = (watch->state == HWBP_STATE_DISABLED || watch->state == HWBP_STATE_UNARMED) &&
		   !hwbp_watch_is_done(watch);

	hwbp_watches_lock();
	if (off && !watch->off_since) {
		watch->gaps++;
		watch->off_since = ktime_get_ns();
	} else if (!off && watch->off_since) {
		watch->gap_ns += ktime_get_ns() - watch->off_since;
		watch->off_since = 0;
	}
	hwbp_watches_unlock();
}

void hwbp_watch_reset(struct hwbp_watch *watch)
{
	struct hwbp_source *source = watch->source;
	struct hwbp_rule *rule = &watch->rule;
	struct hwbp_object *object;
	struct hwbp_binding *binding;
	unsigned int cpu;

	hwbp_watches_lock();
	/* No hit may use up the new limit, and then be wiped from the counts. */
	atomic64_set(&rule->kept, rule->limit);
	watch->gaps = 0;
	watch->gap_ns = 0;
	watch->off_since = 0;
	watch->hotplugs = 0;
	watch->armed_ns = 0;
	watch->armed_since = ktime_get_ns();
	hwbp_source_reset(source);
	if (source->running)
		hwbp_source_look(source);
	hwbp_for_each_watch_binding(binding, watch)
		for_each_possible_cpu(cpu)
			hwbp_reset_on_cpu(binding, cpu);

	atomic64_set(&rule->kept, 0);
	if (rule->limit)
		hwbp_for_each_object(object, source)
			for_each_possible_cpu(cpu)
				hwbp_renew_limit_on_cpu(&object->binding, cpu);

	watch->findings = (struct hwbp_findings) {};
	if (watch->state == HWBP_STATE_ARMED)
		hwbp_watch_start_findings(watch);
	hwbp_watches_unlock();
}

void hwbp_watch_cpu_up(struct hwbp_watch *watch, unsigned int cpu)
{
	if (watch->state != HWBP_STATE_ARMED)
		return;
	watch->hotplugs += hwbp_watch_covers(watch, cpu);
	watch_start_on(watch, cpu);
	hwbp_source_lapsed(watch->source);
}

void hwbp_watch_cpu_down(struct hwbp_watch *watch, unsigned int cpu)
{
	if (watch->state != HWBP_STATE_ARMED)
		return;
	watch->hotplugs += hwbp_watch_covers(watch, cpu);
	watch->gaps += HWBP_TASKS_RUN_ON_DYING_CPU && hwbp_watch_covers(watch, cpu);
	watch_stop_on(watch, cpu);
	hwbp_source_lapsed(watch->source);
}
