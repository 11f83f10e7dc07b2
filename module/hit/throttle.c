// SPDX-License-Identifier: GPL-2.0
/*
 * The `rate` option: a token bucket for each binding and CPU, so that no watch starves a CPU.
 * Tokens are handed out in batches, so that most hits need no clock. A bucket lasts until the watch
 * is reset, however often the watch loses its slots.
 *
 * The default is there to protect the machine, and is no quota. Hits that slow only the task that
 * makes them cost no tokens, and those that a filter drops cost few.
 *
 * Buckets alone would let the load grow with the number of bindings. So all watches with the
 * default rate also draw on one budget of the CPU's time. While that is overdrawn, each gets a
 * fraction of its rate: hot ones are paused, and one with few hits still misses none.
 *
 * Buckets and budgets hold time. Each is kept as the moment at which it was, or will be, empty.
 */
#include <linux/math64.h>
#include <linux/sched/rt.h>
#include "gap.h"
#include "rate.h"

#define BATCH_MAX		256U
#define THROTTLE_MIN_NS		(100 * NSEC_PER_MSEC)

#define STORM_MEMORY_SECONDS	60U
#define BURST_CPU_NS		(2500LL * NSEC_PER_MSEC)
#define BURST_HITS_MAX		200000ULL
#define OVERDRAWN_DIVISOR	32U
#define FILTERED_PER_TOKEN	8

#define TICK_OVERDUE_NS		(50 * NSEC_PER_MSEC)
#define YOUNG_TASK_NS		(500 * NSEC_PER_MSEC)

/**
 * struct throttle_class - what the default rate allows. Indexed by &hwbp_rule.is_heavy
 * @one: a binding gets one part in this many of a CPU's time
 * @all: the same for all bindings of the class together
 * @margin: how many times its estimate a hit may really cost. The estimate leaves out decoding,
 *	sources' moves, and what a trap does to caches and TLBs
 * @wide_margin: the same for memory that both tasks and interrupts touch, where a watch can slow
 *	the whole machine, and so it is safer to charge too much
 */
struct throttle_class {
	u32 one, all, margin, wide_margin;
};

static const struct throttle_class throttle_classes[] = {
	[false] = { .one = HWBP_RATE_SHARE, .all = 8, .margin = 4, .wide_margin = 16 },
	[true] = { .one = 2, .all = 2, .margin = 2, .wide_margin = 2 },
};

struct throttle_budget {
	s64 empty_at;
	u64 charged_at;
};

static DEFINE_PER_CPU(struct throttle_budget [ARRAY_SIZE(throttle_classes)], throttle_budgets);

static const struct throttle_class *throttle_class_of(const struct hwbp_rule *rule)
{
	return &throttle_classes[rule->is_heavy];
}

static struct throttle_budget *throttle_budget_of(const struct hwbp_rule *rule)
{
	return raw_cpu_ptr(&throttle_budgets[rule->is_heavy]);
}

static s64 throttle_budget_depth(const struct hwbp_rule *rule)
{
	return BURST_CPU_NS * throttle_class_of(rule)->all;
}

static u32 throttle_default_rate(const struct hwbp_rule *rule, u32 cost_ns)
{
	return hwbp_rate_for_cost(cost_ns) * (HWBP_RATE_SHARE / throttle_class_of(rule)->one);
}

/* The time in which @rate earns @tokens. */
static s64 throttle_price(u64 tokens, u32 rate)
{
	return div_u64(tokens * NSEC_PER_SEC, rate);
}

/* Near enough, and one word on any CPU. */
static u32 throttle_seconds(u64 ns)
{
	return ns >> 30;
}

/* Has any CPU paused the watch lately? */
static bool throttle_in_storm(const struct hwbp_rule *rule, u64 now)
{
	return throttle_seconds(now) < READ_ONCE(rule->storm_ends);
}

u32 hwbp_throttle_first_rate(u32 wanted)
{
	if (wanted != HWBP_RATE_DEFAULT)
		return wanted;
	return hwbp_rate_for_cost(hwbp_cost_guess(hwbp_arch_trap_ns()));
}

/* A new hunt is not to pay for one that is over. A storm that goes on gets no second burst. */
static void throttle_renew_budget(const struct hwbp_rule *rule, u64 now)
{
	const struct hwbp_cpu_binding *binding;

	hwbp_for_each_binding(binding) {
		const struct hwbp_rule *other = binding->account->rule;

		if (other->spec->rate == HWBP_RATE_DEFAULT && other->is_heavy == rule->is_heavy &&
		    throttle_in_storm(other, now))
			return;
	}
	throttle_budget_of(rule)->empty_at = now - throttle_budget_depth(rule);
}

void hwbp_throttle_start(struct hwbp_account *account)
{
	struct hwbp_bucket *bucket = &account->bucket;
	struct hwbp_rule *rule = account->rule;
	const u64 now = local_clock();

	if (bucket->rate)
		return;
	WRITE_ONCE(rule->storm_ends, 0);
	bucket->rate = rule->spec->rate;
	bucket->burst_ns = NSEC_PER_SEC;
	if (rule->spec->rate == HWBP_RATE_DEFAULT) {
		bucket->cost_ns = hwbp_cost_guess(hwbp_arch_trap_ns());
		bucket->rate = throttle_default_rate(rule, bucket->cost_ns);
		bucket->burst_ns = BURST_CPU_NS * throttle_class_of(rule)->one;
		throttle_renew_budget(rule, now);
	}
	bucket->empty_at = now - bucket->burst_ns;
}

void hwbp_throttle_reset(struct hwbp_account *account)
{
	account->bucket = (struct hwbp_bucket) {};
	account->tokens = 0;
}

bool hwbp_throttle_is_strained(const struct hwbp_account *account)
{
	const struct hwbp_rule *rule = account->rule;
	s64 strained_until = READ_ONCE(account->bucket.strained_until);

	if (rule->spec->rate == HWBP_RATE_DEFAULT)
		strained_until = max(strained_until, READ_ONCE(throttle_budget_of(rule)->empty_at) +
						     throttle_budget_depth(rule) / 2);
	return (s64)local_clock() < strained_until;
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
	bucket->rate = throttle_default_rate(account->rule, bucket->cost_ns);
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

/*
 * Who pays for the next batch? Memory that every task touches slows each of them "harmlessly", and
 * so the whole machine. The signs are hits in interrupts as well, and hits by tasks that have only
 * just started, which are steps of some larger job.
 */
static enum hwbp_payer throttle_choose_payer(struct hwbp_account *account, u64 now)
{
	struct hwbp_bucket *bucket = &account->bucket;

	bucket->in_interrupt = bucket->in_interrupt << 1 | (hwbp_hit_context() != HWBP_CTX_TASK);
	if (!throttle_is_harmless(account, now))
		return HWBP_PAYER_BOTH;
	if (!bucket->in_interrupt && bucket->runtime >= YOUNG_TASK_NS)
		return HWBP_PAYER_NONE;
	if (throttle_budget_of(account->rule)->empty_at > (s64)now ||
	    throttle_in_storm(account->rule, now))
		return HWBP_PAYER_BOTH;
	return HWBP_PAYER_BUDGET;
}

/* The batch cost no less than its estimate, and no more than the time that has passed. */
static void throttle_charge_budget(const struct hwbp_account *account, u32 filtered, u64 now)
{
	const struct throttle_class *class = throttle_class_of(account->rule);
	struct throttle_budget *budget = throttle_budget_of(account->rule);
	const s64 depth = throttle_budget_depth(account->rule);
	const u64 cost_ns = NSEC_PER_SEC / (class->one * account->bucket.rate);
	const u32 hits = max(account->bucket.batch, 1U);
	/* Has a batch ended in a task since one ended in an interrupt? */
	const bool is_mixed = account->bucket.in_interrupt & (account->bucket.in_interrupt + 1);
	const u32 margin = is_mixed ? class->wide_margin : class->margin;
	const u64 ns = clamp(now - budget->charged_at, cost_ns * hits,
			     cost_ns * (filtered + margin * (hits - filtered)));
	const s64 empty_at = max_t(s64, budget->empty_at, now - depth) + ns * class->all;

	budget->charged_at = now;
	WRITE_ONCE(budget->empty_at, min_t(s64, empty_at, now + depth));
}

/* For the default rate: settle the batch that has ended. */
static void throttle_settle(struct hwbp_account *account, u64 now)
{
	struct hwbp_bucket *bucket = &account->bucket;
	const u32 filtered = min_t(u64, account->counts.filtered - bucket->filtered, bucket->batch);
	/* They have no reader to pay for. */
	const u32 refund = filtered - DIV_ROUND_UP(filtered, FILTERED_PER_TOKEN);

	if (bucket->cost_ns)
		throttle_learn(account, now);
	if (bucket->payer != HWBP_PAYER_NONE)
		throttle_charge_budget(account, filtered, now);
	if (bucket->payer == HWBP_PAYER_BOTH)
		bucket->empty_at -= throttle_price(refund, bucket->rate);
	bucket->payer = throttle_choose_payer(account, now);
	bucket->gaps = account->counts.gaps;
	bucket->filtered = account->counts.filtered;
}

/* Take a batch out of the bucket. Returns its size, which is 0 if the bucket is empty. */
static u32 throttle_draw(struct hwbp_account *account, u64 now)
{
	struct hwbp_bucket *bucket = &account->bucket;
	const struct hwbp_rule *rule = account->rule;
	u32 rate = bucket->rate, tokens = BATCH_MAX;
	s64 depth = bucket->burst_ns;

	if (rule->spec->rate != HWBP_RATE_DEFAULT) {
		tokens = min(tokens, rate / 16 + 1);
	} else if (throttle_budget_of(rule)->empty_at > (s64)now) {
		rate /= OVERDRAWN_DIVISOR;
		depth = min(depth, (s64)OVERDRAWN_DIVISOR * NSEC_PER_SEC);
	} else if (!rule->is_heavy) {
		depth = min(depth, throttle_price(BURST_HITS_MAX, rate));
	}
	/* Or a storm would flare up whenever it moved to a CPU that has had time to save. */
	if (throttle_in_storm(rule, now))
		depth = NSEC_PER_SEC;
	bucket->empty_at = clamp_t(s64, bucket->empty_at, now - depth, now);
	tokens = min_t(u64, tokens, mul_u64_u32_div(now - bucket->empty_at, rate, NSEC_PER_SEC));
	bucket->empty_at += throttle_price(tokens, rate);
	WRITE_ONCE(bucket->strained_until, bucket->empty_at + depth / 2);
	return tokens;
}

/* End the throttles that are due. Returns how long until the next is, or 0 if there is none. */
static u64 throttle_resume(bool by_timer)
{
	u64 now = local_clock(), next = U64_MAX;
	struct hwbp_cpu_binding *binding;

	hwbp_for_each_binding(binding) {
		struct hwbp_account *account = binding->account;

		if (account->off != HWBP_OFF_THROTTLED)
			continue;
		if (account->off_until <= now)
			hwbp_gap_unpark(account);
		else
			next = min(next, account->off_until - now);
	}
	return next == U64_MAX ? 0 : next;
}

void hwbp_throttle_refill(struct hwbp_account *account)
{
	struct hwbp_bucket *bucket = &account->bucket;
	u64 now;

	if (bucket->rate == HWBP_RATE_OFF) {
		account->tokens = S32_MAX;
		return;
	}
	now = local_clock();
	if (account->rule->spec->rate == HWBP_RATE_DEFAULT)
		throttle_settle(account, now);
	/* The batch's first token pays for this hit. */
	bucket->batch = bucket->payer == HWBP_PAYER_BOTH ? throttle_draw(account, now) : BATCH_MAX;
	account->tokens = bucket->batch;
	if (account->tokens || !hwbp_gap_park(account, HWBP_OFF_THROTTLED))
		return;
	WRITE_ONCE(account->rule->storm_ends, throttle_seconds(now) + STORM_MEMORY_SECONDS);
	account->off_until = account->off_since +
			     max_t(u64, THROTTLE_MIN_NS, NSEC_PER_SEC / bucket->rate + 1);
	hwbp_gap_end_later(HWBP_OFF_THROTTLED, throttle_resume);
}
