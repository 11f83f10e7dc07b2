/* SPDX-License-Identifier: GPL-2.0 */
/* A device's resource in /proc/iomem as a target: phys:NAME[+OFFSET][/LEN]. */
#ifndef HWBP_SYMBOLS_IOMEM_H
#define HWBP_SYMBOLS_IOMEM_H

#include <stdint.h>

/*
 * A copy of @line, to be freed, with the resource's address in place of its name. With neither an
 * offset nor a length, it gets the resource's length. NULL after saying why.
 */
char *iomem_expand(const char *line);

/* The name of the innermost resource at @phys, to be freed, and the offset in it; or NULL. */
char *iomem_name_at(uint64_t phys, uint64_t *offset);

#endif
