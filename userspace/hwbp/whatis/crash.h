/* SPDX-License-Identifier: GPL-2.0 */
/* What the kernel's report of a corruption tells by itself. It asks nothing of the running one. */
#ifndef HWBP_WHATIS_CRASH_H
#define HWBP_WHATIS_CRASH_H

#include "oops.h"

enum crash_kind {
	CRASH_NONE,
	CRASH_OOPS,
	CRASH_KASAN,
	CRASH_SLUB,
	CRASH_LIST,
	CRASH_STACK,
};

/* The strings are owned, and all may be NULL. */
struct crash {
	enum crash_kind kind;
	char *story;		/* what has happened, in one line */
	char *watch;		/* if the report is enough for one */
	char *module;		/* which that needs to be loaded */
	uint64_t address;	/* or else the damaged bytes, in the report's boot; or 0 */
	unsigned int length;
	char *witness;		/* text that only the log of that boot has */
	uint64_t image;		/* where the kernel was in that boot, if a panic told; or 0 */
	bool has_more;		/* another report follows */
	struct oops oops;	/* for CRASH_OOPS */
};

/* The first report in @log, which is from log_clean(). */
void crash_parse(struct crash *crash, const char *log);
void crash_free(struct crash *crash);

#endif
