/* SPDX-License-Identifier: GPL-2.0 */
/* Arming a watch when slots are short. All of it needs the commands lock alone. */
#ifndef HWBP_WATCH_ROOM_H
#define HWBP_WATCH_ROOM_H

#include "watch.h"

/* Arm the watch, whose source has started, if that takes no slot from another. Returns an errno. */
int hwbp_room_find(struct hwbp_watch *watch);

/* After an ENOSPC from that. Returns it. */
int hwbp_room_refuse(struct hwbp_watch *watch, struct hwbp_refusal *why);

#endif
