// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

#include "../commands.h"
#include "../lib/colour.h"
#include "../lib/debugfs.h"
#include "../lib/util.h"
#include "../view/objects.h"
#include "../view/prometheus.h"
#include "options.h"

struct sample {
	struct counters_list list;
	double time;
};

static const struct column {
	const char *heading, *key;
	bool numeric;
} columns[] = {
	{ "STATE", "state", false },
	{ "ACCESS", "access", false },
	{ "HITS", "hits", true },
	{ "KEPT", "kept", true },
	{ "LOST", "lost", true },
	{ "GAPS", "gaps", true },
};

static int take_sample(struct sample *sample, const struct options *options)
{
	sample->time = now();
	return counters_list_read(&sample->list, options->arguments, options->argument_count);
}

/* A watch that is new, even under an old name, or has been reset, counts from 0. */
static double hit_rate(const struct counters *watch, const struct sample *current,
		       const struct sample *previous)
{
	const struct counters *before = counters_list_find(&previous->list, watch->name);
	const uint64_t old = before && counters_watch_exists(before) ?
			     record_number(&before->record, "hits") : 0;
	const uint64_t hits = record_number(&watch->record, "hits");

	return (double)(hits >= old ? hits - old : hits) / (current->time - previous->time);
}

static enum colour cell_colour(const struct counters *watch, const struct column *column)
{
	if (!strcmp(column->key, "state"))
		return counters_in_state(watch, "armed") || counters_in_state(watch, "waiting") ?
		       COLOUR_GREEN : COLOUR_YELLOW;
	if (!strcmp(column->key, "gaps") && record_number(&watch->record, "gaps"))
		return COLOUR_RED;
	return COLOUR_OFF;
}

/* A negative width puts the text on the left. */
static int column_width(const struct counters_list *list, const struct column *column)
{
	size_t width = strlen(column->heading);

	for (size_t i = 0; i < list->count; i++)
		width = MAX(width, strlen(record_text(&list->watches[i].record, column->key)));
	return column->numeric ? (int)width : -(int)width;
}

/* @previous is NULL for a table without rates. */
static void print_table(const struct sample *current, const struct sample *previous)
{
	const struct counters_list *list = &current->list;
	int name_width = strlen("NAME"), widths[ARRAY_SIZE(columns)];

	for (size_t i = 0; i < list->count; i++)
		name_width = MAX(name_width, (int)strlen(list->watches[i].name));

	printf("%s%-*s", colour(stdout, COLOUR_BOLD), name_width, "NAME");
	for (size_t i = 0; i < ARRAY_SIZE(columns); i++) {
		widths[i] = column_width(list, &columns[i]);
		printf("  %*s", widths[i], columns[i].heading);
	}
	printf("%s  TARGET%s\n", previous ? "     HITS/S" : "", colour(stdout, COLOUR_OFF));

	for (size_t i = 0; i < list->count; i++) {
		const struct counters *watch = &list->watches[i];

		printf("%-*s", name_width, watch->name);
		for (size_t j = 0; j < ARRAY_SIZE(columns); j++)
			colour_printf(stdout, cell_colour(watch, &columns[j]), "  %*s", widths[j],
				      record_text(&watch->record, columns[j].key));
		if (previous)
			printf("  %9.1f", hit_rate(watch, current, previous));
		printf("  %s", record_text(&watch->record, "target"));
		if (record_number(&watch->record, "bound") ||
		    record_number(&watch->record, "skipped"))
			printf("  (%s bound, %s skipped)", record_text(&watch->record, "bound"),
			       record_text(&watch->record, "skipped"));
		if (!counters_are_exact(watch))
			colour_printf(stdout, COLOUR_RED, "  (not exact: %s)",
				      record_text(&watch->record, "inexact"));
		putchar('\n');
	}
}

static void print_objects(const struct sample *current, const struct sample *previous)
{
	for (size_t i = 0; i < current->list.count; i++) {
		const struct counters *watch = &current->list.watches[i];
		struct json *object = counters_object("stats", watch);

		if (previous) {
			json_add_double(object, "interval", current->time - previous->time);
			json_add_double(object, "hits_per_second",
					hit_rate(watch, current, previous));
		}
		json_print(stdout, object);
	}
}

static void print_sample(const struct sample *current, const struct sample *previous,
			 enum format format)
{
	if (format == FORMAT_JSON)
		print_objects(current, previous);
	else
		print_table(current, previous);
}

/* @previous moves on to each new sample. */
static int repeat(struct sample *previous, const struct options *options)
{
	const time_t seconds = (time_t)options->interval;
	const struct timespec pause = {
		.tv_sec = seconds,
		.tv_nsec = (long)((options->interval - (double)seconds) * 1e9),
	};

	for (uint64_t done = 0; !options->count || done < options->count; done++) {
		struct sample current;

		nanosleep(&pause, NULL);
		if (take_sample(&current, options))
			return EXIT_FAILURE;
		if (done && options->format == FORMAT_TEXT)
			putchar('\n');
		print_sample(&current, previous, options->format);
		counters_list_free(&previous->list);
		*previous = current;
		if (fflush(stdout))
			return EXIT_FAILURE;
	}
	return EXIT_SUCCESS;
}

static void print_metrics(const struct counters_list *list)
{
	char *text = list ? module_try_read("guard") : NULL;
	struct record guard = {};
	char *cursor = text;

	if (text)
		record_read_lines(&guard, &cursor);
	prometheus_print(stdout, list, &guard);
	record_free(&guard);
	free(text);
}

static int stats(const struct options *options, void *unused)
{
	int status = EXIT_SUCCESS;
	struct sample sample;

	if (options->count && !options->interval)
		return usage_error("stats", "--count needs --interval");
	if (options->interval && options->format == FORMAT_PROMETHEUS)
		return usage_error("stats", "--prometheus prints once, and takes no --interval");
	/* That is a fact to record: a failure would leave the collector's last file standing. */
	if (options->format == FORMAT_PROMETHEUS && !module_is_loaded()) {
		print_metrics(NULL);
		return EXIT_SUCCESS;
	}

	if (module_connect(MODULE_LOADED) || take_sample(&sample, options))
		return EXIT_FAILURE;
	if (options->format == FORMAT_PROMETHEUS)
		print_metrics(&sample.list);
	else if (options->interval)
		status = repeat(&sample, options);
	else
		print_sample(&sample, NULL, options->format);
	counters_list_free(&sample.list);
	return status;
}

int cmd_stats(int argc, char **argv)
{
	static const struct usage usage = {
		.name = "stats",
		.arguments = "[NAME]...",
		.description = "Show the watches' counters. A row that is not exact says why.",
		.takes = TAKES(INTERVAL) | TAKES(COUNT) | TAKES(JSON) | TAKES(PROMETHEUS),
	};

	return run_with_options(&usage, argc, argv, stats, NULL);
}
