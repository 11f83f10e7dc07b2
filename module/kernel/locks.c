// SPDX-License-Identifier: GPL-2.0
#include "locks.h"

DEFINE_MUTEX(hwbp_commands_mutex);	/* one change at a time */
DEFINE_MUTEX(hwbp_watches_mutex);	/* the watches, and their states */
struct cpumask hwbp_cpus;
unsigned int hwbp_cpus_generation;
