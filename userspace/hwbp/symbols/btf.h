/* SPDX-License-Identifier: GPL-2.0 */
/* The running kernel's types, from BTF through libbpf, which a build may lack. */
#ifndef HWBP_SYMBOLS_BTF_H
#define HWBP_SYMBOLS_BTF_H

#include "type.h"

/* Why there is no BTF, or NULL if there is. */
const char *kernel_btf_missing(void);

/*
 * Append all that is called @name: in @module, if that is not NULL; failing that in the kernel;
 * failing that, if no module was named, in any.
 */
void kernel_btf_find(enum type_lookup what, const char *module, const char *name,
		     struct type_list *found);

/* Call @visit for each named struct and union of the kernel and the loaded modules. */
void kernel_btf_each_struct(void (*visit)(struct type type, const char *name, void *data),
			    void *data);

#endif
