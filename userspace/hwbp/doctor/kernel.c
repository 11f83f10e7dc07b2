// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "kernel.h"
#include "lib/file.h"
#include "lib/text.h"
#include "lib/util.h"

#define RING_BYTES	(64 << 10)

int read_setting(const char *path, char *text, size_t size)
{
	char *all = file_read(path, NULL);
	int err = all ? 0 : errno;

	snprintf(text, size, "%s", all ? text_trim(all) : "");
	free(all);
	return err;
}

int read_number(const char *path, uint64_t *value)
{
	char text[32];

	return read_setting(path, text, sizeof(text)) ?: parse_u64(text, 10, value) ? 0 : EINVAL;
}

void mount_if_empty(const char *type, const char *dir)
{
	char *above = xasprintf("%s/..", dir);
	struct stat inner, outer;

	if (!stat(dir, &inner) && !stat(above, &outer) && inner.st_dev == outer.st_dev)
		mount(type, dir, type, MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL);
	free(above);
}

bool move_to_cpu(int cpu)
{
	cpu_set_t only;

	CPU_ZERO(&only);
	CPU_SET(cpu, &only);
	return !sched_setaffinity(0, sizeof(only), &only);
}

int stay_on_cpu(void)
{
	int cpu = sched_getcpu();

	move_to_cpu(cpu);
	return cpu;
}

int event_open(struct perf_event_attr *attr, pid_t pid, int cpu, int group)
{
	long fd;

	attr->size = sizeof(*attr);
	fd = syscall(SYS_perf_event_open, attr, pid, cpu, group, PERF_FLAG_FD_CLOEXEC);
	return fd < 0 ? -errno : (int)fd;
}

int ring_map(struct ring *ring, int fd, enum ring_mode mode)
{
	size_t page = getpagesize();
	size_t size = page + (page > RING_BYTES ? page : RING_BYTES);
	void *base = mmap(NULL, size, PROT_READ | (mode == RING_READ ? PROT_WRITE : 0), MAP_SHARED,
			  fd, 0);

	if (base == MAP_FAILED)
		return errno;
	*ring = (struct ring){ .page = base, .mapped = size };
	return 0;
}

void ring_unmap(struct ring *ring)
{
	if (ring->page)
		munmap(ring->page, ring->mapped);
	ring->page = NULL;
}

static void copy_out(const struct perf_event_mmap_page *page, void *to, size_t len)
{
	const char *data = (const char *)page + page->data_offset;
	size_t start = page->data_tail % page->data_size;
	size_t first = len < page->data_size - start ? len : page->data_size - start;

	memcpy(to, data + start, first);
	memcpy((char *)to + first, data, len - first);
}

bool ring_next(struct ring *ring, struct record *record)
{
	struct perf_event_mmap_page *page = ring->page;
	size_t size;

	if (page->data_tail == __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE))
		return false;

	memset(record, 0, sizeof(*record));
	copy_out(page, &record->header, sizeof(record->header));
	size = record->header.size;
	if (size < sizeof(record->header))
		return false;
	copy_out(page, record, size < sizeof(*record) ? size : sizeof(*record));
	__atomic_store_n(&page->data_tail, page->data_tail + size, __ATOMIC_RELEASE);
	return true;
}
