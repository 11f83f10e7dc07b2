// SPDX-License-Identifier: GPL-2.0
/*
 * The static libraries of elfutils 0.192, which Debian 13 has, call these wrappers of tsearch()
 * but were shipped without them. Their tree starts with its root; the lock after it is of no use
 * to us, as only one thread calls libelf.
 */
#if defined(HWBP_STATIC) && __has_include("elfutils/version.h")
#include <elfutils/version.h>
#if _ELFUTILS_VERSION == 192

#include <search.h>
#include <stdlib.h>

#include "elfutils_static.h"

void eu_search_tree_init(void **root)
{
	*root = NULL;
}

void *eu_tsearch(const void *key, void **root, comparison_fn_t compare)
{
	return tsearch(key, root, compare);
}

void *eu_tfind(const void *key, void **root, comparison_fn_t compare)
{
	return tfind(key, root, compare);
}

void *eu_tdelete(const void *key, void **root, comparison_fn_t compare)
{
	return tdelete(key, root, compare);
}

void eu_tdestroy(void **root, void (*free_node)(void *node))
{
	tdestroy(*root, free_node);
	*root = NULL;
}

void eu_search_tree_fini(void **root, void (*free_node)(void *node))
{
	eu_tdestroy(root, free_node);
}

#endif
#endif
