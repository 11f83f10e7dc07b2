/* SPDX-License-Identifier: GPL-2.0 */
/* Only elfutils calls these. */
#ifndef HWBP_SYMBOLS_ELFUTILS_STATIC_H
#define HWBP_SYMBOLS_ELFUTILS_STATIC_H

#include <stdlib.h>

void eu_search_tree_init(void **root);
void *eu_tsearch(const void *key, void **root, comparison_fn_t compare);
void *eu_tfind(const void *key, void **root, comparison_fn_t compare);
void *eu_tdelete(const void *key, void **root, comparison_fn_t compare);
void eu_tdestroy(void **root, void (*free_node)(void *node));
void eu_search_tree_fini(void **root, void (*free_node)(void *node));

#endif
