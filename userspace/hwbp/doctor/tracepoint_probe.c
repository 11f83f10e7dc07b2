// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "checks.h"
#include "kernel.h"
#include "lib/file.h"

#define TRACEFS	"/sys/kernel/tracing"

/* The layout of PERF_SAMPLE_IP | PERF_SAMPLE_CALLCHAIN. */
static void keep_sample(const struct record *record, struct sample *sample)
{
	sample->misc = record->header.misc;
	sample->ip = record->word[0];
	sample->depth = record->word[1] < CHAIN_MAX ? record->word[1] : CHAIN_MAX;
	memcpy(sample->chain, &record->word[2], sample->depth * sizeof(*sample->chain));
}

/* Renaming ourselves passes the tracepoint once, by a path that is the same in every kernel. */
static int take_samples(uint64_t id, struct tracepoint_facts *tracepoint)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT,
		.config = id,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_CALLCHAIN,
		.exclude_callchain_user = 1,
	};
	int fd = event_open(&attr, 0, -1, -1);
	struct record record;
	struct ring ring;
	int err;

	err = fd < 0 ? -fd : ring_map(&ring, fd, RING_READ);
	for (int i = 0; !err && i < TRACEPOINT_SAMPLES; i++)
		err = -file_write("/proc/self/comm", "hwbp-doctor");

	while (!err && tracepoint->count < TRACEPOINT_SAMPLES && ring_next(&ring, &record)) {
		if (record.header.type == PERF_RECORD_SAMPLE)
			keep_sample(&record, &tracepoint->samples[tracepoint->count++]);
	}
	return err;
}

void probe_tracepoint(const struct board *board, double deadline, union facts *facts)
{
	struct tracepoint_facts *tracepoint = &facts->tracepoint;
	uint64_t id;

	tracepoint->max_stack = PERF_MAX_STACK_DEPTH;
	read_number("/proc/sys/kernel/perf_event_max_stack", &tracepoint->max_stack);
	mount_if_empty("tracefs", TRACEFS);
	tracepoint->tracefs_error = read_number(TRACEFS "/events/task/task_rename/id", &id);
	if (!tracepoint->tracefs_error)
		tracepoint->error = take_samples(id, tracepoint);
}
