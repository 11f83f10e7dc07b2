// SPDX-License-Identifier: GPL-2.0
/*
 * Following other modules. COMING is told before a module's init runs, LIVE before its init
 * memory is freed, and GOING after its exit has run or its init has failed.
 */
#include <linux/workqueue.h>
#include "record/error_log.h"
#include "record/sites.h"
#include "watches.h"

#define POLL_MS	250

/* Under the commands lock. Static, so that following a module cannot fail for want of them. */
static struct hwbp_refusal why;
static char command[HWBP_LINE_MAX + 1];

static bool modules_awaits(const struct hwbp_watch *watch, const struct module *mod)
{
	const struct hwbp_spec *spec = &watch->spec;
	const char *const awaited[] = {
		spec->module, spec->function.module, spec->until.module,
		watch->source->target.module, watch->source->end.module,
		spec->lock.symbol.module, watch->source->named_lock.module,
	};

	/* A bare address means nothing in a module that was loaded again. */
	return hwbp_watch_is_pending(watch) &&
	       (spec->symbol[0] || spec->module[0] ||
		(spec->lock.symbol.name[0] && !watch->source->target.module[0])) &&
	       match_string(awaited, ARRAY_SIZE(awaited), mod->name) >= 0;
}

static void modules_arm(struct hwbp_watch *watch)
{
	int ret = hwbp_watch_resolve(watch, &why) ?: hwbp_watch_resolve_filters(watch, &why);

	lockdep_assert_held(&hwbp_commands_mutex);
	/* A name in a filter that is unknown is worth a word, but not the loss of the watch. */
	if (!hwbp_watch_is_done(watch) &&
	    (!hwbp_watch_names_functions(watch) || rcu_access_pointer(watch->rule.functions)))
		ret = hwbp_watch_arm(watch, &why) ?: ret;
	hwbp_watch_update_gap(watch);
	hwbp_turns_review();
	if (!ret || ret == -EAGAIN)
		return;
	/* Its target is there, and goes unwatched. */
	scoped_guard(hwbp_watches)
		watch->gaps += hwbp_watch_is_pending(watch);
	hwbp_spec_format(&watch->spec, command, sizeof(command));
	why.column = 0;
	hwbp_error_log(HWBP_LOG_ALOUD, command, &why);
}

/* Nothing tells of a slab cache that is made or destroyed while its module stays. */
static void modules_poll(struct work_struct *work)
{
	struct hwbp_watch *watch;

	guard(hwbp_commands)();
	hwbp_for_each_watch(watch) {
		if (!watch->source->ops->poll)
			continue;
		hwbp_modules_start_polling();
		if (!watch->source->ops->poll(watch->source))
			continue;
		hwbp_watch_unresolve(watch);
		modules_arm(watch);
	}
}

static DECLARE_DELAYED_WORK(modules_poll_work, modules_poll);

void hwbp_modules_start_polling(void)
{
	queue_delayed_work(system_freezable_wq, &modules_poll_work, msecs_to_jiffies(POLL_MS));
}

/* The commands lock keeps the sites from being cleared. */
static void modules_keep_sites(const struct hwbp_watch *watch,
			       const struct hwbp_departure *departure)
{
	struct hwbp_site site;
	unsigned int cpu, i;

	for_each_possible_cpu(cpu) {
		const struct hwbp_sites *sites = hwbp_watch_account(watch, cpu)->sites;

		for (i = 0; sites && i < hwbp_sites_count(sites); i++) {
			hwbp_sites_copy(sites, i, &site);
			hwbp_frames_keep(hwbp_site_last(&site), departure);
		}
		cond_resched();
	}
}

static bool modules_takes(const struct hwbp_departure *departure, const struct hwbp_target *target)
{
	return !strcmp(target->module, departure->mod->name) &&
	       (!departure->init_only || within_module_init(target->addr, departure->mod));
}

static bool modules_loses_target(struct hwbp_watch *watch, const struct hwbp_departure *departure)
{
	struct hwbp_source *source = watch->source;

	if (hwbp_watch_is_pending(watch))
		return false;
	return modules_takes(departure, &source->target) ||
	       modules_takes(departure, &source->end) ||
	       modules_takes(departure, &source->named_lock) ||
	       (source->ops->is_stale && source->ops->is_stale(source));
}

static void modules_depart(const struct module *mod, bool init_only)
{
	struct hwbp_departure departure = { mod, init_only, local_clock() };
	struct hwbp_watch *watch;

	hwbp_for_each_watch(watch) {
		if (watch->source->ops->keep_frames)
			watch->source->ops->keep_frames(watch->source, &departure);
		if (modules_loses_target(watch, &departure)) {
			hwbp_watch_unresolve(watch);
			hwbp_watch_update_gap(watch);
		}
		modules_keep_sites(watch, &departure);
	}
	hwbp_recent_keep_frames(&departure);
}

static int modules_notify(struct notifier_block *nb, unsigned long state, void *data)
{
	const struct module *mod = data;
	struct hwbp_watch *watch;

	if (mod == THIS_MODULE)
		return NOTIFY_DONE;
	guard(hwbp_commands)();
	if (state == MODULE_STATE_COMING)
		hwbp_arch_forget_text();
	else
		modules_depart(mod, state == MODULE_STATE_LIVE);
	hwbp_frames_invalidate();
	hwbp_for_each_watch(watch) {
		/* A module makes its caches in its init, and they do not tell whose they are. */
		if (watch->source->ops->made_by_init ?
		    state == MODULE_STATE_LIVE && hwbp_watch_is_pending(watch) :
		    state == MODULE_STATE_COMING && modules_awaits(watch, mod))
			modules_arm(watch);
		else
			hwbp_watch_resolve_filters(watch, &why);
	}
	return NOTIFY_OK;
}

/* Last, so that ftrace and static keys have patched the text of a module that is coming. */
static struct notifier_block modules_notifier = {
	.notifier_call = modules_notify,
	.priority = INT_MIN,
};

int hwbp_modules_init(void)
{
	return register_module_notifier(&modules_notifier);
}

void hwbp_modules_exit(void)
{
	unregister_module_notifier(&modules_notifier);
	cancel_delayed_work_sync(&modules_poll_work);
}
