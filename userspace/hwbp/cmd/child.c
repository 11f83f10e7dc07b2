// SPDX-License-Identifier: GPL-2.0
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../lib/util.h"
#include "child.h"

/* Signals closer together than this are one: timeout(1) sends to the process and to its group. */
#define SAME_SIGNAL_SECONDS	1.0
#define GRACE_SECONDS		2.0

/* Set by the signal handler. */
static atomic_int caught;
static atomic_bool from_terminal;

static void on_signal(int number, siginfo_t *info, void *context)
{
	static double first;

	if (number == SIGCHLD)
		return;
	if (!caught) {
		first = now();
		caught = number;
		from_terminal = info->si_code == SI_KERNEL;
	} else if (now() - first > SAME_SIGNAL_SECONDS) {
		/* Our output may be stuck in a pager. The kernel removes the watches. */
		signal(number, SIG_DFL);
		raise(number);
	}
}

void catch_signals(void)
{
	struct sigaction action = {
		.sa_sigaction = on_signal,
		.sa_flags = SA_SIGINFO | SA_RESTART,
	};
	struct sigaction hangup;

	sigfillset(&action.sa_mask);
	sigaction(SIGCHLD, &action, NULL);
	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	/* Honour nohup. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaction(SIGHUP, &action, NULL);
}

bool interrupted(void)
{
	return caught;
}

static bool reap(struct child *child)
{
	if (child->pid && !child->ended)
		child->ended = waitpid(child->pid, &child->status, WNOHANG) == child->pid;
	return child->ended;
}

/* Signals stay blocked from the look at their effects until the sleep, so that none is missed. */
static void doze(struct pollfd *files, size_t count, struct child *child, bool past_interrupt)
{
	const struct timespec second = { .tv_sec = 1 };
	sigset_t all, before;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	if (!reap(child) && (past_interrupt || !caught))
		ppoll(files, count, &second, &before);
	sigprocmask(SIG_SETMASK, &before, NULL);
	reap(child);
}

void await(struct pollfd *files, size_t count, struct child *child)
{
	doze(files, count, child, false);
}

int child_start(struct child *child, bool keep_stdout)
{
	posix_spawn_file_actions_t actions;
	int err;

	posix_spawn_file_actions_init(&actions);
	if (keep_stdout)
		posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
	err = posix_spawnp(&child->pid, child->argv[0], &actions, NULL, child->argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	if (err) {
		child->pid = 0;
		print_error("cannot run %s: %s", child->argv[0], strerror(err));
	}
	return err ? -1 : 0;
}

void child_interrupt(struct child *child)
{
	const double end = now() + GRACE_SECONDS;

	if (!child->pid || child->ended)
		return;
	/* The terminal has signalled the whole group already. */
	if (!from_terminal)
		kill(child->pid, caught);
	while (!child->ended && now() < end)
		doze(NULL, 0, child, true);
}
