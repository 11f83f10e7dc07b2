/* SPDX-License-Identifier: GPL-2.0 */
/* The watches that `watch` and `add` are to add, from the command line to the module. */
#ifndef HWBP_CMD_NEW_WATCH_H
#define HWBP_CMD_NEW_WATCH_H

#include "../symbols/resolve.h"
#include "options.h"

#define WATCH_HELP \
	"WATCH is TARGET[/LEN][:r|w|rw|x][,OPTION=VALUE]...\n" \
	"  TARGET  0xADDRESS, [MODULE:]SYMBOL[+OFFSET], SYMBOL.FIELD or STRUCT.FIELD@TARGET;\n" \
	"          task(PID), netdev(NAME) or module(NAME); argN, retval, sp or canary;\n" \
	"          then up to 8 of ->FIELD or ->OFFSET, or ARRAY[*]->FIELD for each pointer.\n" \
	"          Or slab:CACHE[.FIELD], percpu:0xPOINTER or user:PID:0xADDRESS;\n" \
	"          or phys:0xADDRESS, or phys:NAME from /proc/iomem;\n" \
	"          or heap:MODULE, for every bad access to what the module allocates\n" \
	"  OPTION  name, if, ignore, pid, comm, cpus, limit, rate, action, record, rearm,\n" \
	"          enabled, follow, during, from, until, until_arg, objects, hold, while, by,\n" \
	"          aliases, share, caller, ignore_caller, dump, arena, size, unlocked, poll"

struct new_watch {
	char *text;			/* as typed */
	char *origin;			/* "FILE:LINE", or NULL for an argument */
	struct expression typed;
	struct hwbp_spec spec;		/* what the module gets; an address is named when added */
	struct extent extent;
};

struct new_watches {
	struct new_watch *items;
	size_t count;
};

enum lifetime {
	UNTIL_DELETED,
	UNTIL_CLOSED,		/* the `control` file, which the kernel does however we end */
};

/* Collect and resolve them. Returns 0, or -1 after saying why. Free @watches either way. */
int new_watches_read(struct new_watches *watches, const struct options *options);
void new_watches_free(struct new_watches *watches);

/* Follow an error with the file and line that @watch is from, if any. Returns -1. */
int new_watch_blame(const struct new_watch *watch);

/*
 * Add all or none, say on @out what is now watched, and leave their counters in @added. Output that
 * cannot be written is a failure too, which main() reports. Returns 0, or -1 after saying why.
 */
int new_watches_add(struct new_watches *watches, int control, enum lifetime lifetime,
		    enum format format, FILE *out, struct counters_list *added);

#endif
