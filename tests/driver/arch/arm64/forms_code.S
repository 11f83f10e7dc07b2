/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One small function for each form of instruction. It gets the address to access in x0 and random
 * values in x1 to x14, and first undoes whatever its addressing mode will add.
 */
#include <linux/linkage.h>
#include <asm/asm-uaccess.h>
#include <asm/assembler.h>

#include "forms.h"

#define R	FORM_READS
#define W	FORM_WRITES
#define RW	(R|W)
#define EMU	FORM_EMULATED
#define ORDERED	(EMU|FORM_ALIGNED)
#define LOOP	(RW|FORM_ALIGNED|FORM_LOOP)
#define BREAK	FORM_BREAK

	.arch	armv8.4-a
	.set	long_reach, FORMS_LONG_REACH

	.pushsection .rodata, "a"
	.balign	8
SYM_DATA_START(hwbp_test_forms_table)
	.popsection

/* The table's entries are struct form. */
.macro	form size, flags, insn, before, after, name
	.pushsection .rodata.str, "a"
.Lname\@:
	.ifb	\name
	.asciz	"\insn"
	.else
	.asciz	"\name"
	.endif
	.popsection

	.pushsection .rodata, "a"
	.quad	.Lname\@, .Lstart\@, .Lpc\@, .Lend\@
	.long	\size, \flags
	.popsection

.Lstart\@:
	hint	34			// bti c
	\before
.Lpc\@:
	\insn
	\after
	ret
.Lend\@:
.endm

/* Every addressing mode of LDR or STR with a suffix. */
.macro	modes op, suffix, reg, log, flags
	form	(1<<\log), \flags, "\op\()r\suffix \reg, [x0]"
	form	(1<<\log), \flags, "\op\()r\suffix \reg, [x0, 4080]", "sub x0, x0, 4080"
	form	(1<<\log), \flags, "\op\()ur\suffix \reg, [x0, -255]", "add x0, x0, 255"
	form	(1<<\log), \flags, "\op\()r\suffix \reg, [x0, -9]!", "add x0, x0, 9"
	form	(1<<\log), \flags, "\op\()r\suffix \reg, [x0], 255"
	form	(1<<\log), \flags, "\op\()r\suffix \reg, [x0, x3]", "sub x0, x0, x3"
	form	(1<<\log), \flags, "\op\()r\suffix \reg, [x0, x3, lsl \log]", \
		"sub x0, x0, x3, lsl \log"
	form	(1<<\log), \flags, "\op\()r\suffix \reg, [x0, w3, uxtw]", "sub x0, x0, w3, uxtw"
	form	(1<<\log), \flags, "\op\()r\suffix \reg, [x0, w3, sxtw \log]", \
		"sub x0, x0, w3, sxtw \log"
.endm

.macro	pair_modes op, first, second, size, flags
	form	\size, (\flags|FORM_PAIR), "\op \first, \second, [x0, 32]", "sub x0, x0, 32"
	form	\size, (\flags|FORM_PAIR), "\op \first, \second, [x0, -64]!", "add x0, x0, 64"
	form	\size, (\flags|FORM_PAIR), "\op \first, \second, [x0], -16"
.endm

/* An instruction in its four sizes, with one data register or with two. */
.macro	sizes op, flags, address, before
	form	1, \flags, "\op\()b w1, \address", "\before"
	form	2, \flags, "\op\()h w1, \address", "\before"
	form	4, \flags, "\op w1, \address", "\before"
	form	8, \flags, "\op x1, \address", "\before"
.endm

.macro	lse_sizes op, flags
	form	1, \flags, "\op\()b w4, w1, [x0]"
	form	2, \flags, "\op\()h w4, w1, [x0]"
	form	4, \flags, "\op w4, w1, [x0]"
	form	8, \flags, "\op x4, x1, [x0]"
.endm

.macro	lse op, flags
	lse_sizes \op, (\flags|RW|ORDERED|FORM_LSE)
	lse_sizes \op\()a, (\flags|RW|ORDERED|FORM_LSE)
	lse_sizes \op\()l, (\flags|RW|ORDERED|FORM_LSE)
	lse_sizes \op\()al, (\flags|RW|ORDERED|FORM_LSE)
.endm

.macro	cas_pair op
	form	8, (RW|ORDERED|FORM_LSE|FORM_PAIR|FORM_COMPARES), "\op w4, w5, w2, w3, [x0]"
	form	16, (RW|ORDERED|FORM_LSE|FORM_PAIR|FORM_COMPARES), "\op x4, x5, x2, x3, [x0]"
.endm

/* The kernel's loops, as in atomic_ll_sc.h and cmpxchg.h. */
.macro	loops size, s, r, extend
	form	\size, LOOP, "1: ldxr\s \r\()1, [x0]", , \
		"add \r\()1, \r\()1, \r\()3; stxr\s w2, \r\()1, [x0]; cbnz w2, 1b", "add loop \size"
	form	\size, LOOP, "1: ldxr\s \r\()1, [x0]", , \
		"orr \r\()1, \r\()1, \r\()3; stxr\s w2, \r\()1, [x0]; cbnz w2, 1b", "or loop \size"
	form	\size, LOOP, "1: ldaxr\s \r\()1, [x0]", , \
		"eor \r\()6, \r\()1, \r\()3; stlxr\s w2, \r\()6, [x0]; cbnz w2, 1b; dmb ish", \
		"fetch loop \size"
	form	\size, LOOP, "1: ldxr\s \r\()1, [x0]", , \
		"stlxr\s w2, \r\()3, [x0]; cbnz w2, 1b", "xchg loop \size"
	form	\size, (LOOP|FORM_COMPARES), "1: ldxr\s \r\()1, [x0]", "\extend", \
		"eor x2, x1, x4; cbnz x2, 2f; stlxr\s w2, \r\()3, [x0]; cbnz w2, 1b; dmb ish; 2:", \
		"cmpxchg loop \size"
.endm

/* Older assemblers lack MOPS. The destination is x1, the size x3, and the source or value x2. */
.macro	mops flags, name, first, step, before
	form	40, (\flags|FORM_MOPS|FORM_LOOP), ".inst \first, \first+\step, \first+2*\step", \
		"\before", , "\name"
.endm

/* x1 tells which way the branch went. */
.macro	branch insn, before
	form	0, BREAK, "\insn", "\before", "add x1, x1, 1; 2:"
.endm

/* x2 tells where it would return to. */
.macro	call insn, before
	form	0, BREAK, "\insn", "mov x9, x30; adr x8, 2f; \before", \
		"mov x30, x9; mov x9, xzr; ret; 2: hint 34; mov x2, x30"
.endm

.macro	guarded_load
USER(2f, ld1 {v0.16b-v1.16b}, [x0])
.endm

	.text
SYM_CODE_START(hwbp_test_forms)
	modes	ld, b, w1, 0, (R|EMU)
	modes	ld, h, w1, 1, (R|EMU)
	modes	ld, , w1, 2, (R|EMU)
	modes	ld, , x1, 3, (R|EMU)
	modes	ld, sb, w1, 0, (R|EMU)
	modes	ld, sb, x1, 0, (R|EMU)
	modes	ld, sh, w1, 1, (R|EMU)
	modes	ld, sh, x1, 1, (R|EMU)
	modes	ld, sw, x1, 2, (R|EMU)
	modes	st, b, w1, 0, (W|EMU)
	modes	st, h, w1, 1, (W|EMU)
	modes	st, , w1, 2, (W|EMU)
	modes	st, , x1, 3, (W|EMU)

	/* Registers with two meanings, or two uses. */
	form	8, (R|EMU|BREAK), "ldr x0, [x0]"
	form	8, (R|EMU), "ldr x3, [x0, x3]", "sub x0, x0, x3"
	form	8, (R|EMU), "ldr xzr, [x0]"
	form	8, (R|EMU), "ldr x1, [x0, xzr]"
	form	8, (W|EMU|BREAK), "str xzr, [x0], 8"
	form	8, (W|EMU), "str x0, [x0]"
	form	8, (R|EMU), "ldr x30, [x0]", "mov x9, x30", "mov x1, x30; mov x30, x9; mov x9, xzr"
	form	8, (R|EMU), "ldr x1, [sp, x3]", "mov x3, sp; sub x3, x0, x3", "mov x3, xzr"
	form	16, (R|EMU|FORM_PAIR), "ldp x0, x1, [x0]"
	form	16, (R|EMU|FORM_PAIR), "ldp xzr, x1, [x0]"
	form	16, (W|EMU|FORM_PAIR|BREAK), "stp x1, xzr, [x0]"

	pair_modes ldp, w1, w2, 8, (R|EMU)
	pair_modes ldp, x1, x2, 16, (R|EMU)
	pair_modes ldpsw, x1, x2, 8, (R|EMU)
	pair_modes stp, w1, w2, 8, (W|EMU)
	pair_modes stp, x1, x2, 16, (W|EMU)
	form	16, (R|EMU|FORM_PAIR), "ldnp x1, x2, [x0, 8]", "sub x0, x0, 8"
	form	8, (W|EMU|FORM_PAIR), "stnp w1, w2, [x0, -4]", "add x0, x0, 4"

	sizes	ldar, (R|ORDERED), "[x0]"
	sizes	stlr, (W|ORDERED), "[x0]"
	sizes	ldapr, (R|ORDERED|FORM_RCPC), "[x0]"
	sizes	ldapur, (R|ORDERED|FORM_RCPC2), "[x0, -3]", "add x0, x0, 3"
	sizes	stlur, (W|ORDERED|FORM_RCPC2), "[x0, 5]", "sub x0, x0, 5"
	form	1, (R|ORDERED|FORM_RCPC2), "ldapursb w1, [x0]"
	form	4, (R|ORDERED|FORM_RCPC2), "ldapursw x1, [x0]"

	lse	ldadd, 0
	lse	ldclr, 0
	lse	ldeor, 0
	lse	ldset, 0
	lse	ldsmax, 0
	lse	ldsmin, 0
	lse	ldumax, 0
	lse	ldumin, 0
	lse	swp, 0
	lse	cas, FORM_COMPARES
	cas_pair casp
	cas_pair caspa
	cas_pair caspl
	cas_pair caspal
	form	4, (RW|ORDERED|FORM_LSE|BREAK), "stadd w4, [x0]"
	form	8, (RW|ORDERED|FORM_LSE), "ldadd x4, x4, [x0]"
	form	8, (RW|ORDERED|FORM_LSE), "swp xzr, x0, [x0]"
	form	8, (RW|ORDERED|FORM_LSE|FORM_COMPARES), "cas x4, xzr, [x0]"

	sizes	ldxr, (R|FORM_ALIGNED), "[x0]"
	loops	1, b, w, "uxtb w4, w4"
	loops	2, h, w, "uxth w4, w4"
	loops	4, , w, "mov w4, w4"
	loops	8, , x
	form	16, (LOOP|FORM_PAIR|FORM_COMPARES), "1: ldxp x6, x7, [x0]", , \
		"cmp x6, x4; ccmp x7, x5, 0, eq; b.ne 2f; stxp w1, x2, x3, [x0]; cbnz w1, 1b; 2:", \
		"cmpxchg loop 16"

	modes	ld, , b1, 0, (R|FORM_SIMD)
	modes	ld, , q1, 4, (R|FORM_SIMD)
	modes	st, , s1, 2, (W|FORM_SIMD)
	modes	st, , q1, 4, (W|FORM_SIMD)
	pair_modes ldp, q0, q1, 32, (R|FORM_SIMD)
	pair_modes stp, d0, d1, 16, (W|FORM_SIMD)
	form	64, (R|FORM_SIMD|BREAK), "ld1 {v0.16b-v3.16b}, [x0], 64"
	form	24, (R|FORM_SIMD), "ld3 {v0.4h-v2.4h}, [x0], x3"
	form	8, (R|FORM_SIMD), "ld2r {v0.4s, v1.4s}, [x0]"
	form	32, (W|FORM_SIMD), "st1 {v0.2d, v1.2d}, [x0]"
	form	64, (W|FORM_SIMD), "st4 {v0.4s-v3.4s}, [x0]"
	form	6, (W|FORM_SIMD), "st3 {v0.h-v2.h}[5], [x0], 6"

	form	64, (W|FORM_ALIGNED|FORM_ZVA), "dc zva, x0", "add x0, x0, 13"
	form	8, 0, "dc civac, x0"
	form	8, BREAK, "prfm pstl1strm, [x0]"

	mops	W, "set", 0x19c20461, 0x4000, "mov x1, x0; mov x3, 40"
	mops	(W|FORM_LONG), "long set", 0x19c20461, 0x4000, \
		"sub x1, x0, long_reach; mov x3, long_reach + 40"
	mops	W, "copy to", 0x19020461, 0x400000, "mov x1, x0; mov x2, x15; mov x3, 40"
	mops	R, "move from", 0x1d020461, 0x400000, "mov x1, x15; mov x2, x0; mov x3, 40"

	form	16, FORM_STACK, "stp x1, x2, [sp, -16]!", "mov x9, sp; add sp, x0, 16", \
		"mov x3, sp; ldp x4, x5, [sp], 16; mov x6, sp; mov sp, x9; mov x9, xzr", "stack"
	form	4, FORM_LITERAL, "ldrsw x1, hwbp_test_forms_literal", , , "literal"
	/* A load of several registers, as QEMU looks at both pages before a single register's. */
	form	32, (FORM_CROSSING|FORM_SIMD), "guarded_load", , "mov x1, xzr; 2:", "crossing"

	branch	"b 2f"
	.irp	cond, eq, ne, cs, cc, mi, pl, vs, vc, hi, ls, ge, lt, gt, le, al
	branch	"b.\cond 2f"
	.endr
	branch	"cbz w2, 2f", "and x2, x2, 0x100000001"
	branch	"cbnz x2, 2f", "and x2, x2, 0x100000000"
	branch	"tbz x2, 63, 2f"
	branch	"tbnz w2, 3, 2f"
	form	0, BREAK, "br x8", "adr x8, 2f", "add x1, x1, 1; 2: hint 36"
	branch	"ret x8", "adr x8, 2f"
	branch	"ret"
	call	"bl 2f"
	call	"blr x8"
	call	"blr x30", "mov x30, x8"
	form	0, BREAK, "nop"
	form	0, BREAK, "hint 34", , , "bti c"
	form	0, BREAK, "adcs x1, x2, x3"
	form	0, BREAK, "adr x1, ."
	form	0, BREAK, "sub sp, sp, 16", , "add sp, sp, 16"
	form	0, BREAK, "mrs x1, sp_el0"
	form	0, BREAK, "dmb ish"
	form	0, BREAK, "paciasp", , "autiasp"
	form	0, BREAK, "autiasp", "paciasp"

	/* Each instruction of a loop in turn. */
	form	4, (LOOP|BREAK), "1: ldxr w1, [x0]", , \
		"add w1, w1, 1; stxr w2, w1, [x0]; cbnz w2, 1b", "loop, at the load"
	form	4, (LOOP|BREAK), "add w1, w1, 1", "1: ldxr w1, [x0]", \
		"stxr w2, w1, [x0]; cbnz w2, 1b", "loop, at the add"
	form	4, (LOOP|BREAK), "stxr w2, w1, [x0]", "1: ldxr w1, [x0]; add w1, w1, 1", \
		"cbnz w2, 1b", "loop, at the store"
	form	4, (LOOP|BREAK), "cbnz w2, 1b", \
		"1: ldxr w1, [x0]; add w1, w1, 1; stxr w2, w1, [x0]", , "loop, at the retry"
	form	8, (LOOP|BREAK|FORM_COMPARES), "cbnz x2, 2f", "1: ldxr x1, [x0]; eor x2, x1, x4", \
		"stxr w2, x3, [x0]; cbnz w2, 1b; 2:", "loop, at the way out"

	form	0, (BREAK|FORM_OPAQUE), "mrs x1, daif"
	form	0, (BREAK|FORM_OPAQUE), "msr daifset, 2", "mrs x1, daif", \
		"mrs x2, daif; msr daif, x1"
	form	0, (BREAK|FORM_OPAQUE|FORM_PAUTH), "retaa", "paciasp"
SYM_CODE_END(hwbp_test_forms)

	.pushsection .rodata, "a"
SYM_DATA_END_LABEL(hwbp_test_forms_table, SYM_L_GLOBAL, hwbp_test_forms_table_end)
	.popsection

	.balign	8
SYM_DATA(hwbp_test_forms_literal, .quad 0x87654321)

/* void hwbp_test_forms_call(struct forms_registers *registers, const void *code, bool simd) */
SYM_FUNC_START(hwbp_test_forms_call)
	stp	x29, x30, [sp, -32]!
	mov	x29, sp
	stp	x19, x20, [sp, 16]
	mov	x19, x0
	mov	x16, x1
	and	w20, w2, 1

	cbz	w20, 1f
	ldp	q0, q1, [x19, 128]
	ldp	q2, q3, [x19, 160]
1:	ldr	x0, [x19, 192]
	msr	nzcv, x0
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	ldr	x\n, [x19, 8 * \n]
	.endr

	blr	x16

	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	str	x\n, [x19, 8 * \n]
	.endr
	mrs	x0, nzcv
	str	x0, [x19, 192]
	cbz	w20, 2f
	stp	q0, q1, [x19, 128]
	stp	q2, q3, [x19, 160]

2:	ldp	x19, x20, [sp, 16]
	ldp	x29, x30, [sp], 32
	ret
SYM_FUNC_END(hwbp_test_forms_call)
