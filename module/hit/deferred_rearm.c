// SPDX-License-Identifier: GPL-2.0
/*
 * The deferred re-arm: the way past an access that can be neither emulated nor stepped.
 *
 * The livelock. On ARM a watchpoint fires before its access, and fires again when the handler
 * returns. So the handler parks the slot, and something must turn it on again later. An irq_work
 * looks right for that. But if the interrupted code had interrupts open, the irq_work runs the
 * moment that the handler returns, still before the access. It re-arms, the access traps again,
 * and the CPU never gets any further.
 *
 * The cure. Nothing is re-armed until the interrupted code is seen to have moved on. The handler
 * notes a signature of its registers. The irq_work compares that with the registers that it has
 * interrupted itself. If they are the same, it hands over to a timer, whose wait doubles for as
 * long as nothing moves. It never queues itself again.
 *
 * Other accesses pass unseen meanwhile, so each deferral is a gap.
 */
#include <linux/hash.h>
#include <asm/irq_regs.h>
#include "gap.h"

#define RETRY_MIN_NS	(20 * NSEC_PER_USEC)
#define STALLS_MAX	8U			/* each doubles the wait */
#define STALLS_DECAY_NS	(20 * NSEC_PER_MSEC)

/* Used only on its own CPU, in hard interrupts or the handler. */
struct rearm_cpu {
	/* What the last look for progress interrupted, and how often that was the same. */
	u64 signature, looked;
	unsigned int stalls;
};

static DEFINE_PER_CPU(struct rearm_cpu, rearm_cpu);

u64 hwbp_signature(const struct pt_regs *regs)
{
	const unsigned long *words = (const unsigned long *)regs;
	u64 signature = 0;
	unsigned int i;

	for (i = 0; i != HWBP_ARCH_STATE_REGS; i++)
		signature = ror64(signature, 29) * GOLDEN_RATIO_64 + words[i];
	return signature;
}

static bool rearm_is_preemptible(enum hwbp_context context)
{
	return (context == HWBP_CTX_TASK && IS_ENABLED(CONFIG_PREEMPTION)) ||
	       (context == HWBP_CTX_SOFTIRQ && IS_ENABLED(CONFIG_PREEMPT_RT));
}

/* @last may be another CPU's. A task that has slept since has retired the access. */
static bool rearm_take_repeat(struct hwbp_deferral *last, u64 signature)
{
	return READ_ONCE(last->task) == current && READ_ONCE(last->sleeps) == current->nvcsw &&
	       READ_ONCE(last->signature) == signature &&
	       cmpxchg(&last->task, current, NULL) == current;
}

bool hwbp_rearm_is_repeat(struct hwbp_account *account, const struct pt_regs *regs)
{
	struct hwbp_cpu_binding __percpu *cpus = account->binding->shared->cpus;
	u64 signature = hwbp_signature(regs);
	unsigned int cpu;

	if (rearm_take_repeat(&account->deferral, signature))
		return true;
	if (!rearm_is_preemptible(hwbp_hit_context()))
		return false;
	/* A task that was preempted before its access may go on here. */
	for_each_possible_cpu(cpu)
		if (rearm_take_repeat(&per_cpu_ptr(cpus, cpu)->account->deferral, signature))
			return true;
	return false;
}

/* Can the access still be waiting, though this interrupt came in other code? */
static bool rearm_may_be_buried(const struct hwbp_deferral *hit)
{
	if (!hit->interruptible)
		return false;
	if (hit->context == HWBP_CTX_TASK && in_serving_softirq())
		return true;
	/* Its task was preempted, or is in preempt_schedule_irq() on the way there or back. */
	return rearm_is_preemptible(hit->context) &&
	       (READ_ONCE(hit->task) != current || (preempt_count() & PREEMPT_MASK));
}

/*
 * Re-arm the deferred watches whose access is not what @signature interrupted, or all if @give_up.
 * Returns true if some must wait.
 */
static bool rearm_retired(u64 signature, bool give_up)
{
	struct hwbp_cpu_binding *binding;
	bool waiting = false;

	hwbp_for_each_binding(binding) {
		struct hwbp_account *account = binding->account;
		struct hwbp_deferral *hit = &account->deferral;
		bool stuck = hit->signature == signature;

		if (account->off != HWBP_OFF_DEFERRED)
			continue;
		if (stuck && !give_up) {
			waiting = true;
			continue;
		}
		if (!stuck && !rearm_may_be_buried(hit))
			WRITE_ONCE(hit->task, NULL);
		hwbp_gap_unpark(account);
	}
	return waiting;
}

/* Has the interrupted code stood still since the last look? */
static bool rearm_look(struct rearm_cpu *rearm)
{
	const struct pt_regs *regs = get_irq_regs();
	u64 signature = regs ? hwbp_signature(regs) : 0;
	u64 now = local_clock();
	bool stalled = signature == rearm->signature && now - rearm->looked < STALLS_DECAY_NS;

	rearm->stalls = stalled ? min(rearm->stalls + 1, STALLS_MAX) : 0;
	rearm->signature = signature;
	rearm->looked = now;
	return stalled;
}

static u64 rearm_resume(bool by_timer)
{
	struct rearm_cpu *rearm = this_cpu_ptr(&rearm_cpu);

	/*
	 * If the way out of an interrupt touches the target, each re-arm causes the next hit. Each
	 * of those retires, but the code below never runs: that too must wait for the timer. A loop
	 * that polls the target also looks like no progress, so the wait has an end.
	 */
	if ((rearm_look(rearm) && !by_timer) ||
	    rearm_retired(rearm->signature, by_timer && rearm->stalls == STALLS_MAX))
		return RETRY_MIN_NS << rearm->stalls;
	return 0;
}

void hwbp_rearm_defer(struct hwbp_account *account, const struct pt_regs *regs)
{
	struct hwbp_deferral *hit = &account->deferral;

	if (!hwbp_gap_park(account, HWBP_OFF_DEFERRED))
		return;
	WRITE_ONCE(hit->task, current);
	WRITE_ONCE(hit->sleeps, current->nvcsw);
	WRITE_ONCE(hit->signature, hwbp_signature(regs));
	hit->context = hwbp_hit_context();
	hit->interruptible = hwbp_arch_is_interruptible(regs);
	hwbp_gap_end_later(HWBP_OFF_DEFERRED, rearm_resume);
}
