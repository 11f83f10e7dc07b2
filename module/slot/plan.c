// SPDX-License-Identifier: GPL-2.0
#include <linux/smp.h>
#include "kernel/alloc.h"
#include "kernel/locks.h"
#include "binding.h"

/* Wherever a range lands, two blocks cover it with less than its own size to spare. */
#define SLOTS_TO_MOVE_A_RANGE	2U

static_assert(!HWBP_HAS_MASKS || HWBP_ARCH_PIECES_MAX == HWBP_COVER_PIECES_MAX);

static struct hwbp_span binding_first_range(const struct hwbp_binding *binding)
{
	return (struct hwbp_span) { binding->first_addr, binding->len, binding->access };
}

void hwbp_binding_plan(struct hwbp_binding *binding, unsigned int most)
{
	const struct hwbp_span range = binding_first_range(binding);
	struct hwbp_span pieces[HWBP_ARCH_PIECES_MAX];
	const bool is_range = binding->len > HWBP_VALUE_MAX;

	if (binding->is_left_out)
		most = 0;
	binding->masked = is_range;
	binding->nr_slots = is_range ? most : HWBP_ARCH_PIECES_MAX;
	if (is_range && binding->addr != binding->first_addr)
		binding->nr_slots = min(most, SLOTS_TO_MOVE_A_RANGE);
	else
		binding->nr_slots = hwbp_binding_pieces(binding, &range, pieces);
	if (binding->nr_slots > most && (!most || hwbp_masks_are_usable())) {
		binding->masked = true;
		binding->nr_slots = most;
	}
}

void hwbp_binding_set(struct hwbp_binding *binding, const struct hwbp_span *range, bool percpu)
{
	binding->first_addr = range->addr;
	binding->addr = range->addr;
	binding->len = range->size;
	binding->access = range->access;
	binding->percpu = percpu;
	hwbp_binding_plan(binding, HWBP_ARCH_PIECES_MAX);
}

void hwbp_binding_set_parked(struct hwbp_binding *binding, const struct hwbp_span *like)
{
	hwbp_binding_set(binding, like, false);
	binding->addr = 0;
	hwbp_binding_plan(binding, HWBP_ARCH_PIECES_MAX);
}

int hwbp_binding_open(struct hwbp_binding *binding, const char *name, bool all_cpus)
{
	const struct hwbp_span range = binding_first_range(binding);
	struct hwbp_span pieces[HWBP_ARCH_PIECES_MAX];
	unsigned int i;
	int ret = 0;

	lockdep_assert_held(&hwbp_commands_mutex);
	if (!binding->nr_slots)
		return 0;
	binding->slots = kcalloc(binding->nr_slots, sizeof(*binding->slots), HWBP_GFP);
	if (!binding->slots)
		return -ENOMEM;
	hwbp_binding_pieces(binding, &range, pieces);
	for (i = 0; i < binding->nr_slots && !ret; i++) {
		struct hwbp_slot *slot = &binding->slots[i];

		slot->bindings = binding->cpus;
		slot->use = HWBP_SLOT_FOR_WATCH;
		strscpy(slot->name, name, sizeof(slot->name));
		slot->handler = hwbp_arch_handler(binding->access);
		slot->percpu = binding->percpu;
		slot->in_user = binding->in_user;
		/* perf knows nothing of masks. */
		slot->first = !HWBP_HAS_MASKS || !binding->masked ? pieces[i] : (struct hwbp_span) {
			range.addr, 1, hwbp_arch_cover_access(range.access)
		};
		ret = hwbp_slot_open(slot, all_cpus);
	}
	return ret;
}

void hwbp_binding_join(struct hwbp_binding *binding, struct hwbp_binding *host)
{
	unsigned int i;

	lockdep_assert_held(&hwbp_commands_mutex);
	guard(hwbp_watches)();
	/* Breakpoints share only one instruction. Alone, a cover is no worse than pieces. */
	WRITE_ONCE(host->masked, host->access != HWBP_ACCESS_X);
	binding->masked = host->masked;
	binding->nr_slots = host->nr_slots;
	binding->slots = host->slots;
	list_add_tail(&binding->sharers, &host->sharers);
	for (i = 0; i < binding->nr_slots; i++)
		WRITE_ONCE(binding->slots[i].sharers, binding->slots[i].sharers + 1);
}

void hwbp_binding_name_slots(struct hwbp_binding *binding, const char *name)
{
	unsigned int i;

	for (i = 0; i < binding->nr_slots; i++)
		strscpy(binding->slots[i].name, name, sizeof(binding->slots[i].name));
}

static void binding_leave(struct hwbp_binding *binding)
{
	const struct hwbp_binding *heir = list_next_entry(binding, sharers);
	unsigned int i;

	scoped_guard(hwbp_watches) {
		list_del_init(&binding->sharers);
		for (i = 0; i < binding->nr_slots; i++) {
			WRITE_ONCE(binding->slots[i].sharers, binding->slots[i].sharers - 1);
			WRITE_ONCE(binding->slots[i].bindings, heir->cpus);
		}
	}
	/* A handler may have started from this binding. */
	kick_all_cpus_sync();
}

void hwbp_binding_close(struct hwbp_binding *binding)
{
	unsigned int i;

	if (hwbp_binding_has_sharers(binding)) {
		binding_leave(binding);
	} else if (binding->slots) {
		for (i = 0; i < binding->nr_slots; i++)
			hwbp_slot_close(&binding->slots[i]);
		kfree(binding->slots);
	}
	binding->slots = NULL;
}

struct hwbp_slot *hwbp_binding_squeeze(struct hwbp_binding *binding)
{
	struct hwbp_binding *sharer;

	lockdep_assert_held(&hwbp_watches_mutex);
	WRITE_ONCE(binding->nr_slots, binding->nr_slots - 1);
	hwbp_for_each_sharer(sharer, binding)
		WRITE_ONCE(sharer->nr_slots, binding->nr_slots);
	on_each_cpu(hwbp_binding_shed_slot, binding->slots, true);
	return &binding->slots[binding->nr_slots];
}

struct hwbp_span hwbp_binding_hull(const struct hwbp_binding *binding)
{
	struct hwbp_span hull = binding_first_range(binding);
	const struct hwbp_binding *sharer;

	hwbp_for_each_sharer(sharer, binding) {
		const struct hwbp_span range = binding_first_range(sharer);

		hull = hwbp_hull(&hull, &range);
	}
	return hull;
}
