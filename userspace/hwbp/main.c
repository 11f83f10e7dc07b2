// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "common/std_streams.h"
#include "lib/util.h"

struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
};

static const struct command commands[] = {
	{ "watch", cmd_watch, "show hits as they come, then who made them" },
	{ "add", cmd_add, "arm watches and leave them" },
	{ "del", cmd_del, "delete watches" },
	{ "stats", cmd_stats, "show the watches' counters" },
	{ "report", cmd_report, "show who has hit the watches" },
	{ "whatis", cmd_whatis, "tell what is at an address or behind a crash, and what to watch" },
	{ "doctor", cmd_doctor, "tell whether debugging and tracing can be trusted here" },
	{ "slots", cmd_slots, "show who holds the debug slots, and why a request does not fit" },
	{}
};

static int print_usage(void)
{
	puts("usage: hwbp COMMAND [OPTION]... [ARGUMENT]...\n"
	     "\n"
	     "Find out who reads, writes or executes a kernel address.\n");
	for (const struct command *command = commands; command->name; command++)
		printf("  %-8s %s\n", command->name, command->summary);
	puts("\n"
	     "For example:\n"
	     "  hwbp watch panic_timeout:w,if=changed -- sysctl kernel.panic=7\n"
	     "\n"
	     "'hwbp COMMAND --help' and 'man hwbp' say more.");
	return EXIT_SUCCESS;
}

static int version(void)
{
	puts("hwbp " HWBP_VERSION);
	return EXIT_SUCCESS;
}

static int run(int argc, char **argv)
{
	static char title[32];

	if (argc < 2)
		return usage_error(NULL, "no command given");
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help"))
		return print_usage();
	if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V"))
		return version();

	for (const struct command *command = commands; command->name; command++) {
		if (strcmp(argv[1], command->name) != 0)
			continue;
		snprintf(title, sizeof(title), "hwbp %s", command->name);
		argv[1] = title;
		return command->run(argc - 1, argv + 1);
	}
	return usage_error(NULL, "'%s' is not a command", argv[1]);
}

int main(int argc, char **argv)
{
	int status, err;

	std_streams_init();
	status = run(argc, argv);
	err = stdout_flush();
	if (err) {
		print_error("cannot write the output: %s", strerror(err));
		return status ?: EXIT_FAILURE;
	}
	return status;
}
