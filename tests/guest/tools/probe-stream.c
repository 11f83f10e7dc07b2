// SPDX-License-Identifier: GPL-2.0
/*
 * probe-stream MODE FILE: make one call on a stream, and print how it ended.
 *
 *   read, try	read(), blocking or not: "data", "end" or the errno. SIGUSR1 interrupts it.
 *   poll, peek	poll(), blocking or not: "readable", "empty" or "error".
 */
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void interrupt(int signal)
{
	(void)signal;
}

static const char *probe_read(int fd)
{
	char buf[4096];
	ssize_t len = read(fd, buf, sizeof(buf));

	if (len < 0)
		return strerrorname_np(errno);
	return len ? "data" : "end";
}

static const char *probe_poll(int fd, int timeout)
{
	struct pollfd pollfd = { .fd = fd, .events = POLLIN };

	if (poll(&pollfd, 1, timeout) < 0 || pollfd.revents & ~POLLIN)
		return "error";
	return pollfd.revents ? "readable" : "empty";
}

int main(int argc, char **argv)
{
	const struct sigaction action = { .sa_handler = interrupt };
	const char *mode;
	int fd;

	if (argc != 3)
		errx(2, "usage: probe-stream read|try|poll|peek FILE");
	mode = argv[1];

	sigaction(SIGUSR1, &action, NULL);
	fd = open(argv[2], strcmp(mode, "try") ? O_RDONLY : O_RDONLY | O_NONBLOCK);
	if (fd < 0)
		err(1, "%s", argv[2]);

	if (!strcmp(mode, "read") || !strcmp(mode, "try"))
		puts(probe_read(fd));
	else if (!strcmp(mode, "poll") || !strcmp(mode, "peek"))
		puts(probe_poll(fd, strcmp(mode, "poll") ? 0 : -1));
	else
		errx(2, "unknown mode %s", mode);
	return 0;
}
