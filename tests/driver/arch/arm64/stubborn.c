// SPDX-License-Identifier: GPL-2.0
/* hwbp's own exchange, on a core whose store-exclusive always fails. QEMU's never does. */
#include "arch/arm64/cpu/access.h"
#include "driver.h"

asm(".macro stlxrb failed, value, addr\n"
"	mov	\\failed, #1\n"
".endm");

static int hwbp_test_stubborn(const struct hwbp_test_batch *batch)
{
	static const struct hwbp_insn store = { .order = HWBP_ORDER_RELEASE, .width = 1 };
	u8 byte = 0;
	u64 old;

	return access_exchange(&store, (unsigned long)&byte, 1, &old) || byte ? -EILSEQ : 0;
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "stubborn", "emulate a store that can never succeed", hwbp_test_stubborn },
	{}
};

HWBP_TEST_PART(.scenarios = scenarios);
