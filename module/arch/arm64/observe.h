/* SPDX-License-Identifier: GPL-2.0 */
/* Which watches an access touches, and with what values, when the CPU itself performs it. */
#ifndef HWBP_ARM64_OBSERVE_H
#define HWBP_ARM64_OBSERVE_H

#include "hit/account.h"
#include "insn.h"

/* An instruction that is about to run, and its memory, with tags stripped. */
struct hwbp_intent {
	unsigned long pc;
	const struct hwbp_insn *insn;
	unsigned int nr_spans;
	struct hwbp_span spans[HWBP_SPANS_MAX];
};

/* What is known of a stepped access before it runs. */
struct hwbp_observation {
	struct hwbp_insn insn;
	u64 expected[2], operand[2];	/* of a CAS or an atomic */
	unsigned int count;
	struct hwbp_observed {
		struct hwbp_cpu_binding *binding;
		bool detailed;		/* else only @touch.access is set */
		bool has_values;	/* else the exception uses those bytes */
		struct hwbp_touch touch;
	} hits[HWBP_WATCHES_MAX + ARM_MAX_WRP];
};

/* The span of @intent that sets off the watchpoints of @binding, or NULL. */
const struct hwbp_span *hwbp_intent_touches(const struct hwbp_intent *intent,
					    const struct hwbp_cpu_binding *binding);

/* Does @intent set off the watchpoint of @event? Or any of the live @binding's, even beside it? */
bool hwbp_intent_sets_off(const struct hwbp_intent *intent, const struct perf_event *event);
bool hwbp_intent_traps(const struct hwbp_intent *intent, const struct hwbp_cpu_binding *binding);

/* Read the bytes of the located @touch, unless they are not RAM or the exception uses them. */
bool hwbp_observe_peek(const struct hwbp_touch *touch, const struct pt_regs *regs,
		       struct hwbp_value *value);

/* Fill in @touch as far as is known beforehand. Returns false if its values never will be. */
bool hwbp_observe_describe(struct hwbp_touch *touch, const struct hwbp_cpu_binding *binding,
			   const struct hwbp_intent *intent, const struct hwbp_span *span,
			   const struct pt_regs *regs);

/* Defer each watch that traps: all of them, or only those that ask for it. */
void hwbp_observe_defer(const struct hwbp_intent *intent, const struct pt_regs *regs, bool all);

void hwbp_observe_before(struct hwbp_observation *observation, const struct hwbp_intent *intent,
			 const struct pt_regs *regs);

/* The same if @binding is known to be the only watch, and @span to be RAM. */
void hwbp_observe_before_ram(struct hwbp_observation *observation, struct hwbp_cpu_binding *binding,
			     const struct hwbp_insn *insn, const struct hwbp_span *span,
			     const struct pt_regs *regs);

/* Report the hits. @sequence is NULL unless the step was over one. */
void hwbp_observe_after(struct hwbp_observation *observation, const struct hwbp_sequence *sequence,
			const struct pt_regs *regs);

/* The step has died. */
void hwbp_observe_cancel(const struct hwbp_observation *observation);

#endif
