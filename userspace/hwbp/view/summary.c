// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>

#include "../lib/colour.h"
#include "../lib/file.h"
#include "../lib/text.h"
#include "../lib/util.h"
#include "bugs.h"
#include "calltree.h"
#include "hit.h"
#include "objects.h"
#include "summary.h"

/* In this order, "exact" holds for the sites too. But the counters may then have more hits. */
static bool read_once(struct summary *summary, const struct counters *watch)
{
	const struct record *record = &summary->counters.record;
	struct sites *sites = &summary->sites;

	*summary = (struct summary){};
	if (!sites_read(sites, watch->dir) || !counters_read_again(&summary->counters, watch)) {
		sites_free(sites);
		return false;
	}
	if (strcmp(record_text(record, "record"), "count") != 0 &&
	    record_number(record, "kept") > sites->total) {
		sites->later = record_number(record, "kept") - sites->total;
		sites->total += sites->later;
	}
	return true;
}

/* A change without a hit has no site, so only its event tells of it. */
static void read_changes(struct summary *summary)
{
	char *cursor, *line;

	summary->recent = file_read_at(summary->counters.dir, "recent", NULL);
	for (cursor = summary->recent; cursor && (line = text_next_line(&cursor));) {
		struct event event;

		event_parse(&event, line);
		if (event.kind == EVENT_UNSEEN)
			*APPEND(summary->changes, summary->change_count) = event;
		else
			record_free(&event.record);
	}
}

bool summary_read(struct summary *summary, const struct counters *watch)
{
	bool exists = read_once(summary, watch);

	/* That finds the sites of stragglers. A busy target always has more. */
	if (exists && summary->sites.later) {
		summary_free(summary);
		exists = read_once(summary, watch);
	}
	if (!exists)
		print_error("the watch %s has been deleted, and what it saw with it", watch->name);
	else if (record_number(&summary->counters.record, "unseen"))
		read_changes(summary);
	return exists;
}

void summary_free(struct summary *summary)
{
	counters_free(&summary->counters);
	sites_free(&summary->sites);
	bugs_free(&summary->bugs);
	for (size_t i = 0; i < summary->change_count; i++)
		record_free(&summary->changes[i].record);
	free(summary->changes);
	free(summary->recent);
}

static bool has_reason(const struct counters *watch, const char *reason)
{
	for (size_t i = 0; i < watch->reason_count; i++) {
		if (!strcmp(watch->reasons[i], reason))
			return true;
	}
	return false;
}

static bool is_on(const struct counters *watch, const char *kind)
{
	return text_after(record_text(&watch->record, "target"), kind);
}

/* How many pointers the watch's array has, or 0 if it is on none. */
static unsigned long pointer_count(const struct counters *watch)
{
	const char *star = strstr(record_text(&watch->record, "target"), "[*");

	return star ? strtoul(star + 2, NULL, 10) : 0;
}

static bool takes_turns(const struct counters *watch)
{
	return pointer_count(watch) && has_reason(watch, "sampled");
}

static void print_times(FILE *out, const char *what, uint64_t count)
{
	fprintf(out, "%s %" PRIu64 " time%s", what, count, count == 1 ? "" : "s");
}

static void print_total_time(FILE *out, uint64_t ns)
{
	char *duration = duration_text(ns);

	fprintf(out, ", for %s in all", duration);
	free(duration);
}

static void print_reason(FILE *out, const char *reason, const struct counters *watch)
{
	const struct record *record = &watch->record;

	if (!strcmp(reason, "never-armed")) {
		fputs(counters_in_state(watch, "waiting") ? "it never had anything to watch" :
							    "the watch was never armed", out);
	} else if (!strcmp(reason, "gaps")) {
		print_times(out, "the watch was off", record_number(record, "gaps"));
		print_total_time(out, record_number(record, "gap_ns"));
	} else if (!strcmp(reason, "unseen")) {
		print_times(out, "the bytes changed without a hit",
			    record_number(record, "unseen"));
	} else if (!strcmp(reason, "sampled") && takes_turns(watch)) {
		fputs("the objects lie too far apart for the slots, and take turns", out);
	} else if (!strcmp(reason, "skipped") && is_on(watch, "user:")) {
		print_times(out, "its page was replaced", record_number(record, "skipped"));
	} else if (!strcmp(reason, "skipped")) {
		print_times(out, "an object could not be watched",
			    record_number(record, "skipped"));
	} else if (!strcmp(reason, "late")) {
		fputs("a CPU lagged behind its moves", out);
		print_total_time(out, record_number(record, "late_ns"));
	} else if (!strcmp(reason, "sampled")) {
		fputs("a sample: this watch cannot see every object come and go", out);
	} else if (!strcmp(reason, "kprobes")) {
		fputs("a kprobe may have hidden accesses", out);
	} else if (!strcmp(reason, "no-caller")) {
		fputs("a function in caller= has not been found", out);
	} else if (!strcmp(reason, "lock-holder")) {
		fputs("hits were filtered out where the lock's holder could not be told", out);
	} else {
		fputs(reason, out);
	}
}

static void print_exactness(FILE *out, const struct counters *watch)
{
	size_t told = 0;

	fputs(", ", out);
	if (counters_are_exact(watch))
		colour_printf(out, COLOUR_GREEN, "exact");
	else
		colour_printf(out, COLOUR_RED, "not exact");

	for (size_t i = 0; i < watch->reason_count; i++) {
		/* Each turn skips the objects of the others, which is no second reason. */
		if (takes_turns(watch) && !strcmp(watch->reasons[i], "skipped"))
			continue;
		fputs(told++ ? "; " : " (", out);
		print_reason(out, watch->reasons[i], watch);
	}
	if (told)
		fputc(')', out);
}

static const char *object_word(const struct counters *watch)
{
	return strcmp(record_text(&watch->record, "aliases"), "all") ? "object" : "mapping";
}

/* An exact watch has missed nothing, so its count needs no such warning. */
static bool leads_with_coverage(const struct counters *watch)
{
	if (pointer_count(watch) || is_on(watch, "user:"))
		return takes_turns(watch);
	return !counters_are_exact(watch) && record_number(&watch->record, "offered");
}

static void print_waiting(FILE *out, const struct counters *watch)
{
	if (record_number(&watch->record, "bound"))
		fputs(leads_with_coverage(watch) ? "; none is watched now" : ", and none now", out);
	else if (!record_number(&watch->record, "offered"))
		fprintf(out, "; no %s has come", object_word(watch));
}

static void print_coverage(FILE *out, const struct counters *watch)
{
	const uint64_t percent = record_number(&watch->record, "coverage_percent");
	const uint64_t offered = record_number(&watch->record, "offered");
	char *count = count_text(offered);

	if (!percent && record_number(&watch->record, "bound"))
		fputs("watched under 1%", out);
	else
		fprintf(out, "watched %" PRIu64 "%%", percent);
	if (takes_turns(watch))
		fprintf(out, " of the objects behind %lu pointers, on average; ",
			pointer_count(watch));
	else
		fprintf(out, " of %s %s%s; ", count, object_word(watch), offered == 1 ? "" : "s");
	free(count);
}

void headline_print(FILE *out, const struct counters *watch)
{
	const struct record *record = &watch->record;
	const uint64_t hits = record_number(record, "hits");
	const bool was_queued = !strcmp(record_text(record, "share"), "yes") &&
				record_number(record, "share_percent") < 100;

	fprintf(out, "%s%s: ", colour(out, COLOUR_BOLD), watch->name);
	if (leads_with_coverage(watch))
		print_coverage(out, watch);
	fprintf(out, "%" PRIu64 " hit%s%s", hits, hits == 1 ? "" : "s", colour(out, COLOUR_OFF));
	print_exactness(out, watch);
	if (record_number(record, "filtered"))
		fprintf(out, "; %s kept, %s filtered out", record_text(record, "kept"),
			record_text(record, "filtered"));
	if (record_number(record, "bound") && !leads_with_coverage(watch) && !is_on(watch, "user:"))
		fprintf(out, "; %s %s%s watched", record_text(record, "bound"), object_word(watch),
			record_number(record, "bound") == 1 ? "" : "s");

	if (record_number(record, "beside"))
		fprintf(out, "; %s more beside it", record_text(record, "beside"));
	if (was_queued)
		fprintf(out, "; armed %s%% of the time", record_text(record, "share_percent"));

	if (counters_in_state(watch, "ended"))
		fputs(is_on(watch, "user:") ? "; its process or its mapping has gone" :
					      "; its object has gone", out);
	else if (counters_in_state(watch, "done"))
		fputs("; it stopped at its limit", out);
	else if (counters_in_state(watch, "pending"))
		fputs("; its module is not loaded", out);
	else if (counters_in_state(watch, "waiting"))
		print_waiting(out, watch);
	else if (!counters_in_state(watch, "armed") && !counters_in_state(watch, "queued"))
		fprintf(out, "; it is %s now", record_text(record, "state"));
	fputc('\n', out);

	if (has_reason(watch, "unseen"))
		fputs("  suspect DMA, another mapping, or code that masks debug exceptions\n", out);
	if (takes_turns(watch))
		fputs("  a hit may be missed: watch for longer, or only a part of the array\n",
		      out);
	/* A deferred hit is a gap, and is the only other kind that a watch makes by itself. */
	if (record_number(record, "gaps") > record_number(record, "deferred") && !was_queued &&
	    strcmp(record_text(record, "rate"), "off") != 0)
		fprintf(out, "  above %s hits a second a CPU is throttled: see the rate option\n",
			record_text(record, "rate"));
	if (hits && !strcmp(record_text(record, "record"), "count"))
		fputs("  record=count keeps no sites\n", out);
}

/* The tree is needed only for the hits whose events were overwritten before they were read. */
static void print_hunt(FILE *out, const struct summary *summary, size_t depth)
{
	uint64_t told = summary->sites.later + record_number(&summary->counters.record, "folded");

	bugs_print_limits(out, &summary->counters);
	bugs_print(out, &summary->bugs, summary->bugs_shown, depth);
	for (size_t i = 0; i < summary->bugs.count; i++)
		told += summary->bugs.bugs[i]->hits;
	if (told >= summary->sites.total)
		return;
	fputs("\nSome events were overwritten. These are all the hits:\n", out);
	calltree_print(out, &summary->sites, &summary->counters);
}

static void print_changes(FILE *out, const struct summary *summary)
{
	const struct record *record = &summary->counters.record;
	const uint64_t count = record_number(record, "unseen");

	if (!summary->change_count) {
		if (has_reason(&summary->counters, "unseen") && !record_number(record, "bound"))
			fputs("  on arm64, poll=1ms shows when, where and to what\n", out);
		return;
	}
	if (summary->change_count < count)
		fprintf(out, "\nThe last %zu changes without a hit:\n", summary->change_count);
	else
		fputs("\nChanges without a hit:\n", out);
	for (size_t i = 0; i < summary->change_count; i++)
		event_print(out, &summary->changes[i], &summary->counters);
}

static void object_add_changes(struct json *object, const struct summary *summary)
{
	struct json *array = json_add_array(object, "changes");

	for (size_t i = 0; i < summary->change_count; i++)
		object_add_record(json_add_object(array, NULL), &summary->changes[i].record);
}

void summary_print(FILE *out, struct summary *summary, enum format format, size_t depth)
{
	const bool hunts = counters_hunt_bugs(&summary->counters);

	bugs_add_sites(&summary->bugs, &summary->sites);
	sites_cut(&summary->sites, depth);
	if (format == FORMAT_FOLDED) {
		if (!counters_are_exact(&summary->counters))
			print_warning("the counts of %s are not exact: %s", summary->counters.name,
				      record_text(&summary->counters.record, "inexact"));
		folded_print(out, &summary->sites, summary->counters.name);
		return;
	}

	sites_add_sources(&summary->sites);
	if (format == FORMAT_JSON) {
		struct json *object = counters_object("summary", &summary->counters);

		object_add_sites(object, &summary->sites);
		if (hunts)
			object_add_bugs(object, &summary->bugs, depth);
		object_add_changes(object, summary);
		json_print(out, object);
		return;
	}
	headline_print(out, &summary->counters);
	print_changes(out, summary);
	if (hunts)
		print_hunt(out, summary, depth);
	else
		calltree_print(out, &summary->sites, &summary->counters);
}

void watch_print(FILE *out, const struct counters *watch)
{
	const struct record *record = &watch->record;
	const char *access = record_text(record, "access");
	const char *target = record_text(record, "target");
	const char *address = record_text(record, "address");
	const uint64_t length = record_number(record, "length");

	if (counters_in_state(watch, "pending")) {
		fprintf(out, "%s: waiting for the module of %s to be loaded\n",
			watch->name, target);
		return;
	}
	if (counters_in_state(watch, "disabled")) {
		fprintf(out, "%s: added for %s, and disabled\n", watch->name, target);
		return;
	}

	fprintf(out, "%s: watching ", watch->name);
	if (counters_hunt_bugs(watch)) {
		fprintf(out, "for bad %s what %s allocates from now on\n",
			!strcmp(access, "r") ? "reads of" :
			!strcmp(access, "w") ? "writes to" : "accesses to",
			target + strlen("heap:"));
		return;
	}
	if (!strcmp(access, "x"))
		fputs("the instruction", out);
	else
		fprintf(out, "%s %" PRIu64 " byte%s",
			!strcmp(access, "r") ? "reads of" :
			!strcmp(access, "w") ? "writes to" : "reads and writes of",
			length, length == 1 ? "" : "s");
	if (counters_in_state(watch, "waiting")) {
		fprintf(out, " at %s, once there is %s\n", target,
			strcmp(object_word(watch), "object") ? "a mapping" : "an object");
		return;
	}
	if (pointer_count(watch)) {
		fprintf(out, " behind each of %lu pointers (%s)\n", pointer_count(watch), target);
		return;
	}
	if (is_on(watch, "percpu:") || is_on(watch, "user:")) {
		fprintf(out, " at %s, %s\n", target,
			is_on(watch, "user:") ? "by the kernel" : "each CPU its own copy");
		return;
	}
	fprintf(out, " at %s", address);
	if (strcmp(target, address) != 0 && strcmp(target, watch->name) != 0)
		fprintf(out, " (%s)", target);
	fputc('\n', out);
}
