/* SPDX-License-Identifier: GPL-2.0 */
/* Which data watches an access touches, and with what values. All of it has exceptions off. */
#ifndef HWBP_ARM_OBSERVE_H
#define HWBP_ARM_OBSERVE_H

#include "hit/account.h"
#include "slot/registers.h"
#include "insn.h"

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

#endif
