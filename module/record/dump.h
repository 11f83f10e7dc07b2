/* SPDX-License-Identifier: GPL-2.0 */
/* dump=oops: printing watches' latest events when the kernel dies. */
#ifndef HWBP_RECORD_DUMP_H
#define HWBP_RECORD_DUMP_H

#include "recent.h"

/* With the commands lock. The first returns false if there is no memory; the second takes any. */
bool hwbp_dump_add(const struct hwbp_recent *recent);
void hwbp_dump_remove(const struct hwbp_recent *recent);

int hwbp_dump_init(void);
void hwbp_dump_exit(void);

#endif
