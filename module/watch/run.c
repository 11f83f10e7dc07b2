// SPDX-License-Identifier: GPL-2.0
/* Starting and stopping a watch on all CPUs, and the account of the time that it has run. */
#include <linux/cpuhotplug.h>
#include "hit/gap.h"
#include "watch.h"

LIST_HEAD(hwbp_watches);
static enum cpuhp_state hotplug_state;

static int watch_open_slots(struct hwbp_watch *watch, const struct hwbp_binding **refused)
{
	struct hwbp_binding *binding;

	hwbp_for_each_watch_binding(binding, watch) {
		const bool all_cpus = binding->is_trigger || hwbp_watch_covers_all(watch);
		int ret = hwbp_binding_has_sharers(binding) ? 0 :
			  hwbp_binding_open(binding, watch->spec.name, all_cpus);
		if (ret) {
			*refused = binding;
			return ret;
		}
	}
	return 0;
}

static void watch_close_slots(struct hwbp_watch *watch)
{
	struct hwbp_binding *binding;

	hwbp_for_each_watch_binding(binding, watch) {
		struct hwbp_binding *heir = list_next_entry(binding, sharers);

		if (heir != binding && !strcmp(binding->slots->name, watch->spec.name))
			hwbp_binding_name_slots(binding, heir->source->rule->spec->name);
		hwbp_binding_close(binding);
	}
}

static int watch_fill_slots(struct hwbp_watch *watch, struct hwbp_binding *binding)
{
	unsigned int i, cpu;
	int ret = 0;

	for (i = 0; i < binding->nr_slots && !ret; i++) {
		hwbp_slot_settle(&binding->slots[i]);
		for_each_cpu(cpu, &hwbp_cpus)
			if (!ret && hwbp_watch_binds_on(watch, binding, cpu))
				ret = PTR_ERR_OR_ZERO(hwbp_slot_fill(&binding->slots[i], cpu));
	}
	return ret;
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

	for_each_cpu(cpu, &hwbp_cpus)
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

	for_each_cpu(cpu, &hwbp_cpus) {
		int err = watch_start_on(watch, cpu);

		started |= !err && hwbp_watch_covers(watch, cpu);
		ret = err ?: ret;
	}
	return started ? 0 : ret;
}

static int watch_start(struct hwbp_watch *watch, const struct hwbp_binding **refused)
{
	struct hwbp_binding *binding;
	int ret = 0;

	/* Reserve every slot before any fires, so that a refusal leaves no hit behind. */
	hwbp_for_each_watch_binding(binding, watch) {
		ret = hwbp_binding_has_sharers(binding) ? 0 : watch_fill_slots(watch, binding);
		if (ret) {
			*refused = binding;
			return ret;
		}
	}
	hwbp_source_lapsed(watch->source);
	hwbp_source_look(watch->source);
	ret = watch_start_all(watch);
	if (ret) {
		watch_stop_all(watch);
		return ret;
	}
	watch->state = HWBP_STATE_ARMED;
	watch->armed_since = ktime_get_ns();
	hwbp_watch_follow_bytes(watch, true);
	hwbp_watch_start_findings(watch);
	WRITE_ONCE(watch->source->running, true);
	/* Its triggers took no notice until now. */
	hwbp_source_look(watch->source);
	return 0;
}

int hwbp_watch_take_slots(struct hwbp_watch *watch, const struct hwbp_binding **refused)
{
	int ret = watch_open_slots(watch, refused);

	if (!ret) {
		guard(hwbp_watches)();
		ret = watch_start(watch, refused);
	}
	if (ret)
		watch_close_slots(watch);
	return ret;
}

void hwbp_watch_complete(struct hwbp_watch *watch)
{
	guard(hwbp_watches)();
	watch_start_all(watch);
}

void hwbp_watch_disarm(struct hwbp_watch *watch)
{
	if (watch->state != HWBP_STATE_ARMED)
		return;
	hwbp_source_stop(watch->source);
	scoped_guard(hwbp_watches) {
		watch->armed_ns += ktime_get_ns() - watch->armed_since;
		hwbp_watch_compare(watch, &(struct hwbp_reading) {}, NULL, false);
		hwbp_watch_follow_bytes(watch, false);
		watch_stop_all(watch);
		watch->state = HWBP_STATE_UNARMED;
	}
	watch_close_slots(watch);
}

void hwbp_watch_set_disabled(struct hwbp_watch *watch, bool disabled)
{
	if (disabled)
		hwbp_watch_disarm(watch);
	guard(hwbp_watches)();
	watch->disabled = disabled;
}

void hwbp_watch_update_gap(struct hwbp_watch *watch)
{
	bool off = watch->state == HWBP_STATE_UNARMED && !hwbp_watch_is_done(watch);

	guard(hwbp_watches)();
	if (off && !watch->off_since) {
		watch->gaps++;
		watch->off_since = ktime_get_ns();
	} else if (!off && watch->off_since) {
		watch->gap_ns += ktime_get_ns() - watch->off_since;
		watch->off_since = 0;
	}
}

void hwbp_watch_reset(struct hwbp_watch *watch)
{
	struct hwbp_source *source = watch->source;
	struct hwbp_rule *rule = &watch->rule;
	struct hwbp_object *object;
	struct hwbp_binding *binding;
	unsigned int cpu;

	guard(hwbp_watches)();
	/* No hit may use up the new limit, and then be wiped from the counts. */
	atomic64_set(&rule->kept, rule->spec->limit);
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
			hwbp_reset_on_cpu(binding, cpu, false);
	atomic64_set(&rule->kept, 0);
	if (rule->spec->limit)
		hwbp_for_each_object(object, source)
			for_each_possible_cpu(cpu)
				hwbp_reset_on_cpu(&object->binding, cpu, true);
	watch->findings = (struct hwbp_findings) {};
	if (watch->state == HWBP_STATE_ARMED)
		hwbp_watch_start_findings(watch);
}

/*
 * Following CPUs as they come and go. A dynamic online state is above perf's own, so perf is
 * ready in both callbacks, and below the scheduler's, so no unbound task runs there unwatched.
 */
static void hotplug_watches(unsigned int cpu, bool online)
{
	struct hwbp_watch *watch;

	guard(mutex)(&hwbp_watches_mutex);
	hwbp_for_each_watch(watch) {
		if (watch->state != HWBP_STATE_ARMED)
			continue;
		watch->hotplugs += hwbp_watch_covers(watch, cpu);
		if (online) {
			watch_start_on(watch, cpu);
		} else {
			watch->gaps += HWBP_TASKS_RUN_ON_DYING_CPU && hwbp_watch_covers(watch, cpu);
			watch_stop_on(watch, cpu);
		}
		hwbp_source_lapsed(watch->source);
	}
}

/* It never fails: a watch that does not fit is partial, and the CPU comes up all the same. */
static int hotplug_cpu_up(unsigned int cpu)
{
	cpumask_set_cpu(cpu, &hwbp_cpus);
	WRITE_ONCE(hwbp_cpus_generation, hwbp_cpus_generation + 1);
	hwbp_arch_cpu_up(cpu);
	hwbp_gaps_cpu_up(cpu);
	hotplug_watches(cpu, true);
	return 0;
}

static int hotplug_cpu_down(unsigned int cpu)
{
	hotplug_watches(cpu, false);
	hwbp_gaps_cpu_down(cpu);
	hwbp_arch_cpu_down(cpu);
	cpumask_clear_cpu(cpu, &hwbp_cpus);
	WRITE_ONCE(hwbp_cpus_generation, hwbp_cpus_generation + 1);
	return 0;
}

int hwbp_hotplug_init(void)
{
	int ret = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "hwbp:online", hotplug_cpu_up,
				    hotplug_cpu_down);

	if (ret < 0)
		return ret;
	hotplug_state = ret;
	return 0;
}

void hwbp_hotplug_exit(void)
{
	cpuhp_remove_state(hotplug_state);
}
