/* SPDX-License-Identifier: GPL-2.0 */
/* The routines that a heap watch has to know. */
#ifndef HWBP_COMPAT_HEAP_H
#define HWBP_COMPAT_HEAP_H

#include <linux/mm.h>
#include <linux/slab.h>

/* The function behind krealloc(). Its first two arguments are always the object and the size. */
#if defined(krealloc_node_align)
#define HWBP_REALLOCATOR	"krealloc_node_align_noprof"
#elif defined(krealloc)
#define HWBP_REALLOCATOR	"krealloc_noprof"
#else
#define HWBP_REALLOCATOR	"krealloc"
#endif

/* The data of a struct devres is aligned for DMA. On arm64 that is more than its header needs. */
#ifdef ARCH_DMA_MINALIGN
#define HWBP_DEVRES_HEADER	ARCH_DMA_MINALIGN
#else
#define HWBP_DEVRES_HEADER	ARCH_KMALLOC_MINALIGN
#endif

/* Until 5.14 arm64's read whole words. No header tells, so go by folios, which came in 5.16. */
#ifdef folio_page
#define HWBP_MEMCMP_READS_AHEAD	false
#else
#define HWBP_MEMCMP_READS_AHEAD	true
#endif

#endif
