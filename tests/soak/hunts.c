// SPDX-License-Identifier: GPL-2.0
/*
 * Each kind of target in turn. A scenario makes one access inside for each round, and those with
 * objects also store all ones outside. So a filtered hit is always wrong, and an exact count has
 * each round.
 */
#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

#include "soak.h"

#define IN_DRIVER	"hwbp_test:hwbp_test_"
#define INSIDE		",if=new!=0xffffffff"

/* The most rounds, which take about a second under QEMU. */
#define FIXED		60000
#define MOVING		4000

/* A watch's address, as the driver tells it after @key in @file. */
struct place {
	const char *prefix, *file, *key;
};

static const struct place arena = { "", DRIVER "/arena", "" };
static const struct place linear = { "", DRIVER "/page", "linear: " };
static const struct place physical = { "phys:", DRIVER "/page", "phys: " };

static const struct hunt {
	const char *kind, *scenario;
	unsigned int most_rounds;
	const struct place *place;	/* comes before @watch, unless NULL */
	const char *watch;
} hunts[] = {
	{ "per-CPU", "percpu", FIXED, NULL, IN_DRIVER "percpu/4:w" },
	{ "instruction", "call", MOVING, NULL, IN_DRIVER "callee:x" },
	{ "caller", "percpu", FIXED, NULL, IN_DRIVER "percpu/4:w,caller=hwbp_test_run_batch" },
	{ "ignore_caller", "percpu", FIXED, NULL, IN_DRIVER "percpu/4:w,ignore_caller=do_exit" },
	{ "read", "arena-load", FIXED, &arena, "/1:rw" },
	{ "range", "arena-store offset=5000", FIXED, &arena, "/8772:w" },
	{ "aliases", "alias", FIXED, &linear, "/4:w,aliases=all" },
	{ "physical", "linear", FIXED, &physical, "/4:w" },
	{ "new mapping", "remap", MOVING, &physical, "/4:w" },
	{ "pointer", "relink", MOVING, NULL, IN_DRIVER "priv->16->8/4:w" INSIDE },
	{ "call", "xmit", MOVING, NULL, "arg2+8/4:w,during=" IN_DRIVER "xmit" INSIDE },
	{ "tail call", "xmit-tail", MOVING, NULL,
	  "arg2+8/4:w,during=" IN_DRIVER "xmit,cpus=caller" INSIDE },
	{ "stack frame", "frame offset=16", MOVING, NULL,
	  "canary:w,during=" IN_DRIVER "parse" INSIDE },
	{ "lifetime", "life", MOVING, NULL,
	  "retval+8/4:w,from=" IN_DRIVER "alloc,until=" IN_DRIVER "free,until_arg=2" INSIDE },
	{ "live slab", "slab-live", MOVING, NULL,
	  "slab:hwbp_test_object+24/4:w,while=live" INSIDE },
	{ "freed slab", "slab-free", MOVING, NULL,
	  "slab:hwbp_test_object+24/4:w,while=free,hold=1us" INSIDE },
};

static struct score {
	uint64_t hits, exact, inexact;
} scores[ARRAY_SIZE(hunts)];

/* Returns false if there is no slot for it, or if this kernel has no such watch. */
static bool add_watch(const struct hunt *hunt)
{
	char address[32] = "";
	int error;

	if (hunt->place)
		snprintf(address, sizeof(address), "%s0x%" PRIx64, hunt->place->prefix,
			 read_address(hunt->place->file, hunt->place->key));
	error = try_write(HWBP "/control", "add %s%s,name=hunt,rate=off\n", address, hunt->watch);
	if (error != ENOSPC && error != EOPNOTSUPP)
		must(error, hunt->kind);
	return !error;
}

/* That other CPUs were late to follow a move is no excuse, if this one did it all. */
static bool must_be_exact(const char *stats)
{
	cpu_set_t cpus;

	if (!strstr(stats, "\ninexact: late\n"))
		return strstr(stats, "\nexact: yes\n");
	return !stat_value(stats, "\nhotplugs:") && !sched_getaffinity(0, sizeof(cpus), &cpus) &&
	       CPU_COUNT(&cpus) == 1;
}

static void check(const struct hunt *hunt, unsigned int rounds)
{
	struct score *score = &scores[hunt - hunts];
	char stats[4096];
	uint64_t hits;

	read_file(HWBP "/watches/hunt/stats", stats, sizeof(stats));
	if (stat_value(stats, "\nfiltered:"))
		fail("a hit outside the target, in %s:\n%s", hunt->scenario, stats);
	hits = stat_value(stats, "\nhits:");
	score->hits += hits;
	totals[TOTAL_HITS] += hits;
	totals[TOTAL_OBJECTS] += stat_value(stats, "\nbound:");

	if (!must_be_exact(stats))
		score->inexact++;
	else if (hits == rounds)
		score->exact++;
	else
		fail("exact, after %u rounds of %s:\n%s", rounds, hunt->scenario, stats);
}

/* A watch by name may lose its module at any time. An address is good only while that stays. */
static void let_driver_go(const struct hunt *hunt)
{
	if (hunt->place)
		return;
	pthread_rwlock_unlock(&driver_lock);
	pthread_rwlock_rdlock(&driver_lock);
}

void hunt_a_target(unsigned int index)
{
	const struct hunt *hunt = &PICK(hunts);
	const unsigned int rounds = 1 + random_below(hunt->most_rounds);

	(void)index;
	nap(20);
	move_to_random_cpu();
	pthread_rwlock_rdlock(&hwbp_lock);
	pthread_rwlock_rdlock(&driver_lock);
	if (add_watch(hunt)) {
		let_driver_go(hunt);
		must(try_write(DRIVER "/run", "%s n=%u", hunt->scenario, rounds), hunt->scenario);
		let_driver_go(hunt);
		check(hunt, rounds);
		must_write(HWBP "/control", "del hunt\n");
	}
	pthread_rwlock_unlock(&driver_lock);
	pthread_rwlock_unlock(&hwbp_lock);
}

void print_hunts(void)
{
	printf("%10s %7s %7s\n", "hits", "exact", "inexact");
	for (size_t i = 0; i < ARRAY_SIZE(hunts); i++)
		printf("%10" PRIu64 " %7" PRIu64 " %7" PRIu64 "  %s\n", scores[i].hits,
		       scores[i].exact, scores[i].inexact, hunts[i].kind);
}
