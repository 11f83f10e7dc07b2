/* SPDX-License-Identifier: GPL-2.0 */
/* Looking up the kernel's symbols by name, exported or not. All of it may sleep. */
#ifndef HWBP_SYMBOL_H
#define HWBP_SYMBOL_H

#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/string.h>
#include "arch.h"

int hwbp_symbol_init(void);

/* Parts of vmlinux, found at load. One that this kernel has no symbols for is empty. */
extern struct hwbp_sections {
	struct hwbp_span text, init_text, init, entry, bare, idle;	/* @bare is noinstr */
} hwbp_sections;

/* Any context. Is @addr in the lasting code of vmlinux, or in a module's? */
bool hwbp_is_text(unsigned long addr);

/* Any context. Is @addr in the exception entry code? */
#ifndef hwbp_arch_is_entry
#define hwbp_arch_is_entry(addr)	hwbp_is_within(hwbp_sections.entry, addr)
#endif

/* From one symbol to another. */
struct hwbp_span hwbp_section(const char *start, const char *end);

/* The address of a symbol of vmlinux, or 0. Without KALLSYMS_ALL only text has one. */
unsigned long hwbp_kernel_symbol(const char *name);

/* The same for a function that is to be called through a pointer. */
void *hwbp_kernel_function(const char *name);

/* For one that hwbp cannot work without. If there is none, it says so in the log. */
void *hwbp_needed_function(const char *name);

/* Callers that race both look it up, and store the same answer. */
#define __hwbp_once(lookup) ({						\
	static unsigned long __known = ULONG_MAX;			\
									\
	if (READ_ONCE(__known) == ULONG_MAX)				\
		WRITE_ONCE(__known, (unsigned long)(lookup));		\
	READ_ONCE(__known);						\
})

/* These remember the answer, as older kernels go through all their symbols for each name. */
#define hwbp_kernel_symbol_once(name)	__hwbp_once(hwbp_kernel_symbol("" name))
#define hwbp_kernel_function_once(name)	((void *)__hwbp_once(hwbp_kernel_function("" name)))

struct hwbp_symbol {
	const char *name;
	unsigned long addr;
	unsigned long size;		/* 0 if unknown; for vmlinux, ask hwbp_symbol_size() */
	const struct module *module;	/* NULL for vmlinux */
	const char *tag;		/* from hwbp_symbol_at(): "[module", or "" */
};

/* Gets a symbol that is valid only during the call, and returns true to stop. It must not sleep. */
typedef bool (*hwbp_symbol_fn)(const struct hwbp_symbol *symbol, void *data);

/*
 * Call @fn for what kallsyms has of vmlinux under @name, or with NULL for all of it. On some
 * kernels "all" is only one of the names that an address has.
 */
void hwbp_kernel_symbols_each(const char *name, hwbp_symbol_fn fn, void *data);

/*
 * Find a symbol with the parts and clones that the compiler has made of it.
 *
 * Call @fn for the symbols of vmlinux that are called STEM or STEM.SUFFIX. @stems are joined by
 * '+', and a "MODULE:" before one is ignored. Unless hwbp_symbols_are_sorted(), this goes through
 * all symbols, so @fn must look at the name. What it returns is ignored, and must be false.
 */
void hwbp_kernel_symbols_of_stems(const char *stems, hwbp_symbol_fn fn, void *data);

bool hwbp_symbols_are_sorted(void);

static inline const char *hwbp_next_stem(const char *stems)
{
	stems += strcspn(stems, "+");
	return stems + (*stems == '+');
}

/*
 * Exported symbols, GPL or not: the only data that has a name without KALLSYMS_ALL. Both set @addr
 * and return true if @name is exported. Only the first may sleep.
 */
bool hwbp_kernel_export(const char *name, unsigned long *addr);
bool hwbp_module_export(const struct module *mod, const char *name, unsigned long *addr);

/* The distance from the symbol at @addr to the next one, or 0 if kallsyms has none there. */
unsigned long hwbp_symbol_size(unsigned long addr);
#define hwbp_symbol_span(addr)	((struct hwbp_span) { addr, hwbp_symbol_size(addr) })

/* Any context. Find the symbol that covers @addr. Its name and its @tag are kept in @buf. */
bool hwbp_symbol_at(unsigned long addr, char buf[KSYM_SYMBOL_LEN], struct hwbp_symbol *symbol);

/* These two need rcu_read_lock(), and do not sleep. Modules that are going are left out. */
const struct module *hwbp_module_next(const struct module *mod);
void hwbp_module_symbols_each(const struct module *mod, const char *name, hwbp_symbol_fn fn,
			      void *data);

#define hwbp_for_each_module(mod) \
	for (mod = THIS_MODULE; mod; mod = hwbp_module_next(mod))

#endif
