// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "../lib/file.h"
#include "../lib/text.h"
#include "../lib/util.h"
#include "image.h"
#include "locate.h"
#include "running.h"

#define KERNEL_NAME	"vmlinux"
#define DEFAULT_LEN_MAX	8	/* as in the module */

const char *module_or_null(const char *module)
{
	return *module && strcmp(module, KERNEL_NAME) != 0 ? module : NULL;
}

bool module_is_absent(const char *module)
{
	char *path = xasprintf("/sys/module/%s", module);
	const bool absent = access(path, F_OK);

	free(path);
	return absent;
}

static const struct symbol *find_in_module(const struct symtab *table, const char *module,
					   const char *name)
{
	const struct symbol *symbol = symtab_find(table, name);

	while (symbol && *module && strcmp(symbol->module ?: KERNEL_NAME, module) != 0)
		symbol = symtab_find_next(table, name, symbol);
	return symbol;
}

static const struct symbol *running_symbol(const char *module, const char *name)
{
	return find_in_module(kallsyms_of(name), module, name);
}

/* The symbols in the file of @module, or of the kernel if that is NULL. NULL without a file. */
static const struct symtab *file_symbols(const char *module)
{
	uint64_t slide;

	if (!module)
		return image_symbols(&slide);
	return image_module(module) ? debuginfo_symbols(image_module(module)) : NULL;
}

static const struct symbol *file_symbol(const char *module, const char *name)
{
	const struct symtab *table = file_symbols(module);

	return table ? symtab_find(table, name) : NULL;
}

const char *symbol_module(const char *module, const char *name)
{
	const struct symbol *symbol;

	if (*module)
		return module_or_null(module);
	symbol = running_symbol(module, name);
	if (symbol)
		return symbol->module;
	return file_symbol(NULL, name) ? NULL : image_module_with(name, NULL);
}

bool symbol_is_known(const char *module, const char *name)
{
	return running_symbol(module, name) || file_symbol(symbol_module(module, name), name);
}

/* Compilers make names such as "count.3", "table.llvm.1234" and "func.count". */
size_t symbol_name_length(const char *module, const char *text)
{
	char *name = xstrndup(text, strcspn(text, "["));
	size_t len;

	for (char *dot = strrchr(name, '.'); dot && dot > name; dot = strrchr(name, '.')) {
		if (symbol_is_known(module, name))
			break;
		*dot = '\0';
	}
	len = strlen(name);
	free(name);
	return len;
}

uint64_t symbol_room(const char *module, const char *name)
{
	const char *home = symbol_module(module, name);
	const struct symbol *symbol = file_symbol(home, name);

	if (symbol)
		return symtab_room(file_symbols(home), symbol);
	symbol = find_in_module(kallsyms(), module, name);
	return symbol ? symtab_room(kallsyms(), symbol) : 0;
}

uint64_t kernel_symbol_address(const char *name)
{
	const struct symbol *symbol = running_symbol(KERNEL_NAME, name);
	const struct symtab *table;
	uint64_t slide;

	if (symbol)
		return symbol->address;
	table = image_symbols(&slide);
	symbol = table ? symtab_find(table, name) : NULL;
	return symbol ? symbol->address + slide : 0;
}

/* @size is that of the symbol, or 0. */
static int use_address(struct hwbp_spec *spec, uint64_t address, uint64_t size)
{
	if (!spec->len && !spec->nr_arrows && spec->access != HWBP_ACCESS_X && size > spec->offset)
		spec->len = MIN(size - spec->offset, DEFAULT_LEN_MAX);
	if (__builtin_add_overflow(spec->offset, address, &spec->offset)) {
		print_error("the offset from %s is beyond the end of the address space",
			    spec->symbol);
		return -1;
	}
	spec->module[0] = '\0';
	spec->symbol[0] = '\0';
	return 0;
}

static int refuse_init_memory(const char *name)
{
	print_error("%s was in init memory, which has been freed", name);
	return -1;
}

static bool is_between(const struct symtab *table, const struct symbol *symbol, const char *from,
		       const char *to)
{
	const struct symbol *start = symtab_find(table, from), *end = symtab_find(table, to);

	return start && end && symbol->address >= start->address && symbol->address < end->address;
}

static int locate_in_kernel(struct hwbp_spec *spec, const struct symbol *symbol)
{
	uint64_t slide;
	const struct symtab *table = image_symbols(&slide);
	bool percpu;

	if (symtab_find_next(table, spec->symbol, symbol)) {
		print_error("more than one symbol is called %s", spec->symbol);
		for (; symbol; symbol = symtab_find_next(table, spec->symbol, symbol))
			print_hint("one is at 0x%" PRIx64, symbol->address + slide);
		return -1;
	}
	if (running_symbol(spec->module, spec->symbol))
		return 0;

	/* The module knows a per-CPU address for what it is, unless they start at 0, as on x86. */
	percpu = is_between(table, symbol, "__per_cpu_start", "__per_cpu_end");
	if (percpu && !symtab_find(table, "__per_cpu_start")->address)
		return 0;
	if (!percpu && is_between(table, symbol, "__init_begin", "__init_end"))
		return refuse_init_memory(spec->symbol);
	return use_address(spec, symbol->address + slide, symtab_room(table, symbol));
}

uint64_t section_address(const char *module, const char *section)
{
	char *path = xasprintf("/sys/module/%s/sections/%s", module, section);
	const uint64_t address = file_read_number(path, 16);

	free(path);
	return address;
}

/* Where @symbol of the file is in the loaded @module. 0 after saying why there is no telling. */
static uint64_t loaded_address(const char *module, const struct symbol *symbol)
{
	uint64_t offset = symbol->address, start;
	const char *section = debuginfo_section(image_module(module), &offset) ?: "?";

	if (text_after(section, ".init")) {
		refuse_init_memory(symbol->name);
		return 0;
	}
	start = section_address(module, section);
	if (start)
		return start + offset;

	print_error("%s is in the section %s of %s, whose address the kernel does not show",
		    symbol->name, section, module);
	if (!text_after(section, ".data..percpu"))
		print_hint("kernel.kptr_restrict may be hiding it");
	print_hint("add %s:%s before loading the module, and it needs no file", module,
		   symbol->name);
	return 0;
}

static bool is_exported(const char *module, const char *name)
{
	char *entry = xasprintf("__ksymtab_%s", name);
	const bool found = file_symbol(module, entry);

	free(entry);
	return found;
}

static int locate_in_module(struct hwbp_spec *spec, const char *module)
{
	const char *name = spec->symbol;
	const struct symbol *symbol = module_is_absent(module) ? NULL : file_symbol(module, name);
	const char *rival;
	uint64_t address;

	/* A name is better where it will do: such a watch comes back when its module does. */
	if (!symbol || symbol_is_text(symbol) || is_exported(module, name) ||
	    running_symbol(spec->module, name))
		return 0;

	rival = spec->module[0] ? NULL : image_module_with(name, module);
	if (rival) {
		print_error("both %s and %s have a symbol called %s", module, rival, name);
		print_hint("write MODULE:%s", name);
		return -1;
	}
	if (!image_module_is_running(module)) {
		print_error("no build ID shows that the file of %s is the one that is loaded",
			    module);
		return -1;
	}
	if (symtab_find_next(file_symbols(module), name, symbol)) {
		print_error("more than one symbol of %s is called %s", module, name);
		for (; symbol; symbol = symtab_find_next(file_symbols(module), name, symbol)) {
			address = loaded_address(module, symbol);
			if (address)
				print_hint("one is at 0x%" PRIx64, address);
		}
		return -1;
	}
	address = loaded_address(module, symbol);
	return address ? use_address(spec, address, symbol->size) : -1;
}

int locate_in_files(struct hwbp_spec *spec)
{
	const char *module = module_or_null(spec->module);
	const struct symbol *symbol = module ? NULL : file_symbol(NULL, spec->symbol);

	if (symbol)
		return locate_in_kernel(spec, symbol);
	if (!spec->module[0])
		module = image_module_with(spec->symbol, NULL);
	return module ? locate_in_module(spec, module) : 0;
}

int locate_symbol(struct hwbp_spec *spec)
{
	const struct symtab *table;
	uint64_t address = 0;
	size_t count = 0;

	if (spec->symbol[0] && locate_in_files(spec))
		return -1;
	if (!spec->symbol[0])
		return 0;

	table = kallsyms_of(spec->symbol);
	for (const struct symbol *s = NULL; (s = symtab_find_next(table, spec->symbol, s));) {
		if (spec->module[0] && strcmp(s->module ?: KERNEL_NAME, spec->module) != 0)
			continue;
		address = s->address;
		count++;
	}
	if (count == 1 && address)
		return use_address(spec, address, 0);
	if (count > 1)
		print_error("more than one symbol is called %s", spec->symbol);
	else
		print_error("the running kernel does not show the address of %s", spec->symbol);
	return -1;
}
