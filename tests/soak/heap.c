// SPDX-License-Identifier: GPL-2.0
/*
 * Heap watches on hwbp_acme.ko. Its bugs here only read, and so do no harm in a gap. The watch, the
 * objects and the driver come and go in any order.
 */
#include <errno.h>
#include <string.h>

#include "soak.h"

#define ACME		"/sys/kernel/debug/hwbp_acme/run"
#define BUGS_MAX	20

static const char *const allocators[] = { "kzalloc", "kmemdup", "devm", "cache", "ctor", "large" };

static void serve_and_check(void)
{
	const unsigned int bugs = 1 + random_below(BUGS_MAX), every = 1 + random_below(100);
	const bool has_bugs = random_below(4);
	const char *allocator = PICK(allocators);
	uint64_t hits, planted = has_bugs ? bugs : 0;
	char stats[4096];

	must_write(ACME, "serve %s usual %s %u %u 0", allocator,
		   has_bugs ? "read-after-free" : "none", bugs * every, every);
	read_file(HWBP "/watches/heap/stats", stats, sizeof(stats));
	hits = stat_value(stats, "\nhits:");
	if (hits > planted || (hits < planted && strstr(stats, "\nexact: yes\n")))
		fail("%u bugs were planted, by %s:\n%s", (unsigned int)planted, allocator, stats);
	totals[TOTAL_HITS] += hits + stat_value(stats, "\nchecked:");
	totals[TOTAL_OBJECTS] += stat_value(stats, "\nbound:");
	totals[TOTAL_HEAP_BUGS] += hits;
}

static void watch_the_heap(void)
{
	const bool driver_first = random_below(2), watch_ends_first = random_below(2);
	int error;

	if (driver_first)
		must(load_module("hwbp_acme", ""), "loading hwbp_acme");
	error = try_write(HWBP "/control", "add heap:hwbp_acme,name=heap,arena=%uM\n",
			  1U << random_below(4));
	if (error != ENOSPC && error != EOPNOTSUPP)
		must(error, "a heap watch");
	if (!driver_first)
		must(load_module("hwbp_acme", ""), "loading hwbp_acme");

	if (!error)
		serve_and_check();
	must_write(ACME, "keep %s %u", PICK(allocators), random_below(100));
	if (!error && watch_ends_first)
		must_write(HWBP "/control", "del heap\n");
	unload_module("hwbp_acme");
	if (!error && !watch_ends_first)
		must_write(HWBP "/control", "del heap\n");
}

void hunt_in_the_heap(unsigned int index)
{
	(void)index;
	nap(500);
	move_to_random_cpu();
	pthread_rwlock_rdlock(&hwbp_lock);
	pthread_rwlock_rdlock(&driver_lock);
	watch_the_heap();
	pthread_rwlock_unlock(&driver_lock);
	pthread_rwlock_unlock(&hwbp_lock);
}
