/* SPDX-License-Identifier: GPL-2.0 */
/* The command that `hwbp watch` runs, and the signals that end the wait for it. */
#ifndef HWBP_CMD_CHILD_H
#define HWBP_CMD_CHILD_H

#include <poll.h>
#include <stdbool.h>
#include <sys/types.h>

struct child {
	char **argv;
	pid_t pid;		/* 0 if there is none */
	bool ended;
	int status;		/* as from waitpid() */
};

/* From now on SIGINT, SIGTERM and SIGHUP only make interrupted() true. A later one is fatal. */
void catch_signals(void);
bool interrupted(void);

/* Wait until one of @files can be read, a signal or the child's end comes, or a second. */
void await(struct pollfd *files, size_t count, struct child *child);

/* With @keep_stdout, its output goes to stderr. Returns 0, or -1 after saying why. */
int child_start(struct child *child, bool keep_stdout);

/* Pass on the signal that interrupted us, and give the child a moment to end. */
void child_interrupt(struct child *child);

#endif
