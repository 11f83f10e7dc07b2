// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>

#include "../lib/util.h"
#include "prometheus.h"

#define NS_PER_SECOND	1000000000

static void print_family(FILE *out, const char *name, const char *type, const char *help)
{
	fprintf(out, "# HELP hwbp_%s %s\n# TYPE hwbp_%s %s\n", name, help, name, type);
}

static void print_label(FILE *out, const char *before, const char *name, const char *value)
{
	fprintf(out, "%s%s=\"", before, name);
	for (; *value; value++) {
		if (*value == '"' || *value == '\\')
			fputc('\\', out);
		fputc(*value, out);
	}
	fputc('"', out);
}

/* The caller adds any other labels, then "} VALUE". */
static void begin_sample(FILE *out, const char *name, const struct counters *watch)
{
	fprintf(out, "hwbp_%s", name);
	print_label(out, "{", "watch", watch->name);
}

static void print_states(FILE *out, const struct counters_list *list)
{
	static const char * const states[] = {
		"armed", "partial", "throttled", "disabled", "pending", "done", "waiting",
		"queued", "ended",
	};

	/* No address: /metrics is open to many who must not learn where KASLR put the kernel. */
	print_family(out, "watch_state", "gauge", "1 for the state that the watch is in.");
	for (size_t i = 0; i < list->count; i++) {
		for (size_t j = 0; j < ARRAY_SIZE(states); j++) {
			begin_sample(out, "watch_state", &list->watches[i]);
			print_label(out, ",", "state", states[j]);
			fprintf(out, "} %d\n", counters_in_state(&list->watches[i], states[j]));
		}
	}
}

enum unit { UNIT_ONE, UNIT_NS, UNIT_PERCENT };

static void print_number(FILE *out, uint64_t n, enum unit unit)
{
	if (unit == UNIT_NS)
		fprintf(out, "%" PRIu64 ".%09" PRIu64, n / NS_PER_SECOND, n % NS_PER_SECOND);
	else if (unit == UNIT_PERCENT)
		fprintf(out, "%" PRIu64 ".%02" PRIu64, n / 100, n % 100);
	else
		fprintf(out, "%" PRIu64, n);
}

/* As Prometheus has it, the name of a counter ends in _total. */
static const struct {
	const char *key, *name, *help;
	enum unit unit;
} metrics[] = {
	{ "hits", "hits_total", "Accesses seen.", UNIT_ONE },
	{ "kept", "kept_total", "Hits that passed the filters.", UNIT_ONE },
	{ "filtered", "filtered_total", "Hits that the filters dropped.", UNIT_ONE },
	{ "emulated", "emulated_total", "Hits passed by emulation.", UNIT_ONE },
	{ "stepped", "stepped_total", "Hits passed by a step.", UNIT_ONE },
	{ "deferred", "deferred_total", "Hits passed by a deferred re-arm.", UNIT_ONE },
	{ "lost", "lost_total", "Kept hits that did not fit the event buffer.", UNIT_ONE },
	{ "gaps", "gaps_total", "Times that the watch was off.", UNIT_ONE },
	{ "gap_ns", "gap_seconds_total", "Time for which the watch was off.", UNIT_NS },
	{ "unseen", "unseen_total", "Changes of the bytes that no hit explains.", UNIT_ONE },
	{ "late_ns", "late_seconds_total", "Time that CPUs lagged behind a move.", UNIT_NS },
	{ "bound", "bound_total", "Calls or objects that were watched.", UNIT_ONE },
	{ "skipped", "skipped_total", "Calls or objects that were passed over.", UNIT_ONE },
	{ "beside", "beside_total", "Traps on the cover that were no hits.", UNIT_ONE },
	{ "folded", "folded_total", "Kept hits that share an earlier one's event.", UNIT_ONE },
	{ "offered", "offered_total", "Calls or objects that came to be watched.", UNIT_ONE },
	{ "checked", "checked_total", "Rightful accesses to a heap watch's objects.", UNIT_ONE },
	{ "coverage_percent", "coverage_ratio", "Share of the objects watched.", UNIT_PERCENT },
	{ "quarantine_ns", "quarantine_seconds", "Least time a freed object was kept.", UNIT_NS },
};

static void print_counters(FILE *out, const struct counters_list *list)
{
	for (size_t i = 0; i < ARRAY_SIZE(metrics); i++) {
		const char *name = metrics[i].name;

		print_family(out, name, strstr(name, "_total") ? "counter" : "gauge",
			     metrics[i].help);
		for (size_t j = 0; j < list->count; j++) {
			const struct record *record = &list->watches[j].record;

			/* Some keys are a heap watch's alone. */
			if (!record_find(record, metrics[i].key))
				continue;
			begin_sample(out, name, &list->watches[j]);
			fputs("} ", out);
			print_number(out, record_number(record, metrics[i].key), metrics[i].unit);
			fputc('\n', out);
		}
	}
}

static void print_exact_gauges(FILE *out, const struct counters_list *list)
{
	print_family(out, "watch_exact", "gauge", "1 if hwbp knows of no missed access.");
	for (size_t i = 0; i < list->count; i++) {
		begin_sample(out, "watch_exact", &list->watches[i]);
		fprintf(out, "} %d\n", counters_are_exact(&list->watches[i]));
	}

	print_family(out, "watch_inexact", "gauge", "1 for each reason why a watch is not exact.");
	for (size_t i = 0; i < list->count; i++) {
		for (size_t j = 0; j < list->watches[i].reason_count; j++) {
			begin_sample(out, "watch_inexact", &list->watches[i]);
			print_label(out, ",", "reason", list->watches[i].reasons[j]);
			fputs("} 1\n", out);
		}
	}
}

static void print_guard(FILE *out, const struct record *guard)
{
	print_family(out, "guard_on", "gauge", "1 if the guard for stock perf is on.");
	fprintf(out, "hwbp_guard_on %d\n", !strcmp(record_text(guard, "state"), "on"));
	print_family(out, "guard_hits_total", "counter", "Hits of other tools that were guarded.");
	fprintf(out, "hwbp_guard_hits_total %" PRIu64 "\n", record_number(guard, "hits"));
	print_family(out, "guard_unguarded_total", "counter", "Those that could not be.");
	fprintf(out, "hwbp_guard_unguarded_total %" PRIu64 "\n", record_number(guard, "unguarded"));
}

void prometheus_print(FILE *out, const struct counters_list *list, const struct record *guard)
{
	print_family(out, "module_loaded", "gauge", "1 if the hwbp module is loaded.");
	fprintf(out, "hwbp_module_loaded %d\n", !!list);
	if (list && list->count) {
		print_states(out, list);
		print_counters(out, list);
		print_exact_gauges(out, list);
	}
	if (guard->count)
		print_guard(out, guard);
}
