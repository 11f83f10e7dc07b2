// SPDX-License-Identifier: GPL-2.0
/* The accesses, and the coming and going of the module that makes them. */
#include "soak.h"

#define BURST_MAX	500

struct target shared_word = { .watch = "hwbp_test:hwbp_test_word/4" };
struct target shared_atomic = { .watch = "hwbp_test:hwbp_test_atomic/4" };

void access_target(struct target *target, const char *scenario, unsigned int count)
{
	static const char *const contexts[] = {
		"task", "task", "task", "irqsoff", "softirq", "hardirq", "irq_work",
	};

	move_to_random_cpu();
	pthread_rwlock_rdlock(&driver_lock);
	target->begun += count;
	must(try_write(DRIVER "/run", "%s n=%u ctx=%s load=%d", scenario, count, PICK(contexts),
		       !random_below(4)), scenario);
	target->done += count;
	pthread_rwlock_unlock(&driver_lock);
}

void make_traffic(unsigned int index)
{
	static const char *const stores[] = { "store", "ordinary", "leaf", "paths" };

	(void)index;
	access_target(&shared_word, PICK(stores), 1 + random_below(BURST_MAX));
	access_target(&shared_atomic, "atomic", 1 + random_below(BURST_MAX));
	nap(200);
}

void reload_driver(unsigned int index)
{
	(void)index;
	nap(20000);
	pthread_rwlock_wrlock(&driver_lock);
	unload_module("hwbp_test");
	nap(50);
	must(load_module("hwbp_test", ""), "loading hwbp_test");
	pthread_rwlock_unlock(&driver_lock);
	totals[TOTAL_RELOADS]++;
}
