// SPDX-License-Identifier: GPL-2.0
/* time-read FILE: the least nanoseconds, of a few tries, to open FILE and read all of it. */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "clock.h"

#define TRIES	3

static long long time_read(const char *path)
{
	static char buf[1 << 16];
	const long long start = now_ns();
	const int fd = open(path, O_RDONLY);
	ssize_t len;

	if (fd < 0)
		err(1, "%s", path);
	do
		len = read(fd, buf, sizeof(buf));
	while (len > 0);
	if (len < 0)
		err(1, "%s", path);
	close(fd);
	return now_ns() - start;
}

int main(int argc, char **argv)
{
	long long least = 0;

	if (argc != 2)
		errx(2, "usage: time-read FILE");
	for (int i = 0; i < TRIES; i++) {
		const long long ns = time_read(argv[1]);

		if (!i || ns < least)
			least = ns;
	}
	printf("%lld\n", least);
	return 0;
}
