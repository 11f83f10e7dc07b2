/* SPDX-License-Identifier: GPL-2.0 */
#ifndef HWBP_HOST_LINUX_BITOPS_H
#define HWBP_HOST_LINUX_BITOPS_H

#include <linux/bits.h>
#include <linux/types.h>

#define __fls(word)	(8 * sizeof(long) - 1 - __builtin_clzl(word))
#define hweight32(word)	__builtin_popcount(word)
#define hweight64(word)	__builtin_popcountll(word)

/* @index is that of the sign bit. */
static inline s64 sign_extend64(u64 value, int index)
{
	return (s64)(value << (63 - index)) >> (63 - index);
}

static inline s32 sign_extend32(u32 value, int index)
{
	return (s32)sign_extend64(value, index);
}

#endif
