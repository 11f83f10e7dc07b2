// SPDX-License-Identifier: GPL-2.0
#include "../lib/text.h"

#ifdef HAVE_LIBDW

#include "dwarf_file.h"

bool die_of_unit(Dwarf *dwarf, Dwarf_Addr pc, Dwarf_Die *top)
{
	Dwarf_CU *unit = NULL;

	if (dwarf_addrdie(dwarf, pc, top))
		return true;
	/* That needs .debug_aranges, which clang leaves out. */
	while (!dwarf_get_units(dwarf, unit, &unit, NULL, NULL, top, NULL)) {
		if (dwarf_haspc(top, pc) > 0)
			return true;
	}
	return false;
}

static const char *relative(Dwarf_Die *unit, const char *path)
{
	Dwarf_Attribute attribute;
	const char *dir = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
	const char *rest = path && dir ? text_after(path, dir) : NULL;

	if (rest && *rest == '/')
		path = rest + 1;
	while (path && (rest = text_after(path, "./") ?: text_after(path, "../")))
		path = rest;
	return path;
}

static struct position call_position(Dwarf_Die *unit, Dwarf_Die *call)
{
	Dwarf_Word file, line;
	Dwarf_Files *files;

	if (!die_number(call, DW_AT_call_file, &file) ||
	    !die_number(call, DW_AT_call_line, &line) || dwarf_getsrcfiles(unit, &files, NULL))
		return (struct position){};
	return (struct position){
		.file = relative(unit, dwarf_filesrc(files, file, NULL, NULL)),
		.line = (int)line,
	};
}

bool die_enter_scope(Dwarf_Die *scope, Dwarf_Addr pc)
{
	Dwarf_Die child;

	for_each_child(&child, scope) {
		if (dwarf_haspc(&child, pc) > 0) {
			*scope = child;
			return true;
		}
	}
	return false;
}

bool debuginfo_source(struct debuginfo *file, uint64_t address, struct source *source)
{
	Dwarf_Addr bias;
	Dwarf *dwarf = dwfl_module_getdwarf(file->module, &bias);
	Dwarf_Die unit, scope;
	Dwarf_Line *line;

	*source = (struct source){};
	if (!dwarf || !die_of_unit(dwarf, address - bias, &unit))
		return false;
	line = dwarf_getsrc_die(&unit, address - bias);
	if (!line || dwarf_lineno(line, &source->inner.line))
		return false;
	source->inner.file = relative(&unit, dwarf_linesrc(line, NULL, NULL));
	source->own = source->inner;

	/* The line table points into atomic.h and the like. The reader wants the call of that. */
	for (scope = unit; die_enter_scope(&scope, address - bias);) {
		if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine)
			continue;
		if (!source->inlined)
			source->own = call_position(&unit, &scope);
		source->inlined = dwarf_diename(&scope) ?: "?";
	}
	return source->own.file && source->inner.file;
}

#endif
