// SPDX-License-Identifier: GPL-2.0
/* hwbp doctor: can this machine's debug and trace support be trusted? */
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "attachments.h"
#include "commands.h"
#include "isolate.h"
#include "kernel.h"
#include "lib/json.h"
#include "report.h"
#include "trap.h"

#define TIMEOUT_DEFAULT		18
#define TIMEOUT_MAX		3600
#define BUDGET_DEFAULT		1000

/* The part of the timeout that is held back for each later check, in case this one is stuck. */
#define RESERVE_SHARE		0.05

static const struct check {
	const char *name;
	probe_t probe;
	judge_t judge;
	const char *question;
	bool needs_symbols;	/* which take longer to read than any check does */
} checks[] = {
	{ "setup", probe_setup, judge_setup, "is the kernel built and booted for hwbp?", true },
	{ "firing", probe_firing, judge_firing, "do the debug registers work on each CPU?", true },
	{ "livelock", probe_livelock, judge_livelock, "does unbuffered perf hang?", true },
	{ "accounting", probe_accounting, judge_accounting, "are slots counted right?", false },
	{ "sample-ip", probe_tracepoint, judge_sample_ip, "are tracepoints' IPs right?", true },
	{ "call-chain", probe_tracepoint, judge_call_chain, "are their call chains right?", true },
	{ "text-poke", probe_text_poke, judge_text_poke, "do samples survive patching?", true },
	{ "coresight", probe_coresight, judge_coresight, "does a --kcore trace decode?", false },
};

struct options {
	bool json, report;
	uint64_t timeout, budget;
	bool chosen[ARRAY_SIZE(checks)];
	unsigned int count;
};

static int help(void)
{
	printf("usage: hwbp doctor [OPTION]... [CHECK]...\n"
	       "\n"
	       "Tell whether this machine's debug and trace support can be trusted.\n"
	       "The exit status is 1 if a check finds a fault. By default all are run:\n\n");
	for (size_t i = 0; i < ARRAY_SIZE(checks); i++)
		printf("  %-12s %s\n", checks[i].name, checks[i].question);
	printf("\n"
	       "  --json             print one JSON object, not KTAP\n"
	       "  --report           add what a bug report needs: CPU, kernel, module and log\n"
	       "  --timeout SECONDS  for all the checks together (%d)\n"
	       "  --budget HITS      after which the kernel removes a watchpoint (%d)\n",
	       TIMEOUT_DEFAULT, BUDGET_DEFAULT);
	return EXIT_SUCCESS;
}

static bool parse_limit(const char *option, int min, int max, uint64_t *value)
{
	if (parse_u64(optarg, 10, value) && *value >= (uint64_t)min && *value <= (uint64_t)max)
		return true;
	usage_error("doctor", "%s takes a number from %d to %d, not '%s'", option, min, max,
		    optarg);
	return false;
}

static bool choose(struct options *options, const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(checks); i++) {
		if (strcmp(name, checks[i].name) != 0)
			continue;
		options->count += !options->chosen[i];
		options->chosen[i] = true;
		return true;
	}
	usage_error("doctor", "'%s' is not a check", name);
	return false;
}

static bool describe_board(struct board *board, const struct utsname *kernel)
{
	static const char path[] = "/sys/devices/system/cpu/online";
	char online[4096];
	int err = read_setting(path, online, sizeof(online));

	if (err) {
		print_error("%s: %s", path, strerror(err));
		print_hint("sysfs and proc must be mounted");
		return false;
	}
	if (!cpus_parse(online, &board->online)) {
		print_error("CPUs %s are online, and the limit is %d", online, CPUS_MAX);
		return false;
	}
	board->arch = architecture_of(kernel->machine);
	return true;
}

static int examine(const struct options *options)
{
	double end = now() + (double)options->timeout;
	struct board board = { .hit_budget = options->budget };
	unsigned int left = options->count;
	struct utsname kernel;
	struct report report;

	uname(&kernel);
	if (!describe_board(&board, &kernel))
		return EXIT_FAILURE;

	report_begin(&report, options->json, &kernel, options->count);
	for (size_t i = 0; i < ARRAY_SIZE(checks); i++) {
		struct verdict verdict = {};
		union facts facts;
		double deadline;

		if (!options->chosen[i])
			continue;
		board.symbols = checks[i].needs_symbols ? kallsyms() : NULL;
		deadline = end - --left * RESERVE_SHARE * (double)options->timeout;
		if (isolate_probe(checks[i].probe, &board, deadline, &facts, &verdict))
			checks[i].judge(&board, &facts, &verdict);
		report_check(&report, checks[i].name, &verdict);
	}
	report_end(&report);
	if (options->report)
		attachments_print();
	return report.totals[OUTCOME_FAIL] ? EXIT_FAILURE : EXIT_SUCCESS;
}

int cmd_doctor(int argc, char **argv)
{
	static const struct option known[] = {
		{ "json", no_argument, NULL, 'j' },
		{ "report", no_argument, NULL, 'r' },
		{ "timeout", required_argument, NULL, 't' },
		{ "budget", required_argument, NULL, 'b' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	struct options options = { .timeout = TIMEOUT_DEFAULT, .budget = BUDGET_DEFAULT };
	int option;

	while ((option = getopt_long(argc, argv, "h", known, NULL)) != -1) {
		switch (option) {
		case 'j':
			options.json = true;
			break;
		case 'r':
			options.report = true;
			break;
		case 't':
			if (!parse_limit("--timeout", 1, TIMEOUT_MAX, &options.timeout))
				return EXIT_USAGE;
			break;
		case 'b':
			if (!parse_limit("--budget", TRAP_BUDGET_MIN, INT_MAX, &options.budget))
				return EXIT_USAGE;
			break;
		case 'h':
			return help();
		default:
			return usage_hint("doctor");
		}
	}

	for (int i = optind; i < argc; i++) {
		if (!choose(&options, argv[i]))
			return EXIT_USAGE;
	}
	for (size_t i = 0; optind == argc && i < ARRAY_SIZE(checks); i++)
		choose(&options, checks[i].name);

	if (options.json && options.report)
		return usage_error("doctor", "--report is text, and does not go with --json");
	if (options.json && !json_available())
		return EXIT_FAILURE;
	if (geteuid()) {
		print_error("only root can examine the kernel");
		print_hint("try sudo");
		return EXIT_FAILURE;
	}
	return examine(&options);
}
