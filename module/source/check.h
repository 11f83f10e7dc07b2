/* SPDX-License-Identifier: GPL-2.0 */
/* What must not be watched. It may sleep unless it says otherwise. */
#ifndef HWBP_SOURCE_CHECK_H
#define HWBP_SOURCE_CHECK_H

#include "slot/binding.h"
#include "target.h"

static inline bool hwbp_is_user_address(unsigned long addr)
{
	/* TASK_SIZE is that of the caller, which may be a 32-bit program on a 64-bit kernel. */
	return IS_ENABLED(CONFIG_64BIT) ? (long)addr >= 0 : addr < TASK_SIZE;
}

bool hwbp_is_text(unsigned long addr);

/* If @addr is poison or the like, "is ..." and what kind. Else NULL. */
const char *hwbp_bad_pointer(unsigned long addr);

/* Is @addr a per-CPU variable of vmlinux, rather than one CPU's copy of it or other data? */
bool hwbp_is_kernel_percpu_pointer(unsigned long addr);

/* Is @addr what alloc_percpu() returns, or the like? */
bool hwbp_is_percpu_offset(unsigned long addr);

/* Is any of @span in @mod's text, data or per-CPU data? It does not sleep. */
bool hwbp_covers_module(const struct hwbp_span *span, const struct module *mod);

/**
 * hwbp_target_check() - refuse what would never fire, or what the handler would not survive
 * @spec: the watch as it was written
 * @target: what it was resolved to, now or earlier
 * @why: gets the refusal
 *
 * Context: Sleeps.
 * Return: 0, or the refusal's errno.
 */
int hwbp_target_check(const struct hwbp_spec *spec, const struct hwbp_target *target,
		      struct hwbp_refusal *why);

/* What is in @span that every exception uses, or NULL. */
const char *hwbp_forbidden_data(const struct hwbp_span *span);

/* What @cover takes in beside the checked @bytes that must not be watched, or NULL. */
const char *hwbp_cover_trouble(const struct hwbp_span *cover, const struct hwbp_span *bytes);

/* Refuse a range, where there can be none. */
int hwbp_check_len(unsigned long len, unsigned int column, struct hwbp_refusal *why);

/* These know less than the above. Any context: is it mapped? Quiet: may @binding move there? */
static inline bool hwbp_is_kernel_memory(unsigned long addr, unsigned int len)
{
	unsigned long last = addr + len - 1;

	return !hwbp_is_user_address(addr) && last >= addr && hwbp_arch_is_mapped(addr) &&
	       (!((addr ^ last) & PAGE_MASK) || hwbp_arch_is_mapped(last));
}

bool hwbp_may_bind(const struct hwbp_binding *binding, unsigned long addr);
bool hwbp_may_break(unsigned long addr);	/* the same for an instruction that has run */
int hwbp_quick_check_init(void);

/* Tell error_log and dmesg if a @target that has passed the check is probably not what is meant. */
void hwbp_target_hint(const struct hwbp_spec *spec, const struct hwbp_target *target);

/* The same for any other reason. */
void hwbp_hint(const struct hwbp_spec *spec, const char *remedy, const char *cause);

/* Refuse any watch, at @column, if the kernel is locked down for confidentiality. */
int hwbp_check_lockdown(unsigned int column, struct hwbp_refusal *why);

static inline int hwbp_refuse_memory(struct hwbp_refusal *why)
{
	return hwbp_refuse(why, -ENOMEM, 0, "free some memory; record=count needs the least",
			   "there is not enough memory for the watch");
}

#endif
