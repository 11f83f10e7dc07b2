// SPDX-License-Identifier: GPL-2.0
/* time-forks COUNT: the nanoseconds in which COUNT children are made, one after the other. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clock.h"

int main(int argc, char **argv)
{
	const long long start = now_ns();

	if (argc != 2)
		errx(2, "usage: time-forks COUNT");
	for (unsigned long left = strtoul(argv[1], NULL, 0); left; left--) {
		if (!fork())
			_exit(EXIT_SUCCESS);
		if (wait(NULL) < 0)
			err(EXIT_FAILURE, "fork");
	}
	printf("%lld\n", now_ns() - start);
	return 0;
}
