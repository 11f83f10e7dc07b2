/* SPDX-License-Identifier: GPL-2.0 */
/* The `action` option. */
#ifndef HWBP_ACTION_H
#define HWBP_ACTION_H

#include "record/hit.h"

/* In the handler, for a kept hit. @regs is as for hwbp_deliver(), and @story may be NULL. */
void hwbp_action_run(enum hwbp_action action, const struct hwbp_hit *hit,
		     const struct hwbp_story *story, const struct pt_regs *regs);

int hwbp_action_init(void);
void hwbp_action_exit(void);

#endif
