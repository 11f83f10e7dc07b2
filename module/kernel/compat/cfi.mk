# SPDX-License-Identifier: GPL-2.0
$(call hwbp-probe,HAVE_CFI_JUMP_TABLES,Makefile,fsanitize-cfi-cross-dso)
