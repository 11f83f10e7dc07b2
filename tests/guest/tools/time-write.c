// SPDX-License-Identifier: GPL-2.0
/* time-write FILE TEXT: the nanoseconds that one write() of TEXT to FILE takes. */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	struct timespec start, end;
	int fd;

	if (argc != 3)
		errx(2, "usage: time-write FILE TEXT");
	fd = open(argv[1], O_WRONLY);
	clock_gettime(CLOCK_MONOTONIC, &start);
	if (fd < 0 || write(fd, argv[2], strlen(argv[2])) < 0)
		err(1, "%s", argv[1]);
	clock_gettime(CLOCK_MONOTONIC, &end);
	printf("%lld\n", (end.tv_sec - start.tv_sec) * 1000000000LL + end.tv_nsec - start.tv_nsec);
	return 0;
}
