/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that the arm64 port changes in perf's own structures is in this folder. perf has no interface
 * for any of it. The only way in is the hook on the breakpoint PMU's add() and del(), in hook.c,
 * and everything is put back when hwbp is unloaded.
 *
 * What is changed		Why
 * event->pmu_private		It holds the event's register, which the kernel does not tell.
 * hw.info and attr.bp_addr	perf moves a breakpoint only from a task, and restores registers
 *   of our own events		from hw.info. Its spare bits hold the mask, which perf lacks.
 *				One on user space says EL1 there, or the kernel would drop its own
 *				hits. Only the register says EL0 too.
 * attr.bp_type of any		The kernel would give a trap within our mask to the nearest
 *   kernel watchpoint		watchpoint. Without R and W in its type, an event is passed over.
 * The kernel's table of	The kernel's single step can loop for ever, and hides accesses from
 *   installed events		us. A proxy takes the place of each event that would be stepped.
 * hw.info.trigger		We hand hidden and guarded events their hits, as the kernel would.
 *				In a user's watchpoint we clear it, to see that it has fired.
 *
 * Context: Exceptions off, but for the loading and the hotplug callbacks at the end.
 */
#ifndef HWBP_ARM64_PERF_H
#define HWBP_ARM64_PERF_H

#include "pass/step.h"
#include "installed.h"

DECLARE_PER_CPU(struct hwbp_guard_counts, hwbp_guard_counts);

/* The kernel steps for an event with this handler. Set before there is a proxy. */
extern perf_overflow_handler_t hwbp_default_handler;

/* Does trap/taps.c see the exceptions of watchpoints on user space? */
extern bool hwbp_user_traps_are_seen;

static inline unsigned int hwbp_proxies_per_cpu(void)
{
	return hwbp_slot_counts[HWBP_SLOT_CODE] + hwbp_slot_counts[HWBP_SLOT_DATA];
}

/* The event that @event stands for, which is itself unless it is a proxy. */
struct perf_event *hwbp_behind_proxy(struct perf_event *event);

/* Install a proxy for each event that should have one, if this CPU has any. */
void hwbp_proxies_install(void);

/* Put @event back in its proxy's place, or with NULL every event. */
void hwbp_proxies_withdraw(const struct perf_event *event);

/* Have the kernel single-step when the handler of the step slot's @proxy returns; and undo that. */
static inline void hwbp_step_proxy_lend(struct perf_event *proxy)
{
	proxy->overflow_handler = hwbp_default_handler;
}

void hwbp_step_proxy_reclaim(unsigned int slot);

/* Other users' watchpoints whose hits the kernel leaves to us. */
static inline unsigned long hwbp_others_served(const struct hwbp_installed *installed)
{
	return installed->hidden | installed->guarded[HWBP_SLOT_DATA];
}

/* Those of them that the access sets off. */
unsigned long hwbp_others_hit(const struct hwbp_decoded *decoded);

/* Those of @slots that trap any of @access. */
unsigned long hwbp_others_trapping(unsigned long slots, enum hwbp_access access);

/* Hand each of @slots its hit, as the kernel would. We must be sure to get past the instruction. */
void hwbp_others_report(enum hwbp_slot_type type, unsigned long slots, struct pt_regs *regs);

/* We cannot get past it, and our own watches are deferred. Have the kernel step it for @slots. */
void hwbp_others_yield(enum hwbp_slot_type type, unsigned long slots, struct pt_regs *regs);

int hwbp_others_init(void);
int hwbp_perf_hook(const struct hwbp_handlers *handlers);
void hwbp_perf_unhook(void);

/* While @cpu has its step slot. */
void hwbp_guard_cpu_up(unsigned int cpu);
void hwbp_guard_cpu_down(unsigned int cpu);

#endif
