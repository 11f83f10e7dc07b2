/* SPDX-License-Identifier: GPL-2.0 */
/* From the names in a watch to addresses that are safe to watch. */
#ifndef HWBP_SOURCE_TARGET_H
#define HWBP_SOURCE_TARGET_H

#include <linux/module.h>

#include "syntax/spec.h"

#define HWBP_LEN_OF_ADDRESS	4	/* where none is given, as in perf */

struct hwbp_functions;

struct hwbp_target {
	unsigned long addr;
	unsigned int len;
	bool percpu;			/* @addr is a per-CPU pointer */
	char module[HWBP_MODULE_SIZE];	/* that it is a part of, and goes with; or empty */
};

/**
 * hwbp_target_resolve() - find a watch's address and length, and check them
 * @spec: the watch as it was written
 * @target: gets the result
 * @why: gets the refusal
 *
 * Modules that are COMING count as loaded, and those that are GOING do not.
 *
 * Context: Sleeps.
 * Return: 0, a refusal's errno, or -EAGAIN (no refusal) if @spec names a module that is not loaded.
 */
int hwbp_target_resolve(const struct hwbp_spec *spec, struct hwbp_target *target,
			struct hwbp_refusal *why);

/*
 * Fills @functions with all that it finds of the @names, even if it then refuses an unknown one.
 * One whose module is named and is not there is no reason to refuse.
 */
int hwbp_functions_resolve(const char *names, unsigned int column,
			   struct hwbp_functions *functions, struct hwbp_refusal *why);

/* As hwbp_target_resolve(), for one function. */
int hwbp_function_find(const struct hwbp_function *function, unsigned int column,
		       struct hwbp_target *target, struct hwbp_refusal *why);

#endif
