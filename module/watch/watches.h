/* SPDX-License-Identifier: GPL-2.0 */
/* The set of watches, and the commands that change it. All of it may sleep. */
#ifndef HWBP_WATCHES_H
#define HWBP_WATCHES_H

#include "syntax/command.h"
#include "watch.h"

/* These need the commands lock. The first two fill in the name of a @spec that has none. */
void hwbp_watches_name(struct hwbp_spec *spec);
struct hwbp_watch *hwbp_watches_add(struct hwbp_spec *spec, enum hwbp_owner_type owner_type,
				    const void *owner, struct hwbp_refusal *why);
void hwbp_watches_remove(struct hwbp_watch *watch);
void hwbp_watches_remove_owned(const void *owner);

/* A del, enable, disable or reset. */
int hwbp_watches_apply(const struct hwbp_command *command, struct hwbp_refusal *why);

/* The rest needs no commands lock. */

/*
 * For a caller that has no `control` file: a module parameter, or a driver. Takes the commands
 * lock. A refusal goes to error_log and to the kernel's log.
 */
struct hwbp_watch *hwbp_watch_parse_and_add(const char *text, enum hwbp_owner_type owner_type);

/**
 * struct hwbp_watch_files - who shows each watch to the user
 * @create: before the watch is armed. Returns 0 or -ENOMEM
 * @remove: before it goes, even if @create has failed. It may wait for readers
 *
 * Both are called with the commands lock alone.
 */
struct hwbp_watch_files {
	int (*create)(struct hwbp_watch *watch);
	void (*remove)(struct hwbp_watch *watch);
};

/* Show the present watches and all later ones with @files, or with NULL no longer. */
int hwbp_watches_show(const struct hwbp_watch_files *files);

void hwbp_watches_exit(void);

/* Following other modules as they come and go. */
int hwbp_modules_init(void);
void hwbp_modules_exit(void);

/* Poll the sources that want it, for as long as there are any. */
void hwbp_modules_start_polling(void);

#endif

