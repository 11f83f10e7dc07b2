# SPDX-License-Identifier: GPL-2.0
$(call hwbp-probe,HAVE_FOLIOS,include/linux/page-flags.h,struct folio\b)
