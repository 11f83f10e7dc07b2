/* SPDX-License-Identifier: GPL-2.0 */
/* What the kernel's report of a corruption tells by itself. It asks nothing of the running one. */
#ifndef HWBP_WHATIS_CRASH_H
#define HWBP_WHATIS_CRASH_H

#include "oops.h"

/* The strings are owned, and all may be NULL. */
struct crash {
	bool is_found;
	char *story;		/* what has happened, in one line */
	const char *advice;	/* what that means, and what else to try, in lines; not owned */

	/* Watches that the report is enough for, best first. */
	char *heap;		/* on the objects of the function that allocated the victim */
	char *watch;		/* on the victim's place */
	char *suspect;		/* on all objects of the driver that ran into the damage */
	char *sample;		/* on the place in a few objects of a cache that everyone uses */
	char *module;		/* which @watch or @sample needs to be loaded */

	uint64_t address;	/* the damaged bytes, in the report's boot; or 0 */
	unsigned int length;
	char *witness;		/* text that only the log of that boot has */
	uint64_t image;		/* where the kernel was in that boot, if a panic told; or 0 */
	bool has_more;		/* the log has another report */
	bool is_oops;
	struct oops oops;
};

/*
 * The first report in @log, which is from log_clean(). A mere warning, such as that of a reference
 * count, is taken only if there is no report that names memory.
 */
void crash_parse(struct crash *crash, const char *log);
void crash_free(struct crash *crash);

#endif
