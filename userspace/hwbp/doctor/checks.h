/* SPDX-License-Identifier: GPL-2.0 */
/* Each check is a probe, which gathers facts and decides nothing, and a pure verdict on them. */
#ifndef HWBP_DOCTOR_CHECKS_H
#define HWBP_DOCTOR_CHECKS_H

#include "facts.h"
#include "verdict.h"

/* A probe has a process to itself (see isolate.h), which is killed at @deadline, by now(). */
typedef void probe_fn(const struct board *board, double deadline, union facts *facts);
typedef void judge_fn(const struct board *board, const union facts *facts, struct verdict *verdict);

probe_fn probe_setup, probe_firing, probe_livelock, probe_accounting, probe_tracepoint,
	 probe_text_poke, probe_coresight;

judge_fn judge_setup, judge_firing, judge_livelock, judge_accounting, judge_sample_ip,
	 judge_call_chain, judge_text_poke, judge_coresight;

#endif
