/* SPDX-License-Identifier: GPL-2.0 */
/* What to say about a field that is too long for the slots. */
#ifndef HWBP_CMD_FIT_H
#define HWBP_CMD_FIT_H

#include "request.h"

#define WATCH_LEN_MAX	32

/* For one that is longer than any watch. */
void fit_refuse(const struct request *request);

/* Hint at the longest length that fits now, if any does. */
void fit_suggest(const struct request *request);

#endif
