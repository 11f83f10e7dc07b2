/* SPDX-License-Identifier: GPL-2.0 */
/* The soak: actors, each a thread, do their own thing at random while hwbp comes and goes. */
#ifndef HWBP_SOAK_H
#define HWBP_SOAK_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define HWBP		"/sys/kernel/debug/hwbp"
#define DRIVER		"/sys/kernel/debug/hwbp_test"

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof((array)[0]))
#define PICK(array)		((array)[random_below(ARRAY_SIZE(array))])

#define __printf(format_at, first)	__attribute__((format(printf, format_at, first)))

/*
 * Held for reading while the module's files are in use, and for writing while it is away. Taking
 * driver_lock for writing also stops all accesses. hwbp_lock is the outer one.
 */
extern pthread_rwlock_t hwbp_lock, driver_lock;

extern const char *module_dir;
extern unsigned int nr_cpus;

enum total {
	TOTAL_HITS,
	TOTAL_CYCLES,
	TOTAL_EXACT,
	TOTAL_BOUNDED,
	TOTAL_GAPS,
	TOTAL_OBJECTS,
	TOTAL_HEAP_CHECKS,
	TOTAL_HEAP_FIELD,
	TOTAL_HEAP_BUGS,
	TOTAL_SHARED,
	TOTAL_ADDS,
	TOTAL_FULL,
	TOTAL_READERS,
	TOTAL_HOTPLUGS,
	TOTAL_SUSPENDS,
	TOTAL_PERF,
	TOTAL_PTRACE,
	TOTAL_TOGGLES,
	TOTAL_RELOADS,
	TOTALS,
};

extern _Atomic uint64_t totals[TOTALS];

/* system.c. What returns int returns 0 or an errno; all else ends the soak if it fails. */
_Noreturn __printf(1, 2) void fail(const char *format, ...);
void random_seed(unsigned int seed, unsigned int stream);
unsigned int random_below(unsigned int limit);
uint64_t milliseconds(void);
void nap(unsigned int max_ms);
void move_to_random_cpu(void);
__printf(2, 3) int try_write(const char *path, const char *format, ...);
#define must_write(path, ...)	must(try_write(path, __VA_ARGS__), #__VA_ARGS__)
void must(int error, const char *what);
void read_file(const char *path, char *text, size_t size);
uint64_t read_address(const char *path, const char *key);
int load_module(const char *name, const char *parameters);
void unload_module(const char *name);

/* ledger.c: what was done to a target, against what a watch says. */
struct target {
	char watch[48];				/* TARGET/LEN */
	atomic_uint_least64_t begun, done;	/* accesses */
};

/* A watch started to count at some time between two readings of its target. */
struct ledger {
	const char *name;
	struct target *target;
	uint64_t done_before, begun_after;
};

void ledger_open(struct ledger *ledger);
void ledger_opened(struct ledger *ledger);
bool ledger_reset(struct ledger *ledger);
uint64_t ledger_check(const struct ledger *ledger);
const char *stat_text(const char *stats, const char *key);
uint64_t stat_value(const char *stats, const char *key);

/* traffic.c */
extern struct target shared_word, shared_atomic;

void access_target(struct target *target, const char *scenario, unsigned int count);
void make_traffic(unsigned int index);
void reload_driver(unsigned int index);

/* users.c: those who use hwbp's files. */
const char *random_options(void);
void use_a_watch(unsigned int index);
void read_events(unsigned int index);
void toggle_guard(unsigned int index);

/* hunts.c: each kind of target. */
void hunt_a_target(unsigned int index);
void prepare_hunts(void);
void finish_hunts(void);

/* heap.c */
void hunt_in_the_heap(unsigned int index);

/* rivals.c: those who know nothing of hwbp. */
void manage_power(unsigned int index);
void hold_perf_slot(unsigned int index);
void hold_ptrace_slot(unsigned int index);

#endif
