// SPDX-License-Identifier: GPL-2.0
/* LKDTM's heap cases. Each has one bug. */
#include "drivers/misc/lkdtm/heap.c"

#include "peers.h"

char *lkdtm_kernel_info = "kernel";

int peer_run_lkdtm(const char *name, struct peer_result *result)
{
	const struct crashtype *type;

	for (type = crashtypes; type < crashtypes + ARRAY_SIZE(crashtypes); type++) {
		if (!sysfs_streq(name, type->name))
			continue;
		type->func();
		result->bugs = 1;
		result->caught = peer_was_reported();
		return 0;
	}
	return -ENOENT;
}

void __init peer_lkdtm_init(void)
{
	lkdtm_heap_init();
}

void __exit peer_lkdtm_exit(void)
{
	lkdtm_heap_exit();
}
