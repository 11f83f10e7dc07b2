// SPDX-License-Identifier: GPL-2.0
/*
 * Heap watches on hwbp_acme.ko. Its bugs here only read, and so do no harm in a gap. The watch, the
 * objects and the driver come and go in any order.
 */
#include <errno.h>
#include <string.h>

#include "soak.h"

#define ACME		"/sys/kernel/debug/hwbp_acme/run"
#define STATS		HWBP "/watches/heap/stats"
#define BUGS_MAX	20
#define BURSTS_MAX	100

/* The driver does not reschedule within a burst, and a long one would hold up all other actors. */
#define BURST		500

static const char *const allocators[] = { "kzalloc", "kmemdup", "cache", "ctor", "large", "devm" };

static void add_to_totals(const char *stats, enum total of_hits)
{
	const uint64_t hits = stat_value(stats, "\nhits:");
	const uint64_t checks = stat_value(stats, "\nchecked:");

	totals[TOTAL_HITS] += hits + checks;
	totals[TOTAL_HEAP_CHECKS] += checks;
	totals[TOTAL_OBJECTS] += stat_value(stats, "\nbound:");
	totals[of_hits] += hits;
}

static void serve_and_check(void)
{
	const unsigned int bugs = 1 + random_below(BUGS_MAX), every = 1 + random_below(100);
	const bool has_bugs = random_below(4);
	const char *allocator = PICK(allocators);
	uint64_t hits, planted = has_bugs ? bugs : 0;
	char stats[4096];

	must_write(ACME, "serve %s usual %s %u %u 0", allocator,
		   has_bugs ? "read-after-free" : "none", bugs * every, every);
	read_file(STATS, stats, sizeof(stats));
	hits = stat_value(stats, "\nhits:");
	if (hits > planted || (hits < planted && strstr(stats, "\nexact: yes\n")))
		fail("%u bugs were planted, by %s:\n%s", (unsigned int)planted, allocator, stats);
	add_to_totals(stats, TOTAL_HEAP_BUGS);
}

/* Of one live object's status: each access is a hit for a watch on that field, or else a check. */
static void access_and_check(bool on_field)
{
	const unsigned int count = BURST * (1 + random_below(BURSTS_MAX));
	const char *key = on_field ? "\nhits:" : "\nchecked:";
	char before[4096], stats[4096];
	uint64_t counted;

	/* Not devm: a suspend makes accesses of its own, as it searches the device's resources. */
	must_write(ACME, "keep %s 1", allocators[random_below(ARRAY_SIZE(allocators) - 1)]);
	read_file(STATS, before, sizeof(before));
	for (unsigned int left = count; left; left -= BURST)
		must_write(ACME, "%s %u", random_below(2) ? "store" : "load", BURST);
	read_file(STATS, stats, sizeof(stats));
	must_write(ACME, "release");

	counted = stat_value(stats, key) - stat_value(before, key);
	if (counted > count || (counted < count && strstr(stats, "\nexact: yes\n")) ||
	    (!on_field && stat_value(stats, "\nhits:")))
		fail("%u rightful accesses came between:\n%s\nand:\n%s", count, before, stats);
	add_to_totals(stats, TOTAL_HEAP_FIELD);
}

static void watch_the_heap(void)
{
	const bool driver_first = random_below(2), watch_ends_first = random_below(2);
	const bool on_field = !random_below(4);
	int error;

	if (driver_first)
		must(load_module("hwbp_acme", ""), "loading hwbp_acme");
	error = try_write(HWBP "/control", "add heap:hwbp_acme%s,name=heap,arena=%uM%s\n",
			  on_field ? "+8/4,while=live" : "", 1U << random_below(4),
			  random_below(4) ? ",rate=off" : "");
	if (error != ENOSPC && error != EOPNOTSUPP)
		must(error, "a heap watch");
	if (!driver_first)
		must(load_module("hwbp_acme", ""), "loading hwbp_acme");

	if (!error && (on_field || random_below(2)))
		access_and_check(on_field);
	else if (!error)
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
	nap(100);
	move_to_random_cpu();
	pthread_rwlock_rdlock(&hwbp_lock);
	pthread_rwlock_rdlock(&driver_lock);
	watch_the_heap();
	pthread_rwlock_unlock(&driver_lock);
	pthread_rwlock_unlock(&hwbp_lock);
}
