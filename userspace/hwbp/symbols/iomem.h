/* SPDX-License-Identifier: GPL-2.0 */
/* A device's resource in /proc/iomem as a target: phys:NAME[+OFFSET][/LEN]. */
#ifndef HWBP_SYMBOLS_IOMEM_H
#define HWBP_SYMBOLS_IOMEM_H

/*
 * A copy of @line, to be freed, with the resource's address in place of its name. With neither an
 * offset nor a length, it gets the resource's length. NULL after saying why.
 */
char *iomem_expand(const char *line);

#endif
