// SPDX-License-Identifier: GPL-2.0
/*
 * Watches that follow pointers, calls and objects. Each scenario stores once inside for each round,
 * and all ones outside. So a filtered hit is always wrong, and an exact count has each round.
 */
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "soak.h"

#define ROUNDS_MAX	50
#define IN_DRIVER	"hwbp_test:hwbp_test_"

static const struct hunt {
	const char *scenario, *watch;
} hunts[] = {
	{ "relink", IN_DRIVER "priv->16->8/4:w" },
	{ "xmit", "arg2+8/4:w,during=" IN_DRIVER "xmit" },
	{ "xmit-tail", "arg2+8/4:w,during=" IN_DRIVER "xmit,cpus=caller" },
	{ "life", "retval+8/4:w,from=" IN_DRIVER "alloc,until=" IN_DRIVER "free,until_arg=2" },
	{ "slab-live", "slab:hwbp_test_object+24/4:w,while=live" },
	{ "slab-free", "slab:hwbp_test_object+24/4:w,while=free,hold=1us" },
};

static void run_and_check(const struct hunt *hunt)
{
	unsigned int rounds = 1 + random_below(ROUNDS_MAX);
	char stats[4096];

	move_to_random_cpu();
	pthread_rwlock_rdlock(&driver_lock);
	must(try_write(DRIVER "/run", "%s n=%u", hunt->scenario, rounds), hunt->scenario);
	pthread_rwlock_unlock(&driver_lock);

	read_file(HWBP "/watches/objects/stats", stats, sizeof(stats));
	if (stat_value(stats, "\nfiltered:"))
		fail("a hit outside the object, in %s:\n%s", hunt->scenario, stats);
	totals[TOTAL_OBJECTS] += stat_value(stats, "\nbound:");
	if (!strstr(stats, "\nexact: yes"))
		return;
	if (stat_value(stats, "\nhits:") != rounds)
		fail("exact, after %u rounds of %s:\n%s", rounds, hunt->scenario, stats);
	totals[TOTAL_OBJECTS_EXACT]++;
}

void follow_objects(unsigned int index)
{
	const struct hunt *hunt = &PICK(hunts);
	int error;

	(void)index;
	nap(300);
	pthread_rwlock_rdlock(&hwbp_lock);
	error = try_write(HWBP "/control", "add %s,name=objects,rate=off,if=new!=0xffffffff\n",
			  hunt->watch);
	if (!error) {
		run_and_check(hunt);
		must_write(HWBP "/control", "del objects\n");
	} else if (error != ENOSPC && error != EOPNOTSUPP) {
		must(error, hunt->watch);
	}
	pthread_rwlock_unlock(&hwbp_lock);
}
