// SPDX-License-Identifier: GPL-2.0
/*
 * A DMA buffer on a board without coherent DMA: a page with a non-cacheable mapping, and the
 * invalidation that follows a transfer. A real core traps that as a store. QEMU never does, so
 * this raises the exception by calling the kernel's handler.
 */
#include <linux/kallsyms.h>
#include <linux/mm.h>
#include <linux/vmalloc.h>

#include <asm/esr.h>

#include "compat.h"
#include "driver.h"

#define ESR_INVALIDATE	((unsigned long)ESR_ELx_EC_WATCHPT_CUR << ESR_ELx_EC_SHIFT | ESR_ELx_IL | \
			 ESR_ELx_CM | ESR_ELx_WNR)

static struct page *page;
static u32 *uncached;
static struct debugfs_blob_wrapper blob = { .size = PAGE_SIZE };

static const u32 invalidations[] = {
	0xd5087620,	/* dc ivac, x0 */
	0xd5087660,	/* dc igvac, x0 */
	0xd50876a0,	/* dc igdvac, x0 */
};

/* Returns true if the handler has got past the instruction. */
static bool __nocfi trap_on(const u32 *insn, unsigned long addr, unsigned long function)
{
	void (*handler)(unsigned long addr, unsigned long esr, struct pt_regs *regs);
	struct pt_regs regs = {};
	unsigned long flags;

	regs.regs[0] = addr;
	regs.sp = current_stack_pointer;
	regs.pc = (unsigned long)insn;
	regs.pstate = PSR_MODE_EL1h;
	handler = (void *)function;

	local_irq_save(flags);
	asm volatile("msr daifset, #8" : : : "memory");
	handler(addr, ESR_INVALIDATE, &regs);
	asm volatile("msr daifclr, #8" : : : "memory");
	local_irq_restore(flags);
	return regs.pc == (unsigned long)(insn + 1);
}

static int hwbp_test_dma_receive(const struct hwbp_test_batch *batch)
{
	const unsigned int count = system_supports_mte() ? ARRAY_SIZE(invalidations) : 1;
	const unsigned long addr = (unsigned long)blob.data + batch->offset;
	char name[KSYM_SYMBOL_LEN];
	unsigned int i;

	sprint_symbol(name, batch->value);
	if (!strstarts(name, "do_watchpoint+0x0/") && !strstarts(name, "watchpoint_handler+0x0/"))
		return -EINVAL;

	WRITE_ONCE(*uncached, *uncached + 1);
	for (i = 0; i < count; i++)
		if (!trap_on(&invalidations[i], addr, batch->value))
			return -EAGAIN;
	return 0;
}

/* None of them would be safe on a device. */
static __visible_frame int hwbp_test_dma_fill(const struct hwbp_test_batch *batch)
{
	asm volatile("	stp	%1, %1, [%0, #8]\n"
		     "	stur	%1, [%0, #7]\n"
		     "	dc	zva, %0"
		     : : "r" (uncached), "r" (batch->value) : "memory");
	return 0;
}

static int hwbp_test_dma_change(const struct hwbp_test_batch *batch)
{
	memset(blob.data + batch->offset, batch->value, batch->size);
	return 0;
}

static int dma_show(struct seq_file *m, void *unused)
{
	seq_printf(m, "linear: 0x%lx\n", (unsigned long)blob.data);
	seq_printf(m, "uncached: 0x%lx\n", (unsigned long)uncached);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(dma);

static int dma_init(struct dentry *dir)
{
	page = alloc_page(GFP_KERNEL | __GFP_ZERO);
	if (!page)
		return -ENOMEM;
	uncached = vmap(&page, 1, VM_MAP, pgprot_writecombine(PAGE_KERNEL));
	if (!uncached) {
		__free_page(page);
		return -ENOMEM;
	}
	blob.data = page_address(page);
	debugfs_create_file("dma", 0400, dir, NULL, &dma_fops);
	debugfs_create_blob("dma_data", 0400, dir, &blob);
	return 0;
}

static void dma_exit(void)
{
	vunmap(uncached);
	__free_page(page);
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "dma-receive", "change the DMA page, and invalidate OFFSET; VALUE is &do_watchpoint",
	  hwbp_test_dma_receive, .sleeps = true, .reach = PAGE_SIZE },
	{ "dma-fill", "store to its non-cacheable mapping: a pair, unaligned, and DC ZVA",
	  hwbp_test_dma_fill },
	{ "dma-change", "set SIZE bytes at OFFSET of the DMA page, through the linear map",
	  hwbp_test_dma_change, .reach = PAGE_SIZE },
	{}
};

HWBP_TEST_PART(.scenarios = scenarios, .init = dma_init, .exit = dma_exit);
