/* SPDX-License-Identifier: GPL-2.0 */
/* panic_notifier_list, which has moved to a header of its own. */
#ifndef HWBP_COMPAT_PANIC_H
#define HWBP_COMPAT_PANIC_H

#include <linux/kernel.h>
#include <linux/notifier.h>

#ifdef HWBP_HAVE_PANIC_NOTIFIER_H
#include <linux/panic_notifier.h>
#endif

#endif
