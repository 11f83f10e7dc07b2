/* SPDX-License-Identifier: GPL-2.0 */
/* Between the shared code in this folder and the ports that use it. */
#ifndef HWBP_TRAP_AFTER_HANDLER_H
#define HWBP_TRAP_AFTER_HANDLER_H

#include "hit/account.h"

/* From the port: may @addr be read without side effects? Any context. */
bool hwbp_port_is_ram(unsigned long addr);

/* From the port: put the length of a piece into perf's copy of a slot. */
void hwbp_port_set_len(struct arch_hw_breakpoint *info, unsigned int len);

/* From the port: has this exception been a hit of @binding already, through another slot? */
bool hwbp_port_is_repeat(struct hwbp_cpu_binding *binding, struct pt_regs *regs);

/* From the port: the pc of the access. What cannot be told of it stays as it is in @span. */
unsigned long hwbp_port_find_access(const struct pt_regs *regs, struct hwbp_span *span);

/* In the handler. The binding that @event's exception is a hit of, or NULL. */
struct hwbp_cpu_binding *hwbp_hit_binding(const struct perf_event *event, struct pt_regs *regs);

/* In the handler. Returns true if the hit needed only counting, and has had it. */
bool hwbp_handle_count(struct hwbp_cpu_binding *binding);

/* perf's handler for the slots that watch data. */
void hwbp_watchpoint_handler(struct perf_event *event, struct perf_sample_data *data,
			     struct pt_regs *regs);

#endif
