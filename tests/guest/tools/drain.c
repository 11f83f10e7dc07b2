// SPDX-License-Identifier: GPL-2.0
/* drain FILE: copy a stream to standard output until reading it would block. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	static char buf[1 << 16];
	ssize_t len;
	int fd;

	if (argc != 2)
		errx(2, "usage: drain FILE");

	fd = open(argv[1], O_RDONLY | O_NONBLOCK);
	if (fd < 0)
		err(1, "%s", argv[1]);

	while ((len = read(fd, buf, sizeof(buf))) > 0) {
		if (fwrite(buf, len, 1, stdout) != 1 || fflush(stdout))
			err(1, "standard output");
	}
	if (len < 0 && errno != EAGAIN)
		err(1, "%s", argv[1]);
	return 0;
}
