// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel cannot emulate larx and stcx. When one hits, it disables the event on that CPU, and
 * calls no handler. So we look for such events, count the time as a gap, and enable them again.
 */
#include <linux/workqueue.h>
#include "arch/trap_after/handler.h"
#include "hit/gap.h"
#include "kernel/locks.h"

#define ROUND_MS	100

static void reenable_all(struct work_struct *work);
static DECLARE_DELAYED_WORK(round_work, reenable_all);

/* When the last complete round began. Written under the watches lock. */
static u64 last_round;

static void schedule_round(void)
{
	queue_delayed_work(system_freezable_wq, &round_work, msecs_to_jiffies(ROUND_MS));
}

static bool is_disabled(const struct hwbp_cpu_binding *binding)
{
	unsigned int i;

	for (i = 0; i < binding->nr_events; i++)
		if (READ_ONCE(binding->events[i]->state) == PERF_EVENT_STATE_OFF)
			return true;
	return false;
}

/* Only the hypervisor can read the registers. */
enum hwbp_health hwbp_arch_audit(struct hwbp_cpu_binding *binding)
{
	struct hwbp_account *account = binding->account;

	if (account->off == HWBP_ON && is_disabled(binding)) {
		hwbp_gap_begin(account, HWBP_OFF_MISSING);
		account->off_since = max(account->audited, READ_ONCE(last_round));
		account->counts.blind_spots++;
	}
	return HWBP_HEALTH_GOOD;
}

static void open_gap(void *binding)
{
	guard(hwbp_exceptions)();
	hwbp_arch_audit(binding);
}

static void end_gap(void *data)
{
	struct hwbp_account *account = data;

	guard(hwbp_exceptions)();
	if (account->off == HWBP_OFF_MISSING) {
		hwbp_gap_end(account);
		account->audited = local_clock();
	}
}

static void reenable(struct hwbp_cpu_binding *binding, unsigned int cpu)
{
	unsigned int i;

	smp_call_function_single(cpu, open_gap, binding, true);
	for (i = 0; i < binding->nr_events; i++)
		perf_event_enable(binding->events[i]);
	smp_call_function_single(cpu, end_gap, binding->account, true);
}

static void reenable_all(struct work_struct *work)
{
	struct hwbp_cpu_binding *binding;
	u64 start = local_clock();
	unsigned int cpu;

	/* Rounds go on for as long as there is a binding, so wait for one that is coming. */
	guard(hwbp_commands)();
	guard(hwbp_watches)();
	for_each_cpu(cpu, &hwbp_cpus) {
		hlist_for_each_entry(binding, per_cpu_ptr(&hwbp_bindings, cpu), node) {
			if (is_disabled(binding))
				reenable(binding, cpu);
			schedule_round();
		}
	}
	WRITE_ONCE(last_round, start);
}

void hwbp_arch_prepare(bool for_range, bool for_user)
{
	schedule_round();
}

void hwbp_arch_cpu_up(unsigned int cpu)
{
	schedule_round();
}

void hwbp_arch_exit(void)
{
	cancel_delayed_work_sync(&round_work);
}
