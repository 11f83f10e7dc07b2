/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a traced function's arguments from an ftrace callback. */
#ifndef HWBP_COMPAT_FTRACE_H
#define HWBP_COMPAT_FTRACE_H

#include <linux/ftrace.h>

#ifndef HWBP_HAVE_FTRACE_REGS
#define ftrace_regs pt_regs
#define ftrace_get_regs(fregs) (fregs)
#endif

#if defined(CONFIG_DYNAMIC_FTRACE_WITH_REGS)
#define HWBP_FTRACE_FL_ARGS	FTRACE_OPS_FL_SAVE_REGS
#define hwbp_ftrace_argument(fregs, n) regs_get_kernel_argument(ftrace_get_regs(fregs), n)
#elif defined(CONFIG_DYNAMIC_FTRACE_WITH_ARGS)
#define HWBP_FTRACE_FL_ARGS	0
#define hwbp_ftrace_argument(fregs, n) ftrace_regs_get_argument(fregs, n)
#endif

#endif
