/* SPDX-License-Identifier: GPL-2.0 */
/* What a check concludes. A zeroed verdict is a pass. */
#ifndef HWBP_DOCTOR_VERDICT_H
#define HWBP_DOCTOR_VERDICT_H

#include "lib/util.h"

#define VERDICT_TEXT_SIZE	320	/* longer text is cut short */
#define VERDICT_FINDINGS_MAX	24
#define VERDICT_FEATURES_MAX	16
#define FEATURE_LACKS_MAX	3

enum outcome { OUTCOME_PASS, OUTCOME_FAIL, OUTCOME_SKIP, OUTCOMES };

struct finding {
	bool is_fault;			/* otherwise a note: a limit worth knowing */
	char cause[VERDICT_TEXT_SIZE];
	const char *remedy;
};

struct feature {
	const char *name;
	const char *lacks[FEATURE_LACKS_MAX + 1];	/* kernel options, up to a NULL */
};

struct verdict {
	enum outcome outcome;
	const char *state;		/* one word for scripts, or NULL */
	char summary[VERDICT_TEXT_SIZE];
	struct finding findings[VERDICT_FINDINGS_MAX];
	size_t count;
	struct feature features[VERDICT_FEATURES_MAX];
	size_t feature_count;
};

__printf(2, 3) void verdict_summary(struct verdict *verdict, const char *fmt, ...);

/* The check could not be made, or not all of it. A fault outweighs this. */
__printf(2, 3) void verdict_skip(struct verdict *verdict, const char *fmt, ...);

/* @fmt gives the cause. @remedy is not copied. */
__printf(3, 4) void verdict_fault(struct verdict *verdict, const char *remedy,
				  const char *fmt, ...);
__printf(3, 4) void verdict_note(struct verdict *verdict, const char *remedy, const char *fmt, ...);

/* The attempt to use @what through perf ended in @err. Some errors are only a skip. */
void verdict_refused(struct verdict *verdict, const char *what, int err);

#endif
