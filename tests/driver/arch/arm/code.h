/* SPDX-License-Identifier: GPL-2.0 */
#ifndef HWBP_TEST_ARM_CODE_H
#define HWBP_TEST_ARM_CODE_H

#include <linux/types.h>

#define HWBP_TEST_LOADED_WORDS	10

/* Returns 1 if @odd is, else 0. Its first instruction is a branch. */
unsigned long hwbp_test_branch(unsigned long odd);

/* Each form of store, to 16 bytes at @to. Returns @to + 4. */
void *hwbp_test_stores(void *to);

/* Each form of load, from 8 bytes at @from. */
void hwbp_test_loads(const void *from, u32 loaded[HWBP_TEST_LOADED_WORDS]);

/* Returns @value + 1, in 11 instructions that build a frame late and take it down early. */
u32 hwbp_test_frame(u32 value);

/* Stores @value, which is not 0, in an IT block of Thumb code. Returns 1. */
int hwbp_test_thumb(u32 *to, u32 value);

#endif
