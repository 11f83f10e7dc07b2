// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "file.h"
#include "symtab.h"
#include "text.h"
#include "util.h"

#define KALLSYMS_PATH	"/proc/kallsyms"

const struct symtab *kallsyms(void)
{
	static struct symtab table;
	static bool tried;

	if (!tried) {
		char *text = file_read(KALLSYMS_PATH, NULL);

		if (text)
			symtab_parse(&table, text);
		tried = true;
	}
	return &table;
}

static bool parse_line(struct symtab *table, char *line)
{
	const char *address = text_next_word(&line);
	const char *type = text_next_word(&line);
	const char *name = text_next_word(&line);
	char *module = text_next_word(&line);
	struct symbol symbol = { .name = name };

	if (!address || *address == '#')
		return true;
	/* nm gives undefined symbols no address. */
	if (type && !name && !address[1] && strchr("Uwv", *address))
		return true;
	if (!type || !name || type[1] || !parse_u64(address, 16, &symbol.address))
		return false;
	if (module) {
		size_t len = strlen(module);

		if (module[0] != '[' || module[len - 1] != ']')
			return false;
		module[len - 1] = '\0';
		symbol.module = module + 1;
	}
	symbol.type = *type;
	*APPEND(table->symbols, table->count) = symbol;
	return true;
}

bool symtab_is_stub(const char *text)
{
	return strstr(text, "The real System.map is in");
}

size_t symtab_parse(struct symtab *table, char *text)
{
	size_t number = 0, first_bad = 0;
	char *line;

	*table = (struct symtab){ .strings = text };
	while ((line = text_next_line(&text))) {
		number++;
		if (!parse_line(table, line) && !first_bad)
			first_bad = number;
	}
	symtab_sort(table);
	return first_bad;
}

static int by_address(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	/* Of several names for one address, symtab_at() finds the one that was listed first. */
	return (a->name < b->name) - (a->name > b->name);
}

void symtab_sort(struct symtab *table)
{
	if (table->count)
		qsort(table->symbols, table->count, sizeof(*table->symbols), by_address);
}

void symtab_free(struct symtab *table)
{
	free(table->symbols);
	free(table->strings);
	*table = (struct symtab){};
}

const struct symbol *symtab_find_next(const struct symtab *table, const char *name,
				      const struct symbol *previous)
{
	for (size_t i = previous ? previous - table->symbols + 1 : 0; i < table->count; i++) {
		const char *own = table->symbols[i].name;
		const char *rest = own[0] == name[0] ? text_after(own, name) : NULL;

		/* ThinLTO renames some static symbols, and the module takes them by either name. */
		if (rest && (!*rest || text_after(rest, ".llvm.")))
			return &table->symbols[i];
	}
	return NULL;
}

const struct symbol *symtab_find(const struct symtab *table, const char *name)
{
	return symtab_find_next(table, name, NULL);
}

const struct symbol *symtab_at(const struct symtab *table, uint64_t address)
{
	size_t low = 0, high = table->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (table->symbols[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? &table->symbols[low - 1] : NULL;
}

uint64_t symtab_room(const struct symtab *table, const struct symbol *symbol)
{
	const struct symbol *next = symtab_at(table, symbol->address) + 1;

	if (symbol->size || next == table->symbols + table->count)
		return symbol->size;
	return next->address - symbol->address;
}

bool symbol_is_text(const struct symbol *symbol)
{
	return symbol->type && strchr("tTwW", symbol->type);
}
