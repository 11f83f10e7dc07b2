// SPDX-License-Identifier: GPL-2.0
/* write-errno FILE LINE: write LINE in one call, and print the errno's name, or "OK". */
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	char *line;
	int fd, len;

	if (argc != 3)
		errx(2, "usage: write-errno FILE LINE");

	fd = open(argv[1], O_WRONLY);
	if (fd < 0)
		err(1, "%s", argv[1]);

	len = asprintf(&line, "%s\n", argv[2]);
	if (len < 0)
		err(1, "asprintf");

	puts(write(fd, line, len) < 0 ? strerrorname_np(errno) : "OK");
	free(line);
	return 0;
}
