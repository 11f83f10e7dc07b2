// SPDX-License-Identifier: GPL-2.0
/* Planted bugs that the kernel itself reports. One task at a time may run them. */
#include <linux/completion.h>
#include <linux/kthread.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "driver.h"

static DECLARE_COMPLETION(victim_started);
static void (*victim_work)(void);

static int hwbp_test_victim(void *unused)
{
	complete(&victim_started);
	victim_work();
	return 0;
}

/* An oops ends its task, so that had better be one that holds nothing. */
static int run_in_victim(void (*work)(void))
{
	struct task_struct *task = kthread_create(hwbp_test_victim, NULL, "hwbp_victim");

	if (IS_ERR(task))
		return PTR_ERR(task);
	victim_work = work;
	get_task_struct(task);
	wake_up_process(task);
	wait_for_completion(&victim_started);
	kthread_stop(task);
	put_task_struct(task);
	return 0;
}

/* An oops: a counter one past the end of its array is the pointer that follows. */

struct hwbp_test_hub {
	unsigned long counters[2];
	const u32 *peer;
	u32 pings;
};

struct hwbp_test_hub hwbp_test_hub ____cacheline_aligned;
EXPORT_SYMBOL_GPL(hwbp_test_hub);

static __visible_frame void hwbp_test_attach(struct hwbp_test_hub *hub, const u32 *peer)
{
	WRITE_ONCE(hub->peer, peer);
}

static __visible_frame void hwbp_test_set_counter(unsigned long *counters, unsigned int port,
						  unsigned long count)
{
	WRITE_ONCE(counters[port], count);
}

static __visible_frame __no_sanitize_address void hwbp_test_ping(struct hwbp_test_hub *hub)
{
	hub->pings = *hub->peer;
}

static void ping_hub(void)
{
	struct hwbp_test_hub *hub = &hwbp_test_hub;

	OPTIMIZER_HIDE_VAR(hub);
	hwbp_test_ping(hub);
	keep_frame();
}

static int hwbp_test_bug_oops(const struct hwbp_test_batch *batch)
{
	unsigned int port;

	hwbp_test_attach(&hwbp_test_hub, &hwbp_test_word);
	for (port = 0; port <= ARRAY_SIZE(hwbp_test_hub.counters); port++)
		hwbp_test_set_counter(hwbp_test_hub.counters, port, 1500);
	return run_in_victim(ping_hub);
}

/* A corrupt list, and a write after free. Each has a cache that is made when it is first needed. */

struct hwbp_test_node {
	unsigned long id[3];
	struct list_head link;
	unsigned long rest[11];
};

static struct kmem_cache *node_cache, *poisoned_cache;
static struct hwbp_test_node *node;
static LIST_HEAD(nodes);
static struct list_head last_link;

static __visible_frame void hwbp_test_scribble(unsigned long *word, unsigned long value)
{
	WRITE_ONCE(*word, value);
}

static void remove_last(void)
{
	list_del(&last_link);
}

static int hwbp_test_bug_list(const struct hwbp_test_batch *batch)
{
	node_cache = node_cache ?: KMEM_CACHE(hwbp_test_node, SLAB_NOLEAKTRACE);
	if (!node_cache)
		return -ENOMEM;
	if (node)
		kmem_cache_free(node_cache, node);
	node = kmem_cache_zalloc(node_cache, GFP_KERNEL);
	if (!node)
		return -ENOMEM;

	INIT_LIST_HEAD(&nodes);
	list_add_tail(&node->link, &nodes);
	list_add_tail(&last_link, &nodes);
	hwbp_test_scribble((unsigned long *)&node->link.next, 7);
	return run_in_victim(remove_last);
}

static __visible_frame void hwbp_test_retire(struct hwbp_test_node *old)
{
	kmem_cache_free(poisoned_cache, old);
	keep_frame();
}

/* KASAN reports the write. Without it, the cache's `validate` finds the poison gone. */
static int hwbp_test_bug_poison(const struct hwbp_test_batch *batch)
{
	const slab_flags_t checks = SLAB_POISON | SLAB_STORE_USER;
	struct hwbp_test_node *old;

	poisoned_cache = poisoned_cache ?:
			 kmem_cache_create("hwbp_test_poisoned", sizeof(*old), 0, checks, NULL);
	old = poisoned_cache ? kmem_cache_alloc(poisoned_cache, GFP_KERNEL) : NULL;
	if (!old)
		return -ENOMEM;
	hwbp_test_retire(old);
	hwbp_test_scribble(&old->rest[1], 0);
	return 0;
}

static int hwbp_test_panic(const struct hwbp_test_batch *batch)
{
	panic("hwbp_test was asked to");
}

static void crashes_exit(void)
{
	if (node)
		kmem_cache_free(node_cache, node);
	kmem_cache_destroy(node_cache);
	kmem_cache_destroy(poisoned_cache);
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "bug-oops", "corrupt a pointer in hwbp_test_hub, and oops on it", hwbp_test_bug_oops,
	  .sleeps = true },
	{ "bug-list", "corrupt a list, for the kernel's checks to find", hwbp_test_bug_list,
	  .sleeps = true },
	{ "bug-poison", "write after a free, for KASAN or slub_debug to find", hwbp_test_bug_poison,
	  .sleeps = true },
	{ "panic", "panic", hwbp_test_panic },
	{}
};

static const struct hwbp_test_target targets[] = {
	HWBP_TEST_DATA(hwbp_test_hub),
	{}
};

HWBP_TEST_PART(.scenarios = scenarios, .targets = targets, .exit = crashes_exit);
