// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "../lib/util.h"
#include "btf.h"
#include "field.h"
#include "guess.h"
#include "image.h"
#include "resolve.h"

/* As in the module. */
#define DEFAULT_LEN_MAX	8

/* A NULL @module stands for anywhere, and "" for the kernel itself. */
static const struct symbol *running_symbol(const char *module, const char *name)
{
	const struct symbol *symbol = symtab_find(kallsyms(), name);

	while (symbol && module && strcmp(symbol->module ?: "", module) != 0)
		symbol = symtab_find_next(kallsyms(), name, symbol);
	return symbol;
}

static bool symbol_is_known(const char *module, const char *name)
{
	const struct symtab *table;
	uint64_t slide;

	if (running_symbol(module, name))
		return true;
	if (module)
		table = image_dwarf(module) ? debuginfo_symbols(image_dwarf(module)) : NULL;
	else
		table = image_symbols(&slide);
	return table && symtab_find(table, name);
}

/* The module that @name is in, whether or not the user said so. */
static const char *home_of(const char *module, const char *name)
{
	const struct symbol *symbol = module || !name ? NULL : symtab_find(kallsyms(), name);

	return symbol ? symbol->module : module;
}

static struct type_list find_types(enum type_lookup what, const char *module, const char *name)
{
	struct type_list found = {};

	kernel_btf_find(what, module, name, &found);
	if (!found.count)
		image_find(what, module, name, &found);
	return found;
}

static void explain_sources(const char *module)
{
	if (kernel_btf_missing())
		print_hint("%s", kernel_btf_missing());
	if (debuginfo_missing())
		print_hint("%s", debuginfo_missing());
	else if (!image_dwarf(module))
		print_hint("no DWARF was found for %s: %s FILE gives it", module ?: "the kernel",
			   module ? "--module" : "--vmlinux");
}

/* C lets different files give one name to different structs. */
static int agree_on_field(const struct type_list *list, const char *root, const char *path,
			  struct field *field)
{
	struct field_error error = {};
	bool found = false, differs = false;

	for (size_t i = 0; i < list->count; i++) {
		struct field other;

		if (!field_find(list->types[i], root, path, &other, error.cause ? NULL : &error))
			continue;
		differs |= found && memcmp(&other, field, sizeof(other)) != 0;
		*field = other;
		found = true;
	}

	if (differs) {
		print_error("%zu types are called %s, and they disagree about %s%s", list->count,
			    root, root, path);
		print_hint("put MODULE: before the type, or give TARGET+OFFSET/LEN");
	} else if (!found) {
		print_error("%s", error.cause);
		if (error.hint)
			print_hint("%s", error.hint);
	}
	field_error_free(&error);
	return found && !differs ? 0 : -1;
}

static void warn_of_bits(const char *root, const char *path, const struct field *field)
{
	const uint64_t mask = UINT64_MAX >> (64 - MIN(field->bits, 64)) << field->first_bit;

	print_warning("%s%s is a bit field, so accesses to its neighbours are hits too",
		      root, path);
	print_hint("its mask in the values is 0x%" PRIx64, mask);
}

static int apply_field(struct expression *e, const struct type_list *list, const char *root,
		       const char *path, uint64_t *field_size)
{
	struct field field = {};

	if (agree_on_field(list, root, path, &field))
		return -1;
	if (__builtin_add_overflow(e->offset, field.offset, &e->offset)) {
		print_error("%s%s is beyond the end of the address space", root, path);
		return -1;
	}
	if (field.bits % 8 || field.first_bit)
		warn_of_bits(root, path, &field);
	if (e->len)
		return 0;
	if (!field.size) {
		print_error("%s%s has no fixed size", root, path);
		print_hint("name an element, or give /LEN after the target");
		return -1;
	}
	e->len = xasprintf("%" PRIu64, field.size);
	*field_size = field.size;
	return 0;
}

/* STRUCT.FIELD@TARGET */
static int resolve_typed(struct expression *e, uint64_t *field_size)
{
	const char *path = e->type + strcspn(e->type, ".[");
	const char *module = e->type_module ?: e->module;
	char *root = xstrndup(e->type, path - e->type);
	struct type_list list = find_types(LOOKUP_TYPE, module, root);
	int err = -1;

	/* Reading kallsyms is slow, and seldom needed. */
	if (list.count != 1 && !module && !e->in_kernel) {
		module = home_of(NULL, e->symbol);
		if (module) {
			free(list.types);
			list = find_types(LOOKUP_TYPE, module, root);
		}
	}

	if (list.count) {
		err = apply_field(e, &list, root, path, field_size);
	} else {
		print_error("no struct, union or typedef is called '%s'", root);
		guess_type_name(root);
		explain_sources(module);
	}
	free(list.types);
	free(root);
	return err;
}

/* Compilers make names such as "count.3", "table.llvm.1234" and "func.count". */
static size_t symbol_length(const struct expression *e)
{
	char *name = xstrndup(e->symbol, strcspn(e->symbol, "["));
	size_t len;

	for (char *dot = strrchr(name, '.'); dot && dot > name; dot = strrchr(name, '.')) {
		if (symbol_is_known(e->module, name))
			break;
		*dot = '\0';
	}
	len = strlen(name);
	free(name);
	return len;
}

static bool module_is_absent(const char *module)
{
	char *path = xasprintf("/sys/module/%s", module);
	const bool absent = access(path, F_OK);

	free(path);
	return absent;
}

static void explain_untyped(const char *module, const char *name, const char *path)
{
	const bool known = symbol_is_known(module, name);
	struct type_list namesakes = {};

	if (!known)
		kernel_btf_find(LOOKUP_TYPE, module, name, &namesakes);
	free(namesakes.types);
	if (namesakes.count) {
		print_error("%s is a type, not a variable", name);
		print_hint("say where it is: %s%s@0xADDRESS or %s%s@SYMBOL",
			   name, path, name, path);
		return;
	}

	print_error("neither BTF nor DWARF knows the type of %s", name);
	if (!known)
		guess_symbol(module, name);
	guess_form(module, name, path);
	explain_sources(home_of(module, name));
}

/* SYMBOL.FIELD */
static int resolve_variable(struct expression *e, uint64_t *field_size)
{
	const char *path = e->symbol + symbol_length(e);
	struct type_list list;
	char *name;
	int err = -1;

	if (!*path)
		return 0;
	name = xstrndup(e->symbol, path - e->symbol);
	list = find_types(LOOKUP_VARIABLE, e->in_kernel ? NULL : home_of(e->module, name), name);
	if (list.count) {
		err = apply_field(e, &list, name, path, field_size);
		e->symbol[strlen(name)] = '\0';
	} else if (e->module && module_is_absent(e->module) && !path[strspn(path, ".0123456789")]) {
		/* Most likely a static variable, which the module will look up when it can. */
		err = 0;
	} else {
		explain_untyped(e->module, name, path);
	}
	free(list.types);
	free(name);
	return err;
}

static bool is_between(const struct symtab *table, const struct symbol *symbol, const char *from,
		       const char *to)
{
	const struct symbol *start = symtab_find(table, from), *end = symtab_find(table, to);

	return start && end && symbol->address >= start->address && symbol->address < end->address;
}

/* Give an address in place of a name that only a file knows. */
static int resolve_in_image(struct expression *e)
{
	uint64_t slide, size;
	const struct symtab *table = image_symbols(&slide);
	const struct symbol *symbol = table ? symtab_find(table, e->symbol) : NULL;
	bool percpu;

	if (!symbol)
		return 0;
	if (symtab_find_next(table, e->symbol, symbol)) {
		print_error("more than one symbol is called %s", e->symbol);
		for (; symbol; symbol = symtab_find_next(table, e->symbol, symbol))
			print_hint("one is at 0x%" PRIx64, symbol->address + slide);
		return -1;
	}
	if (running_symbol(e->in_kernel ? "" : NULL, e->symbol))
		return 0;

	/* The module knows a per-CPU address for what it is, unless they start at 0, as on x86. */
	percpu = is_between(table, symbol, "__per_cpu_start", "__per_cpu_end");
	if (percpu && !symtab_find(table, "__per_cpu_start")->address)
		return 0;
	if (!percpu && is_between(table, symbol, "__init_begin", "__init_end")) {
		print_error("%s was in init memory, which has been freed", e->symbol);
		return -1;
	}

	size = symtab_room(table, symbol);
	if (!e->len && !expression_executes(e) && size > e->offset)
		e->len = xasprintf("%" PRIu64, MIN(size - e->offset, DEFAULT_LEN_MAX));
	if (__builtin_add_overflow(e->offset, symbol->address + slide, &e->offset)) {
		print_error("the offset from %s is beyond the end of the address space", e->symbol);
		return -1;
	}
	free(e->symbol);
	e->symbol = NULL;
	return 0;
}

int resolve(struct expression *e, uint64_t *field_size)
{
	int err = 0;

	*field_size = 0;
	if (e->symbol && strpbrk(e->symbol + 1, ".[") && !expression_executes(e))
		err = resolve_variable(e, field_size);
	/* What stands before the '@' decides the length. */
	if (!err && e->type && *field_size) {
		free(e->len);
		e->len = NULL;
	}
	if (!err && e->type)
		err = resolve_typed(e, field_size);
	if (!err && e->symbol && !e->module)
		err = resolve_in_image(e);
	return err;
}

char *resolve_watch(const char *text)
{
	struct expression expression;
	char *plain = NULL;
	uint64_t size;

	if (!expression_parse(text, &expression))
		plain = xstrdup(text);
	else if (!resolve(&expression, &size))
		plain = expression_format(&expression, NULL);
	expression_free(&expression);
	return plain;
}

void resolve_suggest(const struct expression *e)
{
	char *ignored = expression_option(e, "ignore");
	char *cursor = ignored;

	if (e->module && module_is_absent(e->module))
		guess_module(e->module);
	else if (e->symbol && !symbol_is_known(e->module, e->symbol))
		guess_symbol(e->module, e->symbol);

	while (cursor) {
		const char *function = strsep(&cursor, "+");

		if (!running_symbol(NULL, function))
			guess_symbol(NULL, function);
	}
	free(ignored);
}
