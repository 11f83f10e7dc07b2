// SPDX-License-Identifier: GPL-2.0
/*
 * The `rate` option: a token bucket for each watch and CPU, so that no watch starves a CPU. Tokens
 * are handed out in batches, so that most hits need no clock.
 *
 * The default is there to protect the machine, and is no quota. Hits that slow only the task that
 * makes them cost no tokens, and those that a filter drops cost few.
 */
#include <linux/math64.h>
#include <linux/sched/clock.h>
#include <linux/sched/rt.h>

#include "kernel/compat/core.h"
#include "gap.h"
#include "rate.h"
#include "throttle.h"

#define BATCH_MAX		256U
#define THROTTLE_MIN_NS		(100 * NSEC_PER_MSEC)

#define STORM_MEMORY_SECONDS	60U
#define DEFAULT_BURST_SECONDS	160U
#define DEFAULT_BURST_MAX	200000U
#define TICK_OVERDUE_NS		(50 * NSEC_PER_MSEC)
#define FILTERED_PER_TOKEN	8

/* The handler may start no timer, so it has the irq_work do that. */
struct throttle_cpu {
	struct irq_work work;
	struct hrtimer timer;
};

static DEFINE_PER_CPU(struct throttle_cpu, throttle_cpu);

u32 hwbp_throttle_first_rate(u32 wanted)
{
	if (wanted != HWBP_RATE_DEFAULT)
		return wanted;
	return hwbp_rate_for_cost(hwbp_cost_guess(hwbp_arch_trap_ns()));
}

void hwbp_throttle_start(struct hwbp_account *account)
{
	struct hwbp_bucket *bucket = &account->bucket;
	const u32 wanted = account->rule->rate;

	*bucket = (struct hwbp_bucket) {
		.rate = hwbp_throttle_first_rate(wanted),
		.size = wanted,
		.refilled = local_clock(),
		.gaps = account->counts.gaps,
		.filtered = account->counts.filtered,
	};
	if (wanted == HWBP_RATE_DEFAULT) {
		bucket->size = min(bucket->rate * DEFAULT_BURST_SECONDS, DEFAULT_BURST_MAX);
		bucket->cost_ns = hwbp_cost_guess(hwbp_arch_trap_ns());
	}
	bucket->saved = bucket->size;
	account->tokens = 0;
	WRITE_ONCE(account->rule->storm_ends, 0);
}

/* The last hit of each batch is timed. The handler cannot time its own exception. */
static void throttle_learn(struct hwbp_account *account, u64 now)
{
	const u64 *passed = account->counts.passed;
	struct hwbp_bucket *bucket = &account->bucket;
	u64 ns = hwbp_arch_trap_ns();

	if (passed[HWBP_PASS_EMULATED] < passed[HWBP_PASS_STEPPED] + passed[HWBP_PASS_DEFERRED])
		ns *= 2;
	if (bucket->recording_since)
		ns += now - bucket->recording_since;
	bucket->recording_since = 0;
	bucket->cost_ns = hwbp_cost_blend(bucket->cost_ns, ns);
	bucket->rate = hwbp_rate_for_cost(bucket->cost_ns);
}

/* A task that can be preempted still holds up everybody, if a grace period is waiting for it. */
static bool throttle_blocks_rcu(void)
{
#ifdef CONFIG_PREEMPT_RCU
	return READ_ONCE(current->rcu_read_unlock_special.s);
#else
	return false;
#endif
}

/*
 * Does this hit hold up nobody but its own task? Then the scheduler is the throttle. Its tick must
 * be running, or nobody could ask for the CPU. A reader may be feeding itself, and an access that
 * is deferred may be making no progress.
 */
static bool throttle_is_harmless(struct hwbp_account *account, u64 now)
{
	const u64 runtime = READ_ONCE(current->se.sum_exec_runtime);
	struct hwbp_bucket *bucket = &account->bucket;

	if (runtime != bucket->runtime) {
		bucket->runtime = runtime;
		bucket->ticked = now;
	}
	return hwbp_hit_context() == HWBP_CTX_TASK && !need_resched() && !rt_prio(current->prio) &&
	       !is_idle_task(current) && now - bucket->ticked < TICK_OVERDUE_NS &&
	       current != READ_ONCE(hwbp_last_reader) && account->counts.gaps == bucket->gaps &&
	       !throttle_blocks_rcu();
}

/* For the default rate. Returns true if the next batch is free. */
static bool throttle_settle(struct hwbp_account *account, u64 now)
{
	struct hwbp_bucket *bucket = &account->bucket;
	const u32 filtered = account->counts.filtered - bucket->filtered;

	/* They have no reader to pay for. */
	if (!bucket->is_free)
		bucket->saved = min(bucket->size, bucket->saved + filtered -
						  DIV_ROUND_UP(filtered, FILTERED_PER_TOKEN));
	bucket->is_free = throttle_is_harmless(account, now);
	bucket->gaps = account->counts.gaps;
	bucket->filtered = account->counts.filtered;
	return bucket->is_free;
}

/* Near enough, and one word on any CPU. */
static u32 throttle_seconds(u64 ns)
{
	return ns >> 30;
}

void hwbp_throttle_refill(struct hwbp_account *account)
{
	struct hwbp_bucket *bucket = &account->bucket;
	u64 now, earned;

	if (bucket->rate == HWBP_RATE_OFF) {
		account->tokens = S32_MAX;
		return;
	}

	now = local_clock();
	if (bucket->cost_ns)
		throttle_learn(account, now);
	if (account->rule->rate == HWBP_RATE_DEFAULT && throttle_settle(account, now)) {
		account->tokens = BATCH_MAX;
		return;
	}

	earned = mul_u64_u32_div(now - bucket->refilled, bucket->rate, NSEC_PER_SEC);
	if (earned >= bucket->size - bucket->saved) {
		bucket->saved = bucket->size;
		bucket->refilled = now;
	} else {
		bucket->saved += earned;
		bucket->refilled += div_u64(earned * NSEC_PER_SEC, bucket->rate);
	}

	/* Or a storm would flare up whenever it moved to a CPU that has had time to save. */
	if (throttle_seconds(now) < READ_ONCE(account->rule->storm_ends))
		bucket->saved = min(bucket->saved, bucket->rate);

	/* The batch's first token pays for this hit. */
	account->tokens = min3(bucket->saved, bucket->size / 16 + 1, BATCH_MAX);
	bucket->saved -= account->tokens;
	if (account->tokens || !hwbp_gap_park(account, HWBP_OFF_THROTTLED))
		return;
	WRITE_ONCE(account->rule->storm_ends, throttle_seconds(now) + STORM_MEMORY_SECONDS);
	account->off_until = account->off_since +
			     max_t(u64, THROTTLE_MIN_NS, NSEC_PER_SEC / bucket->rate + 1);
	irq_work_queue(this_cpu_ptr(&throttle_cpu.work));
}

/* End the throttles that are due. Returns how long until the next is, or 0 if there is none. */
static u64 throttle_resume(void)
{
	u64 now = local_clock(), next = U64_MAX;
	struct hwbp_cpu_binding *binding;
	struct hwbp_quiet quiet;

	hwbp_arch_quiet_begin(&quiet);
	hwbp_for_each_binding(binding) {
		struct hwbp_account *account = binding->account;

		if (account->off != HWBP_OFF_THROTTLED)
			continue;
		if (account->off_until <= now)
			hwbp_gap_unpark(account);
		else
			next = min(next, account->off_until - now);
	}
	hwbp_arch_quiet_end(&quiet);
	return next == U64_MAX ? 0 : next;
}

static void throttle_work(struct irq_work *work)
{
	u64 next = throttle_resume();

	if (next)
		hwbp_gap_timer_start(this_cpu_ptr(&throttle_cpu.timer), next);
}

static enum hrtimer_restart throttle_timer(struct hrtimer *timer)
{
	return hwbp_gap_timer_again(timer, throttle_resume());
}

void hwbp_throttle_cpu_up(unsigned int cpu)
{
	struct throttle_cpu *throttle = per_cpu_ptr(&throttle_cpu, cpu);

	throttle->work = IRQ_WORK_INIT_HARD(throttle_work);
	hrtimer_setup(&throttle->timer, throttle_timer, CLOCK_MONOTONIC, HWBP_GAP_TIMER_MODE);
}

void hwbp_throttle_cpu_down(unsigned int cpu)
{
	struct throttle_cpu *throttle = per_cpu_ptr(&throttle_cpu, cpu);

	irq_work_sync(&throttle->work);
	hrtimer_cancel(&throttle->timer);
}
