// SPDX-License-Identifier: GPL-2.0
/* The decoder's properties, on seeded random input. */
#include <unit.h>

#include "properties.h"

static void randomize(struct pt_regs *regs)
{
	for (size_t i = 0; i < ARRAY_SIZE(regs->regs); i++)
		regs->regs[i] = unit_random();
	regs->sp = unit_random();
	regs->pc = unit_random();
	regs->pstate = unit_random();
}

static void any_opcode_decodes_consistently(void **state)
{
	struct pt_regs regs;

	for (unsigned int i = 0; i < 1000000; i++) {
		if (i % 1000 == 0)
			randomize(&regs);
		check_opcode((u32)unit_random(), &regs);
	}
}

/* Random bits hardly ever make a loop, so these are put together from likely parts. */
static u32 random_part(void)
{
	static const u32 parts[] = {
		0x885f7c01,	/* ldxr w1, [x0] */
		0x88027c01,	/* stxr w2, w1, [x0] */
		0x11000421,	/* add w1, w1, #1 */
		0x91001000,	/* add x0, x0, #4 */
		0xd5033bbf,	/* dmb ish */
		0xd503205f,	/* wfe */
		0xd65f03c0,	/* ret */
	};
	static const u32 branches[] = {
		0x34000002,	/* cbz w2, . */
		0x35000002,	/* cbnz w2, . */
		0x35000001,	/* cbnz w1, . */
		0x5400000e,	/* b.al . */
	};
	u32 offset = (unit_random() % 11 - 5) & 0x7ffff;

	if (unit_random() % 2)
		return parts[unit_random() % ARRAY_SIZE(parts)];
	return branches[unit_random() % ARRAY_SIZE(branches)] | offset << 5;
}

static void a_proved_sequence_always_ends(void **state)
{
	unsigned int proved = 0;
	struct pt_regs regs;
	static u32 loop[10];

	randomize(&regs);
	text = loop;
	text_words = ARRAY_SIZE(loop);

	for (unsigned int i = 0; i < 100000; i++) {
		size_t store = 2 + unit_random() % 3;

		for (size_t j = 0; j < ARRAY_SIZE(loop); j++)
			loop[j] = random_part();
		loop[1] = 0x885f7c01;	/* ldxr w1, [x0] */
		loop[store] = 0x88027c01;	/* stxr w2, w1, [x0] */
		proved += check_text_at(pc_of(1 + unit_random() % store), &regs, unit_random());
	}
	assert_true(proved > 100);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_opcode_decodes_consistently),
		cmocka_unit_test(a_proved_sequence_always_ends),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
