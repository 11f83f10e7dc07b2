# SPDX-License-Identifier: GPL-2.0
$(call hwbp-probe,HAVE_MAP_KERNEL_RANGE,include/linux/vmalloc.h,map_kernel_range_noflush)
$(call hwbp-probe,HAVE_FOLIO_MAPPED,include/linux/mm.h,bool folio_mapped\b)
