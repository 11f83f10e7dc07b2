/* SPDX-License-Identifier: GPL-2.0 */
/* What the arm64 handlers share. */
#ifndef HWBP_ARM64_TRAP_H
#define HWBP_ARM64_TRAP_H

#include <linux/hash.h>

#include "installed.h"
#include "step.h"

#define HWBP_DECODED_BITS	8
#define HWBP_MATCH_BITS	7

/*
 * The kernel calls a handler for each slot that matches, but the first call deals with all
 * watches. This describes the calls that are still to come in the same exception.
 */
struct hwbp_echo {
	unsigned int left;
	unsigned long trigger, pc;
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

/* Used only on its own CPU, when quiet. What each hit needs comes first, for short offsets. */
struct hwbp_trap {
	struct hwbp_echo echo;
	unsigned int zero_block_size, cache_line_size;
	struct hwbp_installed installed;
	struct hwbp_step step;
	struct hwbp_insn decoded[BIT(HWBP_DECODED_BITS)] __aligned(sizeof(struct hwbp_insn));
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
	struct hwbp_insn *insn = &trap->decoded[hash_32(opcode, HWBP_DECODED_BITS)];

	/* Or GCC works the address out again for each field. */
	OPTIMIZER_HIDE_VAR(insn);
	if (unlikely(insn->opcode != opcode))
		hwbp_insn_decode(opcode, insn);
	return insn;
}

static inline void hwbp_trap_intent_of(const struct hwbp_trap *trap, const struct hwbp_insn *insn,
				       const struct pt_regs *regs, struct hwbp_intent *intent)
{
	unsigned int block_size = insn->op == HWBP_OP_INVALIDATE ? trap->cache_line_size :
								   trap->zero_block_size;
	unsigned int i;

	intent->pc = regs->pc;
	intent->insn = insn;
	intent->asked = false;
	intent->nr_spans = 0;
	if (intent->insn->class == HWBP_INSN_MEMORY)
		intent->nr_spans = hwbp_insn_spans(intent->insn, regs, block_size, intent->spans);
	for (i = 0; i < intent->nr_spans; i++)
		intent->spans[i].addr = hwbp_arch_untag(intent->spans[i].addr);
}

static inline void hwbp_trap_intent(struct hwbp_trap *trap, const struct pt_regs *regs,
				    struct hwbp_intent *intent)
{
	hwbp_trap_intent_of(trap, hwbp_trap_decode(trap, regs->pc), regs, intent);
}

/* The kernel watchpoints, anyone's, on the doublewords or masks that @intent touches. */
unsigned long hwbp_intent_slots(const struct hwbp_intent *intent);

/*
 * Should this call be ignored? If too many echoes are expected, the next exception is ignored. The
 * instruction then traps again, unless the kernel steps it for another user: that loses a hit.
 */
static inline bool hwbp_trap_is_echo(struct hwbp_trap *trap, struct perf_event *event,
				     const struct pt_regs *regs)
{
	struct hwbp_echo *echo = &trap->echo;

	if (echo->left && echo->trigger == counter_arch_bp(event)->trigger &&
	    echo->pc == regs->pc) {
		echo->left--;
		return true;
	}
	echo->left = 0;
	return false;
}

/* After a hit is dealt with. @access is what the exception told the kernel. */
void hwbp_trap_expect_echoes(struct hwbp_trap *trap, struct perf_event *event,
			     enum hwbp_access access, const struct pt_regs *regs);

/* A handler with interrupts open is in no step. */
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

/* Any exception that plain.c leaves. @asked is as in struct hwbp_intent. */
void hwbp_watchpoint_pass(struct hwbp_trap *trap, struct perf_event *event, struct pt_regs *regs,
			  bool asked);

/* ranges.c */
bool hwbp_mask_probe(u8 *byte);
void hwbp_ranges_prepare(void);

int hwbp_traps_init(void);
void hwbp_traps_exit(void);

#endif
