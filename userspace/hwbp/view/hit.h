/* SPDX-License-Identifier: GPL-2.0 */
/* Hits and the other events, for people. */
#ifndef HWBP_VIEW_HIT_H
#define HWBP_VIEW_HIT_H

#include <stdio.h>

#include "../data/counters.h"
#include "../data/event.h"

/* One of the module's hex values, @size bytes wide, in the most telling way. */
void value_print(FILE *out, const char *hex, uint64_t size);
void value_print_bold(FILE *out, const char *hex, uint64_t size);

/* The field of the watch's struct or array that it is about, as ".a.b[2]", to be freed; or NULL. */
char *event_field(const struct event *event, const struct counters *watch);

/* "write 0 -> 7 by sysctl[213] on CPU 1", without a newline. */
void hit_print(FILE *out, const struct record *hit, const struct counters *watch);

/* The end of that: " by sysctl[213] on CPU 1". */
void hit_print_task(FILE *out, const struct record *hit);

/* One line. @watch is NULL for an event that belongs to none. */
void event_print(FILE *out, const struct event *event, const struct counters *watch);

/* "1.5 ms" and "10,000". To be freed. */
char *duration_text(uint64_t ns);
char *count_text(uint64_t count);

#endif
