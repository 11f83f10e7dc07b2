/* SPDX-License-Identifier: GPL-2.0 */
/* What the probes share: the kernel's files, and perf events. */
#ifndef HWBP_DOCTOR_KERNEL_H
#define HWBP_DOCTOR_KERNEL_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define PMU_DIR	"/sys/bus/event_source/devices/"

/* The start of a file, without its last newline. Returns 0, or an errno and an empty string. */
int read_setting(const char *path, char *text, size_t size);
int read_number(const char *path, uint64_t *value);

/* Mount a file system of this @type on @dir, unless something is there. */
void mount_if_empty(const char *type, const char *dir);

/* Both stay on one CPU from now on. The first returns false if it may not, the second the CPU. */
bool move_to_cpu(int cpu);
int stay_on_cpu(void);

/* perf_event_open(). Returns a descriptor or -errno. */
int event_open(struct perf_event_attr *attr, pid_t pid, int cpu, int group);

enum ring_mode {
	RING_READ,		/* for ring_next() */
	RING_OVERWRITE,		/* never read, and never full */
};

struct ring {
	struct perf_event_mmap_page *page;
	size_t mapped;
};

/* A record, cut short if it is longer than this. */
struct record {
	struct perf_event_header header;
	uint64_t word[127];
};

/* Returns 0 or an errno. */
int ring_map(struct ring *ring, int fd, enum ring_mode mode);
void ring_unmap(struct ring *ring);
bool ring_next(struct ring *ring, struct record *record);

#endif
