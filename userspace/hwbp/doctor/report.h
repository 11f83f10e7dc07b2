/* SPDX-License-Identifier: GPL-2.0 */
/* The verdicts, as KTAP while they come or as one JSON object at the end. */
#ifndef HWBP_DOCTOR_REPORT_H
#define HWBP_DOCTOR_REPORT_H

#include <sys/utsname.h>

#include "verdict.h"

struct report {
	struct json *root, *checks;	/* NULL for KTAP */
	unsigned int number;
	unsigned int totals[OUTCOMES];
};

void report_begin(struct report *report, bool json, const struct utsname *kernel,
		  unsigned int checks);
void report_check(struct report *report, const char *name, const struct verdict *verdict);
void report_end(struct report *report);

#endif
