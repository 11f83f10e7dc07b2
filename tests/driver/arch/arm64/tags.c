// SPDX-License-Identifier: GPL-2.0
/* A read past the end of an object, as the kernel's string functions make. MTE faults on it. */
#include <linux/slab.h>

#include "kernel/compat/extable.h"
#include "driver.h"

/* Three granules of a 64-byte object. The fourth has another tag. */
#define STRING_SIZE	48

static char *hwbp_test_string;

static int make_string(struct dentry *dir)
{
	hwbp_test_string = kmalloc(STRING_SIZE, GFP_KERNEL);
	if (!hwbp_test_string)
		return -ENOMEM;
	memset(hwbp_test_string, 'a', STRING_SIZE);
	return 0;
}

static void free_string(void)
{
	kfree(hwbp_test_string);
}

/* Returns 0 after a fault. Its first instruction is the load. */
unsigned long hwbp_test_load_word(const char *addr);
asm("	.pushsection .text\n"
"	.balign	4\n"
"	.globl	hwbp_test_load_word\n"
"	.type	hwbp_test_load_word, %function\n"
"hwbp_test_load_word:\n"
"1:	ldr	x0, [x0]\n"
"	ret\n"
"2:	mov	x0, #0\n"
"	ret\n"
	HWBP_EXTABLE(1b, 2b)
"	.size	hwbp_test_load_word, . - hwbp_test_load_word\n"
"	.popsection");

static int hwbp_test_overread(const struct hwbp_test_batch *batch)
{
	const bool was_off = irqs_disabled();
	unsigned int left;

	if (batch->offset >= STRING_SIZE)
		return -ERANGE;
	for (left = batch->count; left; left--) {
		const bool faulted = !hwbp_test_load_word(hwbp_test_string + batch->offset);

		if (faulted && batch->offset + sizeof(u64) <= STRING_SIZE)
			return -EFAULT;
		if (irqs_disabled() != was_off)
			return -EDEADLK;
	}
	return 0;
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "overread", "load 8 bytes at an offset in hwbp_test_string", hwbp_test_overread },
	{}
};

static const struct hwbp_test_target targets[] = {
	HWBP_TEST_DATA(hwbp_test_string),
	HWBP_TEST_TEXT(hwbp_test_load_word),
	{}
};

HWBP_TEST_PART(.scenarios = scenarios, .targets = targets, .init = make_string,
	       .exit = free_string);
