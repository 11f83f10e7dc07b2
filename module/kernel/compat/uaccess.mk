# SPDX-License-Identifier: GPL-2.0
$(call hwbp-probe,HAVE_MOPS_UACCESS,arch/arm64/include/asm/asm-uaccess.h,USER_CPY)
