/* SPDX-License-Identifier: GPL-2.0 */
/* What forms_code.S defines. */
#ifndef HWBP_TEST_FORMS_CODE_H
#define HWBP_TEST_FORMS_CODE_H

#include <linux/build_bug.h>
#include <linux/stddef.h>

#include "forms.h"

struct form {
	const char *name;
	const char *start, *pc, *end;
	u32 size, flags;
};

extern const struct form hwbp_test_forms_table[], hwbp_test_forms_table_end[];
extern const char hwbp_test_forms[], hwbp_test_forms_literal[];
void hwbp_test_forms_call(struct forms_registers *registers, const void *code, bool simd);

/* The assembly knows these. */
static_assert(offsetof(struct forms_registers, v) == 128);
static_assert(offsetof(struct forms_registers, nzcv) == 192);

#endif
