/* SPDX-License-Identifier: GPL-2.0 */
/* What a number that is given as an address really is. It may sleep unless it says otherwise. */
#ifndef HWBP_SOURCE_ADDRESS_H
#define HWBP_SOURCE_ADDRESS_H

#include "kernel/arch.h"
#include "kernel/symbol.h"
#include "target.h"

/* The kernel exports none of these names, and any of them may be missing. */
#define hwbp_section(start, end) \
	hwbp_span_between(hwbp_kernel_symbol_once(start), hwbp_kernel_symbol_once(end))

static inline struct hwbp_span hwbp_span_between(unsigned long start, unsigned long end)
{
	return (struct hwbp_span) { start, start && end ? end - start : 0 };
}

static inline bool hwbp_is_within(struct hwbp_span span, unsigned long addr)
{
	return addr - span.addr < span.size;
}

/* Any context, as is the next. */
static inline bool hwbp_is_user_address(unsigned long addr)
{
	/* TASK_SIZE is that of the caller, which may be a 32-bit program on a 64-bit kernel. */
	return IS_ENABLED(CONFIG_64BIT) ? (long)addr >= 0 : addr < TASK_SIZE;
}

static inline bool hwbp_is_kernel_memory(unsigned long addr, unsigned int len)
{
	unsigned long last = addr + len - 1;

	return !hwbp_is_user_address(addr) && last >= addr && hwbp_arch_is_mapped(addr) &&
	       (!((addr ^ last) & PAGE_MASK) || hwbp_arch_is_mapped(last));
}

bool hwbp_is_text(unsigned long addr);

/* If @addr is poison or the like, "is ..." and what kind. Else NULL. */
const char *hwbp_bad_pointer(unsigned long addr);

/* Is @addr a per-CPU variable of vmlinux, rather than one CPU's copy of it or other data? */
bool hwbp_is_kernel_percpu_pointer(unsigned long addr);

/* Is @addr what alloc_percpu() returns, or the like? */
bool hwbp_is_percpu_offset(unsigned long addr);

/* One watch on its way through the checks. */
struct hwbp_candidate {
	const struct hwbp_spec *spec;
	const struct hwbp_target *target;
	struct hwbp_span bytes;		/* of a per-CPU variable, those of one copy */
	struct hwbp_refusal *why;
};

/* These give the cause "0xADDRESS @what", and the second goes on with "a per-CPU pointer". */
int hwbp_refuse_target(const struct hwbp_candidate *c, const char *remedy, const char *what);
int hwbp_refuse_percpu_offset(const struct hwbp_candidate *c, const char *what);

/* Refuse what is not kernel memory that is there and will stay, and say what it is instead. */
int hwbp_check_address(const struct hwbp_candidate *c);

#endif
