// SPDX-License-Identifier: GPL-2.0
/*
 * The events of `perf record --kcore` with a hardware trace, all writing to one ring: a dummy for
 * text pokes, a dummy for side-band records, and a source of samples. Here the samples are page
 * faults, which can be made one at a time on any machine.
 */
#include <errno.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "checks.h"
#include "kernel.h"

#define ROUNDS	8

struct session {
	struct text_poke_facts *facts;
	struct ring ring;
	char *pages;		/* one for each patch, not touched before it */
};

static int open_into(struct perf_event_attr *attr, int cpu, int output)
{
	int fd = event_open(attr, 0, cpu, -1);

	if (fd < 0)
		return -fd;
	return ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, output) ? errno : 0;
}

static void sample_after_patch(struct session *session)
{
	struct text_poke_facts *text_poke = session->facts;
	char *page = session->pages + (size_t)text_poke->patches++ * getpagesize();
	struct record record;
	bool sampled = false;

	__atomic_store_n(page, 1, __ATOMIC_SEQ_CST);
	while (ring_next(&session->ring, &record)) {
		if (record.header.type == PERF_RECORD_TEXT_POKE)
			text_poke->records++;
		if (record.header.type == PERF_RECORD_SAMPLE && record.word[0] == (uintptr_t)page)
			sampled = true;
	}
	text_poke->samples += sampled;
}

/* Each kind of software event has a static key, which is on while any such event is open. */
static int patch_text(struct session *session)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS_MAJ,
	};

	for (int i = 0; i < ROUNDS; i++) {
		int fd = event_open(&attr, 0, -1, -1);

		if (fd < 0)
			return -fd;
		sample_after_patch(session);
		close(fd);
		sample_after_patch(session);
	}
	return 0;
}

void probe_text_poke(const struct board *board, double deadline, union facts *facts)
{
	struct perf_event_attr pokes = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.text_poke = 1,
		.ksymbol = 1,
	}, side_band = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.mmap = 1,
		.comm = 1,
		.task = 1,
		.context_switch = 1,
	}, faults = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_ADDR,
	};
	struct text_poke_facts *text_poke = &facts->text_poke;
	struct session session = { .facts = text_poke };
	size_t size = (size_t)getpagesize() * 2 * ROUNDS;
	int cpu = stay_on_cpu();
	int fd;

	/* Without CONFIG_JUMP_LABEL this is an inline function. */
	text_poke->has_jump_labels = symtab_find(board->symbols, "static_key_slow_inc");

	session.pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			     -1, 0);
	must(session.pages == MAP_FAILED ? NULL : session.pages);
	/* One fault must not bring in several pages. */
	madvise(session.pages, size, MADV_NOHUGEPAGE);

	fd = event_open(&pokes, -1, cpu, -1);
	if (fd < 0) {
		text_poke->text_poke_error = -fd;
		return;
	}
	text_poke->error = ring_map(&session.ring, fd, RING_READ) ?:
			   open_into(&side_band, cpu, fd) ?:
			   open_into(&faults, cpu, fd) ?:
			   patch_text(&session);
}
