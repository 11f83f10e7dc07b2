/* SPDX-License-Identifier: GPL-2.0 */
/* Functions whose every instruction the tests know. code.h describes them. */
#include <linux/linkage.h>

	.text
	.syntax	unified
	.arm

ENTRY(hwbp_test_branch)
	.fnstart
	b	1f
	udf	#0
1:	and	r0, r0, #1
	bx	lr
	.fnend
ENDPROC(hwbp_test_branch)

ENTRY(hwbp_test_stores)
	.fnstart
	.save	{r4, r5}
	push	{r4, r5}
	ldr	r2, =0x11223344
	ldr	r3, =0x8899aabb
	mov	r1, #2
	str	r2, [r0]
	strb	r3, [r0, #1]
	strh	r2, [r0, r1]
	str	r3, [r0, r1, lsl #1]
	str	r2, [r0, #1]
	strd	r2, r3, [r0]
	mov	r4, r3
	mov	r5, r2
	stmia	r0!, {r4, r5}
	str	r2, [r0, #-8]!
	str	r3, [r0], #4
	stmda	r0, {r1, r2}
	cmp	r1, #2
	strne	r1, [r0]
	streq	r1, [r0]
	stmib	r0, {r2, r3}
	pop	{r4, r5}
	bx	lr
	.fnend
	.ltorg
ENDPROC(hwbp_test_stores)

ENTRY(hwbp_test_loads)
	.fnstart
	mov	ip, #7
	ldrb	r2, [r0, ip]
	ldrsb	r3, [r0, #7]
	stmia	r1!, {r2, r3}
	ldrh	r2, [r0, #6]
	ldrsh	r3, [r0, #6]!
	stmia	r1!, {r2, r3}
	ldr	r2, [r0, #-5]
	ldr	r3, [r0, #-2]!
	stmia	r1!, {r2, r3}
	ldrd	r2, r3, [r0, #-4]
	stmia	r1!, {r2, r3}
	ldmda	r0, {r0, r2}
	stmia	r1, {r0, r2}
	bx	lr
	.fnend
ENDPROC(hwbp_test_loads)

ENTRY(hwbp_test_frame)
	.fnstart
	mov	r1, #1
	cmp	r0, #0
	bxeq	lr
	.save	{r4, r5, fp, lr}
	push	{r4, r5, fp, lr}
	mov	lr, #0
	.pad	#24
	sub	sp, sp, #24
	add	r4, r0, r1
	bl	hwbp_test_branch
	add	sp, sp, #24
	mov	r0, r4
	pop	{r4, r5, fp, pc}
	.fnend
ENDPROC(hwbp_test_frame)

	.thumb
	.thumb_func
ENTRY(hwbp_test_thumb)
	.fnstart
	cmp	r1, #0
	ittee	ne
	strne	r1, [r0]
	movne	r0, #1
	moveq	r0, #2
	addeq	r0, #2
	bx	lr
	.fnend
ENDPROC(hwbp_test_thumb)
