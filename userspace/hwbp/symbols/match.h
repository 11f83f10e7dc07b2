/* SPDX-License-Identifier: GPL-2.0 */
/* Whether a file describes the code that is running. */
#ifndef HWBP_SYMBOLS_MATCH_H
#define HWBP_SYMBOLS_MATCH_H

#include "../lib/symtab.h"

/* What KASLR added to the addresses in @file. Returns NULL, or why it cannot tell, to be freed. */
char *match_slide(const struct symtab *file, const struct symtab *running, uint64_t *slide);

/* NULL if @file has the running kernel's symbols where they are, else why not, to be freed. */
char *match_symbols(const struct symtab *file, const struct symtab *running, uint64_t slide);

/* The build ID among ELF notes, in hex, to be freed. NULL if there is none. */
char *build_id_in_notes(const void *notes, size_t size);
char *build_id_text(const unsigned char *id, size_t len);

#endif
