// SPDX-License-Identifier: GPL-2.0
/* hwbp slots: who holds the debug slots, and whether a request would get some. */
#include <getopt.h>
#include <limits.h>

#include "commands.h"
#include "lib/debugfs.h"
#include "lib/json.h"
#include "lib/util.h"
#include "symbols/resolve.h"
#include "table.h"

static int help(void)
{
	puts("usage: hwbp slots [--json] [--probe]\n"
	     "       hwbp slots [--json] --explain WATCH [--pid PID]\n"
	     "\n"
	     "Show who holds each CPU's debug slots, and how many are free.\n"
	     "\n"
	     "  --explain WATCH  say whether WATCH would get its slots; exit 1 if not\n"
	     "  --pid PID        ask that for a breakpoint on one task, as perf or gdb sets it\n"
	     "  --probe          find hidden holders by taking every free slot for a moment,\n"
	     "                   in which other tools' requests fail\n"
	     "  --json           print one JSON object");
	return EXIT_SUCCESS;
}

/* The module's answer, to be freed, or NULL after saying why there is none. */
static char *ask(const char *query)
{
	char *answer;
	const int err = module_query("slots_query", query, &answer);

	if (err)
		show_refusal(query, -err);
	return answer;
}

static int show(bool probe, bool as_json)
{
	char *text = probe ? ask("probe") : module_read("slots");
	struct slots_table table;
	bool parsed;

	if (!text)
		return EXIT_FAILURE;
	parsed = slots_parse(text, &table);
	if (!parsed)
		print_error("cannot make sense of `slots`: is the module of another version?");
	else if (as_json)
		slots_print_json(&table);
	else
		slots_print_grid(&table);
	slots_free(&table);
	free(text);
	return parsed ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* @pid is 0 for a CPU-wide request. */
static int show_admission(const char *text, int pid, bool as_json)
{
	char *watch = resolve_watch(text);
	char *query, *answer;
	bool admitted;

	if (!watch)
		return EXIT_FAILURE;
	query = pid ? xasprintf("explain pid=%d %s", pid, watch) : xasprintf("explain %s", watch);
	answer = ask(query);
	admitted = answer && slots_print_explanation(answer, text, as_json);
	free(answer);
	free(query);
	free(watch);
	return admitted ? EXIT_SUCCESS : EXIT_FAILURE;
}

int cmd_slots(int argc, char **argv)
{
	static const struct option options[] = {
		{ "explain", required_argument, NULL, 'e' },
		{ "pid", required_argument, NULL, 'p' },
		{ "probe", no_argument, NULL, 'P' },
		{ "json", no_argument, NULL, 'j' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	bool probe = false, as_json = false;
	const char *watch = NULL;
	uint64_t pid = 0;
	int option;

	while ((option = getopt_long(argc, argv, "h", options, NULL)) != -1) {
		switch (option) {
		case 'e':
			watch = optarg;
			break;
		case 'p':
			if (!parse_u64(optarg, 10, &pid) || !pid || pid > INT_MAX)
				return usage_error("slots", "'%s' is not a pid", optarg);
			break;
		case 'P':
			probe = true;
			break;
		case 'j':
			as_json = true;
			break;
		case 'h':
			return help();
		default:
			return usage_hint("slots");
		}
	}
	if (optind < argc)
		return usage_error("slots", "unexpected argument '%s'", argv[optind]);
	if (pid && !watch)
		return usage_error("slots", "--pid needs --explain");
	if (probe && watch)
		return usage_error("slots", "--probe and --explain do not go together");

	if ((as_json && !json_available()) || module_connect(MODULE_LOAD))
		return EXIT_FAILURE;
	return watch ? show_admission(watch, (int)pid, as_json) : show(probe, as_json);
}
