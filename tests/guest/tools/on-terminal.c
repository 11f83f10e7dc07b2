// SPDX-License-Identifier: GPL-2.0
/*
 * on-terminal COMMAND [ARG...]: run COMMAND on a pseudo-terminal, and exit as it does. What it
 * shows goes to standard output, and SIGUSR1 types Ctrl-C.
 */
#include <err.h>
#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int terminal;

static void type_ctrl_c(int number __attribute__((unused)))
{
	if (write(terminal, "\003", 1) != 1)
		_exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
	char buffer[4096];
	ssize_t len;
	int status;
	pid_t pid;

	if (argc < 2)
		errx(2, "usage: on-terminal COMMAND [ARG...]");
	pid = forkpty(&terminal, NULL, NULL, NULL);
	if (pid < 0)
		err(EXIT_FAILURE, "forkpty");
	if (!pid) {
		execvp(argv[1], argv + 1);
		err(EXIT_FAILURE, "%s", argv[1]);
	}

	signal(SIGUSR1, type_ctrl_c);
	while ((len = read(terminal, buffer, sizeof(buffer))) > 0) {
		if (write(STDOUT_FILENO, buffer, len) != len)
			err(EXIT_FAILURE, "write");
	}
	if (waitpid(pid, &status, 0) < 0)
		err(EXIT_FAILURE, "waitpid");
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
