// SPDX-License-Identifier: GPL-2.0
/* Each kind of target in turn: add a watch, make accesses, and hold its stats against them. */
#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "hunts.h"

/* A watch that needs many slots has to wait for the other actors to leave them. */
#define ADD_TRIES	8

static struct score {
	uint64_t hits, exact, inexact, refused, ms;
} scores[HUNTS_MAX];

/* Returns 0, ENOSPC, or EOPNOTSUPP if this kernel has no such watch. */
static int add_watch(const struct hunt *hunt)
{
	const struct place *place = hunt->place;
	char target[128] = "";
	int error;

	if (hunt->setup.file)
		must_write(hunt->setup.file, "%s", hunt->setup.text);
	if (place && place->file)
		snprintf(target, sizeof(target), "%s0x%" PRIx64, place->prefix,
			 read_address(place->file, place->key));
	else if (place)
		snprintf(target, sizeof(target), "%s%d:%p", place->prefix, getpid(), USER_WORD);
	error = try_write(HWBP "/control", "add %s%s,name=hunt,rate=off\n", target, hunt->watch);
	if (error != ENOSPC && error != EOPNOTSUPP)
		must(error, hunt->kind);
	return error;
}

static void make_accesses(const struct hunt *hunt, unsigned int rounds)
{
	if (hunt->scenario) {
		must(try_write(DRIVER "/run", "%s n=%u", hunt->scenario, rounds), hunt->kind);
		return;
	}
	while (rounds--) {
		atomic_store(USER_WORD, UINT32_MAX);
		if (syscall(SYS_getcpu, USER_WORD, NULL, NULL))
			must(errno, "getcpu");
	}
}

static bool stayed_on_one_cpu(const char *stats)
{
	cpu_set_t cpus;

	return !stat_value(stats, "\nhotplugs:") && !sched_getaffinity(0, sizeof(cpus), &cpus) &&
	       CPU_COUNT(&cpus) == 1;
}

/* Does the verdict give a reason for which this hunt's hits may be too few? */
static bool owns_a_miss(const struct hunt *hunt, const char *stats)
{
	char reasons[128], *rest = reasons;
	const char *reason;

	if (strstr(stats, "\nexact: yes\n"))
		return false;
	if (sscanf(stat_text(stats, "\ninexact:"), "%127s", reasons) != 1)
		fail("no reason in:\n%s", stats);
	while ((reason = strsep(&rest, ","))) {
		/* That other CPUs were late to follow a move is no excuse, if one did it all. */
		if (!strcmp(reason, "late") && stayed_on_one_cpu(stats))
			continue;
		/* Nor are objects that went unwatched, if the hits are held against the others. */
		if (hunt->yield == ONE_FOR_EACH_OBJECT &&
		    (!strcmp(reason, "sampled") || !strcmp(reason, "skipped")))
			continue;
		if (strcmp(reason, "unseen"))
			return true;
	}
	return false;
}

static void check(const struct hunt *hunt, unsigned int rounds)
{
	struct score *score = &scores[hunt - hunts];
	uint64_t hits, kept, unseen, right_hits = rounds, right_kept;
	char stats[4096];

	read_file(HWBP "/watches/hunt/stats", stats, sizeof(stats));
	hits = stat_value(stats, "\nhits:");
	kept = stat_value(stats, "\nkept:");
	unseen = stat_value(stats, "\nunseen:");
	score->hits += hits;
	totals[TOTAL_HITS] += hits;
	totals[TOTAL_OBJECTS] += stat_value(stats, "\nbound:");

	if (hunt->yield == ONE_FOR_EACH_OBJECT)
		right_hits = stat_value(stats, "\nbound:");
	else if (hunt->yield != ONE_FOR_EACH_ROUND)
		right_hits = 0;
	right_kept = right_hits / (hunt->keeps_one_in ?: 1);

	if (!hunt->keeps_one_in && kept != hits)
		fail("%s: a hit outside the target:\n%s", hunt->kind, stats);
	/* What is stored through a skipped mapping is rightly unseen. */
	if (unseen > (hunt->yield == ONLY_UNSEEN || stat_value(stats, "\nskipped:") ? rounds : 0))
		fail("%s: a change that nobody made, in %u rounds:\n%s", hunt->kind, rounds, stats);
	/* A deferred access, which is a gap, may be counted twice. */
	if ((hits > right_hits || kept > right_kept) &&
	    !(right_hits && stat_value(stats, "\ngaps:")))
		fail("%s: a false report, in %u rounds:\n%s", hunt->kind, rounds, stats);

	if (owns_a_miss(hunt, stats))
		score->inexact++;
	else if (hits != right_hits || kept != right_kept)
		fail("%s: a miss, in %u rounds:\n%s", hunt->kind, rounds, stats);
	else if (hunt->yield == ONLY_UNSEEN && !unseen && !stat_value(stats, "\nhotplugs:"))
		fail("%s: no change was noticed, in %u rounds:\n%s", hunt->kind, rounds, stats);
	else
		score->exact++;
}

/* A watch by name may lose its module at any time. An address is good only while that stays. */
static void let_driver_go(const struct hunt *hunt)
{
	if (hunt->place || hunt->setup.file)
		return;
	pthread_rwlock_unlock(&driver_lock);
	pthread_rwlock_rdlock(&driver_lock);
}

/* Returns false if there was no slot for it. */
static bool try_hunt(const struct hunt *hunt)
{
	const unsigned int rounds = 1 + random_below(hunt->most_rounds);
	uint64_t start;
	int error;

	move_to_random_cpu();
	pthread_rwlock_rdlock(&hwbp_lock);
	pthread_rwlock_rdlock(&driver_lock);
	start = milliseconds();
	error = add_watch(hunt);
	if (!error) {
		let_driver_go(hunt);
		make_accesses(hunt, rounds);
		let_driver_go(hunt);
		check(hunt, rounds);
		must_write(HWBP "/control", "del hunt\n");
	}
	scores[hunt - hunts].ms += milliseconds() - start;
	pthread_rwlock_unlock(&driver_lock);
	pthread_rwlock_unlock(&hwbp_lock);
	return error != ENOSPC;
}

void hunt_a_target(unsigned int index)
{
	const struct hunt *hunt = &hunts[random_below(nr_hunts)];

	(void)index;
	for (unsigned int tries = 0; tries < ADD_TRIES; tries++) {
		if (try_hunt(hunt))
			return;
		nap(20);
	}
	scores[hunt - hunts].refused++;
}

void prepare_hunts(void)
{
	const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE | MAP_POPULATE;

	if (mmap(USER_WORD, sizeof(*USER_WORD), PROT_READ | PROT_WRITE, flags, -1, 0) != USER_WORD)
		must(errno, "mmap");
}

/* With no other actor left. Chance may have passed a kind over, in a short soak. */
void finish_hunts(void)
{
	printf("%10s %7s %7s %7s %7s\n", "hits", "exact", "inexact", "no slot", "ms");
	for (unsigned int i = 0; i < nr_hunts; i++) {
		const struct score *score = &scores[i];

		if (!score->exact && !try_hunt(&hunts[i]))
			fail("%s: no slot, with no other watch", hunts[i].kind);
		printf("%10" PRIu64 " %7" PRIu64 " %7" PRIu64 " %7" PRIu64 " %7" PRIu64 "  %s\n",
		       score->hits, score->exact, score->inexact, score->refused, score->ms,
		       hunts[i].kind);
	}
}
