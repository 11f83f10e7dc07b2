/* SPDX-License-Identifier: GPL-2.0 */
/* Each check is a probe, which gathers facts and decides nothing, and a pure verdict on them. */
#ifndef HWBP_DOCTOR_CHECKS_H
#define HWBP_DOCTOR_CHECKS_H

#include "facts.h"
#include "verdict.h"

/* A probe has a process to itself (see isolate.h), which is killed at @deadline, by now(). */
typedef void (*probe_t)(const struct board *board, double deadline, union facts *facts);
typedef void (*judge_t)(const struct board *board, const union facts *facts,
			struct verdict *verdict);

void probe_setup(const struct board *board, double deadline, union facts *facts);
void probe_firing(const struct board *board, double deadline, union facts *facts);
void probe_livelock(const struct board *board, double deadline, union facts *facts);
void probe_accounting(const struct board *board, double deadline, union facts *facts);
void probe_tracepoint(const struct board *board, double deadline, union facts *facts);
void probe_text_poke(const struct board *board, double deadline, union facts *facts);
void probe_coresight(const struct board *board, double deadline, union facts *facts);

void judge_setup(const struct board *board, const union facts *facts, struct verdict *verdict);
void judge_firing(const struct board *board, const union facts *facts, struct verdict *verdict);
void judge_livelock(const struct board *board, const union facts *facts, struct verdict *verdict);
void judge_accounting(const struct board *board, const union facts *facts, struct verdict *verdict);
void judge_sample_ip(const struct board *board, const union facts *facts, struct verdict *verdict);
void judge_call_chain(const struct board *board, const union facts *facts, struct verdict *verdict);
void judge_text_poke(const struct board *board, const union facts *facts, struct verdict *verdict);
void judge_coresight(const struct board *board, const union facts *facts, struct verdict *verdict);

struct option_info {
	const char *name;
	bool required;
	const char *loss;	/* for a note; NULL if the table of features says enough */
};

extern const struct option_info kernel_options[KERNEL_OPTIONS];

/* A part of judge_setup(). */
void judge_features(const struct board *board, const struct setup_facts *setup,
		    struct verdict *verdict);

#endif
