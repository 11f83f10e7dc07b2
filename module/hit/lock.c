// SPDX-License-Identifier: GPL-2.0
/*
 * The `unlocked` option: does the code that made a hit hold the lock? That the lock is taken proves
 * nothing, since a race is just when another has it.
 *
 * A sleeping lock names its holder. A spinlock does not, so a named one has a trigger on its locked
 * byte, through which each CPU sees itself take and drop it. What cannot be proved either way is
 * not blamed, and is counted against the verdict.
 */
#include "kernel/compat/lock.h"
#include "deliver.h"

#define UNREAD	U64_MAX	/* for a word that cannot be read: locked, by nobody that is known */

enum holding { NOT_HELD, HELD, IN_DOUBT };

static const unsigned int lock_sizes[] = {
	[HWBP_LOCK_SPIN] = sizeof(spinlock_t),
	[HWBP_LOCK_RAW_SPIN] = sizeof(raw_spinlock_t),
	[HWBP_LOCK_MUTEX] = sizeof(struct mutex),
	[HWBP_LOCK_RWSEM] = sizeof(struct rw_semaphore),
};

static bool lock_spins(enum hwbp_lock_kind kind)
{
	return kind == HWBP_LOCK_RAW_SPIN || (kind == HWBP_LOCK_SPIN && !HWBP_SPINLOCK_OWNER);
}

bool hwbp_lock_needs_trigger(const struct hwbp_lock_name *lock)
{
	return lock_spins(lock->kind) && !lock->in_object;
}

void hwbp_lock_note_store(struct hwbp_account *account, const struct hwbp_hit_info *info)
{
	struct hwbp_rule *rule = account->rule;

	if (!info->has_old || !info->has_new) {
		account->hold = (struct hwbp_hold) { HWBP_HOLD_MAYBE, 0, rule->lock_takings };
	} else if (!info->new.word[0]) {
		account->hold.state = HWBP_HOLD_NO;
	} else if (!info->old.word[0]) {
		account->hold = (struct hwbp_hold) { HWBP_HOLD_YES, hwbp_hit_context() };
		WRITE_ONCE(rule->lock_takings, rule->lock_takings + 1);
	}
}

/* Once the trigger is on. This CPU may have taken the lock before. */
static bool lock_look(const struct hwbp_binding *trigger)
{
	struct hwbp_account *account = this_cpu_ptr(trigger->cpus)->account;

	if (account->off == HWBP_ON && account->hold.state == HWBP_HOLD_UNWATCHED) {
		account->hold.takings = READ_ONCE(account->rule->lock_takings);
		account->hold.state =
			hwbp_peek(trigger->addr, 1, UNREAD) ? HWBP_HOLD_MAYBE : HWBP_HOLD_NO;
	}
	return false;
}

const struct hwbp_binding_calls hwbp_lock_calls = { .refresh = lock_look };

static enum holding lock_of_spinner(const struct hwbp_rule *rule, unsigned long lock)
{
	const enum hwbp_context context = hwbp_hit_context();
	const struct hwbp_hold *hold;

	if (!hwbp_peek(lock, 1, UNREAD))
		return NOT_HELD;
	if (!rule->lock_trigger)
		return num_online_cpus() == 1 && context == HWBP_CTX_TASK ? HELD : IN_DOUBT;
	hold = &this_cpu_ptr(rule->lock_trigger->cpus)->account->hold;
	if (hold->state == HWBP_HOLD_YES)
		return hold->context == context ? HELD : NOT_HELD;
	/* Another CPU has taken it since. */
	if (hold->state == HWBP_HOLD_MAYBE && hold->takings != READ_ONCE(rule->lock_takings))
		return NOT_HELD;
	return hold->state == HWBP_HOLD_NO ? NOT_HELD : IN_DOUBT;
}

/* On PREEMPT_RT a softirq runs as a task, and can hold such a lock. */
static enum holding lock_of_owner(unsigned long owner)
{
	const enum hwbp_context most = HWBP_SPINLOCK_OWNER ? HWBP_CTX_SOFTIRQ : HWBP_CTX_TASK;
	const u64 holder = hwbp_peek(owner, sizeof(long), UNREAD) & ~HWBP_OWNER_FLAGS;

	return holder == (unsigned long)current && hwbp_hit_context() <= most ? HELD : NOT_HELD;
}

/* To hold it for reading is no right to write. It names one reader, who may have left. */
static enum holding lock_of_rwsem(unsigned long lock, const struct hwbp_hit_info *info)
{
	const u64 count = hwbp_peek(lock, sizeof(long), UNREAD);

	if (hwbp_rwsem_is_written(count))
		return lock_of_owner(lock + HWBP_RWSEM_OWNER);
	return info->access & HWBP_ACCESS_W || !hwbp_rwsem_is_read(count) ? NOT_HELD : IN_DOUBT;
}

bool hwbp_lock_is_held(struct hwbp_account *account, const struct hwbp_hit_info *info)
{
	const struct hwbp_cpu_binding *binding = account->binding;
	const struct hwbp_rule *rule = account->rule;
	const struct hwbp_lock_name *name = &rule->spec->lock;
	const unsigned long object = binding->shared->finding ?
		this_cpu_ptr(binding->shared->finding)->object : binding->addr - rule->offset;
	const unsigned long lock = name->in_object ? object + name->offset : rule->lock;
	enum holding holding;

	/* A range may take in the lock, which nobody holds in order to take it. */
	if (info->span_addr - lock < lock_sizes[name->kind] &&
	    info->span_size <= lock + lock_sizes[name->kind] - info->span_addr)
		return true;
	if (lock_spins(name->kind))
		holding = lock_of_spinner(rule, lock);
	else if (name->kind == HWBP_LOCK_RWSEM)
		holding = lock_of_rwsem(lock, info);
	else if (name->kind == HWBP_LOCK_MUTEX)
		holding = lock_of_owner(lock + HWBP_MUTEX_OWNER);
	else
		holding = lock_of_owner(lock + HWBP_SPINLOCK_OWNER);
	account->counts.lock_doubts += holding == IN_DOUBT;
	return holding != NOT_HELD;
}
