/* SPDX-License-Identifier: GPL-2.0 */
/* Control-flow integrity, under which a call through a pointer of the wrong type is fatal. */
#ifndef HWBP_COMPAT_CFI_H
#define HWBP_COMPAT_CFI_H

#include <linux/kconfig.h>

#define HWBP_HAS_CFI	(IS_ENABLED(CONFIG_CFI_CLANG) || IS_ENABLED(CONFIG_CFI))

/* There a function's pointer is not its address, so what kallsyms gives cannot be called. */
#if HWBP_HAS_CFI && defined(HWBP_HAVE_CFI_JUMP_TABLES)
#error "hwbp supports CONFIG_CFI_CLANG from Linux 6.1 on: turn it off in this kernel"
#endif

#endif
