// SPDX-License-Identifier: GPL-2.0
/*
 * KASAN's cases, as they are for its generic mode, which is the precise one. The kernel's headers
 * come first, and see the kernel as it is.
 */
#include "kunit.h"

#include <linux/delay.h>
#include <linux/io.h>
#include <linux/kasan.h>
#include <linux/mempool.h>
#include <linux/mman.h>
#include <linux/module.h>
#include <linux/random.h>
#include <linux/set_memory.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>

#include <trace/events/printk.h>

#define CONFIG_KASAN_GENERIC	1

/* In place of mm/kasan/kasan.h. What only the tag-based modes run is compiled out. */
#define __MM_KASAN_KASAN_H
#define KASAN_GRANULE_SIZE	8
#define get_tag(...)		0
#define set_tag(ptr, ...)	(ptr)
#define kasan_poison(...)
#define kasan_enable_hw_tags()	BUILD_BUG()
#define kasan_test_rust_uaf()	BUILD_BUG()
#define kasan_vmalloc_enabled()	false
#define kasan_sync_fault_possible()		false
#define kasan_save_enable_multi_shot()		false
#define kasan_restore_multi_shot(...)
#define kasan_kunit_test_suite_start()
#define kasan_kunit_test_suite_end()

/* After each bad access, the tests give KASAN a chance to make a late report. */
#define kasan_async_fault_possible()	true
#define kasan_force_async_fault()	after_bug(test)
#define KUNIT_FAIL(...)

/* They use this only to check that nothing was reported, before each bad access and at the end. */
#define KUNIT_EXPECT_FALSE(test, ...)	after_rightful_code(test)

static void after_bug(struct kunit *test)
{
	test->result->bugs++;
	test->result->caught += peer_was_reported();
}

static void after_rightful_code(struct kunit *test)
{
	test->result->wrong += peer_was_reported();
}

#undef pr_fmt
#include "mm/kasan/kasan_test_c.c"

int peer_run_kasan(const char *name, struct peer_result *result)
{
	struct kunit test = { result };
	const struct kunit_case *each;

	for (each = peer_suite->test_cases; each->name; each++) {
		if (!sysfs_streq(name, each->name))
			continue;
		each->run_case(&test);
		peer_suite->exit(&test);
		return 0;
	}
	return -ENOENT;
}
