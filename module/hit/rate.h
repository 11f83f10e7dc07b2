/* SPDX-License-Identifier: GPL-2.0 */
/* The default rate of one watch on one CPU, from what its hits cost there. Pure code. */
#ifndef HWBP_HIT_RATE_H
#define HWBP_HIT_RATE_H

#include <linux/types.h>

/* Hits get one part in this many of a CPU's time. Whoever reads them takes many more. */
#define HWBP_RATE_SHARE		64
#define HWBP_RATE_LEAST		100U
#define HWBP_RATE_MOST		100000U

/* For a port that cannot time an exception. */
#define HWBP_RATE_UNTIMED	10000U

#define HWBP_SHARE_NS		(1000000000U / HWBP_RATE_SHARE)

/* Before any hit is timed, go by a usual one: with its stack, it takes about four exceptions. */
static inline u32 hwbp_cost_guess(u32 trap_ns)
{
	return 4 * trap_ns;
}

/* Take in one more timed hit. One that firmware or a hypervisor has held up counts for little. */
static inline u32 hwbp_cost_blend(u32 cost_ns, u64 timed_ns)
{
	const u64 most = 2ULL * (cost_ns < HWBP_SHARE_NS ? cost_ns : HWBP_SHARE_NS);

	return (3ULL * cost_ns + (timed_ns < most ? timed_ns : most) + 3) / 4;
}

static inline u32 hwbp_rate_for_cost(u32 cost_ns)
{
	if (!cost_ns)
		return HWBP_RATE_UNTIMED;
	if (cost_ns > HWBP_SHARE_NS / HWBP_RATE_LEAST)
		return HWBP_RATE_LEAST;
	return cost_ns > HWBP_SHARE_NS / HWBP_RATE_MOST ? HWBP_SHARE_NS / cost_ns : HWBP_RATE_MOST;
}

#endif
