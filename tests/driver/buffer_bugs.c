// SPDX-License-Identifier: GPL-2.0
/* Two planted bugs in a large buffer. Neither harms memory that is not this file's own. */
#include <linux/mm.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "driver.h"

#define BAD_PERIOD	100

/* A frame that is too long for the staging area runs on into the samples. */
struct hwbp_test_capture {
	u8 staging[SZ_4K];
	u16 samples[SZ_8K];
};

struct hwbp_test_capture hwbp_test_capture __aligned(SZ_4K);
EXPORT_SYMBOL_GPL(hwbp_test_capture);

static const u8 frame[SZ_4K + SZ_512];

static __visible_frame void hwbp_test_stage_frame(void *staging, size_t len)
{
	memcpy(staging, frame, len);
	keep_frame();
}

static int hwbp_test_bug_overrun(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch)
		hwbp_test_stage_frame(&hwbp_test_capture,
				      (u32)value % BAD_PERIOD ? SZ_1K : sizeof(frame));
	return 0;
}

/* A mapping of the mailbox outlives the job that it was made for. */
struct hwbp_test_mailbox {
	u32 status;
};

struct hwbp_test_mailbox hwbp_test_mailbox;
EXPORT_SYMBOL_GPL(hwbp_test_mailbox);

static void *stale_page;

static __visible_frame void hwbp_test_post(u32 status)
{
	WRITE_ONCE(hwbp_test_mailbox.status, status);
}

static __visible_frame void hwbp_test_finish_old_job(void)
{
	struct hwbp_test_mailbox *mailbox = stale_page + offset_in_page(&hwbp_test_mailbox);

	WRITE_ONCE(mailbox->status, 0xdead);
}

static int hwbp_test_bug_stale(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch) {
		hwbp_test_post(value);
		if ((u32)value % BAD_PERIOD == 0)
			hwbp_test_finish_old_job();
	}
	return 0;
}

static int buffer_bugs_init(struct dentry *dir)
{
	struct page *page = virt_addr_valid(&hwbp_test_mailbox) ?
			    virt_to_page(&hwbp_test_mailbox) : vmalloc_to_page(&hwbp_test_mailbox);

	stale_page = vmap(&page, 1, VM_MAP, PAGE_KERNEL);
	return stale_page ? 0 : -ENOMEM;
}

static void buffer_bugs_exit(void)
{
	vunmap(stale_page);
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "bug-overrun", "stage frames, and run into the samples once in 100 times",
	  hwbp_test_bug_overrun },
	{ "bug-stale", "post to the mailbox, and once in 100 times through a stale mapping",
	  hwbp_test_bug_stale },
	{}
};

HWBP_TEST_PART(.scenarios = scenarios, .init = buffer_bugs_init, .exit = buffer_bugs_exit);
