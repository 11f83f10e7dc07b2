// SPDX-License-Identifier: GPL-2.0
/* Asking the MMU what an address is, and touching it without a risk. */
#include <linux/mm.h>
#include <linux/vmalloc.h>
#include "parts.h"

#define PAR_FAULT		BIT(0)
#define PAR_SUPERSECTION	BIT(1)
#define PAR_LONG_ADDRESS	GENMASK_ULL(39, 12)

/* The interrupted code may be between a translation and its result, so PAR is put back. */
static u64 memory_translate(unsigned long addr, bool write)
{
	u64 saved = 0, par = 0;

	if (IS_ENABLED(CONFIG_ARM_LPAE))
		asm volatile("mrrc p15, 0, %Q0, %R0, c7" : "=r" (saved));
	else
		asm volatile("mrc p15, 0, %Q0, c7, c4, 0" : "+r" (saved));
	if (write)
		asm volatile("mcr p15, 0, %0, c7, c8, 1" : : "r" (addr));
	else
		asm volatile("mcr p15, 0, %0, c7, c8, 0" : : "r" (addr));
	isb();
	if (IS_ENABLED(CONFIG_ARM_LPAE)) {
		asm volatile("mrrc p15, 0, %Q0, %R0, c7" : "=r" (par));
		asm volatile("mcrr p15, 0, %Q0, %R0, c7" : : "r" (saved));
	} else {
		asm volatile("mrc p15, 0, %Q0, c7, c4, 0" : "+r" (par));
		asm volatile("mcr p15, 0, %Q0, c7, c4, 0" : : "r" (saved));
	}
	return par;
}

static enum hwbp_memory memory_at(unsigned long addr, enum hwbp_access access)
{
	u64 par;

	/* A user page can go at any time. */
	if (addr < TASK_SIZE)
		return HWBP_MEMORY_NONE;
	par = memory_translate(addr, access & HWBP_ACCESS_W);
	if (par & PAR_FAULT)
		return HWBP_MEMORY_NONE;
	if (addr >= PAGE_OFFSET && addr < (unsigned long)high_memory)
		return HWBP_MEMORY_RAM;
	if (!IS_ENABLED(CONFIG_ARM_LPAE) && par & PAR_SUPERSECTION)
		return HWBP_MEMORY_OTHER;
	return pfn_valid((par & PAR_LONG_ADDRESS) >> PAGE_SHIFT) ? HWBP_MEMORY_RAM :
								   HWBP_MEMORY_OTHER;
}

enum hwbp_memory hwbp_memory_of(const struct hwbp_span *span)
{
	enum hwbp_memory memory = memory_at(span->addr, span->access);
	unsigned long last = span->addr + span->size - 1;

	if ((span->addr ^ last) & PAGE_MASK && memory_at(last, span->access) != memory)
		return HWBP_MEMORY_NONE;
	return memory;
}

/* Evaluates to false if @insn faults. KASAN does not see it: freed memory may be watched. */
#define memory_try(insn, value, addr)						\
({										\
	bool __done = false;							\
										\
	asm volatile("1:	" insn "	%1, [%2]\n"			\
		     "	mov	%0, #1\n"					\
		     "2:	.pushsection __ex_table, \"a\"\n"		\
		     "	.balign	8\n"						\
		     "	.long	1b, 2b\n"					\
		     "	.popsection"						\
		     : "+&r" (__done), "+&r" (value) : "r" (addr) : "memory");	\
	__done;									\
})

static bool memory_transfer_one(unsigned long addr, unsigned int size, bool write, u32 *data)
{
	switch (size) {
	case sizeof(u8):
		return write ? memory_try("strb", *data, addr) : memory_try("ldrb", *data, addr);
	case sizeof(u16):
		return write ? memory_try("strh", *data, addr) : memory_try("ldrh", *data, addr);
	default:
		return write ? memory_try("str", *data, addr) : memory_try("ldr", *data, addr);
	}
}

bool hwbp_memory_transfer(const struct hwbp_span *span, u32 *data)
{
	unsigned int done;

	for (done = 0; done < span->size; done += sizeof(u32))
		if (!memory_transfer_one(span->addr + done, span->size,
					 span->access == HWBP_ACCESS_W, data++))
			return false;
	return true;
}

bool hwbp_arch_peek(unsigned long addr, unsigned int size, struct hwbp_value *value)
{
	unsigned int offset = addr % sizeof(u32);
	const struct hwbp_span span = {
		addr - offset, round_up(offset + size, sizeof(u32)), HWBP_ACCESS_R
	};
	u32 words[HWBP_VALUE_MAX / sizeof(u32) + 1] = {};

	if (hwbp_memory_of(&span) != HWBP_MEMORY_RAM || !hwbp_memory_transfer(&span, words))
		return false;
	*value = (struct hwbp_value) {};
	memcpy(value->word, (u8 *)words + offset, size);
	return true;
}

/* What lies near text, or is the target of a jump in it, is never a device. */
bool hwbp_memory_fetch(u32 pc, u32 *opcode)
{
	*opcode = 0;
	return pc >= TASK_SIZE && IS_ALIGNED(pc, HWBP_INSN_SIZE) && memory_try("ldr", *opcode, pc);
}

bool hwbp_arch_is_mapped(unsigned long addr)
{
	enum hwbp_memory memory;

	scoped_guard(hwbp_exceptions)
		memory = memory_at(addr, HWBP_ACCESS_R);
	if (memory != HWBP_MEMORY_NONE)
		return true;
	/* A task's page table gets these areas only when it first faults on them. */
	return (is_vmalloc_addr((void *)addr) || (addr >= MODULES_VADDR && addr < MODULES_END)) &&
	       vmalloc_to_page((void *)addr);
}
