/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the probes observe, and all that the verdicts go by. Facts cross from one process to
 * another, so they hold no pointers. They start zeroed, and each `error` is an errno or 0.
 */
#ifndef HWBP_DOCTOR_FACTS_H
#define HWBP_DOCTOR_FACTS_H

#include "board.h"

enum kernel_option {
	OPTION_MODULES,
	OPTION_PERF_EVENTS,
	OPTION_HW_BREAKPOINT,
	OPTION_DEBUG_FS,
	OPTION_KALLSYMS,
	OPTION_KALLSYMS_ALL,
	OPTION_EVENT_TRACING,
	OPTION_DYNAMIC_FTRACE,
	OPTION_KPROBES,
	OPTION_BTF,
	OPTION_CANARY,
	OPTION_SLUB,
	OPTION_PROC_KCORE,
	KERNEL_OPTIONS,
};

/* The strings are the contents of the kernel's files, and empty where a file cannot be read. */
struct setup_facts {
	bool has[KERNEL_OPTIONS];
	bool module_loaded;
	bool map_is_stub;
	int debugfs_error;
	char lockdown[64];
	char sig_enforce[4];
	char modules_disabled[4];
	char debug_enabled[4];
	char cmdline[4096];
};

enum trap_kind { TRAP_WATCHPOINT, TRAP_BREAKPOINT, TRAP_KINDS };

/* One watchpoint or breakpoint, from arming to removal. */
struct trap_result {
	int error;
	uint64_t hits;
	bool out_of_hits;	/* the kernel removed it, at the end of the hit budget */
	bool out_of_time;	/* or at the time limit */
};

struct firing_facts {
	bool in_kernel[TRAP_KINDS];
	cpu_set_t unreachable;				/* we may not run there */
	struct trap_result on[TRAP_KINDS][CPUS_MAX];	/* one access on each CPU */
};

enum guard_state { GUARD_NOT_LOADED, GUARD_UNKNOWN, GUARD_ON, GUARD_OFF, GUARD_UNAVAILABLE };

struct livelock_facts {
	bool has_target;
	enum trap_kind kind;
	struct trap_result buffered, unbuffered;	/* of the same accesses */
	enum guard_state guard;
	uint64_t guard_hits;				/* during the unbuffered run */
	char guard_reason[160];
};

#define ACCOUNTING_SLOTS_MAX	64	/* more than any CPU has */

struct accounting_facts {
	int error;			/* other than ENOSPC */
	unsigned int free_slots;	/* watchpoints admitted for one task, before any refusal */
	unsigned int admitted;		/* with one slot left: CPUs that took an event */
	int refused_cpu;		/* the next one, if that is not all of them */
	bool fits_alone;		/* its event was admitted once the others had gone */
	bool overbooked;		/* after all of them, one more was admitted */
};

#define TRACEPOINT_NAME		"task:task_rename"
#define TRACEPOINT_CALLER	"comm_write"
#define TRACEPOINT_SAMPLES	8
#define CHAIN_MAX		64

struct sample {
	uint16_t misc;
	uint64_t ip;
	unsigned int depth;
	uint64_t chain[CHAIN_MAX];	/* as perf gives it, context markers included */
};

struct tracepoint_facts {
	int tracefs_error;
	int error;
	uint64_t max_stack;		/* kernel.perf_event_max_stack */
	unsigned int count;		/* of TRACEPOINT_SAMPLES */
	struct sample samples[TRACEPOINT_SAMPLES];
};

struct text_poke_facts {
	bool has_jump_labels;
	int text_poke_error;		/* from the first dummy event */
	int error;			/* from any other */
	unsigned int patches;		/* each is followed by one event that must be sampled */
	unsigned int samples;
	unsigned int records;		/* of type PERF_RECORD_TEXT_POKE */
};

struct tool_result {
	int error;			/* it could not be started */
	bool timed_out;
	int status;			/* from wait() */
	char output[4096];		/* the start of its stdout and stderr */
};

struct coresight_facts {
	bool has_pmu;
	int scratch_error;
	struct tool_result record, decode;
};

union facts {
	struct setup_facts setup;
	struct firing_facts firing;
	struct livelock_facts livelock;
	struct accounting_facts accounting;
	struct tracepoint_facts tracepoint;
	struct text_poke_facts text_poke;
	struct coresight_facts coresight;
};

#endif
