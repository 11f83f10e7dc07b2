/* SPDX-License-Identifier: GPL-2.0 */
/* Reaching the module through its debugfs directory. */
#ifndef HWBP_LIB_DEBUGFS_H
#define HWBP_LIB_DEBUGFS_H

#include <stdbool.h>

enum module_need {
	MODULE_LOADED,		/* it must be there already */
	MODULE_LOAD,		/* run modprobe if it is not */
};

/* Where debugfs is, after mounting it if need be. Prints nothing: NULL, with errno set. */
const char *debugfs_root(void);

/* Prints nothing. */
bool module_is_loaded(void);

/*
 * Find the directory of a module of our own version, or say what is wrong and return -1. Call it
 * before the rest.
 */
int module_connect(enum module_need need);

/*
 * @name is relative to that directory. These print nothing, and set errno when they return
 * -1 or NULL. Descriptors are closed on exec.
 */
int module_open(const char *name, int flags);
char *module_try_read(const char *name);

/* The file's text, to be freed. On failure it says why and returns NULL. */
char *module_read(const char *name);

/*
 * Write one command, given without its newline, to the open `control` file.
 * Returns 0, or -errno after showing the cause and the remedy from `error_log`.
 */
int control_send(int fd, const char *command);

/* The same, but it prints nothing. */
int control_try(int fd, const char *command);

/* Open `control` for writing. On failure it says why and returns -1. */
int control_open(void);

/* Ask a file such as `whatis`. Prints nothing. Returns 0 with an @answer to free, or -errno. */
int module_query(const char *name, const char *query, char **answer);

/* Show why the module answered @command, written to any of its files, with -@err. */
void show_refusal(const char *command, int err);

/* Show any hint that the module logged as it took @watch, given in its formatted form. */
void show_hint(const char *watch);

/* What the latest entry of `error_log` says of @command, without its time. To be freed, or NULL. */
char *logged_about(const char *command);

#endif
