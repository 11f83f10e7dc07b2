/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Finding a symbol in the running kernel or in the files that describe it. Throughout, @module is
 * as in a watch: "" for anywhere, and "vmlinux" for the kernel itself.
 */
#ifndef HWBP_SYMBOLS_LOCATE_H
#define HWBP_SYMBOLS_LOCATE_H

#include "syntax/spec.h"

/* @module as the rest of this directory takes it: NULL unless it names a module. */
const char *module_or_null(const char *module);
bool module_is_absent(const char *module);

bool symbol_is_known(const char *module, const char *name);

/* How much of @text, which may go on with fields and indices, is a symbol's name. */
size_t symbol_name_length(const char *module, const char *text);

/* The module that @name is in, whether or not the user said so. NULL for the kernel itself. */
const char *symbol_module(const char *module, const char *name);

/* The most bytes that @name can have, or 0 if nothing tells. */
uint64_t symbol_room(const char *module, const char *name);

/* Addresses in the running kernel, or 0 if nothing tells. */
uint64_t kernel_symbol_address(const char *name);
uint64_t section_address(const char *module, const char *section);

/* Put an address in place of a symbol that only a file knows. Returns 0, or -1 after saying why. */
int locate_in_files(struct hwbp_spec *spec);

/* The same for any symbol. */
int locate_symbol(struct hwbp_spec *spec);

#endif
