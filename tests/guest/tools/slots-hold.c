// SPDX-License-Identifier: GPL-2.0
/*
 * slots-hold HOW [-n COUNT] [-c CPU] [-x] [-d] [-t THREADS] [-N NAME]
 *
 * Takes COUNT data slots (-x: code; -d: disabled), prints "OWNER TARGET" and leaves a process
 * behind that holds them. If it is refused, it says so and exits with 1. HOW is:
 *
 *   cpu      CPU-wide, on CPU
 *   task     on a stopped child
 *   self     on itself, inherited by the THREADS that it then starts
 *   ptrace   on a stopped child, through ptrace
 *   exited   on a child that then exits
 *   orphan   as `task`, but the opener exits and leaves the files to OWNER
 *   hidden   both of those, so that nothing leads to the events
 */
#include <pthread.h>

#include "slots.h"

#define THREAD_STACK	(128 << 10)

static const char *how;
static unsigned int count = 1, threads;
static int cpu = ANY_CPU;
static bool code, disabled;

static bool is(const char *word)
{
	return !strcmp(how, word);
}

static void open_events(pid_t target)
{
	for (unsigned int i = 0; i < count; i++) {
		struct perf_event_attr attr = breakpoint_attr(code, i);
		int fd;

		attr.disabled = disabled;
		attr.inherit = is("self");
		fd = open_event(&attr, target, cpu);
		if (fd < 0)
			err(1, "perf_event_open");
	}
}

static void *idle_thread(__attribute__((unused)) void *arg)
{
	sleep_for_ever();
}

static void start_threads(void)
{
	pthread_attr_t attr;
	pthread_t thread;

	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, THREAD_STACK);
	for (unsigned int i = 0; i < threads; i++) {
		errno = pthread_create(&thread, &attr, idle_thread, NULL);
		if (errno)
			err(1, "pthread_create");
	}
}

/* Returns the target. */
static pid_t take_slots(void)
{
	pid_t target = NO_TASK;

	if (is("self"))
		target = getpid();
	else if (!is("cpu"))
		target = start_target(is("ptrace"));

	if (!is("ptrace"))
		open_events(target);
	else if (ptrace_set_slots(target, code, count))
		err(1, "ptrace");

	start_threads();
	if (is("exited") || is("hidden"))
		end_target(target);
	return target;
}

/* Goes on in a child, once this process has exited. */
static void hand_over(void)
{
	const pid_t opener = getpid();

	if (must_fork())
		exit(0);
	while (getppid() == opener)
		usleep(1000);
}

static void parse_arguments(int argc, char **argv)
{
	int option;

	while ((option = getopt(argc, argv, "n:c:xdt:N:")) != -1) {
		if (option == 'n')
			count = strtoul(optarg, NULL, 10);
		else if (option == 'c')
			cpu = (int)strtol(optarg, NULL, 10);
		else if (option == 't')
			threads = strtoul(optarg, NULL, 10);
		else if (option == 'N')
			prctl(PR_SET_NAME, optarg);
		else if (option == 'x')
			code = true;
		else if (option == 'd')
			disabled = true;
		else
			exit(2);
	}
	if (optind != argc - 1)
		errx(2, "usage: slots-hold HOW [OPTION]...");
	how = argv[optind];
}

int main(int argc, char **argv)
{
	int ready[2];
	pid_t target;
	char byte;

	parse_arguments(argc, argv);
	if (pipe(ready))
		err(1, "pipe");
	if (must_fork()) {
		close(ready[1]);
		return read(ready[0], &byte, 1) != 1;
	}

	target = take_slots();
	if (is("orphan") || is("hidden"))
		hand_over();
	printf("%d %d\n", getpid(), target);
	fclose(stdout);
	fclose(stderr);
	if (write(ready[1], "", 1) != 1)
		return 1;
	sleep_for_ever();
}
