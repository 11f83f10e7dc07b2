// SPDX-License-Identifier: GPL-2.0
/* The scenarios that need a particular instruction, whatever the CPU and the compiler. */
#include "driver.h"

static int hwbp_test_exclusive(const struct hwbp_test_batch *batch)
{
	unsigned int left;
	u32 value, failed;

	for (left = batch->count; left; left--)
		asm volatile("1:	ldxr	%w0, %2\n"
			     "	add	%w0, %w0, #1\n"
			     "	stxr	%w1, %w0, %2\n"
			     "	cbnz	%w1, 1b"
			     : "=&r" (value), "=&r" (failed), "+Q" (hwbp_test_atomic.counter));
	return 0;
}

/* Returns 1 if @odd is, else 0. Its first instruction is a conditional branch. */
unsigned long hwbp_test_branch(unsigned long odd);
asm("	.pushsection .text\n"
"	.balign	4\n"
"	.globl	hwbp_test_branch\n"
"	.type	hwbp_test_branch, %function\n"
"hwbp_test_branch:\n"
"	tbnz	x0, #0, 1f\n"
"	mov	x0, #0\n"
"	ret\n"
"1:	mov	x0, #1\n"
"	ret\n"
"	.size	hwbp_test_branch, . - hwbp_test_branch\n"
"	.popsection");

static int hwbp_test_call_branch(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch)
		if (hwbp_test_branch(value) != (value & 1))
			return -EILSEQ;
	return 0;
}

/* hwbp steps neither the first instruction nor, since nothing retries the store, the second. */
void hwbp_test_opaque(const atomic_t *word);
asm("	.pushsection .text\n"
"	.balign	4\n"
"	.globl	hwbp_test_opaque\n"
"	.type	hwbp_test_opaque, %function\n"
"hwbp_test_opaque:\n"
"	mrs	x1, daif\n"
"	ldxr	w1, [x0]\n"
"	stxr	w2, w1, [x0]\n"
"	ret\n"
"	.size	hwbp_test_opaque, . - hwbp_test_opaque\n"
"	.popsection");

static int hwbp_test_call_opaque(const struct hwbp_test_batch *batch)
{
	unsigned int left;

	for (left = batch->count; left; left--)
		hwbp_test_opaque(&hwbp_test_atomic);
	return 0;
}

static int hwbp_test_mismatch(const struct hwbp_test_batch *batch)
{
	unsigned int left;
	u32 value, differs;

	for (left = batch->count; left; left--)
		asm volatile("1:	ldxr	%w0, %2\n"
			     "	eor	%w1, %w0, %w3\n"
			     "	cbnz	%w1, 2f\n"
			     "	stxr	%w1, wzr, %2\n"
			     "	cbnz	%w1, 1b\n"
			     "2:"
			     : "=&r" (value), "=&r" (differs), "+Q" (hwbp_test_atomic.counter)
			     : "r" (U32_MAX));
	return 0;
}

static int hwbp_test_store_pair(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch)
		asm volatile("stp %0, %0, [%1]" : : "r" (value), "r" (hwbp_test_buffer) : "memory");
	return 0;
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "opaque", "call hwbp_test_opaque(), which cannot be stepped", hwbp_test_call_opaque },
	{ "mismatch", "fail a cmpxchg of LDXR and STXR on hwbp_test_atomic", hwbp_test_mismatch },
	{ "pair", "store in bytes 0 to 15 of hwbp_test_buffer with one STP", hwbp_test_store_pair },
	{ "exclusive", "increment hwbp_test_atomic with LDXR and STXR", hwbp_test_exclusive },
	{ "branch", "call hwbp_test_branch(), which starts with a branch", hwbp_test_call_branch },
	{}
};

static const struct hwbp_test_target targets[] = {
	HWBP_TEST_TEXT(hwbp_test_branch),
	HWBP_TEST_TEXT(hwbp_test_opaque),
	{}
};

HWBP_TEST_PART(.scenarios = scenarios, .targets = targets);
