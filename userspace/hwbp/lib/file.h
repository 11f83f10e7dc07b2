/* SPDX-License-Identifier: GPL-2.0 */
#ifndef HWBP_LIB_FILE_H
#define HWBP_LIB_FILE_H

#include <stddef.h>
#include <stdint.h>

#define FILE_SIZE_MAX	(256 << 20)

/*
 * The whole of a file, with a NUL after it, to be freed. @size may be NULL.
 * Prints nothing: on failure it returns NULL with errno set, to EFBIG beyond FILE_SIZE_MAX.
 */
char *file_read(const char *path, size_t *size);
char *file_read_at(int dir, const char *path, size_t *size);
char *file_read_fd(int fd, size_t *size);

/* One write() to a file that exists. Returns 0 or -errno, and prints nothing. */
int file_write(const char *path, const char *text);

/*
 * A file that a person saved, or standard input for "-", with UTF-16 turned into bytes. The second
 * insists on text, and drops byte-order marks. On failure they say why and return NULL.
 */
char *file_read_saved(const char *path, size_t *size);
char *file_read_text(const char *path);

/* The one number in a file, as in sysfs, or 0. Prints nothing. */
uint64_t file_read_number(const char *path, int base);

#endif
