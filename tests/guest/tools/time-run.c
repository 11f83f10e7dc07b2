// SPDX-License-Identifier: GPL-2.0
/* time-run FILE COMMAND...: the nanoseconds that COMMAND takes, with all its output in FILE. */
#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clock.h"

int main(int argc, char **argv, char **envp)
{
	posix_spawn_file_actions_t actions;
	long long start;
	int status;
	pid_t pid;

	if (argc < 3)
		errx(2, "usage: time-run FILE COMMAND...");
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, argv[1],
					 O_WRONLY | O_CREAT | O_TRUNC, 0644);
	posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
	start = now_ns();
	if (posix_spawnp(&pid, argv[2], &actions, NULL, argv + 2, envp) ||
	    waitpid(pid, &status, 0) < 0 || status)
		errx(1, "%s failed: see %s", argv[2], argv[1]);
	printf("%lld\n", now_ns() - start);
	return 0;
}
