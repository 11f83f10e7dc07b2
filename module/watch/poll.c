// SPDX-License-Identifier: GPL-2.0
/*
 * The `poll` option: changes that no CPU's watchpoint sees, such as a device's, with their times.
 *
 * A poll reads the bytes into one copy, and compares that with another. Hits update both. A hit
 * that is under way has stored and not yet done that, so a difference counts only if it is still
 * there after an IPI to each CPU, and if the watch has had no lapse since the poll before.
 */
#include <linux/kthread.h>
#include "kernel/alloc.h"
#include "watch.h"

#define PERIOD_MIN_NS	(100 * NSEC_PER_USEC)
#define CHUNK		256UL		/* with exceptions off */
#define IS_OFF		U64_MAX

/* A number that grows whenever a store could have passed without a hit. */
static u64 poll_lapses(const struct hwbp_watch *watch)
{
	u64 sum = watch->hotplugs + watch->gaps;
	const struct hwbp_binding *binding;
	unsigned int cpu;

	hwbp_for_each_watch_binding(binding, watch) {
		sum += binding->is_trigger ? 0 : (u32)atomic_read(&binding->generation);
		for_each_cpu(cpu, &hwbp_cpus) {
			const struct hwbp_account *account = hwbp_account_of(binding, cpu);

			if (READ_ONCE(account->off) != HWBP_ON ||
			    (!binding->is_trigger && hwbp_binding_is_behind(account->binding)))
				return IS_OFF;
			sum += READ_ONCE(account->counts.gaps);
			sum += READ_ONCE(account->counts.blind_spots);
		}
	}
	return sum;
}

/* Report the first run of changed words from @from on, and return its end. */
static unsigned long poll_report(struct hwbp_watch *watch, unsigned long base, unsigned long from)
{
	struct hwbp_shadow *shadow = watch->rule.shadow;
	struct hwbp_change change = { .since = shadow->since };
	struct hwbp_hit_info *info = &change.info;
	const unsigned long len = watch->binding->len;
	unsigned long at, end = 0;

	guard(hwbp_exceptions)();
	arch_spin_lock(&shadow->lock);
	for (at = from; at < len && at < (end ? ALIGN(end, 8) + 8 : from + CHUNK); at++) {
		if (shadow->known[at] == shadow->seen[at])
			continue;
		info->offset = end ? info->offset : at;
		end = at + 1;
	}
	if (end) {
		info->addr = base + info->offset;
		info->span_size = end - info->offset;
		info->size = min_t(unsigned long, info->span_size, HWBP_VALUE_MAX);
		info->has_old = memcpy(&info->old, shadow->known + info->offset, info->size);
		info->has_new = memcpy(&info->new, shadow->seen + info->offset, info->size);
		memcpy(change.watch, watch->spec.name, sizeof(change.watch));
		hwbp_ring_note(watch->rule.recent, HWBP_ENTRY_CHANGE, &change, sizeof(change));
		watch->findings.polled++;
	}
	arch_spin_unlock(&shadow->lock);
	return at;
}

void hwbp_poll(struct hwbp_watch *watch, bool afresh)
{
	struct hwbp_shadow *shadow = watch->rule.shadow;
	const u64 began = local_clock();
	u64 lapses = poll_lapses(watch);
	const unsigned long base = READ_ONCE(watch->binding->addr), len = watch->binding->len;
	struct hwbp_reading reading;
	struct hwbp_object *object;
	unsigned int cpu;
	unsigned long at;

	for (at = 0; at < len && lapses != IS_OFF; at += CHUNK) {
		guard(hwbp_exceptions)();
		if (!base || !hwbp_shadow_read(shadow, base, at, min(len - at, CHUNK), false))
			lapses = IS_OFF;
	}
	if (memcmp(shadow->known, shadow->seen, len)) {
		hwbp_for_each_object(object, watch->source)
			for_each_cpu(cpu, &hwbp_cpus)
				hwbp_read_on_cpu(&object->binding, cpu, &reading);
		afresh |= lapses == IS_OFF || poll_lapses(watch) != shadow->lapses ||
			  base == watch->findings.on_stack;
		for (at = 0; at < len && !afresh; cond_resched())
			at = poll_report(watch, base, at);
		for (at = 0; at < len; at += CHUNK) {
			guard(hwbp_exceptions)();
			arch_spin_lock(&shadow->lock);
			memcpy(shadow->known + at, shadow->seen + at, min(len - at, CHUNK));
			arch_spin_unlock(&shadow->lock);
		}
	}
	shadow->lapses = lapses == IS_OFF ? IS_OFF - 1 : lapses;
	shadow->since = began;
}

static int poll_thread(void *data)
{
	struct hwbp_watch *watch = data;
	ktime_t period = watch->spec.poll_ns;

	for (;;) {
		set_current_state(TASK_IDLE);
		if (kthread_should_stop())
			break;
		schedule_hrtimeout(&period, HRTIMER_MODE_REL);
		guard(hwbp_watches)();
		if (watch->state == HWBP_STATE_ARMED)
			hwbp_poll(watch, false);
	}
	__set_current_state(TASK_RUNNING);
	return 0;
}

static const char *poll_trouble(const struct hwbp_watch *watch)
{
	static const char device[] = "this is a device's memory, where a read may have effects";
	const struct hwbp_source *source = watch->source;
	const unsigned long addr = watch->binding->addr ?: source->target.addr;
	struct hwbp_value value;

	if (watch->spec.poll_ns < PERIOD_MIN_NS)
		return "the time must be at least 100us";
	if (!hwbp_watch_compares(watch) || watch->binding->percpu ||
	    (source->nr_objects > 1 && !source->ops->maps_one_memory))
		return "it needs a watch for writes, on all CPUs, on one place of at most 64K";
	if (watch->spec.base == HWBP_BASE_PHYS)
		return page_is_ram(PHYS_PFN(watch->spec.offset)) ? NULL : device;
	guard(hwbp_exceptions)();
	return !addr || hwbp_arch_peek(addr, 1, &value) ? NULL : device;
}

int hwbp_poll_start(struct hwbp_watch *watch, struct hwbp_refusal *why)
{
	const char *trouble = poll_trouble(watch);
	const size_t len = watch->binding->len;
	struct hwbp_shadow *shadow;

	if (trouble)
		return hwbp_refuse(why, -EINVAL, watch->spec.column.poll_ns,
				   "drop poll, or mend that", "cannot poll: %s", trouble);
	shadow = kvzalloc(sizeof(*shadow) + 2 * len, HWBP_GFP);
	if (!shadow)
		return hwbp_refuse_memory(why);
	shadow->known = (u8 *)(shadow + 1);
	shadow->seen = shadow->known + len;
	shadow->thread = kthread_run(poll_thread, watch, "hwbp/%s", watch->spec.name);
	if (IS_ERR(shadow->thread)) {
		kvfree(shadow);
		return hwbp_refuse_memory(why);
	}
	watch->rule.shadow = shadow;
	return 0;
}

void hwbp_poll_stop(struct hwbp_watch *watch)
{
	kthread_stop(watch->rule.shadow->thread);
	kvfree(watch->rule.shadow);
	watch->rule.shadow = NULL;
}
