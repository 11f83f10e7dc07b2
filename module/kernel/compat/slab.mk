# SPDX-License-Identifier: GPL-2.0
$(call hwbp-probe,HAVE_FREE_TRACE_CACHE,include/trace/events/kmem.h,const struct kmem_cache .s)
$(call hwbp-probe,HAVE_KMALLOC_NODE_TRACE,include/trace/events/kmem.h,kmem_cache_alloc_node)
