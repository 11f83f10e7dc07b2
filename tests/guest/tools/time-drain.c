// SPDX-License-Identifier: GPL-2.0
/* time-drain FILE: the nanoseconds to open a stream and read it until that would block. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "clock.h"

int main(int argc, char **argv)
{
	static char buf[1 << 16];
	const long long start = now_ns();
	ssize_t len;
	int fd;

	if (argc != 2)
		errx(2, "usage: time-drain FILE");

	fd = open(argv[1], O_RDONLY | O_NONBLOCK);
	if (fd < 0)
		err(1, "%s", argv[1]);
	do
		len = read(fd, buf, sizeof(buf));
	while (len > 0);
	if (len < 0 && errno != EAGAIN)
		err(1, "%s", argv[1]);
	printf("%lld\n", now_ns() - start);
	return 0;
}
