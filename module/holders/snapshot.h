/* SPDX-License-Identifier: GPL-2.0 */
/* All reservations at one moment. All of it may sleep. */
#ifndef HWBP_HOLDERS_SNAPSHOT_H
#define HWBP_HOLDERS_SNAPSHOT_H

#include "kernel/alloc.h"
#include "reservation.h"

#define HWBP_SNAPSHOT_MAX	65536	/* reservations of known holders */

/* How the reservations that were found were compared with what the kernel has. */
enum hwbp_check { HWBP_CHECK_NONE, HWBP_CHECK_COUNTERS, HWBP_CHECK_PROBE };

/* It belongs to whoever took it, and has no lock. */
struct hwbp_snapshot {
	struct hwbp_reservation *list;	/* by type, then by scope */
	size_t count;
	enum hwbp_check check;
	bool truncated;			/* at HWBP_SNAPSHOT_MAX */
	struct hwbp_scope *scopes;	/* scratch space for the admission rule */
	struct hwbp_load loads[];	/* one for each of nr_cpu_ids */
};

/*
 * Copy the breakpoints that can be reached into @found, which has @room zeroed entries. They come
 * in no order, and one may come twice. Returns how many there are, which can exceed @room, or an
 * errno. Sleeps, and must not be called under the hotplug lock.
 */
long hwbp_walk_reservations(struct hwbp_reservation *found, size_t room);

/* "no", "counters" or "probe" */
const char *hwbp_check_name(enum hwbp_check check);

/**
 * hwbp_snapshot_take() - find all reservations
 * @check: HWBP_CHECK_COUNTERS disturbs no one, and falls back to no check. HWBP_CHECK_PROBE needs
 *	the commands lock, so that it cannot make hwbp's own requests fail.
 *
 * Context: Sleeps, and takes the hotplug lock.
 * Return: The snapshot, or an ERR_PTR.
 */
struct hwbp_snapshot *hwbp_snapshot_take(enum hwbp_check check);
void hwbp_snapshot_free(struct hwbp_snapshot *snapshot);
DEFINE_FREE(hwbp_snapshot, struct hwbp_snapshot *, hwbp_snapshot_free(_T))

/* Fill in @snapshot->loads with what a request for @task would meet. */
void hwbp_snapshot_loads(struct hwbp_snapshot *snapshot, enum hwbp_slot_type type,
			 unsigned long task);

/* List the reservations that make up the load on @cpu, and return their number. */
unsigned int hwbp_snapshot_holders(const struct hwbp_snapshot *snapshot, enum hwbp_slot_type type,
				   unsigned int cpu,
				   const struct hwbp_reservation *holders[HWBP_SLOTS_MAX]);

/*
 * The text of the `slots` file: a string for kvfree(), or an ERR_PTR. The context is that of
 * hwbp_snapshot_take().
 */
char *hwbp_slots_listing(enum hwbp_check check);

#endif
