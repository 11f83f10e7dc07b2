/* SPDX-License-Identifier: GPL-2.0 */
/* Arming a watch, also when slots are short. All of it needs the commands lock alone. */
#ifndef HWBP_WATCH_ROOM_H
#define HWBP_WATCH_ROOM_H

#include "watch.h"

/*
 * Get the slots that a watch lacks, on all its CPUs or on some. One that is to have none is left
 * alone. Others may be queued afterwards: see hwbp_turns_review().
 */
int hwbp_watch_arm(struct hwbp_watch *watch, struct hwbp_refusal *why);

/* Arm a watch that is queued, at the cost of any turn that began before @before. It may fail. */
void hwbp_watch_take_turn(struct hwbp_watch *watch, u64 before);

#endif
