// SPDX-License-Identifier: GPL-2.0
#include <linux/bitops.h>
#include <linux/kernel.h>
#include <linux/math64.h>

#include "syntax/hex.h"
#include "line.h"

void hwbp_line_add(struct hwbp_line *line, const char *text, size_t len)
{
	char *at = line->at, *end = at + min_t(size_t, len, line->last - at);

	while (at != end && *text)
		*at++ = *text++;
	line->at = at;
}

void hwbp_line_decimal(struct hwbp_line *line, u64 value, unsigned int width)
{
	char digits[20];
	unsigned int len = 0;
	u32 digit;

	while (value || len < width) {
		value = div_u64_rem(value, 10, &digit);
		digits[sizeof(digits) - ++len] = '0' + digit;
	}
	hwbp_line_add(line, digits + sizeof(digits) - len, len);
}

void hwbp_line_hex(struct hwbp_line *line, u64 value, unsigned int width)
{
	int shift = 4 * max_t(int, DIV_ROUND_UP(fls64(value), 4), width);
	char *at = line->at, *last = line->last;

	while ((shift -= 4) >= 0 && at < last)
		*at++ = hex_asc_lo(value >> shift);
	line->at = at;
}
