/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The files that describe the running kernel and its modules: those that the user named, or else
 * those in the usual places. No file is used unless it matches what is running.
 */
#ifndef HWBP_SYMBOLS_IMAGE_H
#define HWBP_SYMBOLS_IMAGE_H

#include "debuginfo.h"

/* For --vmlinux, --system-map and --module. They return 0, or -1 after saying why. */
int image_use_vmlinux(const char *path);
int image_use_map(const char *path);
int image_use_module(const char *path);

/* The kernel's symbols at their link addresses, and what to add to those. NULL without a file. */
const struct symtab *image_symbols(uint64_t *slide);

/* The file of @module, with or without DWARF. NULL without one. */
struct debuginfo *image_module(const char *module);

/* Whether that file, which must exist, has the build ID of a module that is loaded. */
bool image_module_is_running(const char *module);

/* Of the modules whose files the user named, the next after @previous that has @symbol, or NULL. */
const char *image_module_with(const char *symbol, const char *previous);

/* The file with DWARF for @module, or for the kernel if that is NULL. NULL without one. */
struct debuginfo *image_dwarf(const char *module);

/* As kernel_btf_find(), but "any module" is one that the user named or that @name starts with. */
void image_find(enum type_lookup what, const char *module, const char *name,
		struct type_list *found);

/* From now on find no source: the frames are of another build. */
void image_forgo_sources(void);

/* The source of an address in the running kernel, or of a place in a function, of any @module. */
bool image_kernel_source(uint64_t address, struct source *source);
bool image_module_source(const char *module, const char *function, int64_t offset,
			 struct source *source);

#endif
