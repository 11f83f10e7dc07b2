/* SPDX-License-Identifier: GPL-2.0 */
/* The options of most commands, which each take some of one set. */
#ifndef HWBP_CMD_OPTIONS_H
#define HWBP_CMD_OPTIONS_H

#include "../view/summary.h"

enum option_id {
	OPTION_LIST,
	OPTION_QUIET,
	OPTION_DRY_RUN,
	OPTION_INTERVAL,
	OPTION_COUNT,
	OPTION_LOG,
	OPTION_BALANCE,
	OPTION_DEPTH,
	OPTION_JSON,
	OPTION_FOLDED,
	OPTION_PROMETHEUS,
	OPTION_VMLINUX,
	OPTION_SYSTEM_MAP,
	OPTION_MODULE,
	OPTION_HELP,
};

#define TAKES(name)	(1U << OPTION_##name)
#define TAKES_IMAGES	(TAKES(VMLINUX) | TAKES(SYSTEM_MAP) | TAKES(MODULE))

struct usage {
	const char *name;
	const char *arguments;
	const char *description;
	unsigned int takes;
};

/* The strings are argv's. */
struct options {
	enum format format;
	bool quiet, dry_run, balance;
	double interval;	/* 0 if not given, like the next two */
	uint64_t count, depth;
	char **files, **modules, **arguments;
	size_t file_count, module_count, argument_count;
	char *log, *vmlinux, *system_map;
};

/* Parse the options, open the files that they name, and return what @run does with them. */
int run_with_options(const struct usage *usage, int argc, char **argv,
		     int (*run)(const struct options *options, void *data), void *data);

#endif
