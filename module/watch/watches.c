// SPDX-License-Identifier: GPL-2.0
/* The set of watches, and the commands that change it. */
#include <linux/ctype.h>
#include <linux/workqueue.h>
#include "watches.h"

/* Under the commands lock. */
static unsigned int nr_watches;
static const struct hwbp_watch_files *files;

/* A watch that has reached its limit gives its slots back. */
static void watches_reap_work(struct work_struct *work)
{
	struct hwbp_watch *watch;

	guard(hwbp_commands)();
	hwbp_for_each_watch(watch)
		if (hwbp_watch_is_done(watch))
			hwbp_watch_disarm(watch);
}

static DECLARE_WORK(reap_work, watches_reap_work);

static void watches_reap_irq_work(struct irq_work *work)
{
	schedule_work(&reap_work);
}

static DEFINE_IRQ_WORK(reap_irq_work, watches_reap_irq_work);

static struct hwbp_watch *watches_find(const char *name)
{
	struct hwbp_watch *watch;

	hwbp_for_each_watch(watch)
		if (!strcmp(watch->spec.name, name))
			return watch;
	return NULL;
}

void hwbp_watches_name(struct hwbp_spec *spec)
{
	const char *symbol = spec->function.name[0] ? spec->function.name : spec->symbol;
	unsigned int number = 1;
	char *c;

	if (spec->name[0])
		return;
	if (spec->base == HWBP_BASE_HEAP)
		symbol = spec->module;
	if (symbol[0] && strcasecmp(symbol, "all") && symbol[0] != '.') {
		strscpy_pad(spec->name, symbol, sizeof(spec->name));
		for (c = spec->name; *c; c++)
			if (!isalnum(*c) && *c != '.')
				*c = '_';
		return;
	}
	do
		snprintf(spec->name, sizeof(spec->name), "w%u", number++);
	while (watches_find(spec->name));
}

static int watches_admit(struct hwbp_watch *watch, struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = &watch->spec;
	int ret;

	ret = hwbp_check_lockdown(spec->column.target, why) ?:
	      hwbp_check_len(spec->len, spec->column.len, why);
	if (ret)
		return ret;
	if (watches_find(spec->name))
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

	guard(hwbp_commands)();
	hwbp_for_each_watch(watch) {
		if (files)
			files->remove(watch);
		if (new_files && !ret)
			ret = new_files->create(watch);
	}
	files = new_files;
	return ret;
}

struct hwbp_watch *hwbp_watches_add(struct hwbp_spec *spec, enum hwbp_owner_type owner_type,
				    const void *owner, struct hwbp_refusal *why)
{
	struct hwbp_watch *watch;
	int ret;

	lockdep_assert_held(&hwbp_commands_mutex);
	if (nr_watches == HWBP_WATCHES_MAX)
		return ERR_PTR(hwbp_refuse(why, -ENOSPC, spec->column.target,
					   "del a watch that is disabled, pending or done",
					   "there can be at most %u watches", HWBP_WATCHES_MAX));
	if (hwbp_check_port(spec, why))
		return ERR_PTR(why->err);
	hwbp_watches_name(spec);
	watch = hwbp_watch_alloc(spec, owner_type, &reap_irq_work);
	if (!watch)
		return ERR_PTR(hwbp_refuse_memory(why));
	watch->owner = owner;
	/* A driver may move its watch. */
	if (watch->source->ops->move)
		watch->binding->is_fixed = owner_type != HWBP_OWNER_API;
	ret = watches_admit(watch, why);
	if (!ret && files && files->create(watch))
		ret = hwbp_refuse_memory(why);
	if (ret) {
		hwbp_watch_free(watch);
		return ERR_PTR(ret);
	}
	/* From the moment that it is armed, the hotplug callbacks must find it. */
	scoped_guard(hwbp_watches) {
		list_add_tail(&watch->node, &hwbp_watches);
		if (watch->source->ops->poll)
			hwbp_modules_start_polling();
	}
	nr_watches++;
	ret = hwbp_watch_arm(watch, why);
	if (ret) {
		hwbp_watches_remove(watch);
		hwbp_turns_review();
		return ERR_PTR(ret);
	}
	hwbp_watch_update_gap(watch);
	hwbp_turns_review();
	return watch;
}

void hwbp_watches_remove(struct hwbp_watch *watch)
{
	lockdep_assert_held(&hwbp_commands_mutex);
	if (files)
		files->remove(watch);
	hwbp_watch_disarm(watch);
	scoped_guard(hwbp_watches)
		list_del(&watch->node);
	nr_watches--;
	hwbp_watch_free(watch);
}

void hwbp_watches_remove_owned(const void *owner)
{
	struct hwbp_watch *watch, *next;

	list_for_each_entry_safe(watch, next, &hwbp_watches, node)
		if (watch->owner_type == HWBP_OWNER_FILE && watch->owner == owner)
			hwbp_watches_remove(watch);
}

static bool watches_named(const struct hwbp_watch *watch, const struct hwbp_command *command)
{
	return !command->name[0] || !strcmp(watch->spec.name, command->name);
}

/* The step that can fail, for all the watches or none. */
static int watches_arm_named(const struct hwbp_command *command, struct hwbp_refusal *why)
{
	struct hwbp_watch *watch;
	int ret = 0;

	hwbp_for_each_watch(watch) {
		/* The turn of one that is queued will come. */
		const bool wanted = watches_named(watch, command) && !hwbp_watch_is_queued(watch);

		watch->was_armed = watch->state == HWBP_STATE_ARMED;
		watch->was_disabled = watch->disabled;
		if (wanted && command->kind == HWBP_COMMAND_ENABLE)
			hwbp_watch_set_disabled(watch, false);
		watch->is_arming = wanted && hwbp_watch_lacks_slots(watch);
		if (watch->is_arming)
			ret = ret ?: hwbp_watch_check_again(watch, why);
	}
	hwbp_for_each_watch(watch) {
		if (watch->is_arming ||
		    (watch->state == HWBP_STATE_ARMED && watches_named(watch, command)))
			ret = ret ?: hwbp_watch_arm(watch, why);
		watch->is_arming = false;
	}
	if (!ret)
		return 0;
	hwbp_for_each_watch(watch) {
		if (!watch->was_armed)
			hwbp_watch_disarm(watch);
		hwbp_watch_set_disabled(watch, watch->was_disabled);
	}
	/* The watch's own columns are those of the line that added it. */
	why->column = command->name_column;
	return ret;
}

static void watches_apply_one(struct hwbp_watch *watch, enum hwbp_command_kind verb)
{
	switch (verb) {
	case HWBP_COMMAND_DEL:
		if (watch->owner_type != HWBP_OWNER_API)
			hwbp_watches_remove(watch);
		return;
	case HWBP_COMMAND_ENABLE:
		/* One that was done starts afresh, or it would keep nothing. */
		if (hwbp_watch_is_done(watch))
			hwbp_watch_reset(watch);
		break;
	case HWBP_COMMAND_DISABLE:
		hwbp_watch_set_disabled(watch, true);
		break;
	default:
		hwbp_watch_reset(watch);
		break;
	}
	hwbp_watch_update_gap(watch);
}

int hwbp_watches_apply(const struct hwbp_command *command, struct hwbp_refusal *why)
{
	struct hwbp_watch *next, *watch = watches_find(command->name);
	const enum hwbp_command_kind verb = command->kind;
	int ret = 0;

	lockdep_assert_held(&hwbp_commands_mutex);
	if (command->name[0] && !watch)
		return hwbp_refuse(why, -ENOENT, command->name_column, "stats lists the watches",
				   "there is no watch named %s", command->name);
	if (watch && watch->owner_type == HWBP_OWNER_API && verb == HWBP_COMMAND_DEL)
		return hwbp_refuse(why, -EPERM, command->name_column, "disable it instead",
				   "%s belongs to a driver, which will drop it itself",
				   command->name);
	if (verb == HWBP_COMMAND_ENABLE || verb == HWBP_COMMAND_RESET)
		ret = watches_arm_named(command, why);
	list_for_each_entry_safe(watch, next, &hwbp_watches, node)
		if (!ret && watches_named(watch, command))
			watches_apply_one(watch, verb);
	hwbp_turns_review();
	return ret;
}

void hwbp_watches_exit(void)
{
	struct hwbp_watch *watch, *next;

	scoped_guard(hwbp_commands)
		list_for_each_entry_safe(watch, next, &hwbp_watches, node)
			hwbp_watches_remove(watch);
	hwbp_turns_exit();
	irq_work_sync(&reap_irq_work);
	cancel_work_sync(&reap_work);
}
