/* SPDX-License-Identifier: GPL-2.0 */
/* Looking up the kernel's symbols by name, exported or not. All of it may sleep. */
#ifndef HWBP_SYMBOL_H
#define HWBP_SYMBOL_H

int hwbp_symbol_init(void);

/* The address of a symbol of vmlinux, or 0. Without KALLSYMS_ALL only text has one. */
unsigned long hwbp_kernel_symbol(const char *name);

/* The same for a function that is to be called through a pointer. */
void *hwbp_kernel_function(const char *name);

#endif
