/* SPDX-License-Identifier: GPL-2.0 */
/* As much of KUnit as KASAN's tests use. It stands in for <kunit/test.h>. */
#ifndef _KUNIT_TEST_H
#define _KUNIT_TEST_H

#include <linux/err.h>
#include <linux/panic.h>

#include "peers.h"

struct kunit {
	struct peer_result *result;
};

struct kunit_case {
	const char *name;
	void (*run_case)(struct kunit *test);
};

struct kunit_suite {
	const char *name;
	struct kunit_case *test_cases;
	void (*exit)(struct kunit *test);
	int (*suite_init)(struct kunit_suite *suite);
	void (*suite_exit)(struct kunit_suite *suite);
};

#define KUNIT_CASE(function)	{ #function, function }
#define kunit_test_suite(suite)	static const struct kunit_suite *const peer_suite = &(suite)

/* The tests name no such case. */
static __always_inline void __noreturn kunit_skip(struct kunit *test, const char *why)
{
	panic("a case of KASAN's skips itself: %s", why);
}

/* A case goes on after a failed assertion too, so that all its bugs are counted. */
static inline void kunit_check(struct kunit *test, bool holds)
{
	test->result->failed += !holds;
}

#define kunit_err(test, ...)			kunit_check(test, false)
#define KUNIT_EXPECT_GE(test, a, b)		kunit_check(test, (a) >= (b))
#define KUNIT_EXPECT_GT(test, a, b)		kunit_check(test, (a) > (b))
#define KUNIT_EXPECT_LE(test, a, b)		kunit_check(test, (a) <= (b))
#define KUNIT_EXPECT_LT(test, a, b)		kunit_check(test, (a) < (b))
#define KUNIT_EXPECT_NE(test, a, b)		kunit_check(test, (a) != (b))
#define KUNIT_EXPECT_PTR_EQ			KUNIT_ASSERT_EQ
#define KUNIT_EXPECT_PTR_NE			KUNIT_EXPECT_NE
#define KUNIT_ASSERT_EQ(test, a, b)		kunit_check(test, (a) == (b))
#define KUNIT_ASSERT_GE				KUNIT_EXPECT_GE
#define KUNIT_ASSERT_LT				KUNIT_EXPECT_LT
#define KUNIT_ASSERT_TRUE			kunit_check
#define KUNIT_ASSERT_NULL(test, ptr)		kunit_check(test, !(ptr))
#define KUNIT_ASSERT_NOT_ERR_OR_NULL(test, ptr)	kunit_check(test, !IS_ERR_OR_NULL(ptr))

#endif
