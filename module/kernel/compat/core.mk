# SPDX-License-Identifier: GPL-2.0
$(call hwbp-probe,HAVE_HRTIMER_SETUP,include/linux/hrtimer.h,void hrtimer_setup\b)
$(call hwbp-probe,HAVE_FTRACE_REGS,include/linux/ftrace.h,struct ftrace_regs\b)
$(call hwbp-probe,HAVE_TIMER_DELETE_SYNC,include/linux/timer.h,int timer_delete_sync\b)
$(call hwbp-probe,HAVE_SCHED_WAIT_EMPTY,include/linux/cpuhotplug.h,CPUHP_AP_SCHED_WAIT_EMPTY)
$(call hwbp-probe,HAVE_HEX_H,include/linux/hex.h,hex_to_bin)
$(call hwbp-probe,HAVE_PANIC_NOTIFIER_H,include/linux/panic_notifier.h,panic_notifier_list)
$(call hwbp-probe,HAVE_TASK_KRETPROBES,include/linux/sched.h,kretprobe_instances)
$(call hwbp-probe,HAVE_DO_EL1_BRK64,arch/arm64/include/asm/exception.h,do_el1_brk64)

# Before 5.18 the kernel is built as C89.
ccflags-y += $(if $(filter -std=gnu89,$(KBUILD_CFLAGS)),-std=gnu11)
