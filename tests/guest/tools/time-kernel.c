// SPDX-License-Identifier: GPL-2.0
/* time-kernel: the least nanoseconds for a system call, a switch of tasks, and a tick. */
#include <err.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "clock.h"

#define TRIES	20
#define CALLS	100
#define TICKS	50
#define TICK_MIN_NS	1000

/* An interrupt is a pause between two readings of the clock. */
static long long least_pause_ns(void)
{
	long long least = 0, before = now_ns();

	for (int seen = 0; seen < TICKS;) {
		const long long pause = now_ns() - before;

		before += pause;
		if (pause >= TICK_MIN_NS)
			least = seen++ && least < pause ? least : pause;
	}
	return least;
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
	tick = least_pause_ns();
	other = fork();
	if (other < 0)
		err(1, "fork");
	while (!other && !sched_yield())
		;
	printf("%lld %lld %lld\n", call, least_ns(sched_yield) / 2, tick);
	return kill(other, SIGKILL);
}
