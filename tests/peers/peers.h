/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PEERS_H
#define PEERS_H

#include <linux/types.h>

/**
 * struct peer_result - what became of one case
 * @bugs: the bad accesses that it says it has made
 * @caught: how many of those were reported
 * @wrong: how often something else was reported
 * @failed: its other checks that failed
 */
struct peer_result {
	unsigned int bugs, caught, wrong, failed;
};

/* Has hwbp reported anything since the last call? */
bool peer_was_reported(void);

/* These return -ENOENT for a name that is not theirs. */
int peer_run_kasan(const char *name, struct peer_result *result);
int peer_run_lkdtm(const char *name, struct peer_result *result);

void peer_lkdtm_init(void);
void peer_lkdtm_exit(void);

#endif
