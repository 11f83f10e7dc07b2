// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "../lib/file.h"
#include "../lib/suggest.h"
#include "../lib/text.h"
#include "../lib/util.h"
#include "btf.h"
#include "field.h"
#include "guess.h"
#include "image.h"

static void offer_symbols(struct suggestions *list, const struct symtab *table, const char *module)
{
	for (size_t i = 0; table && i < table->count; i++) {
		const struct symbol *symbol = &table->symbols[i];

		if (!module || (symbol->module && !strcmp(symbol->module, module)))
			suggest_offer(list, symbol->name);
	}
}

void guess_symbol(const char *module, const char *name)
{
	struct suggestions list = { .typed = name };
	uint64_t slide;

	offer_symbols(&list, kallsyms(), module);
	offer_symbols(&list, image_symbols(&slide), module);
	suggest_print(&list);
}

void guess_module(const char *name)
{
	struct suggestions list = { .typed = name };
	char *modules = file_read("/proc/modules", NULL);
	char *cursor = modules, *line;

	while (modules && (line = text_next_line(&cursor)))
		suggest_offer(&list, text_next_word(&line) ?: "");
	suggest_print(&list);
	free(modules);
}

static void offer_struct(struct type type, const char *name, void *list)
{
	suggest_offer(list, name);
}

void guess_type_name(const char *name)
{
	struct suggestions list = { .typed = name };

	kernel_btf_each_struct(offer_struct, &list);
	suggest_print(&list);
}

/* The structs that have @path and, if @room is known, fill it best. */
struct fit {
	const char *path;
	uint64_t room;
	uint64_t size;
	const char *names[SUGGEST_MAX];
	size_t count;		/* may exceed SUGGEST_MAX */
};

static void try_struct(struct type type, const char *name, void *data)
{
	const uint64_t size = type.ops->describe(type).size;
	struct fit *fit = data;
	struct field field;

	/* Alignment leaves less than a variable's own size unused after it. */
	if (fit->room && (size > fit->room || size < fit->size || size <= fit->room / 2))
		return;
	if (!field_find(type, name, fit->path, &field, NULL))
		return;
	if (fit->room && size > fit->size) {
		fit->size = size;
		fit->count = 0;
	}
	if (fit->count < SUGGEST_MAX)
		fit->names[fit->count] = name;
	fit->count++;
}

void guess_form(const char *module, const char *name, const char *path)
{
	const struct symtab *table = kallsyms();
	const struct symbol *symbol = symtab_find(table, name);
	const char *colon = module ? ":" : "";
	struct fit fit = { .path = path };

	if (symbol)
		fit.room = symtab_room(table, symbol);
	kernel_btf_each_struct(try_struct, &fit);
	/* The end of a section can leave any amount of room. */
	if (fit.room && !fit.count) {
		fit.room = 0;
		kernel_btf_each_struct(try_struct, &fit);
	}

	print_hint("name its type: STRUCT%s@%s%s%s", path, module ?: "", colon, name);
	for (size_t i = 0; fit.count <= SUGGEST_MAX && i < fit.count; i++)
		print_hint("perhaps %s%s@%s%s%s", fit.names[i], path, module ?: "", colon, name);
}
