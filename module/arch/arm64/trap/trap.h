/* SPDX-License-Identifier: GPL-2.0 */
/* What the arm64 handlers share. */
#ifndef HWBP_ARM64_TRAP_H
#define HWBP_ARM64_TRAP_H

#include <linux/hash.h>
#include "perf/perf.h"

#define HWBP_DECODED_BITS	8
#define HWBP_MATCH_BITS	7

/*
 * The kernel calls a handler for each slot that matches, but the first call deals with all
 * watches. This describes the calls that are still to come in the same exception.
 */
struct hwbp_extra_calls {
	unsigned int left;
	unsigned long fault, pc;
};

/*
 * A cached answer of plain.c: an access to these bytes concerns only @binding. That holds, and
 * @binding is valid, while struct hwbp_installed has the same @changes.
 */
struct hwbp_match {
	unsigned long addr, size;
	unsigned long changes;
	struct hwbp_cpu_binding *binding;
};

/* Only for its own CPU, with exceptions off. What each hit needs is first, for short offsets. */
struct hwbp_trap {
	struct hwbp_extra_calls extra;
	struct hwbp_installed installed;
	struct hwbp_step step;
	struct hwbp_insn insns[BIT(HWBP_DECODED_BITS)] __aligned(sizeof(struct hwbp_insn));
	struct hwbp_match matches[BIT(HWBP_MATCH_BITS)];
};

extern struct hwbp_trap __percpu *hwbp_traps;

static __always_inline struct hwbp_match *hwbp_match_of(struct hwbp_trap *trap, unsigned long addr)
{
	return &trap->matches[hash_long(addr, HWBP_MATCH_BITS)];
}

/*
 * Text can be patched at any time: all that follows must rest on this one read. The cache is by
 * opcode, since a driver has far fewer of those than it has pcs.
 */
static __always_inline const struct hwbp_insn *hwbp_trap_decode(struct hwbp_trap *trap,
								unsigned long pc)
{
	const u32 opcode = __READ_ONCE(*(const u32 *)pc);
	struct hwbp_insn *insn = &trap->insns[hash_32(opcode, HWBP_DECODED_BITS)];

	/* Or GCC works the address out again for each field. */
	OPTIMIZER_HIDE_VAR(insn);
	if (unlikely(insn->opcode != opcode))
		hwbp_insn_decode(opcode, insn);
	return insn;
}

/*
 * Should this call be ignored? If too many are expected, the next exception is ignored. The
 * instruction then traps again, unless the kernel steps it for another user: that loses a hit.
 */
bool hwbp_trap_is_extra_call(struct hwbp_trap *trap, struct perf_event *event,
			     const struct pt_regs *regs);

/* After a hit is dealt with, count the calls to come. @access is what the kernel was told. */
void hwbp_trap_expect_calls(struct hwbp_trap *trap, struct perf_event *event,
			    enum hwbp_access access, const struct pt_regs *regs);

/* A step masks interrupts. If the interrupted code has them open, the step has died in an oops. */
static inline void hwbp_trap_check_step(struct hwbp_trap *trap, const struct pt_regs *regs)
{
	if (unlikely(trap->step.active) && !(regs->pstate & PSR_I_BIT))
		hwbp_step_abandon();
}

void hwbp_watchpoint_handler(struct perf_event *event, struct perf_sample_data *data,
			     struct pt_regs *regs);
void hwbp_breakpoint_handler(struct perf_event *event, struct perf_sample_data *data,
			     struct pt_regs *regs);
void hwbp_watchpoint_proxy_handler(struct perf_event *proxy, struct perf_sample_data *data,
				   struct pt_regs *regs);
void hwbp_breakpoint_proxy_handler(struct perf_event *proxy, struct perf_sample_data *data,
				   struct pt_regs *regs);
void hwbp_step_handler(struct perf_event *event, struct perf_sample_data *data,
		       struct pt_regs *regs);

/* Any exception that plain.c leaves. @asked is as in struct hwbp_decoded. */
void hwbp_watchpoint_pass(struct hwbp_trap *trap, struct perf_event *event, struct pt_regs *regs,
			  bool asked);

/* user.c. For an exception from user space, and for an access of the kernel's to there. */
void hwbp_user_park(void);
bool hwbp_user_emulate(struct hwbp_observation *observation, struct hwbp_decoded *decoded,
		       struct pt_regs *regs);

/* ranges.c */
bool hwbp_mask_probe(u8 *byte);
void hwbp_ranges_prepare(void);

/* taps.c. In the handler, the second does what a kprobe's BRK would. */
bool hwbp_is_kprobe(const struct hwbp_insn *insn);
void hwbp_kprobe_enter(struct pt_regs *regs);
void hwbp_taps_init(void);
void hwbp_taps_attach(bool for_user);	/* with the commands lock; if ftrace can, until exit */

int hwbp_traps_init(void);

#endif
