/* SPDX-License-Identifier: GPL-2.0 */
/* Which watches an access hits, and with what values: the general case. */
#ifndef HWBP_ARM64_OBSERVE_H
#define HWBP_ARM64_OBSERVE_H

#include "hit/account.h"
#include "insn/insn.h"

/* The instruction that has trapped, and the memory that it will access, without pointer tags. */
struct hwbp_decoded {
	unsigned long pc;
	const struct hwbp_insn *insn;
	bool asked;	/* emulation was tried, and each binding has its answer in port.is_hit */
	unsigned int nr_spans;
	struct hwbp_span spans[HWBP_SPANS_MAX];
};

/* What is known of an access before it runs. */
struct hwbp_observation {
	struct hwbp_insn insn;
	u64 expected[2], operand[2];	/* of a CAS or an atomic */
	struct hwbp_observed {
		struct hwbp_cpu_binding *binding;
		bool detailed;		/* else only @info.access is set, to 0 for no hit */
		bool has_values;	/* else the exception uses those bytes */
		struct hwbp_hit_info info;
	} hits[HWBP_WATCHES_MAX + ARM_MAX_WRP], *end;
};

/* Fill in @decoded for @insn, which is about to run from @regs. */
void hwbp_decoded_init(struct hwbp_decoded *decoded, const struct hwbp_insn *insn,
		       const struct pt_regs *regs);

/* Does the access trap on the bytes of @binding? */
static __always_inline bool hwbp_decoded_overlaps(const struct hwbp_decoded *decoded,
						  const struct hwbp_cpu_binding *binding)
{
	const struct hwbp_span watched = {
		binding->addr, binding->len, hwbp_trapped_access(binding->access)
	};

	return binding->live && hwbp_spans_meet(decoded->spans, decoded->nr_spans, &watched);
}

/* On those, or on the rest of its masks? */
bool hwbp_decoded_traps(const struct hwbp_decoded *decoded, const struct hwbp_cpu_binding *binding);

/* Does the access set off the watchpoint of @event? */
bool hwbp_decoded_sets_off(const struct hwbp_decoded *decoded, const struct perf_event *event);

/*
 * Does the source of @binding, which is no trigger, take the access to @span for a hit? It is asked
 * once for each access, before that is made: afterwards another CPU may have freed the object.
 */
static __always_inline bool hwbp_ask_source(const struct hwbp_cpu_binding *binding,
					    const struct hwbp_span *span,
					    const struct pt_regs *regs)
{
	const struct hwbp_binding *shared = binding->shared;

	/* A copy, so that the caller's can stay in registers. */
	return !shared->calls->is_hit ||
	       shared->calls->is_hit(shared->source, shared,
				     &(struct hwbp_span) { span->addr, span->size, span->access },
				     regs->pc, regs);
}

/* Is the access a hit on @binding? Then fill in @info as far as is known beforehand. */
bool hwbp_observe_hit(struct hwbp_hit_info *info, struct hwbp_cpu_binding *binding,
		      const struct hwbp_decoded *decoded, const struct pt_regs *regs);

/* Park @binding until the access has run, and report it now if it is a hit. */
void hwbp_observe_defer_one(struct hwbp_cpu_binding *binding, const struct hwbp_decoded *decoded,
			    const struct pt_regs *regs);

/* The same for each watch that traps: @all, or those that ask for it. False if there is none. */
bool hwbp_observe_defer(const struct hwbp_decoded *decoded, const struct pt_regs *regs, bool all);

/* Emulate the access to RAM, and report its hits. On failure only @decoded->asked has changed. */
bool hwbp_observe_emulate(struct hwbp_observation *observation, struct hwbp_decoded *decoded,
			  struct pt_regs *regs);

/* Note the hits of an access that the CPU is about to make. */
void hwbp_observe_before(struct hwbp_observation *observation, const struct hwbp_decoded *decoded,
			 const struct pt_regs *regs);

/* Report the hits. @sequence is NULL unless the step was over one. False if it did not store. */
bool hwbp_observe_after(struct hwbp_observation *observation, const struct hwbp_sequence *sequence,
			const struct pt_regs *regs);

/* The step has died. */
void hwbp_observe_cancel(const struct hwbp_observation *observation);

#endif
