// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "file.h"
#include "text.h"
#include "util.h"

char *file_read_fd(int fd, size_t *size)
{
	size_t len = 0, capacity = 0;
	char *data = NULL;
	ssize_t got;

	do {
		if (len == capacity) {
			capacity = capacity ? 2 * capacity : 16384;
			data = must(realloc(data, capacity + 1));
		}
		got = TEMP_FAILURE_RETRY(read(fd, data + len, capacity - len));
		if (got > 0)
			len += got;
		if (got < 0 || len >= FILE_SIZE_MAX) {
			int err = got < 0 ? errno : EFBIG;

			free(data);
			errno = err;
			return NULL;
		}
	} while (got);

	data[len] = '\0';
	if (size)
		*size = len;
	return data;
}

char *file_read_at(int dir, const char *path, size_t *size)
{
	int fd = openat(dir, path, O_RDONLY | O_CLOEXEC);
	char *data;
	int err;

	if (fd < 0)
		return NULL;
	data = file_read_fd(fd, size);
	err = errno;
	close(fd);
	errno = err;
	return data;
}

char *file_read(const char *path, size_t *size)
{
	return file_read_at(AT_FDCWD, path, size);
}

int file_write(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC);
	int err;

	if (fd < 0)
		return -errno;
	err = write(fd, text, strlen(text)) < 0 ? -errno : 0;
	close(fd);
	return err;
}

/*
 * Windows tools save UTF-16. Only comments can hold more than ASCII, and iconv() is of no use
 * in a static binary, so other characters become '?'.
 */
static size_t narrow_utf16(char *data, size_t size)
{
	const unsigned char *unit = (unsigned char *)data;
	const int low = unit[0] == 0xfe;
	size_t len = 0;

	for (size_t i = 2; i + 1 < size; i += 2)
		data[len++] = (char)(unit[i + !low] || unit[i + low] > 0x7f ? '?' : unit[i + low]);
	data[len] = '\0';
	return len;
}

char *file_read_saved(const char *path, size_t *size)
{
	char *data = strcmp(path, "-") ? file_read(path, size) : file_read_fd(STDIN_FILENO, size);

	if (!data) {
		if (errno == EFBIG)
			print_error("%s: the limit is %d MiB", path, FILE_SIZE_MAX >> 20);
		else
			print_error("%s: %s", path, strerror(errno));
		return NULL;
	}

	if (!strncmp(data, "\xff\xfe", 2) || !strncmp(data, "\xfe\xff", 2))
		*size = narrow_utf16(data, *size);
	return data;
}

char *file_read_text(const char *path)
{
	static const char mark[] = "\xef\xbb\xbf";
	size_t size;
	char *data = file_read_saved(path, &size);

	if (!data)
		return NULL;
	if (strlen(data) != size) {
		print_error("%s: not a text file: it holds a NUL byte", path);
		free(data);
		return NULL;
	}
	/* Files that were joined with cat have marks in the middle too. */
	for (char *at = strstr(data, mark); at; at = strstr(at, mark))
		memmove(at, at + strlen(mark), strlen(at) - strlen(mark) + 1);
	return data;
}

uint64_t file_read_number(const char *path, int base)
{
	char *text = file_read(path, NULL);
	uint64_t number;

	if (!text || !parse_u64(text_trim(text), base, &number))
		number = 0;
	free(text);
	return number;
}
