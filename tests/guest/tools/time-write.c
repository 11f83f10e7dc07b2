// SPDX-License-Identifier: GPL-2.0
/* time-write FILE TEXT: the nanoseconds that one write() of TEXT to FILE takes. */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "clock.h"

int main(int argc, char **argv)
{
	long long start;
	int fd;

	if (argc != 3)
		errx(2, "usage: time-write FILE TEXT");
	fd = open(argv[1], O_WRONLY);
	start = now_ns();
	if (fd < 0 || write(fd, argv[2], strlen(argv[2])) < 0)
		err(1, "%s", argv[1]);
	printf("%lld\n", now_ns() - start);
	return 0;
}
