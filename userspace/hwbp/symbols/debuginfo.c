// SPDX-License-Identifier: GPL-2.0
#include "../lib/util.h"
#include "debuginfo.h"

#ifdef HAVE_LIBDW

#include "dwarf_file.h"

const char *debuginfo_missing(void)
{
	return NULL;
}

/* The standard callback may download from a debuginfod server, which nobody asked us to do. */
static int no_other_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			 const char *path, const char *link, GElf_Word crc, char **found)
{
	return -1;
}

struct debuginfo *debuginfo_open(const char *path, const char **why)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = no_other_file,
		.section_address = dwfl_offline_section_address,
	};
	struct debuginfo *file = xcalloc(1, sizeof(*file));

	file->session = must(dwfl_begin(&callbacks));
	file->module = dwfl_report_offline(file->session, "", path, -1);
	if (!file->module || dwfl_report_end(file->session, NULL, NULL)) {
		*why = dwfl_errmsg(-1);
		debuginfo_close(file);
		return NULL;
	}
	return file;
}

void debuginfo_close(struct debuginfo *file)
{
	symtab_free(&file->symbols);
	dwfl_end(file->session);
	free(file);
}

static void read_symbols(struct debuginfo *file)
{
	const int count = dwfl_module_getsymtab(file->module);

	for (int i = 1; i < count; i++) {
		GElf_Addr address;
		GElf_Word section;
		GElf_Sym sym;
		const char *name = dwfl_module_getsym_info(file->module, i, &sym, &address,
							   &section, NULL, NULL);

		/* Arm's mapping symbols start with '$'. */
		if (!name || !*name || *name == '$' || section == SHN_UNDEF ||
		    section == (GElf_Word)-1 || GELF_ST_TYPE(sym.st_info) > STT_FUNC)
			continue;
		*APPEND(file->symbols.symbols, file->symbols.count) = (struct symbol){
			.address = address,
			.size = sym.st_size,
			.name = name,
			.type = GELF_ST_TYPE(sym.st_info) == STT_FUNC ? 't' : 'd',
		};
	}
	symtab_sort(&file->symbols);
}

const struct symtab *debuginfo_symbols(struct debuginfo *file)
{
	if (!file->symbols.count)
		read_symbols(file);
	return &file->symbols;
}

const char *debuginfo_section(struct debuginfo *file, uint64_t *address)
{
	Dwarf_Addr offset = *address;
	const int index = dwfl_module_relocate_address(file->module, &offset);

	*address = offset;
	return index < 0 ? NULL : dwfl_module_relocation_info(file->module, index, NULL);
}

size_t debuginfo_build_id(struct debuginfo *file, const unsigned char **id)
{
	GElf_Addr unused;
	/* With no dwfl_module_getelf() first, which would relocate all of a module's DWARF. */
	const int len = dwfl_module_build_id(file->module, id, &unused);

	return len < 0 ? 0 : len;
}

bool debuginfo_has_dwarf(struct debuginfo *file)
{
	Dwarf_Addr bias;

	return dwfl_module_getdwarf(file->module, &bias);
}

#else

const char *debuginfo_missing(void)
{
	return "ELF and DWARF need libdw, and this hwbp was built without it";
}

struct debuginfo *debuginfo_open(const char *path, const char **why)
{
	*why = debuginfo_missing();
	return NULL;
}

/* No file is ever open, so none of these is reached. */
void debuginfo_close(struct debuginfo *file) { }
const struct symtab *debuginfo_symbols(struct debuginfo *file) { abort(); }
size_t debuginfo_build_id(struct debuginfo *file, const unsigned char **id) { abort(); }
const char *debuginfo_section(struct debuginfo *file, uint64_t *address) { abort(); }
bool debuginfo_has_dwarf(struct debuginfo *file) { abort(); }
bool debuginfo_source(struct debuginfo *file, uint64_t address, struct source *source) { abort(); }

void debuginfo_find(struct debuginfo *file, enum type_lookup what, const char *name,
		    struct type_list *found)
{
	abort();
}

#endif
