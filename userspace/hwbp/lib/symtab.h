/* SPDX-License-Identifier: GPL-2.0 */
/* A table of kernel symbols, from /proc/kallsyms, a System.map or a vmlinux. */
#ifndef HWBP_LIB_SYMTAB_H
#define HWBP_LIB_SYMTAB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct symbol {
	uint64_t address;
	uint64_t size;		/* 0 if not known */
	const char *name;
	const char *module;	/* NULL for the kernel itself */
	char type;		/* as nm prints it */
};

struct symtab {
	struct symbol *symbols;	/* by address, once symtab_sort() has run */
	size_t count;
	char *strings;		/* owned, or NULL */
};

/*
 * The running kernel's, read on the first call. It is empty if the file is missing, and every
 * address is 0 if they are hidden from us. Prints nothing.
 */
const struct symtab *kallsyms(void);

/*
 * Parse and sort lines of "ADDRESS TYPE NAME [[MODULE]]". The table takes over @text.
 * Returns 0, or the number of the first line that is something else; such lines are skipped.
 */
size_t symtab_parse(struct symtab *table, char *text);
void symtab_sort(struct symtab *table);
void symtab_free(struct symtab *table);

/* Debian installs one line in place of a System.map. */
bool symtab_is_stub(const char *text);

/* The first symbol called @name, or the next one after @previous. NULL if there is none. */
const struct symbol *symtab_find(const struct symtab *table, const char *name);
const struct symbol *symtab_find_next(const struct symtab *table, const char *name,
				      const struct symbol *previous);

/* The last symbol at or below @address, however far below, or NULL. */
const struct symbol *symtab_at(const struct symtab *table, uint64_t address);

/* The size of @symbol if known, else the distance to the next one. 0 for the last. */
uint64_t symtab_room(const struct symtab *table, const struct symbol *symbol);

bool symbol_is_text(const struct symbol *symbol);

#endif
