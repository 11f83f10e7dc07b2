// SPDX-License-Identifier: GPL-2.0
/* What the handler may know of memory. It never reads anything but RAM. */
#include <linux/mm.h>
#include <linux/sched/task_stack.h>
#include "hit/deliver.h"
#include "kernel/places.h"
#include "memory.h"

/* Interrupts stay off for as long as a proved access takes. */
#define PROOF_MAX	SZ_64K

static bool memory_is_kernel(unsigned long addr)
{
	return addr & BIT(55);
}

bool hwbp_memory_proved(const struct hwbp_span *span)
{
	unsigned long page = span->addr & PAGE_MASK;
	unsigned long last = (span->addr + span->size - 1) & PAGE_MASK;

	if (!span->size)
		return true;
	/* A user page can go at any time, and PAN is not part of the answer. */
	if (!memory_is_kernel(span->addr) || span->size > PROOF_MAX)
		return false;
	for (;; page += PAGE_SIZE) {
		enum hwbp_memory memory = hwbp_memory_at(page, span->access);

		/* A device takes only small, aligned accesses without a fault. */
		if (memory == HWBP_MEMORY_NONE ||
		    (memory == HWBP_MEMORY_DEVICE &&
		     (span->size > 2 * sizeof(u64) || span->addr % span->size)))
			return false;
		if (page == last)
			return true;
	}
}

bool hwbp_tags_match(const struct hwbp_span *span)
{
#ifdef CONFIG_KASAN_HW_TAGS
	unsigned long addr;

	for (addr = span->addr & MTE_GRANULE_MASK; addr < span->addr + span->size;
	     addr += MTE_GRANULE_SIZE)
		if (hwbp_memory_at(addr, HWBP_ACCESS_R) != HWBP_MEMORY_RAM ||
		    mte_get_mem_tag((void *)addr) != mte_get_ptr_tag((void *)addr))
			return false;
#endif
	return true;
}

/* A non-cacheable mapping may be of a frame buffer. It is of RAM if the linear map has it too. */
static bool memory_is_readable(unsigned long addr)
{
	enum hwbp_memory memory = hwbp_memory_at(addr, HWBP_ACCESS_R);
	phys_addr_t phys, linear;

	if (memory != HWBP_MEMORY_UNCACHED)
		return memory == HWBP_MEMORY_RAM;
	return hwbp_arch_phys_of(addr, &phys) &&
	       hwbp_arch_phys_of(__phys_to_virt(phys), &linear) && linear == phys &&
	       hwbp_memory_at(__phys_to_virt(phys), HWBP_ACCESS_R) == HWBP_MEMORY_RAM;
}

/* Another CPU may unmap the bytes meanwhile. KASAN does not see this: freed memory is watched. */
bool hwbp_arch_peek(unsigned long addr, unsigned int size, struct hwbp_value *value)
{
	unsigned long last = addr + size - 1, offset = addr % sizeof(u64), i;
	u64 words[HWBP_VALUE_WORDS + 1];

	if (!memory_is_kernel(addr) || !memory_is_readable(addr) ||
	    ((addr ^ last) & PAGE_MASK && !memory_is_readable(last)))
		return false;
	for (i = 0; i * sizeof(u64) < offset + size; i++)
		if (!access_load_word(addr - offset + i * sizeof(u64), &words[i]))
			return false;
	hwbp_value_extract(value, words, offset, size);
	return true;
}

bool hwbp_exception_uses(unsigned long addr, unsigned int size, const struct pt_regs *regs)
{
	const struct hwbp_span span = { .addr = addr, .size = size };
	unsigned long task_stack = hwbp_arch_untag((unsigned long)task_stack_page(current));
	unsigned long info = hwbp_arch_untag((unsigned long)current_thread_info());
	unsigned long sp = hwbp_arch_untag(regs->sp), depth = THREAD_SIZE;

	/* No other stack is larger than a task's. */
	if (sp - task_stack <= THREAD_SIZE)
		depth = sp - task_stack;
	return hwbp_ranges_overlap(addr, size, sp - depth, depth) ||
	       hwbp_ranges_overlap(addr, size, info, sizeof(struct thread_info)) ||
	       (IS_ENABLED(CONFIG_PREEMPT_RCU) && hwbp_covers_rcu_nesting(&span, current)) ||
	       (IS_ENABLED(CONFIG_SHADOW_CALL_STACK) &&
		hwbp_ranges_overlap(addr, size, regs->regs[HWBP_REG_SCS],
				    PAGE_SIZE - offset_in_page(regs->regs[HWBP_REG_SCS])));
}

bool hwbp_memory_fetch(unsigned long pc, u32 *opcode)
{
	const unsigned long *word = (const unsigned long *)round_down(pc, sizeof(u64));

	if (!memory_is_kernel(pc) || hwbp_memory_at(pc, HWBP_ACCESS_R) != HWBP_MEMORY_RAM)
		return false;
	*opcode = READ_ONCE_NOCHECK(*word) >> pc % sizeof(u64) * BITS_PER_BYTE;
	return true;
}

bool hwbp_arch_is_mapped(unsigned long addr)
{
	u64 par;

	/* The handler has them off already. */
	if (read_sysreg(daif) & PSR_D_BIT)
		return !(hwbp_translate(addr, HWBP_ACCESS_R) & HWBP_PAR_FAULT);
	scoped_guard(hwbp_exceptions)
		par = hwbp_translate(addr, HWBP_ACCESS_R);
	return !(par & HWBP_PAR_FAULT);
}
