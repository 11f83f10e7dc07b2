// SPDX-License-Identifier: GPL-2.0
/*
 * Unseen changes. A hit compares the old value that it found with what the last hit left. That
 * must never raise a false alarm, though other CPUs store at the same time and the handler may
 * wait for none of them.
 *
 * So an access tries to become the owner of the last known bytes. One that fails goes ahead as a
 * bystander: it is counted while it runs, and marks the bytes stale when it has. A gap is a
 * bystander too. An owner that finds a mismatch believes it only if there is no bystander and the
 * bytes are not stale. Whoever finds them stale reads them afresh.
 */
#include <linux/hash.h>
#include "deliver.h"
#include "unseen.h"

static bool known_take(struct hwbp_last_known *known, const void *owner)
{
	return !cmpxchg_acquire(&known->owner, NULL, owner);
}

static void known_release(struct hwbp_last_known *known)
{
	/* Pairs with known_take(). */
	smp_store_release(&known->owner, NULL);
}

/* For the owner, once it has read the memory. */
static bool known_is_reliable(const struct hwbp_last_known *known)
{
	/* Pairs with hwbp_last_known_suspend(): a bystander's store that we read is counted. */
	smp_mb();
	/* Pairs with known_leave(): if it is counted no more, we see its mark. */
	return !atomic_read_acquire(&known->bystanders) && !READ_ONCE(known->stale) &&
	       known->generation == atomic_read(&known->binding->generation);
}

static bool known_peek(unsigned long addr, unsigned int len, struct hwbp_value *bytes)
{
	struct hwbp_value part;
	unsigned int done, i;

	if (len <= HWBP_VALUE_MAX)
		return hwbp_arch_peek(addr, len, bytes);
	/* Each step can be undone, so a change of one word always shows. */
	*bytes = (struct hwbp_value) {};
	for (done = 0; done < len; done += HWBP_VALUE_MAX) {
		if (!hwbp_arch_peek(addr + done, min_t(unsigned int, len - done, HWBP_VALUE_MAX),
				    &part))
			return false;
		for (i = 0; i < HWBP_VALUE_WORDS; i++)
			bytes->word[i] = ror64(bytes->word[i] * GOLDEN_RATIO_64, 29) + part.word[i];
	}
	return true;
}

/* For the owner. Returns whether the bytes that it replaces were fresh. */
static bool known_read(struct hwbp_last_known *known)
{
	const struct hwbp_binding *binding = known->binding;
	/* Fully ordered: a bystander's store that we do not read is marked after this. */
	bool was_fresh = !xchg(&known->stale, false);
	/* Pairs with hwbp_binding_move(). */
	int generation = atomic_read_acquire(&binding->generation);
	unsigned long addr = hwbp_binding_addr(binding, known->cpu);

	was_fresh &= known->generation == generation;
	known->generation = generation;
	if (!addr || !known_peek(addr, binding->len, &known->bytes))
		WRITE_ONCE(known->stale, true);
	return was_fresh;
}

void hwbp_last_known_suspend(struct hwbp_last_known *known)
{
	/* Fully ordered. */
	atomic_fetch_inc(&known->bystanders);
}

/* Returns true for the last bystander. */
static bool known_leave(struct hwbp_last_known *known)
{
	/* After the bystander's store. Pairs with known_read(). */
	smp_store_release(&known->stale, true);
	return atomic_dec_and_test(&known->bystanders);
}

void hwbp_last_known_resume(struct hwbp_last_known *known)
{
	/* A range is too long to read after each gap. */
	if (known_leave(known) && known->binding->len <= HWBP_VALUE_MAX &&
	    known_take(known, known)) {
		known_read(known);
		known_release(known);
	}
}

void hwbp_access_cancel(struct hwbp_cpu_binding *binding)
{
	struct hwbp_last_known *known = binding->last_known;

	if (!known)
		return;
	if (READ_ONCE(known->owner) == binding)
		known_release(known);
	else
		atomic_dec(&known->bystanders);
}

/* Returns true if the bytes are in need of no fresh reading. */
static bool known_compare(struct hwbp_cpu_binding *binding, const struct hwbp_hit_info *info)
{
	struct hwbp_last_known *known = binding->last_known;
	unsigned long offset = info->addr - binding->addr;
	u8 *bytes = (u8 *)known->bytes.word + offset;

	/* A trigger that was hit within a step may have moved the binding. */
	if (offset > binding->len - info->size)
		return false;
	if (memcmp(bytes, info->old.word, info->size)) {
		binding->account->counts.mismatches += known_is_reliable(known);
		return false;
	}
	memcpy(bytes, info->new.word, info->size);
	return !READ_ONCE(known->stale);
}

void __hwbp_access_end(struct hwbp_cpu_binding *binding, const struct hwbp_hit_info *info)
{
	struct hwbp_last_known *known = binding->last_known;

	if (READ_ONCE(known->owner) != binding) {
		if (info->access == HWBP_ACCESS_R)
			hwbp_access_cancel(binding);
		else
			hwbp_last_known_resume(known);
		return;
	}
	/* What a hit could not read is not worth reading now. */
	if (!info->has_old || !info->has_new)
		WRITE_ONCE(known->stale, true);
	else if (!known_compare(binding, info))
		known_read(known);
	known_release(known);
}

void hwbp_access_completed(struct hwbp_cpu_binding *binding, struct hwbp_hit_info *info)
{
	struct hwbp_last_known *known = binding->account->last_known;
	unsigned int offset = info->addr - binding->addr;

	/* A load leaves the last known alone: the store before it may yet be reported. */
	if (info->access != HWBP_ACCESS_R && known_take(known, binding)) {
		hwbp_value_extract(&info->old, known->bytes.word, offset, info->size);
		info->has_old = known_read(known) && known_is_reliable(known);
		info->has_new = !READ_ONCE(known->stale);
		hwbp_value_extract(&info->new, known->bytes.word, offset, info->size);
		known_release(known);
		if (info->has_new)
			return;
	}
	info->has_new = hwbp_arch_peek(info->addr, info->size, &info->new);
	info->has_old = info->has_new && info->access == HWBP_ACCESS_R;
	info->old = info->new;
	if (info->access != HWBP_ACCESS_R) {
		/* The mark comes after the store. Pairs with known_read(). */
		smp_mb();
		hwbp_last_known_forget(known);
	}
}

bool hwbp_last_known_look(struct hwbp_last_known *known)
{
	struct hwbp_value before;

	if (!known_take(known, &known->changed))
		return false;
	before = known->bytes;
	known->changed = known_read(known);
	if (!known->changed || memcmp(&before, &known->bytes, sizeof(before)))
		return true;
	known_release(known);
	return false;
}

bool hwbp_last_known_settle(struct hwbp_last_known *known)
{
	bool unseen;

	if (READ_ONCE(known->owner) != &known->changed)
		return false;
	unseen = known->changed && known_is_reliable(known);
	known_release(known);
	return unseen;
}

bool hwbp_shadow_read(struct hwbp_shadow *shadow, unsigned long base, unsigned long offset,
		      unsigned long size, bool is_hit)
{
	struct hwbp_value value;
	unsigned long part;

	arch_spin_lock(&shadow->lock);
	for (; size; size -= part, offset += part) {
		part = min_t(unsigned long, size, HWBP_VALUE_MAX);
		if (!hwbp_arch_peek(base + offset, part, &value))
			break;
		memcpy(shadow->seen + offset, &value, part);
		if (is_hit)
			memcpy(shadow->known + offset, &value, part);
	}
	arch_spin_unlock(&shadow->lock);
	return !size;
}
