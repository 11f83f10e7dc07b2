/* SPDX-License-Identifier: GPL-2.0 */
/* The set of watches, and the commands that change it. All of it may sleep. */
#ifndef HWBP_WATCHES_H
#define HWBP_WATCHES_H

#include "kernel/locks.h"
#include "syntax/spec.h"

struct hwbp_watch;

/* Who may remove a watch, and whether reading `control` recreates it. */
enum hwbp_tenure {
	HWBP_TENURE_USER,	/* until `del` */
	HWBP_TENURE_FILE,	/* until `del`, or until its owner, an open file, is closed */
	HWBP_TENURE_API,	/* until the driver drops it; `del` is refused */
};

enum hwbp_verb { HWBP_VERB_DEL, HWBP_VERB_ENABLE, HWBP_VERB_DISABLE, HWBP_VERB_RESET };

/* These need the commands lock. The add fills in the name of a @spec that has none. */
struct hwbp_watch *hwbp_watches_add(struct hwbp_spec *spec, enum hwbp_tenure tenure,
				    const void *owner, struct hwbp_refusal *why);
struct hwbp_watch *hwbp_watches_find(const char *name);
void hwbp_watches_remove(struct hwbp_watch *watch);
void hwbp_watches_remove_owned(const void *owner);

/* @name is NULL for all watches. @column is that of the name, for a refusal. */
int hwbp_watches_apply(enum hwbp_verb verb, const char *name, unsigned int column,
		       struct hwbp_refusal *why);

/* In the order of adding, with NULL before the first and after the last. Either mutex will do. */
struct hwbp_watch *hwbp_watches_next(struct hwbp_watch *watch);

#define hwbp_for_each_watch(watch) \
	for (watch = hwbp_watches_next(NULL); watch; watch = hwbp_watches_next(watch))

/* The rest needs no commands lock. */

/* For the hotplug callbacks. */
void hwbp_watches_cpu_up(unsigned int cpu);
void hwbp_watches_cpu_down(unsigned int cpu);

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

int hwbp_watches_init(void);
void hwbp_watches_exit(void);

#endif
