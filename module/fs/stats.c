// SPDX-License-Identifier: GPL-2.0
/* The `stats` file, and each watch's own. */
#include "hit/gap.h"
#include "kernel/alloc.h"
#include "watch/watch.h"
#include "files.h"

static const char * const inexact_names[HWBP_INEXACT_REASONS] = {
	[HWBP_INEXACT_NEVER_ARMED] = "never-armed",
	[HWBP_INEXACT_GAPS] = "gaps",
	[HWBP_INEXACT_UNSEEN] = "unseen",
	[HWBP_INEXACT_SKIPPED] = "skipped",
	[HWBP_INEXACT_LATE] = "late",
	[HWBP_INEXACT_KPROBES] = "kprobes",
	[HWBP_INEXACT_NO_CALLER] = "no-caller",
	[HWBP_INEXACT_SAMPLED] = "sampled",
	[HWBP_INEXACT_LOCK_HOLDER] = "lock-holder",
};

static const char *stats_state(const struct hwbp_watch *watch, enum hwbp_off off)
{
	if (watch->disabled)
		return "disabled";
	if (hwbp_watch_is_done(watch))
		return "done";
	if (hwbp_watch_is_pending(watch))
		return "pending";
	if (hwbp_watch_is_queued(watch))
		return "queued";
	if (READ_ONCE(watch->source->ended))
		return "ended";
	if (watch->state != HWBP_STATE_ARMED || off == HWBP_OFF_MISSING)
		return "partial";
	if (off == HWBP_OFF_THROTTLED)
		return "throttled";
	return hwbp_source_addr(watch->source, 0) ? "armed" : "waiting";
}

static u64 stats_kept(const struct hwbp_counts *counts)
{
	return hwbp_counts_hits(counts) - counts->filtered;
}

static int hwbp_stats_show(struct seq_file *m, void *unused)
{
	struct hwbp_watch *watch;
	int width = strlen("NAME");

	/* So that no watch shows whose add may yet be refused. */
	guard(hwbp_commands)();
	guard(hwbp_watches)();
	hwbp_for_each_watch(watch)
		width = max_t(int, width, strlen(watch->spec.name));
	seq_printf(m, "%-*s %-9s %-6s %10s %10s %10s %8s %s\n", width, "NAME", "STATE", "ACCESS",
		   "HITS", "KEPT", "LOST", "GAPS", "EXACT");
	hwbp_for_each_watch(watch) {
		struct hwbp_verdict verdict;
		const struct hwbp_counts *counts = &verdict.total.counts;

		hwbp_watch_read(watch, &verdict, NULL);
		seq_printf(m, "%-*s %-9s %-6s %10llu %10llu %10llu %8llu %s\n", width,
			   watch->spec.name, stats_state(watch, verdict.total.off),
			   hwbp_access_name(hwbp_access_to_trap(&watch->spec)),
			   hwbp_counts_hits(counts), stats_kept(counts), counts->lost, counts->gaps,
			   verdict.inexact ? "no" : "yes");
	}
	return 0;
}

static void stats_show_target(struct seq_file *m, const struct hwbp_watch *watch)
{
	unsigned long addr = 0;
	size_t size, len;
	char *buf;

	seq_puts(m, "target: ");
	size = seq_get_buf(m, &buf);
	len = hwbp_spec_format_target(&watch->spec, buf, size);
	seq_commit(m, len < size ? len : -1);
	/* For a per-CPU symbol, that of the first CPU. */
	if (!hwbp_watch_is_pending(watch))
		addr = hwbp_source_addr(watch->source, cpumask_first(cpu_possible_mask));
	if (addr)
		seq_printf(m, "\naddress: 0x%lx\n", addr);
	else
		seq_puts(m, "\naddress: none\n");
}

static void stats_show_keys(struct seq_file *m, const struct hwbp_watch *watch,
			    const struct hwbp_reading *total)
{
	const struct hwbp_counts *counts = &total->counts;
	const struct hwbp_spec *spec = &watch->spec;

	stats_show_target(m, watch);
	seq_printf(m, "state: %s\n", stats_state(watch, total->off));
	seq_printf(m, "hits: %llu\n", hwbp_counts_hits(counts));
	seq_printf(m, "emulated: %llu\n", counts->passed[HWBP_PASS_EMULATED]);
	seq_printf(m, "stepped: %llu\n", counts->passed[HWBP_PASS_STEPPED]);
	seq_printf(m, "deferred: %llu\n", counts->passed[HWBP_PASS_DEFERRED]);
	seq_printf(m, "filtered: %llu\n", counts->filtered);
	seq_printf(m, "kept: %llu\n", stats_kept(counts));
	seq_printf(m, "lost: %llu\n", counts->lost);
	seq_printf(m, "gaps: %llu\ngap_ns: %llu\n", counts->gaps, counts->gap_ns);
	seq_printf(m, "length: %u\n",
		   hwbp_watch_is_pending(watch) || watch->binding->finding ?
		   spec->len : watch->binding->len);
	seq_printf(m, "access: %s\n", hwbp_access_name(hwbp_access_to_trap(spec)));
	seq_printf(m, "record: %s\n", hwbp_record_name(spec->record));
	seq_printf(m, "rearm: %s\n", hwbp_rearm_name(spec->rearm));
	if (spec->rate == HWBP_RATE_OFF)
		seq_puts(m, "rate: off\n");
	else
		seq_printf(m, "rate: %u\n", total->rate ?: hwbp_throttle_first_rate(spec->rate));
	seq_printf(m, "slots: %u\n", hwbp_watch_nr_slots(watch));
	seq_printf(m, "hotplugs: %u\n", watch->hotplugs);
}

static void stats_show_verdict(struct seq_file *m, const struct hwbp_watch *watch,
			       const struct hwbp_verdict *verdict)
{
	const unsigned long inexact = verdict->inexact;
	unsigned int reason;

	seq_printf(m, "exact: %s\ninexact: %s", inexact ? "no" : "yes", inexact ? "" : "none");
	for_each_set_bit(reason, &inexact, HWBP_INEXACT_REASONS)
		seq_printf(m, "%s%s", reason == __ffs(inexact) ? "" : ",", inexact_names[reason]);
	seq_printf(m, "\nunseen: %llu\n", max(watch->findings.unseen, watch->findings.polled));
	seq_printf(m, "late_ns: %llu\n", verdict->total.late_ns);
	seq_printf(m, "bound: %lu\nskipped: %lu\n", verdict->bound, verdict->skipped);
}

/* Of the time in which it had a target. It is 100 only if there was no wait at all. */
static u64 stats_share_percent(const struct hwbp_watch *watch)
{
	u64 now = ktime_get_ns(), armed = watch->armed_ns, off = watch->gap_ns;

	if (watch->state == HWBP_STATE_ARMED)
		armed += now - watch->armed_since;
	if (watch->off_since)
		off += now - watch->off_since;
	return armed ? mul_u64_u64_div_u64(armed, 100, armed + off) : 0;
}

static void stats_show_cover(struct seq_file *m, const struct hwbp_watch *watch,
			     const struct hwbp_reading *total)
{
	const bool armed = watch->state == HWBP_STATE_ARMED;
	const s32 offset = watch->rule.offset;

	seq_printf(m, "offset: %u\n", offset == HWBP_NO_OBJECT ? 0 : offset);
	seq_printf(m, "beside: %llu\n", total->beside);
	seq_printf(m, "folded: %llu\n", total->counts.folded);
	seq_printf(m, "aliases: %s\n", watch->source->ops->maps_one_memory ? "all" : "none");
	seq_printf(m, "mappings: %u\n", armed ? hwbp_source_nr_addrs(watch->source) : 0);
	seq_printf(m, "sharers: %u\n",
		   armed && watch->binding->slots ? watch->binding->slots->sharers : 0);
	seq_printf(m, "share: %s\n", watch->spec.takes_turns ? "yes" : "no");
	seq_printf(m, "share_percent: %llu\n", stats_share_percent(watch));
}

static void stats_show_cpus(struct seq_file *m, const struct hwbp_watch *watch,
			    const struct hwbp_reading *cpus)
{
	unsigned int cpu;

	seq_printf(m, "\n%3s %12s %12s %12s %8s %14s %s\n", "CPU", "HITS", "KEPT", "LOST", "GAPS",
		   "GAP_NS", "STATE");
	for_each_present_cpu(cpu) {
		const struct hwbp_counts *counts = &cpus[cpu].counts;

		if (!hwbp_watch_covers(watch, cpu))
			continue;
		seq_printf(m, "%3u %12llu %12llu %12llu %8llu %14llu %s\n", cpu,
			   hwbp_counts_hits(counts), stats_kept(counts), counts->lost, counts->gaps,
			   counts->gap_ns,
			   cpumask_test_cpu(cpu, &hwbp_cpus) ? stats_state(watch, cpus[cpu].off) :
								"offline");
	}
}

static int hwbp_watch_stats_show(struct seq_file *m, void *unused)
{
	struct hwbp_reading *cpus __free(hwbp_memory) =
		kvcalloc(nr_cpu_ids, sizeof(*cpus), HWBP_GFP);
	struct hwbp_watch *watch = m->private;
	struct hwbp_verdict verdict;

	if (!cpus)
		return -ENOMEM;
	guard(hwbp_watches)();
	hwbp_watch_read(watch, &verdict, cpus);
	stats_show_keys(m, watch, &verdict.total);
	stats_show_verdict(m, watch, &verdict);
	stats_show_cover(m, watch, &verdict.total);
	seq_printf(m, "offered: %lu\n", verdict.offered);
	seq_printf(m, "coverage_percent: %u\n", verdict.coverage_percent);
	if (watch->source->ops->show)
		watch->source->ops->show(watch->source, m);
	stats_show_cpus(m, watch, cpus);
	return 0;
}

/* A watch's own file has the watch as its data. */
static int stats_open(struct inode *inode, struct file *file)
{
	return single_open(file, inode->i_private ? hwbp_watch_stats_show : hwbp_stats_show,
			   inode->i_private);
}

const struct file_operations hwbp_stats_fops = HWBP_SEQ_FOPS(stats_open, NULL);
