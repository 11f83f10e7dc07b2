/* SPDX-License-Identifier: GPL-2.0 */
/* From a report that names only an address to that memory in the running kernel. */
#ifndef HWBP_WHATIS_VICTIM_H
#define HWBP_WHATIS_VICTIM_H

#include "crash.h"

struct victim {
	uint64_t address;	/* as it is now */
	bool was_freed;		/* it held the poison of a free slab object */
	char *how;		/* it was found, to be freed; or NULL */
};

/* @is_of_other_kernel as log_is_of_other_kernel(). Returns 0, or -1 after saying why. */
int victim_find(struct victim *victim, const struct crash *crash, bool is_of_other_kernel);

#endif
