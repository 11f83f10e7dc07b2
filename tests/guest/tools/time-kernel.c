// SPDX-License-Identifier: GPL-2.0
/* time-kernel: the nanoseconds for a system call, a switch of tasks, and a tick. */
#include <err.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "clock.h"

#define TRIES	20
#define CALLS	100
#define TICKS	50
#define TICK_MIN_NS	1000

static int compare_ns(const void *a, const void *b)
{
	const long long *first = a, *second = b;

	return (*first > *second) - (*first < *second);
}

/* An interrupt is a pause between two readings of the clock. A rare tick does less than most. */
static long long median_pause_ns(void)
{
	long long pauses[TICKS], before = now_ns();

	for (int seen = 0; seen < TICKS;) {
		pauses[seen] = now_ns() - before;
		before += pauses[seen];
		seen += pauses[seen] >= TICK_MIN_NS;
	}
	qsort(pauses, TICKS, sizeof(*pauses), compare_ns);
	return pauses[TICKS / 2];
}

static long long least_ns(int (*call)(void))
{
	long long least = 0;

	for (int i = 0; i < TRIES; i++) {
		long long ns = now_ns();

		for (int n = 0; n < CALLS; n++)
			call();
		ns = now_ns() - ns;
		least = i && least < ns ? least : ns;
	}
	return (least + CALLS / 2) / CALLS;
}

/* On one CPU and at one real-time priority, each yield goes to the other task and back. */
int main(void)
{
	const struct sched_param priority = { 1 };
	long long call, tick;
	pid_t other;

	if (sched_setscheduler(0, SCHED_FIFO, &priority))
		err(1, "SCHED_FIFO");
	call = least_ns(getppid);
	tick = median_pause_ns();
	other = fork();
	if (other < 0)
		err(1, "fork");
	while (!other && !sched_yield())
		;
	printf("%lld %lld %lld\n", call, least_ns(sched_yield) / 2, tick);
	return kill(other, SIGKILL);
}
