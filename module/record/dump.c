// SPDX-License-Identifier: GPL-2.0
/*
 * The dying code may hold any lock, and other CPUs may have been stopped anywhere. So this takes no
 * lock, allocates nothing and waits for nobody. Both notifiers run before the log goes to pstore.
 */
#include <linux/kdebug.h>
#include <linux/rculist.h>
#include <linux/sched/clock.h>
#include "kernel/alloc.h"
#include "kernel/compat/core.h"
#include "kernel/locks.h"
#include "recent.h"

#define DUMP_EVENTS	16
#define DUMP_WIDTH	800	/* printk() cuts a line at about 1,000 bytes */

static_assert(DUMP_EVENTS <= HWBP_RECENT_LATEST);

struct dump {
	struct list_head node;
	const struct hwbp_recent *recent;
	u64 printed_until;	/* a panic does not repeat what its oops has printed */
	unsigned int count;
	struct dump_event {
		int cpu;
		u64 entry[HWBP_ENTRY_MAX / sizeof(u64)];
	} events[DUMP_EVENTS + 1];
	struct hwbp_recent_cursor cursors[];
};

/* Changed under the commands lock. The notifiers run under RCU. */
static LIST_HEAD(dumps);

/* Whoever sets it has the text, and what is in each dump. */
static atomic_t dump_busy;
static char dump_text[HWBP_EVENT_TEXT_SIZE];

/* A long line goes on in the next, after a backslash. */
static void dump_line(const char *text, int len)
{
	for (; len > DUMP_WIDTH; text += DUMP_WIDTH, len -= DUMP_WIDTH)
		pr_emerg("recent: %.*s\\\n", DUMP_WIDTH, text);
	pr_emerg("recent: %.*s\n", len, text);
}

static struct dump_event *dump_event(struct dump *dump, unsigned int number)
{
	return &dump->events[number % ARRAY_SIZE(dump->events)];
}

static void dump_collect(struct dump *dump, u64 horizon)
{
	struct hwbp_ring_item item;

	hwbp_recent_rewind(dump->recent, dump->cursors, false);
	hwbp_recent_skip_old(dump->recent, dump->cursors);
	for (dump->count = 0; ; dump->count += item.time > dump->printed_until) {
		struct dump_event *event = dump_event(dump, dump->count);

		event->cpu = hwbp_recent_take(dump->recent, dump->cursors, horizon, &item,
					      event->entry);
		if (event->cpu < 0)
			break;
	}
}

/* The lengths let a reader of the log tell an event that was cut short. */
static void dump_print(struct dump *dump)
{
	unsigned int i = dump->count > DUMP_EVENTS ? dump->count - DUMP_EVENTS : 0;
	char lengths[DUMP_EVENTS * sizeof(" 99999")];
	int used = 0;

	pr_emerg("the last %u events of watch %s:\n", dump->count - i, dump->recent->name);
	for (; i < dump->count; i++) {
		const struct dump_event *event = dump_event(dump, i);
		const struct hwbp_ring_item item = { .entry = (const void *)event->entry };
		int len = hwbp_item_text(dump_text, sizeof(dump_text), &item, event->cpu) - 1;

		dump_line(dump_text, len);
		used += scnprintf(lengths + used, sizeof(lengths) - used, " %d", len);
	}
	if (used)
		pr_emerg("their lengths:%s.\n", lengths);
}

/* Other CPUs may still be writing, so all events are put aside before the slow console. */
static void dump_all(void)
{
	/* Printing may itself be a hit. */
	const u64 horizon = local_clock();
	struct dump *dump;

	list_for_each_entry_rcu(dump, &dumps, node)
		dump_collect(dump, horizon);
	list_for_each_entry_rcu(dump, &dumps, node) {
		if (dump->count || !dump->printed_until)
			dump_print(dump);
		dump->printed_until = horizon;
	}
}

static int dump_on_die(struct notifier_block *nb, unsigned long event, void *args)
{
	if (event == DIE_OOPS && !atomic_xchg(&dump_busy, true)) {
		dump_all();
		atomic_set_release(&dump_busy, false);
	}
	return NOTIFY_DONE;
}

/* A CPU that was busy here has been stopped. */
static int dump_on_panic(struct notifier_block *nb, unsigned long event, void *message)
{
	atomic_set(&dump_busy, true);
	dump_all();
	return NOTIFY_DONE;
}

static struct notifier_block dump_die_notifier = { .notifier_call = dump_on_die };
static struct notifier_block dump_panic_notifier = { .notifier_call = dump_on_panic };

bool hwbp_dump_add(const struct hwbp_recent *recent)
{
	struct dump *dump = kvzalloc(struct_size(dump, cursors, nr_cpu_ids), HWBP_GFP);

	lockdep_assert_held(&hwbp_commands_mutex);
	if (!dump)
		return false;
	dump->recent = recent;
	list_add_tail_rcu(&dump->node, &dumps);
	return true;
}

void hwbp_dump_remove(const struct hwbp_recent *recent)
{
	struct dump *dump;

	lockdep_assert_held(&hwbp_commands_mutex);
	list_for_each_entry(dump, &dumps, node) {
		if (dump->recent != recent)
			continue;
		list_del_rcu(&dump->node);
		synchronize_rcu();
		kvfree(dump);
		return;
	}
}

int hwbp_dump_init(void)
{
	atomic_notifier_chain_register(&panic_notifier_list, &dump_panic_notifier);
	register_die_notifier(&dump_die_notifier);
	return 0;
}

void hwbp_dump_exit(void)
{
	unregister_die_notifier(&dump_die_notifier);
	atomic_notifier_chain_unregister(&panic_notifier_list, &dump_panic_notifier);
}
