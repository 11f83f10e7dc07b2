// SPDX-License-Identifier: GPL-2.0
/*
 * The one place that says whether a count is exact.
 *
 * It also has the last word on `unseen`. Hits note mismatches (hit/unseen.c), and each reading
 * compares the bytes itself. But some gaps are found only afterwards, by the audit of that reading.
 * So the changes between two readings count only if there was no such blind spot between them.
 */
#include "kernel/places.h"
#include "watch.h"

static void add_reading(struct hwbp_reading *sum, const struct hwbp_reading *one)
{
	unsigned int i;

	for (i = 0; i < sizeof(sum->counts) / sizeof(u64); i++)
		((u64 *)&sum->counts)[i] += ((const u64 *)&one->counts)[i];
	/* CPUs and slots lag at the same time, so a sum could exceed the run. */
	sum->late_ns = max(sum->late_ns, one->late_ns);
	sum->beside += one->beside;
	sum->rate = min_not_zero(sum->rate, one->rate);
	if (one->off != HWBP_OFF_DONE)
		sum->off = max(sum->off, one->off);
}

/* Of a trigger only the lapses count. They come first, as reading one can move the rest. */
static void read_cpu(struct hwbp_watch *watch, unsigned int cpu, struct hwbp_reading *sum)
{
	struct hwbp_binding *binding;

	hwbp_for_each_source_binding_reverse(binding, watch->source) {
		struct hwbp_reading one;

		if (!hwbp_watch_binds_on(watch, binding, cpu))
			continue;
		hwbp_read_on_cpu(binding, cpu, &one);
		if (binding->is_trigger) {
			one.counts = (struct hwbp_counts) {
				.gaps = one.counts.gaps,
				.gap_ns = one.counts.gap_ns,
			};
			one.beside = 0;
		}
		one.counts.blind_spots += one.late_ns;
		add_reading(sum, &one);
	}
}

static void read_cpus(struct hwbp_watch *watch, struct hwbp_reading *total,
		      struct hwbp_reading *cpus)
{
	unsigned int cpu;

	*total = (struct hwbp_reading) {
		.counts = { .gaps = watch->gaps, .gap_ns = watch->gap_ns }
	};
	/* A CPU runs unwatched for a moment as it comes or goes. */
	total->counts.blind_spots = watch->gaps + watch->hotplugs;
	if (watch->off_since)
		total->counts.gap_ns += ktime_get_ns() - watch->off_since;
	for_each_possible_cpu(cpu) {
		struct hwbp_reading one = {};

		read_cpu(watch, cpu, &one);
		add_reading(total, &one);
		if (cpus)
			cpus[cpu] = one;
	}
}

enum known_step { FORGET, LOOK, SETTLE, SUSPEND, RESUME };

static bool take_step(const struct hwbp_account *account, enum known_step step)
{
	struct hwbp_last_known *known = account->last_known;

	guard(hwbp_exceptions)();
	if (step == LOOK || step == SETTLE)
		return step == LOOK ? hwbp_last_known_look(known) : hwbp_last_known_settle(known);
	if (step == FORGET)
		hwbp_last_known_forget(known);
	else
		(step == SUSPEND ? hwbp_last_known_suspend : hwbp_last_known_resume)(known);
	return false;
}

/* Take @step for each copy of the bytes, and count how often it returns true. */
static unsigned int count_copies(const struct hwbp_watch *watch, enum known_step step)
{
	const struct hwbp_object *object;
	unsigned int cpu, count = 0;

	hwbp_for_each_object(object, watch->source) {
		for_each_cpu(cpu, &hwbp_cpus) {
			if (object->binding.percpu && !hwbp_watch_covers(watch, cpu))
				continue;
			count += take_step(hwbp_account_of(&object->binding, cpu), step);
			if (!object->binding.percpu)
				break;
		}
		/* The others map the same bytes. */
		if (watch->source->ops->maps_one_memory)
			break;
	}
	return count;
}

/* The bytes that all CPUs share are known only while all CPUs watch. See also on_cpu.c. */
void hwbp_watch_follow_bytes(struct hwbp_watch *watch, bool follow)
{
	if (!watch->binding->percpu)
		count_copies(watch, follow ? RESUME : SUSPEND);
}

/* Each exception saves its registers there, with stores that no watchpoint sees. */
static bool is_on_stack(struct hwbp_watch *watch)
{
	const struct hwbp_span span = { READ_ONCE(watch->binding->addr), watch->binding->len };

	if (!span.addr)
		return false;
	/* The task may have gone by the time that a change is found. */
	if (span.addr != watch->findings.on_stack && hwbp_any_task(&span, hwbp_covers_stack))
		watch->findings.on_stack = span.addr;
	return span.addr == watch->findings.on_stack;
}

void hwbp_watch_compare(struct hwbp_watch *watch, struct hwbp_reading *total,
			struct hwbp_reading *cpus, bool afresh)
{
	bool hits_compare = hwbp_watch_account(watch, raw_smp_processor_id())->binding->last_known;
	struct hwbp_findings *findings = &watch->findings;
	u64 hits, blind_spots, mismatches, changes = 0;
	bool in_doubt;

	read_cpus(watch, total, cpus);
	if (watch->state != HWBP_STATE_ARMED)
		return;
	findings->was_armed |= watch->source->ops->finds_objects ||
			       READ_ONCE(watch->binding->addr) || hwbp_counts_hits(&total->counts);
	if (watch->binding->access != HWBP_ACCESS_X)
		findings->kprobes |= hwbp_arch_kprobes_hide();
	if (!hwbp_watch_compares(watch))
		return;
	if (HWBP_FOLLOWS_OBJECTS && watch->rule.shadow)
		hwbp_poll(watch, afresh);
	hits = hwbp_counts_hits(&total->counts);
	blind_spots = total->counts.blind_spots;
	mismatches = total->counts.mismatches;
	afresh |= blind_spots != findings->blind_spots;
	if (afresh)
		count_copies(watch, FORGET);
	/* The hit or the blind spot that explains a change may have come after its CPU was read. */
	in_doubt = count_copies(watch, LOOK) || afresh || mismatches != findings->mismatches;
	if (in_doubt) {
		read_cpus(watch, total, cpus);
		changes = count_copies(watch, SETTLE);
	}
	/* A hit that does not compare leaves the last known bytes as they were. */
	if (!hits_compare && hwbp_counts_hits(&total->counts) != findings->hits)
		changes = 0;
	if (afresh || total->counts.blind_spots != blind_spots)
		mismatches = total->counts.mismatches;
	else if (changes + mismatches != findings->mismatches && !is_on_stack(watch))
		findings->unseen += changes + mismatches - findings->mismatches;
	/* What came after the look is held against the next one. */
	findings->hits = hits;
	findings->blind_spots = blind_spots;
	findings->mismatches = mismatches;
}

static void read_objects(const struct hwbp_source *source, struct hwbp_verdict *verdict)
{
	const unsigned long given_up = hwbp_source_counted(source, HWBP_GIVEN_UP);
	const unsigned long never_bound = hwbp_source_counted(source, HWBP_SKIPPED);

	verdict->bound = hwbp_source_counted(source, HWBP_BOUND);
	verdict->offered = verdict->bound + never_bound;
	verdict->skipped = given_up + never_bound;
	verdict->coverage_percent = source->ops->finds_objects ? 0 : 100;
	if (source->ops->finds_objects && verdict->bound > given_up)
		verdict->coverage_percent =
			div64_ul(100ULL * (verdict->bound - given_up), verdict->offered);
}

void hwbp_watch_read(struct hwbp_watch *watch, struct hwbp_verdict *verdict,
		     struct hwbp_reading *cpus)
{
	const struct hwbp_findings *found = &watch->findings;
	const struct hwbp_reading *total = &verdict->total;
	struct hwbp_source *source = watch->source;
	bool had_target;

	lockdep_assert_held(&hwbp_watches_mutex);
	if (READ_ONCE(source->running))
		hwbp_source_look(source);
	hwbp_watch_compare(watch, &verdict->total, cpus, false);
	read_objects(source, verdict);
	/* A watch that has had nothing to watch has proved nothing. */
	had_target = found->was_armed && (verdict->bound || !source->ops->finds_objects);
	verdict->inexact = !had_target << HWBP_INEXACT_NEVER_ARMED |
			   !!total->counts.gaps << HWBP_INEXACT_GAPS |
			   (found->unseen || found->polled) << HWBP_INEXACT_UNSEEN |
			   !!verdict->skipped << HWBP_INEXACT_SKIPPED |
			   !!total->late_ns << HWBP_INEXACT_LATE |
			   found->kprobes << HWBP_INEXACT_KPROBES |
			   (READ_ONCE(watch->callers_missing) || READ_ONCE(watch->callers_lost))
			   << HWBP_INEXACT_NO_CALLER |
			   !!total->counts.lock_doubts << HWBP_INEXACT_LOCK_HOLDER |
			   READ_ONCE(source->sampled) << HWBP_INEXACT_SAMPLED;
}

void hwbp_watch_start_findings(struct hwbp_watch *watch)
{
	const unsigned long addr = hwbp_source_addr(watch->source, cpumask_first(&hwbp_cpus));
	struct hwbp_reading total;

	/* A driver may have moved it while its slots were planned, to where they cannot go. */
	if (addr && !hwbp_binding_extent(watch->binding, addr).size)
		watch->gaps++;
	is_on_stack(watch);
	hwbp_watch_compare(watch, &total, NULL, true);
}
