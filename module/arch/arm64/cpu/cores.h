/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reading registers in which the architecture leaves cores a choice. QEMU always makes the same
 * one, so this is pure code, and the unit tests give it the others.
 */
#ifndef HWBP_ARM64_CORES_H
#define HWBP_ARM64_CORES_H

#include <linux/bits.h>
#include <linux/compiler.h>
#include <linux/types.h>

/* In DBGBCR or DBGWCR. Without AArch32 the first's BAS reads as ones, even when it is free. */
static inline bool hwbp_ctrl_is_in_use(u32 ctrl)
{
	return ctrl & GENMASK(2, 1);
}

/* The bytes, the access, and whether it traps EL1. LBN, for one, may read as anything. */
static inline bool hwbp_ctrls_are_alike(u32 a, u32 b)
{
	return !((a ^ b) & (GENMASK(12, 3) | BIT(1)));
}

/*
 * PAR_EL1.ATTR may be what the core implements, and not what MAIR_EL1 asks for: with other hints to
 * allocate, say, or with no outer cache. RAM is normal memory that is write-back on the inside.
 */
static inline bool hwbp_attr_is_ram(u8 attr)
{
	const u8 outer = attr >> 4, inner = attr & 0xf;

	if (likely(attr == 0xff))
		return true;
	/* 0xf0 is the same with tags. 0b0100 is non-cacheable, and an outer 0 is a device. */
	return outer && (inner ? inner & 0x4 && inner != 0x4 : attr == 0xf0);
}

/* Any other memory is normal: it takes accesses of any size and alignment. */
static inline bool hwbp_attr_is_device(u8 attr)
{
	return !(attr >> 4);
}

/*
 * With MTE, from the address, PSTATE and SCTLR_EL1. The kernel lets the tag 0xf match all, TCO
 * turns checks off, and only the synchronous and asymmetric modes fault at the instruction.
 */
static inline bool hwbp_tag_can_fault(u64 addr, u64 pstate, u64 sctlr)
{
	return ~addr & GENMASK_ULL(59, 56) && !(pstate & BIT_ULL(25)) && sctlr & BIT_ULL(40);
}

/* The bytes that DC ZVA clears, from DCZID_EL0. */
static inline unsigned int hwbp_zero_block_size(u64 dczid)
{
	return 4U << (dczid & GENMASK(3, 0));
}

/* The smallest cache line, from CTR_EL0. DC IVAC may trap for more: up to 2 KiB. */
static inline unsigned int hwbp_cache_line_size(u64 ctr)
{
	return 4U << (ctr >> 16 & GENMASK(3, 0));
}

#endif
