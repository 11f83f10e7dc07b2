// SPDX-License-Identifier: GPL-2.0
/* The kernel's page tables, read as the MMU reads them, since init_mm is not exported. */
#include <linux/mm.h>
#include "memory.h"

#define LEVEL_BITS	(PAGE_SHIFT - 3)
#define DESC_VALID	BIT(0)
#define DESC_NOT_BLOCK	BIT(1)

/* Below it lie the linear map and KASAN's shadow, whose tables are many. */
#ifdef KASAN_SHADOW_END
#define FIRST_ADDRESS	max_t(unsigned long, KASAN_SHADOW_END, PAGE_END)
#else
#define FIRST_ADDRESS	PAGE_END
#endif

bool hwbp_arch_phys_of(unsigned long addr, phys_addr_t *phys)
{
	u64 par = hwbp_translate(addr, HWBP_ACCESS_R);

	*phys = (par & GENMASK(51, 12)) | (addr & GENMASK(11, 0));
	return !(par & HWBP_PAR_FAULT);
}

/* Each entry of @table is for 2^@shift bytes. A table may be freed meanwhile, and hold anything. */
static void mappings_walk(phys_addr_t table, unsigned long addr, unsigned int shift,
			  unsigned int entries, hwbp_mapping_fn fn, void *data)
{
	const u64 *entry = __va(table);
	u64 desc;

	if (!virt_addr_valid(entry))
		return;
	for (; entries--; entry++, addr += BIT(shift)) {
		phys_addr_t phys;

		if (addr + (BIT(shift) - 1) < FIRST_ADDRESS ||
		    !access_load_word((unsigned long)entry, &desc) || !(desc & DESC_VALID))
			continue;
		phys = __pte_to_phys(__pte(desc));
		if (shift > PAGE_SHIFT && desc & DESC_NOT_BLOCK)
			mappings_walk(phys, addr, shift - LEVEL_BITS, BIT(LEVEL_BITS), fn, data);
		else
			fn(addr, phys, BIT(shift), data);
	}
	cond_resched();
}

void hwbp_arch_each_mapping(hwbp_mapping_fn fn, void *data)
{
	const unsigned int bits = 64 - (read_sysreg(tcr_el1) >> 16 & GENMASK(5, 0));
	const unsigned int shift = bits - 1 - (bits - 1 - PAGE_SHIFT) % LEVEL_BITS;
	const u64 ttbr = read_sysreg(ttbr1_el1);

	mappings_walk((ttbr & GENMASK(47, 6)) | (ttbr & GENMASK(5, 2)) << 46, -BIT(bits), shift,
		      BIT(bits - shift), fn, data);
}
