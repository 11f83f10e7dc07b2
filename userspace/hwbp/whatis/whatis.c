// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "../cmd/options.h"
#include "../commands.h"
#include "../lib/colour.h"
#include "../lib/debugfs.h"
#include "../lib/log.h"
#include "../lib/text.h"
#include "../lib/util.h"
#include "../view/objects.h"
#include "cache_name.h"
#include "place.h"
#include "victim.h"

#define KERNEL_HALF	(1ULL << 55)	/* the bit that no tag hides */

/* All is owned, and may be NULL or empty. */
struct answer {
	char *report, *how;
	struct place place;
	char *watch;		/* for what is there now */
	char **lasting;		/* for any boot, best first */
	size_t lasting_count;
	char *module;		/* which one of those needs */
	const char *advice;	/* not owned */
};

static const char *best_lasting(const struct answer *answer)
{
	return answer->lasting_count ? answer->lasting[0] : NULL;
}

static void print_row(const char *label, const char *value)
{
	if (!value)
		return;
	printf("  %-18s", label);
	text_print(stdout, value);
	putchar('\n');
}

static void print_place(const struct place *place)
{
	const struct record *keys = &place->keys;
	char *story = place_story(place), *copies = place_percpu_watch(place, 0);

	if (place->address || !record_find(keys, "phys"))
		colour_printf(stdout, COLOUR_BOLD, "0x%" PRIx64, place->address);
	else
		colour_printf(stdout, COLOUR_BOLD, "phys:%s", record_text(keys, "phys"));
	printf(" is %s\n", story);
	free(story);

	print_row("field:", record_find(keys, "field"));
	print_row("object:", record_find(keys, "object"));
	print_row("merged with:", record_find(keys, "merged_with"));
	print_row("physical address:", record_find(keys, "phys"));
	if (record_find(keys, "first_copy"))
		printf("  %s CPU's copy is at %s\n", place_is(place, "percpu-pointer") ?
		       "the first" : "if it is a per-CPU pointer instead, the first",
		       record_text(keys, "first_copy"));
	if (!place_is(place, "percpu-pointer"))
		print_row("watch its copies:", copies);
	free(copies);
	print_row("resource:", record_find(keys, "resource"));
	for (size_t i = 0; i < place->mapping_count; i++)
		printf("  %-18s0x%" PRIx64 "\n", "also mapped at:", place->mappings[i]);
	if (record_number(keys, "mapping_count") > place->mapping_count + 1)
		print_row("mappings in all:", record_find(keys, "mapping_count"));
	if (place_is(place, "poison"))
		puts("  watch the pointer that held it: see 'dmesg | hwbp whatis'");
	if (place_is(place, "none") && place->address && !(place->address & KERNEL_HALF))
		printf("  if it is a process's address, watch user:PID:0x%" PRIx64 ":w\n",
		       place->address);
}

static void print_json(const struct answer *answer)
{
	struct json *object = typed_object("whatis"), *mappings, *others;

	if (answer->report)
		json_add_string(object, "report", answer->report);
	if (answer->place.address)
		json_add_hex(object, "address", answer->place.address);
	object_add_record(object, &answer->place.keys);
	mappings = json_add_array(object, "mappings");
	for (size_t i = 0; i < answer->place.mapping_count; i++)
		json_add_hex(mappings, NULL, answer->place.mappings[i]);
	json_add_string(object, "watch", answer->watch);
	json_add_string(object, "lasting_watch", best_lasting(answer));
	others = json_add_array(object, "other_watches");
	for (size_t i = 1; i < answer->lasting_count; i++)
		json_add_string(others, NULL, answer->lasting[i]);
	json_add_string(object, "advice", answer->advice);
	json_print(stdout, object);
}

static void hint_report(const struct answer *answer)
{
	char *advice = xstrdup(answer->advice ?: ""), *cursor = advice;

	print_hint("the report: %s", answer->report);
	for (const char *line; (line = text_next_line(&cursor));)
		print_hint("%s", line);
	free(advice);
}

static int print_answer(const struct answer *answer, const struct options *options)
{
	const char *best = (answer->report ? best_lasting(answer) : NULL) ?: answer->watch;

	if (options->format == FORMAT_JSON) {
		print_json(answer);
	} else if (options->quiet && !best) {
		print_error("%s", answer->report ? "no watch can help with this report" :
						   "there is nothing to watch at that address");
		if (answer->advice)
			hint_report(answer);
		return EXIT_FAILURE;
	} else if (options->quiet) {
		puts(best);
	} else {
		if (answer->report)
			puts(answer->report);
		if (answer->advice)
			puts(answer->advice);
		if (answer->how)
			puts(answer->how);
		if (answer->place.keys.count)
			print_place(&answer->place);
		print_row("watch now:", answer->watch);
		for (size_t i = 0; i < answer->lasting_count; i++)
			print_row(i ? "or:" : "watch, any boot:", answer->lasting[i]);
		print_row("after loading:", answer->module);
	}
	return EXIT_SUCCESS;
}

/* It takes over @watch, which may be NULL. */
static void add_lasting(struct answer *answer, char *watch)
{
	if (watch)
		*APPEND(answer->lasting, answer->lasting_count) = watch;
}

static int ask_address(struct answer *answer, const char *argument)
{
	const bool is_physical = !strncasecmp(argument, "phys:", strlen("phys:"));
	uint64_t address;

	if (!parse_u64(argument + (is_physical ? strlen("phys:") : 0), 16, &address))
		return usage_error("whatis", "'%s' is not a hexadecimal address", argument);
	if (module_connect(MODULE_LOAD) || place_find(&answer->place, address, is_physical))
		return EXIT_FAILURE;
	answer->watch = place_watch(&answer->place, 0);
	add_lasting(answer, place_lasting_watch(&answer->place, 0, false));
	return EXIT_SUCCESS;
}

/* The kernel may well die again before anybody has read the hits. */
static char *with_dump(const char *watch)
{
	return watch ? xasprintf("%s,dump=oops", watch) : NULL;
}

static int ask_place(struct answer *answer, const struct crash *crash, const struct victim *victim)
{
	struct place *place = &answer->place;
	const char *suspect;
	char *now, *lasting;

	if (place_find(place, victim->address, false))
		return EXIT_FAILURE;
	suspect = place_is(place, "slab") ? crash->suspect : NULL;
	now = place_watch(place, crash->length);
	lasting = place_lasting_watch(place, crash->length, victim->was_freed);
	answer->watch = with_dump(now);
	if (crash->is_oops)
		add_lasting(answer, with_dump(suspect));
	/* A sample of everybody's objects would show their rightful writes. */
	if (!cache_is_kmalloc(record_text(&place->keys, "cache")) || victim->was_freed)
		add_lasting(answer, with_dump(lasting));
	if (!crash->is_oops)
		add_lasting(answer, with_dump(suspect));
	if (answer->watch && !answer->lasting_count)
		print_warning("that memory has no name, so the watch will not survive a reboot");
	free(lasting);
	free(now);
	return EXIT_SUCCESS;
}

/* For a report that tells no more of the memory than its address. */
static int ask_victim(struct answer *answer, const struct crash *crash, const char *log)
{
	struct victim victim;
	const int err = victim_find(&victim, crash, log_is_of_other_kernel(log));

	answer->how = victim.how;
	if (!err && victim.address)
		return ask_place(answer, crash, &victim);
	add_lasting(answer, with_dump(crash->suspect));
	if (crash->suspect || (crash->advice && !crash->is_oops))
		return EXIT_SUCCESS;
	if (!err)
		victim_explain(&victim, crash);
	hint_report(answer);
	return EXIT_FAILURE;
}

static int ask_crash(struct answer *answer, const struct crash *crash, const char *log)
{
	answer->report = xstrdup(crash->story);
	answer->advice = crash->advice;
	if (!crash->heap && !crash->watch && !crash->sample)
		return ask_victim(answer, crash, log);
	add_lasting(answer, with_dump(crash->heap));
	add_lasting(answer, with_dump(crash->watch));
	add_lasting(answer, with_dump(crash->suspect));
	add_lasting(answer, with_dump(crash->sample));
	answer->module = crash->module ? xstrdup(crash->module) : NULL;
	return EXIT_SUCCESS;
}

static int ask_report(struct answer *answer, const char *path)
{
	char *log = log_read(path);
	int status = EXIT_FAILURE;
	struct crash crash;

	if (!log)
		return EXIT_FAILURE;
	crash_parse(&crash, log);
	if (crash.has_more)
		print_warning("the log has more than one report, and this is about the first");
	if (!crash.is_found) {
		print_error("the log has no oops, nor a report that hwbp knows");
		print_hint("it must include the report's first line");
	} else if (!crash.story) {
		print_error("the report is cut off, or of a kind that names no memory");
	} else {
		status = ask_crash(answer, &crash, log);
	}
	crash_free(&crash);
	free(log);
	return status;
}

static int whatis(const struct options *options, void *unused)
{
	struct answer answer = {};
	int status;

	if (options->argument_count + !!options->log > 1)
		return usage_error("whatis", "give one address or one log");
	if (options->argument_count)
		status = ask_address(&answer, options->arguments[0]);
	else if (options->log || !isatty(STDIN_FILENO))
		status = ask_report(&answer, options->log ?: "-");
	else
		return usage_error("whatis", "give an address, or a log: dmesg | hwbp whatis");

	status = status ?: print_answer(&answer, options);
	place_free(&answer.place);
	free(answer.report);
	free(answer.how);
	free(answer.watch);
	for (size_t i = 0; i < answer.lasting_count; i++)
		free(answer.lasting[i]);
	free(answer.lasting);
	free(answer.module);
	return status;
}

int cmd_whatis(int argc, char **argv)
{
	static const struct usage usage = {
		.name = "whatis",
		.arguments = "[0xADDRESS | phys:0xADDRESS]",
		.description = "Tell what is at an address, and give a watch for it. Without one,\n"
			       "read an oops, or a report of KFENCE, KASAN, slub_debug or the like,\n"
			       "and give the watch that would catch the culprit.",
		.takes = TAKES(LOG) | TAKES(QUIET) | TAKES(JSON) | TAKES_IMAGES,
	};

	return run_with_options(&usage, argc, argv, whatis, NULL);
}
