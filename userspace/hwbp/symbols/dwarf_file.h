/* SPDX-License-Identifier: GPL-2.0 */
/* What the files behind debuginfo.h share. */
#ifndef HWBP_SYMBOLS_DWARF_FILE_H
#define HWBP_SYMBOLS_DWARF_FILE_H

#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include "debuginfo.h"

/* Through libdwfl, because a module's DWARF is of no use until it has been relocated. */
struct debuginfo {
	Dwfl *session;
	Dwfl_Module *module;
	struct symtab symbols;	/* read on demand */
};

#define for_each_child(child, parent) \
	for (int end_ = dwarf_child(parent, child); !end_; end_ = dwarf_siblingof(child, child))

/* The unit that has the code at @pc, and the child of @scope that has it. */
bool die_of_unit(Dwarf *dwarf, Dwarf_Addr pc, Dwarf_Die *top);
bool die_enter_scope(Dwarf_Die *scope, Dwarf_Addr pc);

static inline bool die_number(Dwarf_Die *die, unsigned int name, Dwarf_Word *value)
{
	Dwarf_Attribute attribute;

	return !dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), value);
}

#endif
