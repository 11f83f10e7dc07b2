/* SPDX-License-Identifier: GPL-2.0 */
/* Does arm64 copy to and from user space with MOPS instructions? */
#ifndef HWBP_COMPAT_UACCESS_H
#define HWBP_COMPAT_UACCESS_H

#include <asm/cpufeature.h>

#ifdef HWBP_HAVE_MOPS_UACCESS
#define hwbp_uaccess_has_mops()	\
	(IS_ENABLED(CONFIG_AS_HAS_MOPS) && cpus_have_final_cap(ARM64_HAS_MOPS))
#else
#define hwbp_uaccess_has_mops()	false
#endif

#endif
