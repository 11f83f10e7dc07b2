// SPDX-License-Identifier: GPL-2.0
/* The table of sites: an array in the order of arrival, and an open-addressed index to it. */
#include <linux/hash.h>
#include "kernel/alloc.h"
#include "sites.h"

#define INDEX_SIZE	BIT(HWBP_SITES_INDEX_BITS)

/* A struct hwbp_hit follows, with room for the table's greatest depth. */
struct site_entry {
	unsigned int sequence;		/* odd while the entry changes */
	u64 hits, net, unknown;
	u64 last[];
};

static_assert(HWBP_SITES_MAX < U8_MAX && HWBP_SITES_MAX < INDEX_SIZE);

static struct site_entry *sites_entry(const struct hwbp_sites *sites, unsigned int number)
{
	return (void *)sites->entries + number * sites->stride;
}

struct hwbp_sites *hwbp_sites_alloc(unsigned int max_depth, unsigned int cpu)
{
	unsigned int stride = sizeof(struct site_entry) + hwbp_hit_size(max_depth);
	struct hwbp_sites *sites;

	sites = hwbp_alloc_buffer(sizeof(*sites) + HWBP_SITES_MAX * stride, cpu);
	if (sites) {
		sites->stride = stride;
		hwbp_sites_clear(sites);
	}
	return sites;
}

void hwbp_sites_clear(struct hwbp_sites *sites)
{
	if (!sites)
		return;
	sites->count = 0;
	sites->unplaced = 0;
	sites->latest = NULL;
	memset(sites->index, 0, sizeof(sites->index));
}

static __always_inline bool sites_match(const struct site_entry *entry, const struct hwbp_hit *hit,
					unsigned int depth)
{
	const struct hwbp_hit *last = (const struct hwbp_hit *)entry->last;
	unsigned int i;

	if (last->info.pc != hit->info.pc || last->depth != depth)
		return false;
	for (i = 0; i < depth; i++)
		if (last->stack[i] != hit->stack[i])
			return false;
	return true;
}

static __always_inline void sites_count(struct site_entry *entry, const struct hwbp_hit_info *info)
{
	entry->hits++;
	if (likely(info->has_old & info->has_new))
		entry->net += info->new.word[0] - info->old.word[0];
	else
		entry->unknown++;
}

static noinline int sites_append(struct hwbp_sites *sites, unsigned int bucket,
				 const struct hwbp_hit *hit, unsigned int depth)
{
	struct site_entry *entry;

	if (sites->count == HWBP_SITES_MAX) {
		hwbp_sites_add_again(sites, -ENOSPC);
		return -ENOSPC;
	}
	entry = sites_entry(sites, sites->count);
	*entry = (struct site_entry) {};
	sites_count(entry, &hit->info);
	memcpy(entry->last, hit, hwbp_hit_size(depth));
	((struct hwbp_hit *)entry->last)->depth = depth;
	sites->index[bucket] = sites->count + 1;
	sites->latest = entry;
	sites->latest_number = sites->count;
	/* Pairs with hwbp_sites_count(). */
	smp_store_release(&sites->count, sites->count + 1);
	return sites->count - 1;
}

/* A seqcount_t would bring lockdep into the handler. */
static __always_inline void sites_update(struct site_entry *entry, const struct hwbp_hit *hit,
					 unsigned int depth)
{
	struct hwbp_hit *last = (struct hwbp_hit *)entry->last;

	WRITE_ONCE(entry->sequence, entry->sequence + 1);
	/* Pairs with hwbp_sites_copy(), as does the release. */
	smp_wmb();
	sites_count(entry, &hit->info);
	*last = *hit;
	last->depth = depth;
	/* See above. */
	smp_store_release(&entry->sequence, entry->sequence + 1);
}

static noinline int sites_add(struct hwbp_sites *sites, const struct hwbp_hit *hit,
			      unsigned int depth)
{
	unsigned long key = hit->info.pc;
	unsigned int i, bucket;

	for (i = 0; i < depth; i++)
		key = key * 33 + hit->stack[i];
	for (bucket = hash_long(key, HWBP_SITES_INDEX_BITS); sites->index[bucket];
	     bucket = (bucket + 1) % INDEX_SIZE) {
		const unsigned int number = sites->index[bucket] - 1;
		struct site_entry *entry = sites_entry(sites, number);

		if (sites_match(entry, hit, depth)) {
			sites_update(entry, hit, depth);
			sites->latest = entry;
			sites->latest_number = number;
			return number;
		}
	}
	return sites_append(sites, bucket, hit, depth);
}

/* What an interrupt happened to interrupt would make a new site of every hit. */
static noinline int sites_add_interrupt(struct hwbp_sites *sites, const struct hwbp_hit *hit)
{
	unsigned int depth = 0;

	while (depth < hit->depth && !hwbp_arch_is_entry(hit->stack[depth]))
		depth++;
	return sites_add(sites, hit, depth);
}

int hwbp_sites_add(struct hwbp_sites *sites, const struct hwbp_hit *hit)
{
	if (hit->context != HWBP_CTX_TASK)
		return sites_add_interrupt(sites, hit);
	if (!sites->latest || !sites_match(sites->latest, hit, hit->depth))
		return sites_add(sites, hit, hit->depth);
	sites_update(sites->latest, hit, hit->depth);
	return sites->latest_number;
}

/* Another binding of the watch may have cleared the table since. */
void hwbp_sites_add_again(struct hwbp_sites *sites, int number)
{
	struct site_entry *entry;

	if (number < 0 || number >= sites->count) {
		WRITE_ONCE(sites->unplaced, sites->unplaced + 1);
		return;
	}
	entry = sites_entry(sites, number);
	WRITE_ONCE(entry->hits, entry->hits + 1);
	WRITE_ONCE(entry->unknown, entry->unknown + 1);
}

unsigned int hwbp_sites_count(const struct hwbp_sites *sites)
{
	/* Pairs with sites_append(). */
	return smp_load_acquire(&sites->count);
}

void hwbp_sites_copy(const struct hwbp_sites *sites, unsigned int index, struct hwbp_site *copy)
{
	const struct site_entry *entry = sites_entry(sites, index);
	unsigned int sequence;

	/*
	 * Copying can itself be a hit on this very site, as under a watch on memcpy(), and would
	 * then never succeed. So the loop calls nothing.
	 */
	do {
		unsigned int i;

		/* Pairs with sites_update(), as does the barrier. */
		sequence = smp_load_acquire(&entry->sequence);
		copy->hits = entry->hits;
		copy->net = entry->net;
		copy->unknown = entry->unknown;
		for (i = 0; i < (sites->stride - sizeof(*entry)) / sizeof(u64); i++)
			copy->last[i] = READ_ONCE(entry->last[i]);
		/* See above. */
		smp_rmb();
	} while ((sequence & 1) || READ_ONCE(entry->sequence) != sequence);
}
