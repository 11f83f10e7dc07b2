// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "dwarf_locals.h"

#ifdef HAVE_LIBDW

#include "dwarf_file.h"

/* Replace @die by its type, without typedefs and qualifiers. Is that a @tag? */
static bool enter_type(Dwarf_Die *die, int tag)
{
	Dwarf_Attribute attribute;

	return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), die) &&
	       !dwarf_peel_type(die, die) && dwarf_tag(die) == tag;
}

static const char *pointed_struct(Dwarf_Die die)
{
	if (dwarf_tag(&die) != DW_TAG_variable || !enter_type(&die, DW_TAG_pointer_type) ||
	    !enter_type(&die, DW_TAG_structure_type))
		return NULL;
	return dwarf_diename(&die);
}

void debuginfo_each_local_struct(struct debuginfo *file, uint64_t address,
				 void (*visit)(const char *name, void *data), void *data)
{
	Dwarf_Addr bias;
	Dwarf *dwarf = dwfl_module_getdwarf(file->module, &bias);
	Dwarf_Die scope, child;

	if (!dwarf || !die_of_unit(dwarf, address - bias, &scope))
		return;
	while (die_enter_scope(&scope, address - bias)) {
		for_each_child(&child, &scope) {
			const char *name = pointed_struct(child);

			if (name)
				visit(name, data);
		}
	}
}

#else

void debuginfo_each_local_struct(struct debuginfo *file, uint64_t address,
				 void (*visit)(const char *name, void *data), void *data)
{
}

#endif
