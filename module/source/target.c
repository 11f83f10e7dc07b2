// SPDX-License-Identifier: GPL-2.0
/* From the target of a watch, as it was written, to an address and a length. */
#include "kernel/compat/symbol.h"
#include "check.h"

#define LEN_OF_SYMBOL_MAX	8
#define MATCHES_LISTED		6

struct match {
	unsigned long addr, size;
	unsigned long percpu_end;	/* of its module's per-CPU area, if it is in there */
	char module[HWBP_MODULE_SIZE];
};

/* The symbols that go by the name in a watch. */
struct search {
	const struct hwbp_spec *spec;
	bool module_loaded;
	unsigned int count;
	struct match match[MATCHES_LISTED];
};

static bool note_match(const struct hwbp_symbol *symbol, void *data)
{
	struct search *search = data;
	unsigned long start, size;
	struct match *match;
	unsigned int i;

	for (i = 0; i < search->count && i < MATCHES_LISTED; i++) {
		if (search->match[i].addr == symbol->addr)
			return false;
	}
	if (search->count++ >= MATCHES_LISTED)
		return false;
	match = &search->match[i];
	match->addr = symbol->addr;
	match->size = symbol->size;
	if (symbol->module) {
		strscpy(match->module, symbol->module->name, sizeof(match->module));
		size = hwbp_module_percpu(symbol->module, &start);
		if (symbol->addr - start < size)
			match->percpu_end = start + size;
	}
	return false;
}

static void search_module(struct search *search, const struct module *mod)
{
	struct hwbp_symbol export = { .module = mod };
	const char *name = search->spec->symbol;

	hwbp_module_symbols_each(mod, name, note_match, search);
	if (!IS_ENABLED(CONFIG_KALLSYMS_ALL) && hwbp_module_export(mod, name, &export.addr))
		note_match(&export, search);
}

static void search_modules(struct search *search)
{
	const char *wanted = search->spec->module;
	const struct module *mod;

	guard(rcu)();
	hwbp_for_each_module(mod) {
		if (wanted[0] ? strcmp(mod->name, wanted) : mod == THIS_MODULE)
			continue;
		search->module_loaded = true;
		search_module(search, mod);
	}
	/* hwbp's own names must not make another's ambiguous. */
	if (!wanted[0] && !search->count)
		search_module(search, THIS_MODULE);
}

static void search_vmlinux(struct search *search)
{
	const char *name = search->spec->symbol;
	struct hwbp_symbol export = {};

	if (!IS_ENABLED(CONFIG_KALLSYMS_ALL) && hwbp_kernel_export(name, &export.addr)) {
		note_match(&export, search);
		/* Going through the functions takes long, and none of them can be what is meant. */
		if (search->spec->access != HWBP_ACCESS_X)
			return;
	}
	hwbp_kernel_symbols_each(name, note_match, search);
}

static int refuse_unknown(const struct hwbp_spec *spec, struct hwbp_refusal *why)
{
	const char *where = spec->module[0] ? spec->module : "the kernel or a loaded module";

	if (IS_ENABLED(CONFIG_KALLSYMS_ALL) || spec->access == HWBP_ACCESS_X)
		return hwbp_refuse(why, -ENOENT, spec->column.target,
				   "look the name up in /proc/kallsyms; to wait for a module that is not loaded, write MODULE:SYMBOL",
				   "no symbol %s in %s", spec->symbol, where);
	return hwbp_refuse(why, -ENOENT, spec->column.target,
			   "give the address, or let `hwbp add` find it with --vmlinux or --system-map; for a module's data, add MODULE:SYMBOL before loading the module",
			   "no symbol %s in %s\nthis kernel lacks CONFIG_KALLSYMS_ALL, so only functions and exported data have names",
			   spec->symbol, where);
}

static bool has_match_alone_in_module(const struct search *search)
{
	unsigned int i, j, same;

	for (i = 0; search->count <= MATCHES_LISTED && i < search->count; i++) {
		for (j = 0, same = 0; j < search->count; j++)
			same += !strcmp(search->match[i].module, search->match[j].module);
		if (same == 1)
			return true;
	}
	return false;
}

static int refuse_ambiguous(const struct search *search, struct hwbp_refusal *why)
{
	struct hwbp_textbuf text = { .buf = why->cause, .size = sizeof(why->cause) };
	unsigned int i;

	hwbp_refuse(why, -EINVAL, search->spec->column.target,
		    has_match_alone_in_module(search) ?
		    "give the address that you mean, or write MODULE:SYMBOL or vmlinux:SYMBOL" :
		    "give the address of the one you mean",
		    "%u symbols are named %s:", search->count, search->spec->symbol);
	text.len = strlen(why->cause);
	for (i = 0; i < search->count && i < MATCHES_LISTED; i++) {
		const struct match *match = &search->match[i];

		hwbp_textbuf_printf(&text, "\n0x%lx in %s", match->addr,
				    match->module[0] ? match->module : "vmlinux");
	}
	if (i < search->count)
		hwbp_textbuf_printf(&text, "\nand %u more", search->count - i);
	return why->err;
}

/* Returns -EAGAIN, and no refusal, if the module is not loaded. */
static int find_symbol(struct search *search, struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = search->spec;
	bool only_vmlinux = !strcmp(spec->module, "vmlinux");

	if (only_vmlinux || !spec->module[0])
		search_vmlinux(search);
	if (!only_vmlinux)
		search_modules(search);
	if (!only_vmlinux && spec->module[0] && !search->module_loaded)
		return -EAGAIN;
	if (!search->count)
		return refuse_unknown(spec, why);
	return search->count > 1 ? refuse_ambiguous(search, why) : 0;
}

/* @size is that of the symbol, or 0. */
static unsigned int choose_len(const struct hwbp_spec *spec, unsigned long size)
{
	if (spec->access == HWBP_ACCESS_X)
		return HWBP_ARCH_INSN_ALIGN;
	if (spec->len)
		return spec->len;
	if (spec->offset >= size)
		return HWBP_LEN_OF_ADDRESS;
	return min_t(unsigned long, size - spec->offset, LEN_OF_SYMBOL_MAX);
}

static noinline_for_stack int resolve_symbol(const struct hwbp_spec *spec,
					     struct hwbp_target *target, struct hwbp_refusal *why)
{
	struct search search = { .spec = spec };
	const struct match *match = &search.match[0];
	unsigned long last;
	bool fits;
	int err = find_symbol(&search, why);

	if (err)
		return err;
	strscpy(target->module, match->module, sizeof(target->module));
	target->len = choose_len(spec, match->size ?: hwbp_symbol_size(match->addr));
	target->addr = match->addr + spec->offset;
	last = target->addr + target->len - 1;
	/* A module's per-CPU pointer may well equal the address of something in vmlinux. */
	if (match->module[0]) {
		target->percpu = match->percpu_end;
		fits = !target->percpu || last < match->percpu_end;
	} else {
		target->percpu = hwbp_is_kernel_percpu_pointer(match->addr);
		fits = !target->percpu || hwbp_is_kernel_percpu_pointer(last);
	}
	if (!fits || target->addr < match->addr)
		return hwbp_refuse(why, -EINVAL, spec->column.target,
				   "use a smaller offset or length",
				   "the watch reaches beyond the end of %s",
				   fits ? "the address space" : "the per-CPU area");
	return 0;
}

static void resolve_address(const struct hwbp_spec *spec, struct hwbp_target *target)
{
	const struct hwbp_span span = { hwbp_arch_untag(spec->offset), choose_len(spec, 0) };
	const struct module *mod;

	target->addr = span.addr;
	target->len = span.size;
	/* This is what /proc/kallsyms and System.map have for a per-CPU variable. */
	target->percpu = !hwbp_is_user_address(target->addr) &&
			 hwbp_is_kernel_percpu_pointer(target->addr) &&
			 hwbp_is_kernel_percpu_pointer(target->addr + target->len - 1);
	guard(rcu)();
	hwbp_for_each_module(mod) {
		if (!target->percpu && hwbp_covers_module(&span, mod))
			strscpy(target->module, mod->name, sizeof(target->module));
	}
}

static int resolve_percpu(const struct hwbp_spec *spec, struct hwbp_target *target,
			  struct hwbp_refusal *why)
{
	*target = (struct hwbp_target) { spec->offset, choose_len(spec, 0), true };
	if (target->addr && hwbp_is_percpu_offset(target->addr) &&
	    hwbp_is_percpu_offset(target->addr + target->len - 1))
		return 0;
	return hwbp_refuse(why, -EINVAL, spec->column.target,
			   "give the pointer that alloc_percpu() returned, and not one CPU's copy",
			   "0x%lx is not a per-CPU pointer", target->addr);
}

int hwbp_target_resolve(const struct hwbp_spec *spec, struct hwbp_target *target,
			struct hwbp_refusal *why)
{
	int err = 0;

	memset(target, 0, sizeof(*target));
	/* perf wants a long's size for a breakpoint, and also takes that for one instruction. */
	if (spec->access == HWBP_ACCESS_X && spec->len && spec->len != HWBP_ARCH_INSN_ALIGN &&
	    spec->len != sizeof(long))
		return hwbp_refuse(why, -EINVAL, spec->column.len, "leave the length out",
				   "an execution breakpoint covers one instruction");
	if (spec->symbol[0])
		err = resolve_symbol(spec, target, why);
	else if (spec->base == HWBP_BASE_PERCPU)
		err = resolve_percpu(spec, target, why);
	else
		resolve_address(spec, target);
	err = err ?: hwbp_target_check(spec, target, why);
	if (!err)
		hwbp_target_hint(spec, target);
	return err;
}
