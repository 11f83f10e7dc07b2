// SPDX-License-Identifier: GPL-2.0
/*
 * fail-nth N write FILE LINE
 * fail-nth N load MODULE PARAMETERS
 *
 * Make the Nth allocation of that one system call fail. Prints "OK" or the errno's name, and then
 * "injected", or "untouched" and the number of allocations if the call made fewer.
 */
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	int control, fd, error = 0;
	char *line, left[16] = "";
	long ret;

	if (argc != 5 || (strcmp(argv[2], "write") != 0 && strcmp(argv[2], "load") != 0))
		errx(2, "usage: fail-nth N write FILE LINE | N load MODULE PARAMETERS");

	control = open("/proc/thread-self/fail-nth", O_RDWR);
	if (control < 0)
		err(1, "fail-nth");
	fd = open(argv[3], strcmp(argv[2], "load") ? O_WRONLY : O_RDONLY);
	if (fd < 0)
		err(1, "%s", argv[3]);
	if (asprintf(&line, "%s\n", argv[4]) < 0)
		err(1, "asprintf");
	/* A page fault of our own would take the failure. */
	if (mlockall(MCL_CURRENT))
		err(1, "mlockall");

	if (write(control, argv[1], strlen(argv[1])) < 0)
		err(1, "fail-nth");
	if (strcmp(argv[2], "load") != 0)
		ret = write(fd, line, strlen(line));
	else
		ret = syscall(SYS_finit_module, fd, argv[4], 0);
	if (ret < 0)
		error = errno;
	if (pread(control, left, sizeof(left) - 1, 0) < 0 || write(control, "0", 1) < 0)
		err(1, "fail-nth");

	printf("%s ", error ? strerrorname_np(error) : "OK");
	if (left[0] == '0')
		puts("injected");
	else
		printf("untouched %ld\n", strtol(argv[1], NULL, 10) - strtol(left, NULL, 10));
	free(line);
	return 0;
}
