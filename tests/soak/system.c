// SPDX-License-Identifier: GPL-2.0
/* Chance, files and modules. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "soak.h"

#define UNLOAD_TRIES		3000
#define UNLOAD_PAUSE_US		10000

static _Thread_local unsigned short random_state[3];

void fail(const char *format, ...)
{
	va_list args;

	flockfile(stdout);
	fputs("soak: FAILED: ", stdout);
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	putchar('\n');
	fflush(stdout);
	_exit(EXIT_FAILURE);
}

void must(int error, const char *what)
{
	if (error)
		fail("%s: %s", what, strerror(error));
}

void random_seed(unsigned int seed, unsigned int stream)
{
	random_state[0] = stream;
	random_state[1] = seed;
	random_state[2] = seed >> 16;
	/* Streams that differ only in their low bits start alike. */
	nrand48(random_state);
}

unsigned int random_below(unsigned int limit)
{
	return erand48(random_state) * limit;
}

uint64_t milliseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000ULL + now.tv_nsec / 1000000;
}

void nap(unsigned int max_ms)
{
	usleep(random_below(max_ms * 1000));
}

void move_to_random_cpu(void)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(random_below(nr_cpus), &cpus);
	/* EINVAL: it is offline just now. */
	if (sched_setaffinity(0, sizeof(cpus), &cpus) && errno != EINVAL)
		must(errno, "sched_setaffinity");
}

int try_write(const char *path, const char *format, ...)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC), error = 0;
	va_list args;

	if (fd < 0)
		must(errno, path);
	va_start(args, format);
	if (vdprintf(fd, format, args) < 0)
		error = errno;
	va_end(args);
	close(fd);
	return error;
}

/* Reads all of it, and keeps as much as fits. */
void read_file(const char *path, char *text, size_t size)
{
	FILE *file = fopen(path, "re");

	if (!file)
		fail("%s: %s", path, strerror(errno));
	text[fread(text, 1, size - 1, file)] = '\0';
	while (getc(file) != EOF)
		;
	if (ferror(file))
		must(errno, path);
	fclose(file);
}

/* The number that follows @key. */
uint64_t read_address(const char *path, const char *key)
{
	char text[4096];
	const char *found;

	read_file(path, text, sizeof(text));
	found = strstr(text, key);
	if (!found)
		fail("%s has no %s", path, key);
	return strtoull(found + strlen(key), NULL, 0);
}

int load_module(const char *name, const char *parameters)
{
	char path[PATH_MAX];
	int fd, error;

	snprintf(path, sizeof(path), "%s/%s.ko", module_dir, name);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		must(errno, path);
	error = syscall(SYS_finit_module, fd, parameters, 0) ? errno : 0;
	close(fd);
	return error;
}

void unload_module(const char *name)
{
	unsigned int tries = 0;

	/* A child that has just been forked holds copies of all open files. */
	while (syscall(SYS_delete_module, name, O_NONBLOCK)) {
		if (errno != EWOULDBLOCK || ++tries == UNLOAD_TRIES)
			fail("unloading %s: %s", name, strerror(errno));
		usleep(UNLOAD_PAUSE_US);
	}
}
