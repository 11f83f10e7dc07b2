// SPDX-License-Identifier: GPL-2.0
/*
 * Each kind of target. A scenario makes one access inside for each round, and those with objects
 * also store all ones outside.
 */
#include <assert.h>
#include <stddef.h>

#include "hunts.h"

#define IN_DRIVER	"hwbp_test:hwbp_test_"
#define INSIDE		",if=new!=0xffffffff"

/* The most rounds, which take about a second under QEMU. */
#define FIXED		60000
#define MOVING		4000

static const struct place arena = { "", DRIVER "/arena", "" };
static const struct place linear = { "", DRIVER "/page", "linear: " };
static const struct place physical = { "phys:", DRIVER "/page", "phys: " };
static const struct place counters = { "percpu:", DRIVER "/counters", "pointer: " };

#ifdef __aarch64__
static const struct place user = { "user:" };

/* In hwbp_test_nic, a lock of this @kind guards the speed. Each hundredth store forgets it. */
#define LOCK_HUNT(kind, rounds)								\
	{ "unlocked=" kind, "held-mostly", rounds,					\
	  &(const struct place) { IN_DRIVER "nic+12/4:w,unlocked=" kind ":object+",	\
				  DRIVER "/lock", kind ": " },				\
	  "", .keeps_one_in = 100, .setup = { DRIVER "/lock", kind " object" } }

#define PORTS		IN_DRIVER "ports[*200]->12/4:w" INSIDE
#define PORTS_IN(blocks)	.setup = { DRIVER "/run", "ports-make value=" #blocks }
#endif

const struct hunt hunts[] = {
	{ "per-CPU", "percpu", FIXED, NULL, IN_DRIVER "percpu/4:w" },
	{ "instruction", "call", FIXED, NULL, IN_DRIVER "callee:x" },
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
	  "slab:hwbp_test_object+24/4:w,while=live" INSIDE, ONE_FOR_EACH_OBJECT },
	{ "freed slab", "slab-free", MOVING, NULL,
	  "slab:hwbp_test_object+24/4:w,while=free,hold=1us" INSIDE, ONE_FOR_EACH_OBJECT },
	{ "healthy slab", "slab-live", MOVING, NULL, "slab:kmalloc-256:w,while=free", NO_HIT },
	{ "alloc_percpu", "count", FIXED, &counters, "+4/4:w" INSIDE },
	{ "argument", "call value=2", FIXED, NULL, IN_DRIVER "callee:x,if=arg1&1",
	  .keeps_one_in = 2 },
	{ "polled", "arena-store", FIXED, &arena, "/256:w,poll=10ms" },
	/* With fewer than 256 rounds, the byte cannot come back to what it was. */
	{ "polled alias", "arena-alias", 255, &arena, "/256:w,poll=1ms", ONLY_UNSEEN },
#ifdef __aarch64__
	{ "array", "ports-store", FIXED / 3, NULL, PORTS, PORTS_IN(2) },
	{ "array in turns", "ports-store", FIXED / 3, NULL, PORTS, PORTS_IN(5) },
	{ "array's pointer", "port-replace offset=7", MOVING, NULL, PORTS, PORTS_IN(0) },
	LOCK_HUNT("spinlock", MOVING),
	LOCK_HUNT("raw_spinlock", MOVING),
	LOCK_HUNT("mutex", FIXED),
	LOCK_HUNT("rwsem", FIXED),
	{ "user address", NULL, MOVING, &user, "/4:w" INSIDE },
	{ "pinned user page", "user-pinned", FIXED, &user, "/4:w" INSIDE },
#endif
};

const unsigned int nr_hunts = ARRAY_SIZE(hunts);

static_assert(ARRAY_SIZE(hunts) <= HUNTS_MAX, "each hunt has a score");
