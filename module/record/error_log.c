// SPDX-License-Identifier: GPL-2.0
/* The last refusals and hints, in words. */
#include <linux/sched/clock.h>
#include "kernel/alloc.h"
#include "error_log.h"
#include "hit_text.h"

/* Each kind has a quota of its own, so that no user can push root's entries out. */
#define ROOT_ENTRIES		32
#define UNPRIVILEGED_ENTRIES	8

struct error_entry {
	struct list_head node;
	u64 time_ns;
	bool unprivileged;
	char text[];
};

/* Oldest first. Nothing is taken inside the lock. */
static DEFINE_MUTEX(error_log_lock);
static LIST_HEAD(error_entries);

static void announce(const char *text, bool is_hint)
{
	while (*text) {
		int len = strcspn(text, "\n");

		if (is_hint)
			pr_notice("%.*s\n", len, text);
		else
			pr_err("%.*s\n", len, text);
		text += len + 1;
	}
}

static void keep_newest(bool unprivileged, int count)
{
	struct error_entry *entry, *older;

	lockdep_assert_held(&error_log_lock);
	list_for_each_entry_safe_reverse(entry, older, &error_entries, node) {
		if (entry->unprivileged == unprivileged && count-- <= 0) {
			list_del(&entry->node);
			kfree(entry);
		}
	}
}

void hwbp_error_log(enum hwbp_log how, const char *command, const struct hwbp_refusal *why)
{
	const bool unprivileged = how == HWBP_LOG_UNPRIVILEGED;
	size_t size = hwbp_refusal_format(why, command, NULL, 0) + 1;
	struct error_entry *entry;

	entry = kmalloc(struct_size(entry, text, size), HWBP_GFP);
	if (!entry) {
		/* HWBP_GFP fails in silence. */
		pr_err_ratelimited("no memory to explain error %d\n", why->err);
		return;
	}
	hwbp_refusal_format(why, command, entry->text, size);
	if (how == HWBP_LOG_ALOUD)
		announce(entry->text, !why->err);
	guard(mutex)(&error_log_lock);
	entry->time_ns = local_clock();
	entry->unprivileged = unprivileged;
	list_add_tail(&entry->node, &error_entries);
	keep_newest(unprivileged, unprivileged ? UNPRIVILEGED_ENTRIES : ROOT_ENTRIES);
}

void hwbp_error_log_clear(void)
{
	guard(mutex)(&error_log_lock);
	keep_newest(false, 0);
	keep_newest(true, 0);
}

int hwbp_error_log_show(struct seq_file *m, void *unused)
{
	const struct error_entry *entry;
	char time[32];

	guard(mutex)(&error_log_lock);
	list_for_each_entry(entry, &error_entries, node) {
		hwbp_time_text(time, sizeof(time), entry->time_ns);
		seq_printf(m, "[%s] hwbp: %s", time, entry->text);
	}
	return 0;
}
