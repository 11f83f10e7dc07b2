// SPDX-License-Identifier: GPL-2.0
/* Actors that know nothing of hwbp, and take CPUs and slots from under it. */
#include <errno.h>
#include <limits.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "soak.h"

/* On 32-bit ARM, perf refuses a watchpoint on a whole CPU. */
#ifdef __arm__
#define HAS_CPU_EVENTS	false
#else
#define HAS_CPU_EVENTS	true
#endif

#define PTRACE_TOOL	"/bin/user-watch"

void hotplug_a_cpu(unsigned int index)
{
	char path[PATH_MAX];

	(void)index;
	nap(10000);
	if (nr_cpus == 1)
		return;
	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%u/online",
		 1 + random_below(nr_cpus - 1));
	must_write(path, "0");
	nap(500);
	must_write(path, "1");
	totals[TOTAL_HOTPLUGS]++;
}

static uint64_t word_address(void)
{
	static const char key[] = "hwbp_test_word ";
	char targets[4096];
	const char *line;

	read_file(DRIVER "/targets", targets, sizeof(targets));
	line = strstr(targets, key);
	if (!line)
		fail("the test driver has no %s", key);
	return strtoull(line + strlen(key), NULL, 16);
}

/* On the word, not the atomic: with the guard off, perf would hang on an exclusive sequence. */
void hold_perf_slot(unsigned int index)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_BREAKPOINT,
		.size = sizeof(attr),
		.bp_type = HW_BREAKPOINT_W,
		.bp_len = HW_BREAKPOINT_LEN_4,
		.sample_period = 1,
	};
	int fd;

	(void)index;
	nap(1500);
	pthread_rwlock_rdlock(&driver_lock);
	attr.bp_addr = word_address();
	fd = syscall(SYS_perf_event_open, &attr, -1, random_below(nr_cpus), -1,
		     PERF_FLAG_FD_CLOEXEC);
	if (fd >= 0) {
		nap(200);
		close(fd);
		totals[TOTAL_PERF]++;
	} else if (errno != ENOSPC && errno != ENODEV && (errno != EPERM || HAS_CPU_EVENTS)) {
		/* ENODEV: the CPU is offline. */
		must(errno, "perf_event_open");
	}
	pthread_rwlock_unlock(&driver_lock);
}

void hold_ptrace_slot(unsigned int index)
{
	char line[256] = "";
	FILE *tracer;

	(void)index;
	nap(6000);
	if (access(PTRACE_TOOL, X_OK))
		return;
	tracer = popen("exec " PTRACE_TOOL " ptrace 5 2>&1", "re");	/* NOLINT(cert-env33-c) */
	if (!tracer)
		fail("popen: %s", strerror(errno));
	if (fgets(line, sizeof(line), tracer) && !strcmp(line, "stops: 5 masked: 0\n"))
		totals[TOTAL_PTRACE]++;
	else if (!strstr(line, strerror(ENOSPC)))
		fail("a ptrace watchpoint misbehaved: %s", line);
	pclose(tracer);
}
