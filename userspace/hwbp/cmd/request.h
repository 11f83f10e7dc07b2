/* SPDX-License-Identifier: GPL-2.0 */
/* The watches that `watch` and `add` were asked for, from the command line to the module. */
#ifndef HWBP_CMD_REQUEST_H
#define HWBP_CMD_REQUEST_H

#include "../symbols/expression.h"
#include "options.h"

#define WATCH_HELP \
	"WATCH is TARGET[/LEN][:r|w|rw|x][,OPTION=VALUE]...\n" \
	"  TARGET  0xADDRESS, [MODULE:]SYMBOL[+OFFSET], SYMBOL.FIELD or STRUCT.FIELD@TARGET\n" \
	"  OPTION  name, if, ignore, pid, comm, cpus, limit, rate, action, record, rearm"

struct request {
	char *text;		/* as typed */
	char *origin;		/* "FILE:LINE", or NULL for an argument */
	struct expression expression;
	bool understood;	/* if not, the module gets @text, and says what is wrong with it */
	uint64_t field_size;	/* if the length came from a type */
	char *name;		/* final once it is armed; until then NULL for an address */
	bool named;		/* by the user */
};

struct requests {
	struct request *items;
	size_t count;
};

enum lifetime {
	UNTIL_DELETED,
	UNTIL_CLOSED,		/* the `control` file, which the kernel does however we end */
};

/* Collect and resolve them. Returns an exit status. Free @requests either way. */
int requests_read(struct requests *requests, const char *command, const struct options *options);
void requests_free(struct requests *requests);

/* The watch as the module gets it, to be freed. */
char *request_format(const struct request *request);

/* Arm all or none, and read back what was armed. Returns 0, or -1 after saying why. */
int requests_arm(struct requests *requests, int control, enum lifetime lifetime,
		 struct counters_list *armed);

/* Say what is now watched. */
void requests_announce(const struct requests *requests, const struct counters_list *armed,
		       enum format format, FILE *out);

#endif
