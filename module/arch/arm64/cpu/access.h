/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The instructions that emulation runs, each under an exception table entry. All return false if
 * they fault. An instruction that not every CPU has is run only for a trapped one of its own kind.
 */
#ifndef HWBP_ARM64_ACCESS_H
#define HWBP_ARM64_ACCESS_H

#include "kernel/compat/extable.h"
#include "arch/arm64/insn/insn.h"

/* A fault skips the instruction that sets the operand "done". */
#define GUARDED(instruction)						\
	"1:	" instruction "\n"					\
	"	mov	%w[done], #1\n"					\
	"2:\n"								\
	HWBP_EXTABLE(1b, 2b)

#define LSE	".arch_extension lse\n"
#define RCPC	".arch_extension rcpc\n"

/* Runs @access(mnemonic with its size suffix, register prefix) for the @width. */
#define FOR_WIDTH(width, access, mnemonic)				\
do {									\
	unsigned int __width = (width);					\
									\
	if (__width == 8)						\
		access(mnemonic, "", "x");				\
	else if (__width == 4)						\
		access(mnemonic, "", "w");				\
	else if (__width == 2)						\
		access(mnemonic, "h", "w");				\
	else								\
		access(mnemonic, "b", "w");				\
} while (0)

/* The same for an LSE instruction, whose ordering is part of its mnemonic. */
#define FOR_ORDER(insn, each, access, mnemonic)				\
do {									\
	const struct hwbp_insn *__insn = (insn);			\
									\
	if (__insn->order == HWBP_ORDER_RELAXED)			\
		each(__insn->width, access, LSE mnemonic);		\
	else if (__insn->order == HWBP_ORDER_ACQUIRE)			\
		each(__insn->width, access, LSE mnemonic "a");		\
	else if (__insn->order == HWBP_ORDER_RELEASE)			\
		each(__insn->width, access, LSE mnemonic "l");		\
	else								\
		each(__insn->width, access, LSE mnemonic "al");		\
} while (0)

#define FOR_PAIR_WIDTH(width, access, mnemonic)				\
do {									\
	if ((width) == 8)						\
		access(mnemonic, "x");					\
	else								\
		access(mnemonic, "w");					\
} while (0)

#define LOAD(mnemonic, size, r)						\
	asm volatile(GUARDED(mnemonic size " %" r "[value], [%[addr]]")	\
		     : [done] "+r" (done), [value] "=r" (*value)	\
		     : [addr] "r" (addr) : "memory")

static __always_inline bool access_load(const struct hwbp_insn *insn, unsigned long addr,
					u64 *value)
{
	int done = 0;

	if (likely(insn->order == HWBP_ORDER_RELAXED))
		FOR_WIDTH(insn->width, LOAD, "ldr");
	else if (insn->order == HWBP_ORDER_ACQUIRE)
		FOR_WIDTH(insn->width, LOAD, "ldar");
	else
		FOR_WIDTH(insn->width, LOAD, RCPC "ldapr");
	return done;
}

static __always_inline bool access_load_word(unsigned long addr, u64 *value)
{
	int done = 0;

	LOAD("ldr", "", "x");
	return done;
}

#define STORE(mnemonic, size, r)					\
	asm volatile(GUARDED(mnemonic size " %" r "[value], [%[addr]]")	\
		     : [done] "+r" (done)				\
		     : [value] "r" (value), [addr] "r" (addr) : "memory")

static __always_inline bool access_store(const struct hwbp_insn *insn, unsigned long addr,
					 u64 value)
{
	int done = 0;

	if (likely(insn->order == HWBP_ORDER_RELAXED))
		FOR_WIDTH(insn->width, STORE, "str");
	else
		FOR_WIDTH(insn->width, STORE, "stlr");
	return done;
}

#define EXCHANGE_TRIES	64

#define EXCHANGE(mnemonic, size, r)					\
	asm volatile("3:	ldxr" size " %" r "[old], [%[addr]]\n"	\
		     GUARDED(mnemonic size " %w[failed], %" r "[value], [%[addr]]\n" \
		     "	cbz	%w[failed], 4f\n"			\
		     "	sub	%w[tries], %w[tries], #1\n"		\
		     "	cbnz	%w[tries], 3b\n"			\
		     "	b	2f\n"					\
		     "4:")						\
		     HWBP_EXTABLE(3b, 2b)				\
		     : [done] "+&r" (done), [old] "=&r" (*old), [failed] "=&r" (failed), \
		       [tries] "+&r" (tries)				\
		     : [value] "r" (value), [addr] "r" (addr) : "memory")

/*
 * A store that also yields what it replaced, with no other CPU's store in between. Nothing promises
 * that it ever succeeds, and interrupts are off. So it gives up, and the store is then stepped.
 */
static __always_inline bool access_exchange(const struct hwbp_insn *insn, unsigned long addr,
					    u64 value, u64 *old)
{
	int done = 0, tries = EXCHANGE_TRIES, failed;

	if (likely(insn->order == HWBP_ORDER_RELAXED))
		FOR_WIDTH(insn->width, EXCHANGE, "stxr");
	else
		FOR_WIDTH(insn->width, EXCHANGE, "stlxr");
	return done;
}

#define LOAD_PAIR(mnemonic, r)						\
	asm volatile(GUARDED(mnemonic " %" r "[first], %" r "[second], [%[addr]]") \
		     : [done] "+r" (done), [first] "=r" (*first), [second] "=r" (*second) \
		     : [addr] "r" (addr) : "memory")

static __always_inline bool access_load_pair(const struct hwbp_insn *insn, unsigned long addr,
					     u64 *first, u64 *second)
{
	int done = 0;

	FOR_PAIR_WIDTH(insn->width, LOAD_PAIR, "ldp");
	return done;
}

#define STORE_PAIR(mnemonic, r)						\
	asm volatile(GUARDED(mnemonic " %" r "[first], %" r "[second], [%[addr]]") \
		     : [done] "+r" (done)				\
		     : [first] "r" (first), [second] "r" (second), [addr] "r" (addr) \
		     : "memory")

static __always_inline bool access_store_pair(const struct hwbp_insn *insn, unsigned long addr,
					      u64 first, u64 second)
{
	int done = 0;

	FOR_PAIR_WIDTH(insn->width, STORE_PAIR, "stp");
	return done;
}

#define ATOMIC(mnemonic, size, r)					\
	asm volatile(GUARDED(mnemonic size " %" r "[operand], %" r "[old], [%[addr]]") \
		     : [done] "+r" (done), [old] "=r" (*old)		\
		     : [operand] "r" (operand), [addr] "r" (addr) : "memory")

#define ATOMIC_IF(operation, mnemonic)					\
do {									\
	if (op == (operation))						\
		FOR_ORDER(insn, FOR_WIDTH, ATOMIC, mnemonic);		\
} while (0)

static __always_inline bool access_atomic(const struct hwbp_insn *insn, unsigned long addr,
					  u64 operand, u64 *old)
{
	const enum hwbp_insn_op op = insn->op;
	int done = 0;

	ATOMIC_IF(HWBP_OP_ADD, "ldadd");
	ATOMIC_IF(HWBP_OP_CLR, "ldclr");
	ATOMIC_IF(HWBP_OP_EOR, "ldeor");
	ATOMIC_IF(HWBP_OP_SET, "ldset");
	ATOMIC_IF(HWBP_OP_SMAX, "ldsmax");
	ATOMIC_IF(HWBP_OP_SMIN, "ldsmin");
	ATOMIC_IF(HWBP_OP_UMAX, "ldumax");
	ATOMIC_IF(HWBP_OP_UMIN, "ldumin");
	ATOMIC_IF(HWBP_OP_SWP, "swp");
	return done;
}

#define CAS(mnemonic, size, r)						\
	asm volatile(GUARDED(mnemonic size " %" r "[value], %" r "[new], [%[addr]]") \
		     : [done] "+r" (done), [value] "+r" (*value)	\
		     : [new] "r" (new), [addr] "r" (addr) : "memory")

/* @value is the expected value on entry, and the one found on return. */
static __always_inline bool access_cas(const struct hwbp_insn *insn, unsigned long addr,
				       u64 *value, u64 new)
{
	int done = 0;

	FOR_ORDER(insn, FOR_WIDTH, CAS, "cas");
	return done;
}

/* CASP needs two pairs of consecutive registers, which no constraint can ask for. */
#define CAS_PAIR(mnemonic, r)						\
	asm volatile("	mov	x4, %[first]\n"				\
		     "	mov	x5, %[second]\n"			\
		     "	mov	x6, %[new_first]\n"			\
		     "	mov	x7, %[new_second]\n"			\
		     GUARDED(mnemonic " " r "4, " r "5, " r "6, " r "7, [%[addr]]") \
		     "	mov	%[first], x4\n"				\
		     "	mov	%[second], x5\n"			\
		     : [done] "+r" (done), [first] "+r" (*first), [second] "+r" (*second) \
		     : [new_first] "r" (new_first), [new_second] "r" (new_second), \
		       [addr] "r" (addr)				\
		     : "x4", "x5", "x6", "x7", "memory")

static __always_inline bool access_cas_pair(const struct hwbp_insn *insn, unsigned long addr,
					    u64 *first, u64 *second, u64 new_first, u64 new_second)
{
	int done = 0;

	FOR_ORDER(insn, FOR_PAIR_WIDTH, CAS_PAIR, "casp");
	return done;
}

#define INVALIDATE(op2)							\
	asm volatile(GUARDED("sys #0, c7, c6, #" #op2 ", %[addr]")	\
		     : [done] "+r" (done) : [addr] "r" (addr) : "memory")

/* DC IVAC, DC IGVAC and DC IGDVAC, which older assemblers cannot all name. */
static __always_inline bool access_invalidate(unsigned int op2, unsigned long addr)
{
	int done = 0;

	if (op2 == 1)
		INVALIDATE(1);
	else if (op2 == 3)
		INVALIDATE(3);
	else
		INVALIDATE(5);
	return done;
}

#endif
