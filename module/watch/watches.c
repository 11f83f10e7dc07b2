// SPDX-License-Identifier: GPL-2.0
/* The set of watches, and the commands that change it. */
#include <linux/ctype.h>
#include <linux/irq_work.h>
#include <linux/workqueue.h>

#include "source/check.h"
#include "turns.h"

/* Changed under the commands and watches locks. */
static LIST_HEAD(watches);

/* Under the commands lock. */
static unsigned int nr_watches;
static const struct hwbp_watch_files *files;

static struct irq_work reap_irq_work;

struct hwbp_watch *hwbp_watches_next(struct hwbp_watch *watch)
{
	struct list_head *next = watch ? watch->node.next : watches.next;

	return next == &watches ? NULL : list_entry(next, struct hwbp_watch, node);
}

struct hwbp_watch *hwbp_watches_find(const char *name)
{
	struct hwbp_watch *watch;

	hwbp_for_each_watch(watch)
		if (!strcmp(watch->spec.name, name))
			return watch;
	return NULL;
}

static void watches_default_name(struct hwbp_spec *spec)
{
	const char *symbol = spec->function.name[0] ? spec->function.name : spec->symbol;
	unsigned int number = 1;
	char *c;

	if (symbol[0] && strcasecmp(symbol, "all") && symbol[0] != '.') {
		strscpy_pad(spec->name, symbol, sizeof(spec->name));
		for (c = spec->name; *c; c++)
			if (!isalnum(*c) && *c != '.')
				*c = '_';
		return;
	}

	do
		snprintf(spec->name, sizeof(spec->name), "w%u", number++);
	while (hwbp_watches_find(spec->name));
}

static int watches_admit(struct hwbp_watch *watch, struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = &watch->spec;
	int ret;

	ret = hwbp_check_lockdown(spec->column.target, why) ?:
	      hwbp_check_len(spec->len, spec->column.len, why);
	if (ret)
		return ret;
	if (hwbp_watches_find(spec->name))
		return hwbp_refuse(why, -EEXIST, spec->column.name ?: spec->column.target,
				   "choose another with name=, or del that watch",
				   "there is already a watch named %s", spec->name);
	if (spec->has_cpus && !cpumask_subset(&spec->cpus, cpu_possible_mask))
		return hwbp_refuse(why, -EINVAL, spec->column.cpus, "name only CPUs that exist",
				   "this machine has only CPUs %*pbl",
				   cpumask_pr_args(cpu_possible_mask));
	if (spec->action == HWBP_ACTION_TRACEOFF && !IS_ENABLED(CONFIG_TRACING))
		return hwbp_refuse(why, -EOPNOTSUPP, spec->column.action, "use action=warn",
				   "this kernel has no trace to stop (CONFIG_TRACING)");
	if (hwbp_spec_filters_callers(spec) && !HWBP_ARCH_STACK_ROOTS[0])
		return hwbp_refuse(why, -EOPNOTSUPP,
				   max(spec->column.caller, spec->column.ignore_caller),
				   "use ignore, or read the callers off the watch's sites file",
				   "caller and ignore_caller are for arm64 only");
	if (spec->record == HWBP_RECORD_REGS && !HWBP_ARCH_SAVED_REGS)
		return hwbp_refuse(why, -EOPNOTSUPP, spec->column.record, "use record=stack",
				   "record=regs is for arm64 only");

	ret = hwbp_watch_resolve(watch, why);
	if (ret && ret != -EAGAIN)
		return ret;

	if (ret && spec->base == HWBP_BASE_SLAB)
		hwbp_hint(spec, "if no module is to make it, look the name up in /sys/kernel/slab",
			  "there is no such cache now, so the watch is pending");

	/* A pending watch may name functions of the module that it waits for. */
	ret = hwbp_watch_resolve_filters(watch, why);
	return ret == -ENOENT && hwbp_watch_is_pending(watch) ? 0 : ret;
}

int hwbp_watches_show(const struct hwbp_watch_files *new_files)
{
	struct hwbp_watch *watch;
	int ret = 0;

	hwbp_commands_lock();
	hwbp_for_each_watch(watch) {
		if (files)
			files->remove(watch);
		if (new_files && !ret)
			ret = new_files->create(watch);
	}
	files = new_files;
	hwbp_commands_unlock();
	return ret;
}

struct hwbp_watch *hwbp_watches_add(struct hwbp_spec *spec, enum hwbp_tenure tenure,
				    const void *owner, struct hwbp_refusal *why)
{
	struct hwbp_watch *watch;
	int ret;

	lockdep_assert_held(&hwbp_commands_mutex);

	if (nr_watches == HWBP_WATCHES_MAX)
		return ERR_PTR(hwbp_refuse(why, -ENOSPC, spec->column.target,
					   "del a watch that is disabled, pending or done",
					   "there can be at most %u watches", HWBP_WATCHES_MAX));

	if (!spec->name[0])
		watches_default_name(spec);
	watch = hwbp_watch_alloc(spec, &reap_irq_work);
	if (!watch)
		return ERR_PTR(hwbp_refuse_memory(why));
	watch->tenure = tenure;
	watch->owner = owner;
	/* A driver may move its watch. */
	if (watch->source->ops->move)
		watch->binding->is_fixed = tenure != HWBP_TENURE_API;

	ret = watches_admit(watch, why);
	if (!ret && files && files->create(watch))
		ret = hwbp_refuse_memory(why);
	if (ret) {
		hwbp_watch_free(watch);
		return ERR_PTR(ret);
	}

	/* From the moment that it is armed, the hotplug callbacks must find it. */
	hwbp_watches_lock();
	list_add_tail(&watch->node, &watches);
	hwbp_watches_unlock();
	nr_watches++;

	ret = hwbp_watch_arm(watch, why);
	if (ret) {
		hwbp_watches_remove(watch);
		return ERR_PTR(ret);
	}
	hwbp_watch_update_gap(watch);
	return watch;
}

void hwbp_watches_remove(struct hwbp_watch *watch)
{
	lockdep_assert_held(&hwbp_commands_mutex);

	if (files)
		files->remove(watch);
	hwbp_watch_disarm(watch);

	hwbp_watches_lock();
	list_del(&watch->node);
	hwbp_watches_unlock();
	nr_watches--;
	hwbp_watch_free(watch);
}

void hwbp_watches_remove_owned(const void *owner)
{
	struct hwbp_watch *watch, *next;

	list_for_each_entry_safe(watch, next, &watches, node)
		if (watch->tenure == HWBP_TENURE_FILE && watch->owner == owner)
			hwbp_watches_remove(watch);
}

static bool watches_named(const struct hwbp_watch *watch, const char *name)
{
	return !name || !strcmp(watch->spec.name, name);
}

static void watches_undo_arming(struct hwbp_watch *watch)
{
	if (watch->state_before != HWBP_STATE_ARMED)
		hwbp_watch_disarm(watch);
	if (watch->state_before == HWBP_STATE_DISABLED ||
	    watch->state_before == HWBP_STATE_PENDING_DISABLED)
		hwbp_watch_disable(watch);
}

/* The step that can fail, for all the watches or none. */
static int watches_arm_named(enum hwbp_verb verb, const char *name, struct hwbp_refusal *why)
{
	struct hwbp_watch *watch;
	int ret = 0;

	hwbp_for_each_watch(watch) {
		watch->state_before = watch->state;
		if (ret || !watches_named(watch, name))
			continue;
		if (verb == HWBP_VERB_ENABLE)
			hwbp_watch_enable(watch);
		/* Its turn will come. */
		if (hwbp_watch_is_queued(watch) && watch->state_before == watch->state)
			continue;
		ret = hwbp_watch_check_again(watch, why) ?: hwbp_watch_arm(watch, why);
	}

	if (ret)
		hwbp_for_each_watch(watch)
			watches_undo_arming(watch);
	return ret;
}

static void watches_apply_one(struct hwbp_watch *watch, enum hwbp_verb verb)
{
	switch (verb) {
	case HWBP_VERB_DEL:
		if (watch->tenure != HWBP_TENURE_API)
			hwbp_watches_remove(watch);
		return;
	case HWBP_VERB_ENABLE:
		/* One that was done starts afresh, or it would keep nothing. */
		if (hwbp_watch_is_done(watch))
			hwbp_watch_reset(watch);
		break;
	case HWBP_VERB_DISABLE:
		hwbp_watch_disable(watch);
		break;
	case HWBP_VERB_RESET:
		hwbp_watch_reset(watch);
		break;
	}
	hwbp_watch_update_gap(watch);
}

int hwbp_watches_apply(enum hwbp_verb verb, const char *name, unsigned int column,
		       struct hwbp_refusal *why)
{
	struct hwbp_watch *next, *watch = name ? hwbp_watches_find(name) : NULL;

	lockdep_assert_held(&hwbp_commands_mutex);

	if (name && !watch)
		return hwbp_refuse(why, -ENOENT, column, "stats lists the watches",
				   "there is no watch named %s", name);
	if (watch && watch->tenure == HWBP_TENURE_API && verb == HWBP_VERB_DEL)
		return hwbp_refuse(why, -EPERM, column, "disable it instead",
				   "%s belongs to a driver, which will drop it itself", name);

	if (verb == HWBP_VERB_ENABLE || verb == HWBP_VERB_RESET) {
		int ret = watches_arm_named(verb, name, why);

		if (ret) {
			/* The watch's own columns are those of the line that added it. */
			why->column = column;
			return ret;
		}
	}

	list_for_each_entry_safe(watch, next, &watches, node)
		if (watches_named(watch, name))
			watches_apply_one(watch, verb);
	return 0;
}

static void watches_for_cpu(void (*fn)(struct hwbp_watch *watch, unsigned int cpu),
			    unsigned int cpu)
{
	struct hwbp_watch *watch;

	mutex_lock(&hwbp_watches_mutex);
	hwbp_for_each_watch(watch)
		fn(watch, cpu);
	mutex_unlock(&hwbp_watches_mutex);
}

void hwbp_watches_cpu_up(unsigned int cpu)
{
	watches_for_cpu(hwbp_watch_cpu_up, cpu);
}

void hwbp_watches_cpu_down(unsigned int cpu)
{
	watches_for_cpu(hwbp_watch_cpu_down, cpu);
}

/* A watch that has reached its limit gives its slots back. */
static void watches_reap_work(struct work_struct *work)
{
	struct hwbp_watch *watch;

	hwbp_commands_lock();
	hwbp_for_each_watch(watch)
		if (hwbp_watch_is_done(watch))
			hwbp_watch_disarm(watch);
	hwbp_commands_unlock();
}

static DECLARE_WORK(reap_work, watches_reap_work);

static void watches_reap_irq_work(struct irq_work *work)
{
	schedule_work(&reap_work);
}

int hwbp_watches_init(void)
{
	init_irq_work(&reap_irq_work, watches_reap_irq_work);
	return 0;
}

void hwbp_watches_exit(void)
{
	struct hwbp_watch *watch;

	hwbp_commands_lock();
	while ((watch = hwbp_watches_next(NULL)))
		hwbp_watches_remove(watch);
	hwbp_commands_unlock();

	hwbp_turns_exit();
	irq_work_sync(&reap_irq_work);
	cancel_work_sync(&reap_work);
}
