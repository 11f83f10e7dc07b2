/* SPDX-License-Identifier: GPL-2.0 */
/* Hints for a name that could not be resolved. All print to stderr, or print nothing. */
#ifndef HWBP_SYMBOLS_GUESS_H
#define HWBP_SYMBOLS_GUESS_H

/* @module may be NULL. */
void guess_symbol(const char *module, const char *name);
void guess_module(const char *name);
void guess_type_name(const char *name);

/* The STRUCT.FIELD@SYMBOL forms that may stand for the variable @name followed by @path. */
void guess_form(const char *module, const char *name, const char *path);

#endif
