/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The ioctls of the test driver's file "forms", which runs single instructions on given registers
 * and memory. The assembly and the guest's forms tool include this too.
 */
#ifndef HWBP_TEST_FORMS_H
#define HWBP_TEST_FORMS_H

#define FORM_READS	0x1
#define FORM_WRITES	0x2
#define FORM_EMULATED	0x4	/* under rearm=auto, when it is aligned */
#define FORM_ALIGNED	0x8	/* it faults unless it is aligned to its size */
#define FORM_PAIR	0x10
#define FORM_COMPARES	0x20	/* it writes only if memory equals x4, or x4 and x5 */
#define FORM_LOOP	0x40	/* one of several instructions may be the one that traps */
#define FORM_LONG	0x80	/* it also covers all of the window below its address */
#define FORM_BREAK	0x100	/* a site for execution breakpoints */
#define FORM_OPAQUE	0x200	/* one that hwbp cannot step */

/* What it needs of the CPU. */
#define FORM_SIMD	0x1000
#define FORM_LSE	0x2000
#define FORM_RCPC	0x4000
#define FORM_RCPC2	0x8000
#define FORM_MOPS	0x10000
#define FORM_PAUTH	0x20000
#define FORM_ZVA	0x40000

/* Where it accesses, if not at will in the window. */
#define FORM_STACK	0x100000
#define FORM_LITERAL	0x200000
#define FORM_CROSSING	0x400000

#define FORMS_WINDOW_SIZE	256
#define FORMS_LONG_REACH	8192	/* bytes below the address, for FORM_LONG */

#ifndef __ASSEMBLER__

#include <linux/ioctl.h>
#include <linux/types.h>

/* The addresses to watch. */
struct forms_layout {
	__u64 window;		/* the last bytes of a page, with no page after it */
	__u64 stack;		/* deep in the calling task's kernel stack */
	__u64 literal;
};

struct forms_description {
	__u32 index;		/* in; ENOENT after the last */
	__u32 flags;
	__u32 size;		/* of the access; 0 if there is none */
	__u32 start, pc, end;	/* of its code and of the instruction, from hwbp_test_forms */
	char name[64];
};

struct forms_registers {
	__u64 x[16];		/* the driver sets x0 to the address, and x15 to the window */
	__u64 v[8];		/* q0 to q3 */
	__u64 nzcv;
};

struct forms_run {
	__u32 index;
	__u16 offset;		/* of the access in the window */
	__u16 irqs_off;
	struct forms_registers registers;	/* in and out */
	__u8 window[FORMS_WINDOW_SIZE];		/* in and out, unseen by any watch */
};

/* Copies the whole window from or to user space, and returns the number of bytes left. */
struct forms_copy {
	__u64 user;
	__u64 to_user;
	__u8 window[FORMS_WINDOW_SIZE];		/* as above */
};

#define FORMS_LAYOUT	_IOR('h', 0, struct forms_layout)
#define FORMS_DESCRIBE	_IOWR('h', 1, struct forms_description)
#define FORMS_RUN	_IOWR('h', 2, struct forms_run)
#define FORMS_COPY	_IOWR('h', 3, struct forms_copy)

#endif
#endif
