/* SPDX-License-Identifier: GPL-2.0 */
/* Adding a watch for a caller that has no `control` file: a module parameter, or a driver. */
#ifndef HWBP_WATCH_API_H
#define HWBP_WATCH_API_H

#include "watches.h"

/* Takes the commands lock. A refusal goes to error_log and to the kernel's log. */
struct hwbp_watch *hwbp_watch_parse_and_add(const char *text, enum hwbp_tenure tenure);

#endif
