/* SPDX-License-Identifier: GPL-2.0 */
/* From names to addresses, and what must not be watched. It may sleep unless it says otherwise. */
#ifndef HWBP_SOURCE_CHECK_H
#define HWBP_SOURCE_CHECK_H

#include "kernel/text_set.h"
#include "slot/binding.h"
#include "syntax/refusal.h"

#define HWBP_LEN_OF_ADDRESS	4	/* where none is given, as in perf */

struct hwbp_target {
	unsigned long addr;
	unsigned int len;
	bool percpu;			/* @addr is a per-CPU pointer */
	char module[HWBP_MODULE_SIZE];	/* that it is a part of, and goes with; or empty */
};

/*
 * Find a watch's address and length, and check them. Returns 0, a refusal's errno, or -EAGAIN and
 * no refusal if its module is not loaded. One that is COMING is, and one that is GOING is not.
 */
int hwbp_target_resolve(const struct hwbp_spec *spec, struct hwbp_target *target,
			struct hwbp_refusal *why);

/*
 * Fills @functions with all that it finds of the @names, even if it then refuses an unknown one.
 * One whose module is named and is not there is no reason to refuse.
 */
int hwbp_functions_resolve(const char *names, unsigned int column,
			   struct hwbp_text_set *functions, struct hwbp_refusal *why);

/* What a number that is given as an address really is. */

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

/* If @addr is poison or the like, "is ..." and what kind. Else NULL. */
const char *hwbp_bad_pointer(unsigned long addr);

/* Is @addr a per-CPU variable of vmlinux, rather than one CPU's copy of it or other data? */
bool hwbp_is_kernel_percpu_pointer(unsigned long addr);

/* Is @addr what alloc_percpu() returns, or the like? */
bool hwbp_is_percpu_offset(unsigned long addr);

/* Is @addr mapped in the kernel, and to what? Only with HWBP_FOLLOWS_OBJECTS. */
bool hwbp_phys_of(unsigned long addr, phys_addr_t *phys);

/*
 * What lives at an address; docs/whatis.md has the keys. With the commands lock. It appends
 * "key: value" lines to @text, and never touches @addr.
 */
void hwbp_whatis(unsigned long addr, bool is_physical, struct hwbp_textbuf *text);

/*
 * Append the lines that /proc/kallsyms has for @name and @name.SUFFIX, and then "# end". Append
 * nothing where that would be no faster than the file, or where the file hides addresses.
 */
void hwbp_whatis_symbol(const char *name, struct hwbp_textbuf *text);

/* The rules, in quick_check.c. But for the two that prepare them, the handler can call these. */

enum hwbp_ban {
	HWBP_BAN_NONE,
	HWBP_BAN_HWBP,
	HWBP_BAN_THREAD_INFO,
	HWBP_BAN_PERCPU,	/* the kernel's own, which may be one of the next two */
	HWBP_BAN_RCU_STATE,
	HWBP_BAN_HANDLER_TABLE,
	HWBP_BAN_ENTRY,
	HWBP_BAN_NOINSTR,
	HWBP_BAN_INSTALLER,
};

int hwbp_quick_check_init(void);
void hwbp_find_installers(void);

enum hwbp_ban hwbp_data_ban(const struct hwbp_span *span,
			    bool (*has_thread_info)(const struct hwbp_span *span));
enum hwbp_ban hwbp_code_ban(unsigned long addr);

/* Is any of @span in @mod's text, data or per-CPU data? */
bool hwbp_covers_module(const struct hwbp_span *span, const struct module *mod);

/* Exceptions off. May @binding move to @addr, or a breakpoint to an instruction that has run? */
bool hwbp_may_bind(const struct hwbp_binding *binding, unsigned long addr);

static inline bool hwbp_may_break(unsigned long addr)
{
	return !hwbp_is_user_address(addr) && IS_ALIGNED(addr, HWBP_ARCH_INSN_ALIGN) &&
	       !hwbp_code_ban(addr);
}

/*
 * hwbp_may_bind() cannot recognise a task that is still being made. So whoever knows that @addr is
 * in the @task asks this too: does the mask stay clear of its thread_info, and of the next task's?
 */
static inline bool hwbp_may_bind_in_task(const struct hwbp_binding *binding, unsigned long addr,
					 unsigned long task)
{
	const struct hwbp_span cover = binding->masked ? hwbp_binding_extent(binding, addr) :
							 (struct hwbp_span) { addr, binding->len };

	return cover.addr >= task + sizeof(struct thread_info) &&
	       cover.addr + cover.size <= task + ALIGN(sizeof(*current), __alignof__(*current));
}

/* Refuse a resolved @target that would never fire, or that the handler would not survive. */
int hwbp_target_check(const struct hwbp_spec *spec, const struct hwbp_target *target,
		      struct hwbp_refusal *why);

/* What is in @span that every exception uses, or NULL. */
const char *hwbp_forbidden_data(const struct hwbp_span *span);

/* What @cover takes in beside the checked @bytes that must not be watched, or NULL. */
const char *hwbp_cover_trouble(const struct hwbp_span *cover, const struct hwbp_span *bytes);

/* Refuse a range, where there can be none. */
int hwbp_check_len(unsigned long len, unsigned int column, struct hwbp_refusal *why);

/* Refuse a watch on the objects of the cache of tasks, if it takes in their thread_info. */
int hwbp_check_task_offset(const struct hwbp_spec *spec, struct hwbp_refusal *why);

/* Tell error_log and dmesg if a @target that has passed the check is probably not what is meant. */
void hwbp_target_hint(const struct hwbp_spec *spec, const struct hwbp_target *target);
void hwbp_hint(const struct hwbp_spec *spec, const char *remedy, const char *cause);

/* Refuse any watch, at @column, if the kernel is locked down for confidentiality. */
int hwbp_check_lockdown(unsigned int column, struct hwbp_refusal *why);

static inline int hwbp_refuse_memory(struct hwbp_refusal *why)
{
	return hwbp_refuse(why, -ENOMEM, 0, "free some memory; record=count needs the least",
			   "there is not enough memory for the watch");
}

#endif
