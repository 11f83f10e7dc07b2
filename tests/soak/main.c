// SPDX-License-Identifier: GPL-2.0
/* soak MODULE_DIR SEED SECONDS HITS: starts the actors, and loads and unloads hwbp among them. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "soak.h"

#define WRITERS		3
#define REPORT_SECONDS	30
#define ACTORS_MAX	256
#define CHECKS_MAX	40

pthread_rwlock_t hwbp_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
pthread_rwlock_t driver_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
const char *module_dir;
unsigned int nr_cpus;
_Atomic uint64_t totals[TOTALS];

static const char *const total_names[TOTALS] = {
	[TOTAL_HITS] = "hits and checks",
	[TOTAL_CYCLES] = "load/unload cycles",
	[TOTAL_EXACT] = "counts found exact",
	[TOTAL_BOUNDED] = "counts within bounds, under traffic",
	[TOTAL_GAPS] = "counts with a gap",
	[TOTAL_OBJECTS] = "objects bound",
	[TOTAL_HEAP_CHECKS] = "rightful accesses checked by heap watches",
	[TOTAL_HEAP_FIELD] = "hits on a field of the heap's objects",
	[TOTAL_HEAP_BUGS] = "bugs caught by heap watches",
	[TOTAL_SHARED] = "counts checked in a shared slot",
	[TOTAL_ADDS] = "watches added and deleted",
	[TOTAL_FULL] = "watches refused for lack of a slot",
	[TOTAL_READERS] = "readers killed",
	[TOTAL_HOTPLUGS] = "CPU hotplugs",
	[TOTAL_SUSPENDS] = "suspends",
	[TOTAL_PERF] = "perf watchpoints",
	[TOTAL_PTRACE] = "ptrace watchpoints",
	[TOTAL_TOGGLES] = "guard switches",
	[TOTAL_RELOADS] = "reloads of the watched module",
};

static struct actor {
	pthread_t thread;
	void (*act)(unsigned int index);
	unsigned int index;	/* among those of its kind */
} actors[ACTORS_MAX];
static unsigned int nr_actors, seed;
static atomic_bool stopping;

static void *actor_main(void *arg)
{
	const struct actor *actor = arg;

	random_seed(seed, 1 + (actor - actors));
	while (!stopping)
		actor->act(actor->index);
	return NULL;
}

static void start_actors(void (*act)(unsigned int index), unsigned int count)
{
	for (unsigned int index = 0; index < count; index++) {
		struct actor *actor = &actors[nr_actors];

		if (nr_actors++ == ACTORS_MAX)
			fail("more than %d actors", ACTORS_MAX);
		*actor = (struct actor){ .act = act, .index = index };
		must(pthread_create(&actor->thread, NULL, actor_main, actor), "pthread_create");
	}
}

static void load_hwbp(struct ledger *ledger, bool guard)
{
	static const unsigned int buffer_kb[] = { 16, 64, 256 };
	char parameters[256];
	int error;

	ledger->target = random_below(2) ? &shared_word : &shared_atomic;
	snprintf(parameters, sizeof(parameters), "guard=%d buffer_kb=%u watch=%s:w,name=%s,%s",
		 guard, PICK(buffer_kb), ledger->target->watch, ledger->name, random_options());
	do {
		ledger_open(ledger);
		error = load_module("hwbp", parameters);
	} while (error == ENOSPC);
	must(error, parameters);
	ledger_opened(ledger);
}

/* With the accesses stopped, so that the ledger's bounds can meet. */
static void settle(struct ledger *ledger)
{
	uint64_t hits;

	pthread_rwlock_wrlock(&driver_lock);
	hits = ledger_check(ledger);
	if (ledger_reset(ledger))
		totals[TOTAL_HITS] += hits;
	pthread_rwlock_unlock(&driver_lock);
}

/* A stay that is long enough for all actors. Called, and returns, with hwbp_lock held. */
static void long_cycle(void)
{
	struct ledger ledger = { .name = "main" };

	load_hwbp(&ledger, random_below(4));
	pthread_rwlock_unlock(&hwbp_lock);
	settle(&ledger);
	for (unsigned int checks = 1 + random_below(CHECKS_MAX); checks; checks--) {
		nap(500);
		ledger_check(&ledger);
	}
	pthread_rwlock_wrlock(&hwbp_lock);
	settle(&ledger);
	unload_module("hwbp");
	totals[TOTAL_CYCLES]++;
}

/* In and out, under traffic and among the rivals. Hooking the guard would take most of the time. */
static void short_cycle(void)
{
	struct ledger ledger = { .name = "main" };

	load_hwbp(&ledger, !random_below(16));
	nap(50);
	totals[TOTAL_HITS] += ledger_check(&ledger);
	unload_module("hwbp");
	totals[TOTAL_CYCLES]++;
}

static void stop_actors(void)
{
	stopping = true;
	/* Some are waiting for hwbp. */
	must(load_module("hwbp", "guard=0"), "loading hwbp");
	pthread_rwlock_unlock(&hwbp_lock);
	for (unsigned int i = 0; i < nr_actors; i++)
		must(pthread_join(actors[i].thread, NULL), "pthread_join");
	finish_hunts();
	unload_module("hwbp");
}

static unsigned int seconds(void)
{
	return milliseconds() / 1000;
}

int main(int argc, char **argv)
{
	unsigned int start = seconds(), reported = start, duration, long_seconds = 0;
	uint64_t least_hits;

	if (argc != 5)
		fail("usage: soak MODULE_DIR SEED SECONDS HITS");
	module_dir = argv[1];
	seed = strtoul(argv[2], NULL, 10);
	duration = strtoul(argv[3], NULL, 10);
	least_hits = strtoull(argv[4], NULL, 10);
	nr_cpus = sysconf(_SC_NPROCESSORS_ONLN);
	random_seed(seed, 0);
	setlinebuf(stdout);
	printf("soak: SEED=%u, %u s, %u CPUs\n", seed, duration, nr_cpus);

	prepare_hunts();
	pthread_rwlock_wrlock(&hwbp_lock);
	start_actors(make_traffic, nr_cpus);
	start_actors(use_a_watch, WRITERS);
	start_actors(hunt_a_target, 1);
#ifdef __aarch64__
	start_actors(hunt_in_the_heap, 1);
#endif
	start_actors(read_events, 2);
	start_actors(toggle_guard, 1);
	start_actors(reload_driver, 1);
	start_actors(manage_power, 1);
	start_actors(hold_perf_slot, 1);
	start_actors(hold_ptrace_slot, 1);

	while (seconds() - start < duration || totals[TOTAL_HITS] < least_hits) {
		unsigned int now = seconds();

		/* Most actors need hwbp to stay, so that gets seven eighths of the time. */
		if (8 * long_seconds <= 7 * (now - start)) {
			long_cycle();
			long_seconds += seconds() - now;
		} else {
			short_cycle();
		}
		if (seconds() - reported >= REPORT_SECONDS) {
			reported = seconds();
			printf("soak: %u s, %" PRIu64 " hits, %" PRIu64 " cycles\n",
			       reported - start, totals[TOTAL_HITS], totals[TOTAL_CYCLES]);
		}
	}
	stop_actors();

	printf("\n%10u  seconds\n", seconds() - start);
	for (unsigned int i = 0; i < TOTALS; i++)
		printf("%10" PRIu64 "  %s\n", totals[i], total_names[i]);
	if (!totals[TOTAL_HITS] || !totals[TOTAL_EXACT])
		fail("no count was ever checked");
	puts("soak: passed");
	return EXIT_SUCCESS;
}
