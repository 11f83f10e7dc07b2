// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "../commands.h"
#include "../data/dumps.h"
#include "../lib/colour.h"
#include "../lib/debugfs.h"
#include "../lib/log.h"
#include "../lib/util.h"
#include "../symbols/image.h"
#include "../view/balance.h"
#include "../view/bugs.h"
#include "../view/calltree.h"
#include "../view/event.h"
#include "../view/objects.h"
#include "options.h"

/* Of a log's events, as text. The tree has them all. */
#define EVENTS_SHOWN	16

static void show_balance(struct summary *summary, const struct options *options)
{
	sites_add_sources(&summary->sites);
	if (options->format == FORMAT_JSON) {
		balance_print_json(stdout, counters_object("balance", &summary->counters),
				   &summary->sites);
	} else {
		headline_print(stdout, &summary->counters);
		balance_print(stdout, &summary->sites, options->depth);
	}
}

static int report_watches(const struct options *options)
{
	struct counters_list list;
	int status = EXIT_SUCCESS;

	if (module_connect(MODULE_LOADED) ||
	    counters_list_read(&list, options->arguments, options->argument_count))
		return EXIT_FAILURE;
	if (!list.count && options->format == FORMAT_TEXT)
		puts("There are no watches.");

	for (size_t i = 0; i < list.count; i++) {
		struct summary summary;

		if (!summary_read(&summary, &list.watches[i])) {
			status = EXIT_FAILURE;
			continue;
		}
		if (i && options->format == FORMAT_TEXT)
			putchar('\n');
		if (counters_hunt_bugs(&summary.counters))
			bugs_read(&summary.bugs, summary.counters.dir);
		if (options->balance)
			show_balance(&summary, options);
		else
			summary_print(stdout, &summary, options->format, options->depth);
		summary_free(&summary);
	}
	counters_list_free(&list);
	return status;
}

/* On a copy, since showing an event cuts its stack. */
static void show_event(const struct event *event, const struct counters *watch,
		       const struct options *options)
{
	struct event copy = { .kind = event->kind };

	record_copy(&copy.record, &event->record);
	event_show(stdout, &copy, watch, options->format, options->depth);
	record_free_copy(&copy.record);
}

static void show_logged_sites(struct sites *sites, const struct bugs *bugs,
			      const struct counters *watch, const struct options *options)
{
	struct json *object;

	sites_cut(sites, options->balance ? 0 : options->depth);
	if (options->format == FORMAT_FOLDED)
		return folded_print(stdout, sites, watch->name);

	sites_add_sources(sites);
	if (options->format == FORMAT_JSON) {
		object = typed_object(options->balance ? "balance" : "summary");
		json_add_string(object, "watch", watch->name);
		json_add_string(object, "exact", NULL);
		if (!options->balance)
			object_add_sites(object, sites);
		if (bugs->count)
			object_add_bugs(object, bugs, options->depth);
		if (options->balance)
			balance_print_json(stdout, object, sites);
		else
			json_print(stdout, object);
	} else if (options->balance) {
		balance_print(stdout, sites, options->depth);
	} else if (bugs->count) {
		bugs_print(stdout, bugs, 0, options->depth);
	} else {
		calltree_print(stdout, sites, watch);
	}
}

static void show_dump(const struct dump *dump, const struct options *options)
{
	const struct counters watch = { .name = dump->watch };
	const bool is_text = options->format == FORMAT_TEXT;
	struct bugs bugs = {};
	struct sites sites;
	uint64_t doubtful;

	if (dump->count < dump->announced)
		print_warning("the log has only %zu of the %" PRIu64 " events of %s",
			      dump->count, dump->announced, dump->watch);
	if (is_text)
		colour_printf(stdout, COLOUR_BOLD, "%s: %zu event%s in the log, the latest last\n",
			      dump->watch, dump->count, dump->count == 1 ? "" : "s");
	for (size_t i = 0; i < dump->count; i++) {
		const bool is_bug = hit_is_bug(&dump->events[i].record);

		if (is_bug)
			bugs_add(&bugs, &dump->events[i].record);
		if (!options->balance && options->format != FORMAT_FOLDED &&
		    (!is_text || (!is_bug && dump->count - i <= EVENTS_SHOWN)))
			show_event(&dump->events[i], &watch, options);
	}
	sites_from_events(&sites, dump->events, dump->count);
	doubtful = dump->is_measured ? 0 : sites_stopping_short(&sites);
	if (doubtful)
		print_warning("events that stop short of another's stack, and may be cut: %"
			      PRIu64, doubtful);
	show_logged_sites(&sites, &bugs, &watch, options);
	sites_free(&sites);
	bugs_free(&bugs);
}

static void warn_of_losses(const struct dumps *dumps)
{
	if (dumps->damaged)
		print_warning("events that are cut off, and left out: %zu", dumps->damaged);
	if (dumps->ends_in_event)
		print_warning("the last event has no newline, and may be cut off");
	if (dumps->lost)
		print_warning("hits that were lost before they were saved: %" PRIu64, dumps->lost);
	if (dumps->unprinted)
		print_warning("hits that came too fast to be printed: %" PRIu64, dumps->unprinted);
}

static int report_log(const char *path, char * const *names, size_t count,
		      const struct options *options)
{
	char *log = log_read(path);
	struct dumps dumps;
	size_t shown = 0;

	if (!log)
		return EXIT_FAILURE;
	if (log_is_of_other_kernel(log)) {
		print_warning("the log is of another kernel, so no source lines are looked up");
		image_forgo_sources();
		bugs_forgo_types();
	}
	dumps_parse(&dumps, log);
	warn_of_losses(&dumps);
	for (size_t i = 0; i < dumps.count; i++) {
		if (!watch_is_named(dumps.dumps[i].watch, names, count))
			continue;
		if (shown++ && options->format == FORMAT_TEXT)
			putchar('\n');
		show_dump(&dumps.dumps[i], options);
	}
	if (!shown) {
		print_error("%s has no events%s", path, dumps.count ? " of such a watch" : "");
		print_hint("a watch prints its hits with action=warn, or dump=oops at a crash");
	}
	dumps_free(&dumps);
	free(log);
	return shown ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* A watch of that name wins over a file. */
static bool names_a_log(const char *argument)
{
	if (!strcmp(argument, "-") || strchr(argument, '/'))
		return true;
	return strcasecmp(argument, "all") != 0 && !access(argument, R_OK) &&
	       (!module_is_loaded() || (!module_connect(MODULE_LOADED) && !watch_exists(argument)));
}

static int report(const struct options *options, void *unused)
{
	if (options->balance && options->format == FORMAT_FOLDED)
		return usage_error("report", "--balance has no folded form");
	if (options->log)
		return report_log(options->log, options->arguments, options->argument_count,
				  options);
	if (options->argument_count == 1 && names_a_log(options->arguments[0]))
		return report_log(options->arguments[0], NULL, 0, options);
	return report_watches(options);
}

int cmd_report(int argc, char **argv)
{
	static const struct usage usage = {
		.name = "report",
		.arguments = "[NAME... | LOG]",
		.description = "Show who has hit the watches, as a call tree. From a LOG, show\n"
			       "the hits of dump=oops or action=warn, or saved events.",
		.takes = TAKES(LOG) | TAKES(BALANCE) | TAKES(DEPTH) | TAKES(JSON) | TAKES(FOLDED) |
			 TAKES(VMLINUX) | TAKES(MODULE),
	};

	return run_with_options(&usage, argc, argv, report, NULL);
}
