/* SPDX-License-Identifier: GPL-2.0 */
/* How the kernel gets at user space on arm64. */
#ifndef HWBP_COMPAT_UACCESS_H
#define HWBP_COMPAT_UACCESS_H

#include <linux/mm.h>
#include <linux/uaccess.h>

#ifndef HWBP_HAVE_UACCESS_PRIVILEGED
#define uaccess_enable_privileged	uaccess_enable
#define uaccess_disable_privileged	uaccess_disable
#endif

#ifdef HWBP_HAVE_REMOTE_VMAS
#define pin_user_pages_remote(...)	pin_user_pages_remote(__VA_ARGS__, NULL)
#endif

/* Does it copy with MOPS instructions? */
#ifdef HWBP_HAVE_MOPS_UACCESS
#define hwbp_uaccess_has_mops()	\
	(IS_ENABLED(CONFIG_AS_HAS_MOPS) && cpus_have_final_cap(ARM64_HAS_MOPS))
#else
#define hwbp_uaccess_has_mops()	false
#endif

#endif
