// SPDX-License-Identifier: GPL-2.0
/*
 * The symbols in kallsyms and in the modules' own tables.
 *
 * Modules can turn an address into a name, with sprint_symbol(), but not a name into an address.
 * The function that can is in the same source file, so the search for it starts at sprint_symbol().
 * It is usually close by, but AutoFDO and the like can put it anywhere in the kernel's text.
 */
#include <linux/rculist.h>
#include <linux/sched.h>
#include "kernel/compat/symbol.h"
#include "symbol.h"

#define HWBP_HAS_THIN_LTO	IS_ENABLED(CONFIG_LTO_CLANG_THIN)

/* Written only by hwbp_symbol_init(). */
static struct {
	unsigned long (*lookup_name)(const char *name);
	typeof(kallsyms_on_each_symbol) *each;	/* 5.10 and 5.15 need LIVEPATCH for it */
	int (*each_match)(int (*fn)(void *data, unsigned long addr), const char *name, void *data);
	bool (*is_module_address)(unsigned long addr), (*is_module_text)(unsigned long addr);
} kallsyms __ro_after_init;

struct hwbp_sections hwbp_sections __ro_after_init;

struct symbol_walk {
	const char *name;	/* NULL for all */
	hwbp_symbol_fn fn;
	void *data;
};

/* ThinLTO adds ".llvm." and a number to a static symbol that inlined code in other files uses. */
static bool is_named(const char *symbol, const char *name)
{
	const size_t len = strlen(name);

	return !strncmp(symbol, name, len) && (!symbol[len] || strstarts(symbol + len, ".llvm."));
}

bool hwbp_symbol_at(unsigned long addr, char buf[KSYM_SYMBOL_LEN], struct hwbp_symbol *symbol)
{
	unsigned long offset;
	char *plus;

	sprint_symbol(buf, addr);
	plus = strchr(buf, '+');
	if (!plus || sscanf(plus, "+%lx/%lx", &offset, &symbol->size) != 2)
		return false;
	*plus++ = '\0';
	plus = strchrnul(plus, '[');
	plus[strcspn(plus, " ]")] = '\0';
	symbol->tag = plus;
	symbol->name = buf;
	symbol->addr = addr - offset;
	symbol->module = NULL;
	return true;
}

unsigned long hwbp_symbol_size(unsigned long addr)
{
	char buf[KSYM_SYMBOL_LEN];
	struct hwbp_symbol symbol;

	return hwbp_symbol_at(addr, buf, &symbol) && symbol.addr == addr ? symbol.size : 0;
}

/* Go through the symbols on both sides of sprint_symbol(), nearest first. */
static unsigned long search_outwards(const char *name)
{
	unsigned long below = (unsigned long)sprint_symbol, above = below;
	char buf[KSYM_SYMBOL_LEN];
	struct hwbp_symbol symbol;
	bool down = false;

	while (below || above) {
		unsigned long *next = down ? &below : &above;

		if (*next && hwbp_symbol_at(*next, buf, &symbol) &&
		    *next - symbol.addr < symbol.size) {
			if (!strcmp(symbol.name, name))
				return symbol.addr;
			*next = down ? symbol.addr - 1 : symbol.addr + symbol.size;
		} else {
			*next = 0;
		}
		down = !down;
		cond_resched();
	}
	return 0;
}

static int visit_named(void *data, const char *name, unsigned long addr)
{
	const struct hwbp_symbol symbol = { .name = name, .addr = addr };
	const struct symbol_walk *walk = data;

	if (walk->name && !is_named(name, walk->name))
		return 0;
	return walk->fn(&symbol, walk->data);
}

static int visit_match(void *data, unsigned long addr)
{
	const struct symbol_walk *walk = data;

	return visit_named(data, walk->name, addr);
}

/* Going by address is slower, and shows only the first name of each address. */
static void walk_by_address(struct symbol_walk *walk)
{
	unsigned long first = walk->name ? hwbp_kernel_symbol(walk->name) : 0;
	unsigned long addr = hwbp_kernel_symbol("_stext");
	char buf[KSYM_SYMBOL_LEN];
	struct hwbp_symbol symbol;

	if (walk->name && (!first || visit_match(walk, first)))
		return;
	for (; hwbp_symbol_at(addr, buf, &symbol) && symbol.size;
	     addr = symbol.addr + symbol.size) {
		if (symbol.addr + symbol.size <= addr)
			return;
		if (symbol.addr != first && visit_named(walk, symbol.name, symbol.addr))
			return;
		cond_resched();
	}
}

void hwbp_kernel_symbols_each(const char *name, hwbp_symbol_fn fn, void *data)
{
	struct symbol_walk walk = { .name = name, .fn = fn, .data = data };

	if (name && kallsyms.each_match && (!HWBP_HAS_THIN_LTO || kallsyms.lookup_name(name)))
		kallsyms.each_match(visit_match, name, &walk);
	else if (kallsyms.each)
		hwbp_kallsyms_each(kallsyms.each, visit_named, &walk);
	else
		walk_by_address(&walk);
}

static bool note_address(const struct hwbp_symbol *symbol, void *addr)
{
	*(unsigned long *)addr = symbol->addr;
	return true;
}

unsigned long hwbp_kernel_symbol(const char *name)
{
	unsigned long addr = kallsyms.lookup_name(name);

	if (!addr && HWBP_HAS_THIN_LTO && kallsyms.each)
		hwbp_kernel_symbols_each(name, note_address, &addr);
	return addr && !kallsyms.is_module_address(addr) ? addr : 0;
}

void *hwbp_kernel_function(const char *name)
{
	unsigned long addr = hwbp_kernel_symbol(name);

	return addr ? hwbp_function_pointer(addr) : NULL;
}

void *hwbp_needed_function(const char *name)
{
	const unsigned long addr = (kallsyms.lookup_name ?: search_outwards)(name);

	if (addr)
		return hwbp_function_pointer(addr);
	pr_err("cannot find the kernel's %s(): the compiler may have inlined it\n", name);
	return NULL;
}

/*
 * The head of the list of modules is not exported, but the list is a ring that this module is on.
 * Neither the head nor a module that is not formed yet has a module's address.
 */
const struct module *hwbp_module_next(const struct module *mod)
{
	const struct list_head *link = &mod->list;

	RCU_LOCKDEP_WARN(!rcu_read_lock_held(), "the list of modules needs rcu_read_lock()");
	while ((link = rcu_dereference(list_next_rcu(link))) != &THIS_MODULE->list) {
		if (!kallsyms.is_module_address((unsigned long)link))
			continue;
		mod = list_entry(link, const struct module, list);
		if (READ_ONCE(mod->state) != MODULE_STATE_GOING)
			return mod;
	}
	return NULL;
}

/* Until a module's init has run, its table is complete, with or without KALLSYMS_ALL. */
void hwbp_module_symbols_each(const struct module *mod, const char *name, hwbp_symbol_fn fn,
			      void *data)
{
	const struct mod_kallsyms *table = rcu_dereference(mod->kallsyms);
	struct hwbp_symbol symbol = { .module = mod };
	unsigned int i;

	for (i = 0; i < table->num_symtab; i++) {
		const Elf_Sym *entry = &table->symtab[i];

		if (entry->st_shndx == SHN_UNDEF || entry->st_shndx == SHN_ABS)
			continue;
		symbol.name = table->strtab + entry->st_name;
		if (name && !is_named(symbol.name, name))
			continue;
		symbol.addr = kallsyms_symbol_value(entry);
		symbol.size = entry->st_size;
		if (fn(&symbol, data))
			return;
	}
}

struct hwbp_span hwbp_section(const char *start, const char *end)
{
	const unsigned long first = hwbp_kernel_symbol(start), last = hwbp_kernel_symbol(end);

	return (struct hwbp_span) { first, first && last ? last - first : 0 };
}

bool hwbp_is_text(unsigned long addr)
{
	return hwbp_is_within(hwbp_sections.text, addr) ||
	       (kallsyms.is_module_text && kallsyms.is_module_text(addr));
}

int __init hwbp_symbol_init(void)
{
	kallsyms.lookup_name = hwbp_needed_function("kallsyms_lookup_name");
	if (!kallsyms.lookup_name)
		return -ENOENT;
	kallsyms.is_module_address = hwbp_needed_function("is_module_address");
	if (!kallsyms.is_module_address)
		return -ENOENT;
	kallsyms.each = hwbp_kernel_function("kallsyms_on_each_symbol");
	if (HWBP_KALLSYMS_CAN_MATCH)
		kallsyms.each_match = hwbp_kernel_function("kallsyms_on_each_match_symbol");
	kallsyms.is_module_text = hwbp_kernel_function("is_module_text_address");
	hwbp_sections = (struct hwbp_sections) {
		.text = hwbp_section("_stext", "_etext"),
		.init_text = hwbp_section("_sinittext", "_einittext"),
		.entry = hwbp_section("__entry_text_start", "__entry_text_end"),
		.bare = hwbp_section("__noinstr_text_start", "__noinstr_text_end"),
		.idle = hwbp_section("__cpuidle_text_start", "__cpuidle_text_end"),
	};
	hwbp_sections.init = hwbp_section("__init_begin", "__init_end");
	if (!hwbp_sections.init.size)
		hwbp_sections.init = hwbp_sections.init_text;
	return 0;
}
