// SPDX-License-Identifier: GPL-2.0
/* Actors that know nothing of hwbp, and take CPUs and slots from under it. */
#include <errno.h>
#include <limits.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <stdio.h>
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

/* On x86 the alarm would come as an ACPI event, which QEMU raises only in S3. */
#ifdef __x86_64__
#define ALARM_WAKES	false
#else
#define ALARM_WAKES	true
#endif

#define ALARM		"/sys/class/rtc/rtc0/wakealarm"
#define PTRACE_TOOL	"/bin/user-watch"

/* With the wakeup count, an alarm that comes too early makes it fail, and not sleep for ever. */
static void suspend(void)
{
	char count[32];
	int error;

	if (!ALARM_WAKES || access(ALARM, W_OK))
		return;
	read_file("/sys/power/wakeup_count", count, sizeof(count));
	if (try_write("/sys/power/wakeup_count", "%s", count))
		return;
	must_write(ALARM, "0");
	must_write(ALARM, "+2");
	error = try_write("/sys/power/state", "freeze");
	if (error != EBUSY)
		must(error, "suspending");
	totals[TOTAL_SUSPENDS] += !error;
}

/* One actor does both, since the kernel refuses hotplug during a suspend. */
void manage_power(unsigned int index)
{
	char path[PATH_MAX];

	(void)index;
	nap(10000);
	if (!random_below(8))
		suspend();
	if (nr_cpus == 1)
		return;
	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%u/online",
		 1 + random_below(nr_cpus - 1));
	must_write(path, "0");
	nap(500);
	if (!random_below(16))
		suspend();
	must_write(path, "1");
	totals[TOTAL_HOTPLUGS]++;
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
	attr.bp_addr = read_address(DRIVER "/targets", "hwbp_test_word ");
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
