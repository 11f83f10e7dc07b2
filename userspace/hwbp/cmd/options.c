// SPDX-License-Identifier: GPL-2.0
#include <getopt.h>
#include <string.h>

#include "../lib/json.h"
#include "../lib/util.h"
#include "../symbols/image.h"
#include "options.h"

#define PROCEED		(-1)
#define LONG_ONLY	256
#define INTERVAL_MIN	0.01
#define INTERVAL_MAX	86400.0

static const struct {
	char letter;
	const char *name, *value, *help;
} table[] = {
	[OPTION_LIST] = { 'f', "file", "FILE", "take watches from FILE, one a line; - is stdin" },
	[OPTION_QUIET] = { 'q', "quiet", NULL, "print only the result" },
	[OPTION_DRY_RUN] = { 'n', "dry-run", NULL, "only print the lines to write to `control`" },
	[OPTION_INTERVAL] = { 'i', "interval", "SECONDS", "repeat, with the hits per second" },
	[OPTION_COUNT] = { 'c', "count", "N", "stop after N intervals" },
	[OPTION_LOG] = { 'l', "log", "FILE", "read a console log; - is stdin" },
	[OPTION_BALANCE] = { 'b', "balance", NULL, "show a counter's net change by call path" },
	[OPTION_DEPTH] = { 'd', "depth", "N", "show at most N frames of a stack" },
	[OPTION_JSON] = { 0, "json", NULL, "print JSON, one object a line" },
	[OPTION_FOLDED] = { 0, "folded", NULL, "print folded stacks, for flame graph tools" },
	[OPTION_PROMETHEUS] = { 0, "prometheus", NULL, "print for the textfile collector" },
	[OPTION_VMLINUX] = { 'k', "vmlinux", "FILE", "the kernel's symbols, types and lines" },
	[OPTION_SYSTEM_MAP] = { 0, "system-map", "FILE", "the kernel's symbols" },
	[OPTION_MODULE] = { 'm', "module", "FILE.ko", "a module's symbols and DWARF; may repeat" },
	[OPTION_HELP] = { 'h', "help", NULL, "print this" },
};

static bool takes(const struct usage *usage, size_t id)
{
	return id == OPTION_HELP || usage->takes & 1U << id;
}

static int option_code(size_t id)
{
	return table[id].letter ?: LONG_ONLY + (int)id;
}

static int print_help(const struct usage *usage)
{
	printf("usage: hwbp %s [OPTION]... %s\n\n%s\n\n", usage->name, usage->arguments,
	       usage->description);
	for (size_t id = 0; id < ARRAY_SIZE(table); id++) {
		char *form;

		if (!takes(usage, id))
			continue;
		form = xasprintf("--%s %s", table[id].name, table[id].value ?: "");
		if (table[id].letter)
			printf("  -%c, %-19s %s\n", table[id].letter, form, table[id].help);
		else
			printf("      %-19s %s\n", form, table[id].help);
		free(form);
	}
	return EXIT_SUCCESS;
}

static int set_format(const struct usage *usage, struct options *options, enum format format)
{
	if (options->format != FORMAT_TEXT && options->format != format)
		return usage_error(usage->name, "choose one output format");
	options->format = format;
	return PROCEED;
}

static int set_positive(const struct usage *usage, enum option_id id, uint64_t *value)
{
	if (parse_u64(optarg, 10, value) && *value && *value <= UINT32_MAX)
		return PROCEED;
	return usage_error(usage->name, "--%s takes a number from 1 to %u, not '%s'",
			   table[id].name, UINT32_MAX, optarg);
}

static int set_interval(const struct usage *usage, struct options *options)
{
	char *end;

	options->interval = strtod(optarg, &end);
	if (!*end && options->interval >= INTERVAL_MIN && options->interval <= INTERVAL_MAX)
		return PROCEED;
	return usage_error(usage->name, "--interval takes %g to %g seconds, not '%s'", INTERVAL_MIN,
			   INTERVAL_MAX, optarg);
}

static int set(const struct usage *usage, struct options *options, enum option_id id)
{
	switch (id) {
	case OPTION_LIST:
		*APPEND(options->files, options->file_count) = optarg;
		break;
	case OPTION_QUIET:
		options->quiet = true;
		break;
	case OPTION_DRY_RUN:
		options->dry_run = true;
		break;
	case OPTION_INTERVAL:
		return set_interval(usage, options);
	case OPTION_COUNT:
		return set_positive(usage, id, &options->count);
	case OPTION_LOG:
		options->log = optarg;
		break;
	case OPTION_BALANCE:
		options->balance = true;
		break;
	case OPTION_DEPTH:
		return set_positive(usage, id, &options->depth);
	case OPTION_JSON:
		return set_format(usage, options, FORMAT_JSON);
	case OPTION_FOLDED:
		return set_format(usage, options, FORMAT_FOLDED);
	case OPTION_PROMETHEUS:
		return set_format(usage, options, FORMAT_PROMETHEUS);
	case OPTION_VMLINUX:
		options->vmlinux = optarg;
		break;
	case OPTION_SYSTEM_MAP:
		options->system_map = optarg;
		break;
	case OPTION_MODULE:
		*APPEND(options->modules, options->module_count) = optarg;
		break;
	case OPTION_HELP:
		return print_help(usage);
	}
	return PROCEED;
}

static int parse(const struct usage *usage, int argc, char **argv, struct options *options)
{
	struct option longs[ARRAY_SIZE(table) + 1] = {}, *next = longs;
	char letters[2 * ARRAY_SIZE(table) + 1] = {}, *letter = letters;
	int status = PROCEED, code;

	for (size_t id = 0; id < ARRAY_SIZE(table); id++) {
		if (!takes(usage, id))
			continue;
		*next++ = (struct option){
			.name = table[id].name,
			.has_arg = table[id].value ? required_argument : no_argument,
			.val = option_code(id),
		};
		if (table[id].letter)
			*letter++ = table[id].letter;
		if (table[id].letter && table[id].value)
			*letter++ = ':';
	}

	while (status == PROCEED && (code = getopt_long(argc, argv, letters, longs, NULL)) != -1) {
		size_t id = 0;

		while (id < ARRAY_SIZE(table) && option_code(id) != code)
			id++;
		status = id < ARRAY_SIZE(table) ? set(usage, options, id) : usage_hint(usage->name);
	}
	options->arguments = argv + optind;
	options->argument_count = argc - optind;
	return status;
}

static bool open_images(const struct options *options)
{
	if (options->vmlinux && image_use_vmlinux(options->vmlinux))
		return false;
	if (options->system_map && image_use_map(options->system_map))
		return false;
	for (size_t i = 0; i < options->module_count; i++) {
		if (image_use_module(options->modules[i]))
			return false;
	}
	return true;
}

int run_with_options(const struct usage *usage, int argc, char **argv,
		     int (*run)(const struct options *options, void *data), void *data)
{
	struct options options = {};
	int status = parse(usage, argc, argv, &options);

	if (status == PROCEED) {
		const bool ready = (options.format != FORMAT_JSON || json_available()) &&
				   open_images(&options);

		status = ready ? run(&options, data) : EXIT_FAILURE;
	}
	free(options.files);
	free(options.modules);
	return status;
}
