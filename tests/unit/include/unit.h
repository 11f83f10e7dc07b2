/* SPDX-License-Identifier: GPL-2.0 */
/* cmocka, with the headers that it needs before it, and seeded random numbers. */
#ifndef HWBP_UNIT_H
#define HWBP_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

/* SplitMix64. The sequence is the same on every run, unless SEED is set in the environment. */
static inline uint64_t unit_random(void)
{
	static uint64_t state;
	uint64_t z;

	if (!state && getenv("SEED"))
		state = strtoull(getenv("SEED"), NULL, 0);
	state += 0x9e3779b97f4a7c15ULL;
	z = (state ^ state >> 30) * 0xbf58476d1ce4e5b9ULL;
	z = (z ^ z >> 27) * 0x94d049bb133111ebULL;
	return z ^ z >> 31;
}

#endif
