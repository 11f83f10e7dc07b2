// SPDX-License-Identifier: GPL-2.0
/*
 * A get belongs with the nearest puts. So the sites are taken from the innermost callers outwards:
 * two that cancel make a path, and so does all that is left under a caller if it goes both ways.
 */
#include <string.h>
#include <sys/param.h>

#include "../lib/util.h"
#include "balance.h"

struct candidate {
	const struct site *site;
	bool taken;
};

/* Sums wrap around, as the counter does. */
static int64_t sum(int64_t a, int64_t b)
{
	return (int64_t)((uint64_t)a + (uint64_t)b);
}

/* The function at @level, counted from the outermost; "" beyond the innermost. */
static const char *function_at(const struct site *site, size_t level)
{
	return level < site->depth ? frame_name(&site->frames[site->depth - 1 - level]) : "";
}

static size_t shared_levels(const struct site *a, const struct site *b)
{
	size_t level = 0;

	while (*function_at(a, level) && !strcmp(function_at(a, level), function_at(b, level)))
		level++;
	return level;
}

static int by_callers(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;
	const size_t level = shared_levels(a->site, b->site);

	return strcmp(function_at(a->site, level), function_at(b->site, level)) ?:
	       (a->site > b->site) - (a->site < b->site);
}

static void take(struct path *path, struct candidate *entry)
{
	const struct site *site = entry->site;
	const size_t shared = shared_levels(path->count ? path->sites[0] : site, site);

	if (!path->count || shared < path->shared)
		path->shared = shared;
	path->sites = grow_array(path->sites, path->count, sizeof(void *));
	path->sites[path->count++] = site;
	path->is_unknown = site->net_is_unknown;
	path->net = sum(path->net, site->net);
	entry->taken = true;
}

static uint64_t magnitude(int64_t number)
{
	return number < 0 ? -(uint64_t)number : (uint64_t)number;
}

/* A net change that looks for its opposite. */
struct change {
	int64_t net;
	size_t index;
};

static int by_magnitude(const void *left, const void *right)
{
	const struct change *a = left, *b = right;
	const uint64_t first = magnitude(a->net), second = magnitude(b->net);

	return (first > second) - (first < second) ?: (a->net > b->net) - (a->net < b->net) ?:
	       (a->index > b->index) - (a->index < b->index);
}

static size_t end_of_equals(const struct change *changes, size_t count, size_t first)
{
	size_t end = first;

	while (end < count && changes[end].net == changes[first].net)
		end++;
	return end;
}

/* Call @pair for the first of each net with the first of its opposite, the second, and so on. */
static void pair_opposites(struct change *changes, size_t count,
			   void (*pair)(struct balance *, struct candidate *, size_t, size_t),
			   struct balance *balance, struct candidate *entries)
{
	qsort(changes, count, sizeof(*changes), by_magnitude);
	for (size_t down = 0, end; down < count; down = end) {
		end = end_of_equals(changes, count, down);
		for (size_t up = end; down < end && up < count; down++, up++) {
			const size_t a = changes[down].index, b = changes[up].index;

			if (sum(changes[down].net, changes[up].net))
				break;
			pair(balance, entries, MIN(a, b), MAX(a, b));
		}
	}
}

static void take_pair(struct balance *balance, struct candidate *entries, size_t a, size_t b)
{
	struct path *path = APPEND(balance->paths, balance->count);

	take(path, &entries[a]);
	take(path, &entries[b]);
}

static void take_pairs(struct balance *balance, struct candidate *entries, size_t count)
{
	struct change *changes = xcalloc(count, sizeof(*changes));
	size_t left = 0;

	for (size_t i = 0; i < count; i++) {
		if (!entries[i].taken)
			changes[left++] = (struct change){ entries[i].site->net, i };
	}
	pair_opposites(changes, left, take_pair, balance, entries);
	free(changes);
}

static void take_rest_if_mixed(struct balance *balance, struct candidate *entries, size_t count)
{
	bool up = false, down = false;
	struct path *path;

	for (size_t i = 0; i < count; i++) {
		up |= !entries[i].taken && entries[i].site->net > 0;
		down |= !entries[i].taken && entries[i].site->net < 0;
	}
	if (!up || !down)
		return;
	path = APPEND(balance->paths, balance->count);
	for (size_t i = 0; i < count; i++) {
		if (!entries[i].taken)
			take(path, &entries[i]);
	}
}

/* The sorted @entries share their callers. Those that share more come first. */
static void settle(struct balance *balance, struct candidate *entries, size_t count)
{
	const size_t level = shared_levels(entries[0].site, entries[count - 1].site);

	for (size_t first = 0, end = 1; first < count; first = end++) {
		while (end < count && shared_levels(entries[first].site, entries[end].site) > level)
			end++;
		if (end - first > 1)
			settle(balance, entries + first, end - first);
	}
	take_pairs(balance, entries, count);
	take_rest_if_mixed(balance, entries, count);
}

static void match_pair(struct balance *balance, struct candidate *unused, size_t a, size_t b)
{
	balance->paths[a].adds_up = true;
	balance->paths[b].adds_up = true;
}

static void match_paths(struct balance *balance)
{
	struct change *changes = xcalloc(balance->count, sizeof(*changes));
	size_t left = 0;

	for (size_t i = 0; i < balance->count; i++) {
		struct path *path = &balance->paths[i];

		path->adds_up = !path->net && !path->is_unknown;
		if (path->net && !path->is_unknown)
			changes[left++] = (struct change){ path->net, i };
	}
	pair_opposites(changes, left, match_pair, balance, NULL);
	free(changes);
}

static int by_suspicion(const void *left, const void *right)
{
	const struct path *a = left, *b = right;
	const uint64_t first = magnitude(a->net), second = magnitude(b->net);

	return a->adds_up - b->adds_up ?: (first < second) - (first > second) ?:
	       (a->sites[0] > b->sites[0]) - (a->sites[0] < b->sites[0]);
}

void balance_find(struct balance *balance, const struct sites *sites)
{
	struct candidate *entries = xcalloc(sites->count, sizeof(*entries));
	size_t count = 0;

	*balance = (struct balance){ .is_whole = !sites->unplaced };
	for (size_t i = 0; i < sites->count; i++) {
		const struct site *site = &sites->sites[i];

		if (!site->writes || !site->depth)
			continue;
		entries[count].site = site;
		if (site->net_is_unknown || !site->net)
			take(APPEND(balance->paths, balance->count), &entries[count]);
		count++;
		balance->is_whole &= !site->net_is_unknown;
		balance->net = sum(balance->net, site->net);
	}
	if (count) {
		qsort(entries, count, sizeof(*entries), by_callers);
		settle(balance, entries, count);
		for (size_t i = 0; i < count; i++) {
			if (!entries[i].taken)
				take(APPEND(balance->paths, balance->count), &entries[i]);
		}
		match_paths(balance);
		qsort(balance->paths, balance->count, sizeof(*balance->paths), by_suspicion);
	}
	free(entries);
}

void balance_free(struct balance *balance)
{
	for (size_t i = 0; i < balance->count; i++)
		free(balance->paths[i].sites);
	free(balance->paths);
}
