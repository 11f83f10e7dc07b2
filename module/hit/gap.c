// SPDX-License-Identifier: GPL-2.0
/* Turning a watch off and on again on one CPU, and the account of that. */
#include "kernel/compat/core.h"
#include "gap.h"
#include "unseen.h"

static void gap_set_off(struct hwbp_account *account, enum hwbp_off off)
{
	int change = (off != HWBP_ON) - (account->off != HWBP_ON);

	if (change > 0)
		hwbp_last_known_suspend(account->last_known);
	else if (change < 0)
		hwbp_last_known_resume(account->last_known);
	if (account->binding->shared->is_trigger)
		atomic_add(change, &account->rule->triggers_off);
	account->off = off;
	account->hold.state = HWBP_HOLD_UNWATCHED;
}

static bool gap_is_open(const struct hwbp_account *account)
{
	return account->off != HWBP_ON && account->off != HWBP_OFF_DONE;
}

u64 hwbp_gap_open_ns(const struct hwbp_account *account)
{
	/* The clocks of two CPUs may differ by a little. */
	return gap_is_open(account) ? max_t(s64, local_clock() - account->off_since, 0) : 0;
}

void hwbp_gap_restart(struct hwbp_account *account)
{
	if (!gap_is_open(account))
		return;
	account->counts.gaps++;
	account->off_since = local_clock();
}

void hwbp_gap_begin(struct hwbp_account *account, enum hwbp_off why)
{
	gap_set_off(account, why);
	hwbp_gap_restart(account);
}

static void gap_record(struct hwbp_account *account, enum hwbp_off why, u64 ns)
{
	struct hwbp_gap gap = { .ns = ns, .why = why };

	account->counts.gap_ns += ns;
	memcpy(gap.watch, account->rule->spec->name, sizeof(gap.watch));
	hwbp_ring_note(account->rule->recent, HWBP_ENTRY_GAP, &gap, sizeof(gap));
}

void hwbp_gap_end(struct hwbp_account *account)
{
	if (gap_is_open(account))
		gap_record(account, account->off, hwbp_gap_open_ns(account));
	gap_set_off(account, HWBP_ON);
}

void hwbp_gap_found(struct hwbp_account *account)
{
	account->counts.gaps++;
	account->counts.blind_spots++;
	gap_record(account, HWBP_OFF_MISSING, local_clock() - account->audited);
}

bool hwbp_gap_park(struct hwbp_account *account, enum hwbp_off why)
{
	if (account->off != HWBP_ON)
		return false;
	hwbp_gap_begin(account, why);
	hwbp_binding_pause(account->binding, true);
	return true;
}

void hwbp_gap_unpark(struct hwbp_account *account)
{
	hwbp_binding_pause(account->binding, false);
	hwbp_gap_end(account);
}

void hwbp_gap_cancel(struct hwbp_account *account, enum hwbp_off why)
{
	if (account->off != why)
		return;
	hwbp_binding_pause(account->binding, false);
	gap_set_off(account, HWBP_ON);
}

struct gap_timer {
	struct irq_work work;
	struct hrtimer timer;
	u64 (*resume)(bool by_timer);
};

static DEFINE_PER_CPU(struct gap_timer [2], gap_timers);

static u64 gap_resume(const struct gap_timer *timer, bool by_timer)
{
	guard(hwbp_exceptions)();
	return timer->resume(by_timer);
}

static void gap_work(struct irq_work *work)
{
	struct gap_timer *timer = container_of(work, struct gap_timer, work);
	const u64 ns = gap_resume(timer, false);

	if (ns)
		hrtimer_start(&timer->timer, ns, HRTIMER_MODE_REL_PINNED_HARD);
}

static enum hrtimer_restart gap_expire(struct hrtimer *hrtimer)
{
	const u64 ns = gap_resume(container_of(hrtimer, struct gap_timer, timer), true);

	hrtimer_set_expires(hrtimer, ktime_add_ns(ktime_get(), ns));
	return ns ? HRTIMER_RESTART : HRTIMER_NORESTART;
}

void hwbp_gap_end_later(enum hwbp_off why, u64 (*resume)(bool by_timer))
{
	struct gap_timer *timer = this_cpu_ptr(&gap_timers[why == HWBP_OFF_THROTTLED]);

	timer->resume = resume;
	irq_work_queue(&timer->work);
}

#define for_each_timer(timer, cpu) \
	for (timer = per_cpu(gap_timers, cpu); timer < per_cpu(gap_timers, cpu) + 2; timer++)

void hwbp_gaps_cpu_up(unsigned int cpu)
{
	struct gap_timer *timer;

	for_each_timer(timer, cpu) {
		timer->work = IRQ_WORK_INIT_HARD(gap_work);
		hrtimer_setup(&timer->timer, gap_expire, CLOCK_MONOTONIC,
			      HRTIMER_MODE_REL_PINNED_HARD);
	}
}

void hwbp_gaps_cpu_down(unsigned int cpu)
{
	struct gap_timer *timer;

	for_each_timer(timer, cpu) {
		irq_work_sync(&timer->work);
		hrtimer_cancel(&timer->timer);
	}
}
