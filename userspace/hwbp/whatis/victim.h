/* SPDX-License-Identifier: GPL-2.0 */
/* From a report that names only an address to that memory in the running kernel. */
#ifndef HWBP_WHATIS_VICTIM_H
#define HWBP_WHATIS_VICTIM_H

#include "crash.h"

struct victim {
	uint64_t address;	/* as it is now */
	bool was_freed;		/* it held the poison of a free slab object */
	uint64_t stale;		/* else the address of an earlier boot, if the report has one */
	char *how;		/* it was found, to be freed; or NULL */
};

/*
 * @is_of_other_kernel as log_is_of_other_kernel(). The address is 0 if the memory cannot be found.
 * Returns 0, or -1 after saying why the running kernel cannot be asked.
 */
int victim_find(struct victim *victim, const struct crash *crash, bool is_of_other_kernel);

/* Say why it has no address. */
void victim_explain(const struct victim *victim, const struct crash *crash);

#endif
