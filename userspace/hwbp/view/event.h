/* SPDX-License-Identifier: GPL-2.0 */
/* One event in full: its line or JSON object, and what record=regs has added. */
#ifndef HWBP_VIEW_EVENT_H
#define HWBP_VIEW_EVENT_H

#include "summary.h"

/* It may cut the stack of @event to @depth frames, as --depth gives that. */
void event_show(FILE *out, struct event *event, const struct counters *watch, enum format format,
		size_t depth);

#endif
