// SPDX-License-Identifier: GPL-2.0
#include <elf.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "../lib/util.h"
#include "match.h"

/* Kernels with and without CONFIG_KALLSYMS_ALL have it, on every architecture. */
#define ANCHOR		"_stext"

/* System.map and kallsyms each leave out a few symbols that the other has. */
#define ABSENT_MAX	64

char *match_slide(const struct symtab *file, const struct symtab *running, uint64_t *slide)
{
	const struct symbol *ours = symtab_find(file, ANCHOR);
	const struct symbol *theirs = symtab_find(running, ANCHOR);

	if (!ours || !ours->address)
		return xstrdup("it gives no address for " ANCHOR);
	if (!theirs || !theirs->address)
		return xstrdup("/proc/kallsyms hides addresses: see kernel.kptr_restrict");
	*slide = theirs->address - ours->address;
	return NULL;
}

static bool has_at(const struct symtab *table, const char *name, uint64_t address)
{
	const struct symbol *last = symtab_at(table, address);

	for (size_t i = last ? last - table->symbols + 1 : 0; i > 0; i--) {
		if (table->symbols[i - 1].address != address)
			break;
		if (!strcmp(table->symbols[i - 1].name, name))
			return true;
	}
	return false;
}

char *match_symbols(const struct symtab *file, const struct symtab *running, uint64_t slide)
{
	const struct symbol *end = running->symbols + running->count;
	const struct symbol *first = symtab_find(running, ANCHOR);
	const struct symbol *absent = NULL;
	size_t absent_count = 0;

	for (const struct symbol *symbol = first; symbol && symbol < end; symbol++) {
		const struct symbol *moved;

		if (symbol->module || symbol->type == 'a' || symbol->type == 'A' ||
		    has_at(file, symbol->name, symbol->address - slide))
			continue;
		moved = symtab_find(file, symbol->name);
		if (moved && !has_at(running, moved->name, moved->address + slide))
			return xasprintf("%s is at " ANCHOR "+0x%" PRIx64 " in the kernel, and at "
					 ANCHOR "+0x%" PRIx64 " in the file", symbol->name,
					 symbol->address - first->address,
					 moved->address + slide - first->address);
		absent = absent ?: symbol;
		if (++absent_count > MIN(ABSENT_MAX, running->count / 100))
			return xasprintf("it lacks %s and other symbols", absent->name);
	}
	return NULL;
}

char *build_id_text(const unsigned char *id, size_t len)
{
	char *text = xcalloc(2 * len + 1, 1);

	for (size_t i = 0; i < len; i++)
		sprintf(text + 2 * i, "%02x", id[i]);
	return text;
}

char *build_id_in_notes(const void *notes, size_t size)
{
	const unsigned char *bytes = notes;
	uint64_t at = 0;
	Elf32_Nhdr note;	/* the same in 64-bit files */

	while (at + sizeof(note) <= size) {
		const uint64_t name = at + sizeof(note);
		uint64_t data;

		memcpy(&note, bytes + at, sizeof(note));
		data = name + roundup((uint64_t)note.n_namesz, 4);
		if (data + note.n_descsz > size)
			break;
		if (note.n_type == NT_GNU_BUILD_ID && note.n_descsz &&
		    note.n_namesz == sizeof(ELF_NOTE_GNU) &&
		    !memcmp(bytes + name, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)))
			return build_id_text(bytes + data, note.n_descsz);
		at = data + roundup((uint64_t)note.n_descsz, 4);
	}
	return NULL;
}
