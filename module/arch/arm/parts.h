/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the 32-bit ARM port, in the order in which a debug exception goes through them. */
#ifndef HWBP_ARM_PARTS_H
#define HWBP_ARM_PARTS_H

#include "arch/trap_before/program.h"
#include "hit/account.h"
#include "debug_regs.h"
#include "insn.h"

/* abort_path.c: the kernel's code and data between a debug exception and the detour. */

/* Is the instruction at @pc on the way? Any context. */
bool hwbp_abort_path_runs(unsigned long pc);

/* Why the way rules out a watch on @span, or NULL. It sleeps. */
const char *hwbp_abort_path_uses(const struct hwbp_span *span);

/* Is any of @span used on the way while @task runs? Any context. */
bool hwbp_abort_path_uses_task(const struct hwbp_span *span, struct task_struct *task);

/* On @cpu, which has come up. */
void hwbp_abort_path_survey(unsigned int cpu);

int hwbp_abort_path_init(void);

/* kprobes.c. Once. It fails if one is there already. */
int hwbp_ban_kprobes(const struct hwbp_text_set *set);

/* reuse.c: ends a watch whose memory has become something that the way uses. */
extern struct notifier_block hwbp_reuse_notifier;

/* detour.c: from a debug exception to a place where it can be dealt with. */

/* Just below the interrupted SP, these bytes are free for hwbp_trap() to use. */
#define HWBP_DETOUR_SPARE	8

/* perf's handler for all of our slots. */
void hwbp_detour_handler(struct perf_event *event, struct perf_sample_data *data,
			 struct pt_regs *regs);

/* In assembly: the detour's entry for each instruction set. It calls the function. */
extern const char hwbp_detour_thumb[], hwbp_detour_arm[];
void hwbp_detour_run(struct pt_regs *regs);

static inline u32 *hwbp_regs(const struct pt_regs *regs)
{
	return (u32 *)regs->uregs;
}

/*
 * Exceptions off, once for each exception. @fault is the address that the kernel reported for a
 * watchpoint, or 0. Every change to @regs takes effect, except one to SP.
 */
void hwbp_trap(struct pt_regs *regs, unsigned long fault);

int hwbp_unwind_init(void);

/* What the handler may know of memory. It reads nothing but RAM. Exceptions off. */
enum hwbp_memory {
	HWBP_MEMORY_NONE,	/* the access may fault */
	HWBP_MEMORY_OTHER,
	HWBP_MEMORY_RAM,
};

/* For a span of at most a page. */
enum hwbp_memory hwbp_memory_of(const struct hwbp_span *span);

/* A hwbp_fetch_t. */
bool hwbp_memory_fetch(u32 pc, u32 *opcode);

/* Make the aligned access @span, in words at most, to or from @data. False if it faults. */
bool hwbp_memory_transfer(const struct hwbp_span *span, u32 *data);

/* Which data watches an access touches, and with what values. All of it has exceptions off. */

/* The bytes of a whole access. */
union hwbp_data {
	u32 words[HWBP_DATA_WORDS];
	u64 doublewords[HWBP_DATA_WORDS / 2];
};

/* The hits of an access that is about to run. */
struct hwbp_observation {
	unsigned int count;
	struct hwbp_observed {
		struct hwbp_cpu_binding *binding;
		struct hwbp_hit_info info;
		bool detailed;
	} hits[HWBP_SLOTS_MAX];
};

static inline bool hwbp_span_touches(const struct hwbp_span *span,
				     const struct hwbp_cpu_binding *binding)
{
	return binding->live && span->access & binding->access &&
	       hwbp_ranges_overlap(span->addr, span->size, binding->addr, binding->len);
}

/* @new, like @old below, is NULL where the registers do not tell. */
void hwbp_observe_defer(struct hwbp_cpu_binding *binding, const struct hwbp_span *span,
			const union hwbp_data *new, const struct pt_regs *regs);

void hwbp_observe_before(struct hwbp_observation *observation, unsigned long pc,
			 const struct hwbp_span *span);

/* Report the hits. @access is what the instruction really did, which may be nothing. */
void hwbp_observe_after(struct hwbp_observation *observation, enum hwbp_pass pass,
			unsigned int access, const union hwbp_data *old, const union hwbp_data *new,
			const struct pt_regs *regs);

/* The access will not run. */
void hwbp_observe_cancel(const struct hwbp_observation *observation);

/* Running one instruction, or one sequence, with interrupts masked. Exceptions off. */

/* What is about to run. */
struct hwbp_decoded {
	struct hwbp_insn insn;
	enum hwbp_sequence_finding finding;
	struct hwbp_sequence sequence;
	struct hwbp_span span;		/* all zero if it is known to touch no memory, or unknown */
	union hwbp_data data;		/* what a store writes */
	u32 end_pc, end_sp;		/* of a step */
};

struct hwbp_step {
	bool active;			/* if so, an exception is from its way through the abort */
	bool masked;			/* interrupts were open before */
	unsigned int slot;
	unsigned long muted[HWBP_SLOT_TYPES];
	u32 saved_status;		/* see hwbp_sequence_enter() */
	struct hwbp_decoded decoded;
	struct hwbp_observation observation;
};

/* Used only on its own CPU, with exceptions off. Kernel stacks are small, so this is not on one. */
struct hwbp_trap {
	struct hwbp_decoded decoded;
	struct hwbp_observation observation;
	u64 unexplained;		/* the signature of the last such exception */
	struct hwbp_step step;
};

extern struct hwbp_trap __percpu *hwbp_traps;

/* Can @decoded be stepped? If so, fill in its end. */
bool hwbp_step_plan(struct hwbp_decoded *decoded, const struct pt_regs *regs);

/* Mask interrupts, and wait at that end, where the data watches are reported. */
void hwbp_step_begin(const struct hwbp_decoded *decoded, struct pt_regs *regs);

/* Returns true if the exception was the step slot's, and is dealt with. */
bool hwbp_step_arrive(struct pt_regs *regs);

/* In assembly: where the step slot waits. It returns false, unless the slot fires. */
bool hwbp_step_rest(void);

/* Without the bit that marks Thumb code. */
#define HWBP_STEP_PARKING	((unsigned long)hwbp_step_rest & ~1UL)

#endif
