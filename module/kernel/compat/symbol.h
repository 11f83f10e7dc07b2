/* SPDX-License-Identifier: GPL-2.0 */
/* How kernels differ in their symbol tables. */
#ifndef HWBP_COMPAT_SYMBOL_H
#define HWBP_COMPAT_SYMBOL_H

#include <linux/kallsyms.h>
#include <linux/module.h>
#include "kernel/arch.h"

#ifndef CONFIG_KALLSYMS
#error "hwbp needs a kernel with CONFIG_KALLSYMS"
#endif

/* Since 6.2 a name can be looked up without going through all of them. */
#ifdef HWBP_HAVE_KALLSYMS_MATCH
#define HWBP_KALLSYMS_CAN_MATCH	true
#else
#define HWBP_KALLSYMS_CAN_MATCH	false
#endif

typedef int (*hwbp_kallsyms_fn)(void *data, const char *name, unsigned long addr);

#ifdef HWBP_HAVE_KALLSYMS_MODULE_ARG
/* The callback used to get a module too, and in older kernels the walk went on into modules. */
struct hwbp_kallsyms_call {
	hwbp_kallsyms_fn fn;
	void *data;
};

static inline int hwbp_kallsyms_relay(void *data, const char *name, struct module *mod,
				      unsigned long addr)
{
	const struct hwbp_kallsyms_call *call = data;

	return mod || call->fn(call->data, name, addr);
}
#endif

/* Call @each, which is kallsyms_on_each_symbol(), for the symbols of vmlinux. */
static inline void hwbp_kallsyms_each(typeof(kallsyms_on_each_symbol) *each, hwbp_kallsyms_fn fn,
				      void *data)
{
#ifdef HWBP_HAVE_KALLSYMS_MODULE_ARG
	struct hwbp_kallsyms_call call = { .fn = fn, .data = data };

	each(hwbp_kallsyms_relay, &call);
#else
	each(fn, data);
#endif
}

/* A pointer through which the function at @addr can be called, or NULL. It may sleep. */
static inline void *hwbp_function_pointer(unsigned long addr)
{
	return hwbp_arch_callable((void *)(addr | IS_ENABLED(CONFIG_THUMB2_KERNEL)));
}

/* The kernel's struct kernel_symbol, which newer kernels keep to themselves. */
struct hwbp_export_ref {
#ifdef CONFIG_HAVE_ARCH_PREL32_RELOCATIONS
	s32 raw;
#else
	unsigned long raw;
#endif
};

struct hwbp_export {
	struct hwbp_export_ref value, name, namespace;
};

/* The address that @ref stands for when it is stored at @place. */
static inline unsigned long hwbp_export_deref(const void *place, struct hwbp_export_ref ref)
{
	if (IS_ENABLED(CONFIG_HAVE_ARCH_PREL32_RELOCATIONS))
		return (unsigned long)place + ref.raw;
	return ref.raw;
}

struct hwbp_export_table {
	const struct hwbp_export *entry;
	size_t count;
};

/* Empty where a module has one table for all its exports. */
static inline struct hwbp_export_table hwbp_module_gpl_exports(const struct module *mod)
{
#ifdef HWBP_HAVE_MODULE_GPL_SYMS
	return (struct hwbp_export_table){ (const void *)mod->gpl_syms, mod->num_gpl_syms };
#else
	return (struct hwbp_export_table){};
#endif
}

/* The pieces of memory that hold a module. Some may be empty. */
#ifdef HWBP_HAVE_MODULE_MEMORY
#define HWBP_MODULE_PARTS	MOD_MEM_NUM_TYPES
#define HWBP_MODULE_TEXT	MOD_TEXT
#define HWBP_MODULE_INIT_TEXT	MOD_INIT_TEXT
#else
#define HWBP_MODULE_PARTS	2
#define HWBP_MODULE_TEXT	0	/* with the data */
#define HWBP_MODULE_INIT_TEXT	1
#endif

static inline struct hwbp_span hwbp_module_part(const struct module *mod, unsigned int index)
{
#ifdef HWBP_HAVE_MODULE_MEMORY
	const struct module_memory *part = &mod->mem[index];
#else
	const struct module_layout *part = index ? &mod->init_layout : &mod->core_layout;
#endif

	return (struct hwbp_span) { hwbp_arch_untag((unsigned long)part->base), part->size };
}

/* The size of @mod's per-CPU area, with a per-CPU pointer to it in @start. */
static inline unsigned long hwbp_module_percpu(const struct module *mod, unsigned long *start)
{
#ifdef CONFIG_SMP
	*start = (__force unsigned long)mod->percpu;
	return mod->percpu_size;
#else
	*start = 0;
	return 0;
#endif
}

#endif
