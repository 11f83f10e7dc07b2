/* SPDX-License-Identifier: GPL-2.0 */
/* The last refusals, as the `error_log` file shows them. */
#ifndef HWBP_ERROR_LOG_H
#define HWBP_ERROR_LOG_H

#include <linux/seq_file.h>
#include "syntax/refusal.h"

enum hwbp_log {
	HWBP_LOG_QUIETLY,
	HWBP_LOG_ALOUD,		/* also in dmesg, for a caller that has no file to look at */
	HWBP_LOG_UNPRIVILEGED,	/* any user can provoke it: it pushes out only others of its kind */
};

/* Sleeps, as do the others. Keep the refusal of @command, in place of the oldest if need be. */
void hwbp_error_log(enum hwbp_log how, const char *command, const struct hwbp_refusal *why);

int hwbp_error_log_show(struct seq_file *m, void *unused);
void hwbp_error_log_clear(void);

#endif
