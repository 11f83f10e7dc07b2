// SPDX-License-Identifier: GPL-2.0
/* The debug registers, whose accessors the kernel keeps to itself. */
#include <linux/cpu_pm.h>
#include <linux/kprobes.h>
#include <linux/percpu.h>
#include "kernel/symbol.h"
#include "debug_regs.h"

static_assert(ARM_MAX_BRP <= HWBP_SLOTS_MAX && ARM_MAX_WRP <= HWBP_SLOTS_MAX);

/* Used only on its own CPU, with interrupts off. */
struct debug_cpu {
	bool paused;			/* monitor mode is off because of us */
	bool asleep;			/* @saved is valid */
	struct {
		u32 value, ctrl;
	} saved[HWBP_SLOT_TYPES][HWBP_SLOTS_MAX];
};

static DEFINE_PER_CPU(struct debug_cpu, debug_cpu);
unsigned int hwbp_slot_counts[HWBP_SLOT_TYPES] __read_mostly;
unsigned int hwbp_watch_granule __read_mostly;

/* A register's number is part of the instruction. */
#define SLOT_CASE(access, n, op2, value)	case n: access(c0, c##n, op2, value); break
#define SLOT_SWITCH(access, slot, op2, value)						\
	do {										\
		switch (slot) {								\
		SLOT_CASE(access, 0, op2, value); SLOT_CASE(access, 1, op2, value);	\
		SLOT_CASE(access, 2, op2, value); SLOT_CASE(access, 3, op2, value);	\
		SLOT_CASE(access, 4, op2, value); SLOT_CASE(access, 5, op2, value);	\
		SLOT_CASE(access, 6, op2, value); SLOT_CASE(access, 7, op2, value);	\
		SLOT_CASE(access, 8, op2, value); SLOT_CASE(access, 9, op2, value);	\
		SLOT_CASE(access, 10, op2, value); SLOT_CASE(access, 11, op2, value);	\
		SLOT_CASE(access, 12, op2, value); SLOT_CASE(access, 13, op2, value);	\
		SLOT_CASE(access, 14, op2, value); SLOT_CASE(access, 15, op2, value);	\
		}									\
	} while (0)

u32 hwbp_read_value(enum hwbp_slot_type type, unsigned int slot)
{
	u32 value = 0;

	if (type == HWBP_SLOT_CODE)
		SLOT_SWITCH(ARM_DBG_READ, slot, ARM_OP2_BVR, value);
	else
		SLOT_SWITCH(ARM_DBG_READ, slot, ARM_OP2_WVR, value);
	return value;
}

u32 hwbp_read_ctrl(enum hwbp_slot_type type, unsigned int slot)
{
	u32 ctrl = 0;

	if (type == HWBP_SLOT_CODE)
		SLOT_SWITCH(ARM_DBG_READ, slot, ARM_OP2_BCR, ctrl);
	else
		SLOT_SWITCH(ARM_DBG_READ, slot, ARM_OP2_WCR, ctrl);
	return ctrl;
}

void hwbp_write_value(enum hwbp_slot_type type, unsigned int slot, u32 value)
{
	if (type == HWBP_SLOT_CODE)
		SLOT_SWITCH(ARM_DBG_WRITE, slot, ARM_OP2_BVR, value);
	else
		SLOT_SWITCH(ARM_DBG_WRITE, slot, ARM_OP2_WVR, value);
	isb();
}

void hwbp_write_ctrl(enum hwbp_slot_type type, unsigned int slot, u32 ctrl)
{
	if (type == HWBP_SLOT_CODE)
		SLOT_SWITCH(ARM_DBG_WRITE, slot, ARM_OP2_BCR, ctrl);
	else
		SLOT_SWITCH(ARM_DBG_WRITE, slot, ARM_OP2_WCR, ctrl);
	isb();
}

bool hwbp_set_enabled(enum hwbp_slot_type type, unsigned int slot, bool enabled)
{
	u32 ctrl = hwbp_read_ctrl(type, slot);

	if (!!(ctrl & HWBP_CTRL_ENABLE) == enabled)
		return false;
	hwbp_write_ctrl(type, slot, ctrl ^ HWBP_CTRL_ENABLE);
	return true;
}

static __always_inline u32 read_status(void)
{
	u32 dscr;

	ARM_DBG_READ(c0, c1, 0, dscr);
	return dscr;
}

static __always_inline void write_status(u32 dscr)
{
	ARM_DBG_WRITE(c0, c2, 2, dscr);
	isb();
}

bool __kprobes hwbp_monitor_pause(void)
{
	u32 dscr = read_status();

	if (!(dscr & ARM_DSCR_MDBGEN))
		return false;
	write_status(dscr & ~ARM_DSCR_MDBGEN);
	raw_cpu_ptr(&debug_cpu)->paused = true;
	return true;
}

void __kprobes hwbp_monitor_resume(bool was_on)
{
	if (!was_on)
		return;
	raw_cpu_ptr(&debug_cpu)->paused = false;
	write_status(read_status() | ARM_DSCR_MDBGEN);
}

/* If not, the debug logic may be locked or without power, and its registers undefined. */
bool hwbp_regs_are_readable(void)
{
	return raw_cpu_ptr(&debug_cpu)->paused || read_status() & ARM_DSCR_MDBGEN;
}

bool hwbp_debug_is_on(void)
{
	return hwbp_regs_are_readable() && !(read_status() & ARM_DSCR_HDBGEN);
}

void hwbp_exceptions_off(struct hwbp_irqflags *irqflags)
{
	local_irq_save(irqflags->irq);
	irqflags->monitor = hwbp_monitor_pause();
}

void hwbp_exceptions_restore(const struct hwbp_irqflags *irqflags)
{
	hwbp_monitor_resume(irqflags->monitor);
	local_irq_restore(irqflags->irq);
}

bool hwbp_arch_is_ptrace_event(const struct perf_event *event, const struct task_struct *task)
{
	unsigned int i;

	for (i = 0; i < ARM_MAX_HBP_SLOTS; i++)
		if (READ_ONCE(task->thread.debug.hbp[i]) == event)
			return true;
	return false;
}

unsigned long hwbp_slots_within(enum hwbp_slot_type type, unsigned long first, unsigned long last)
{
	unsigned long slots = 0;
	unsigned int slot;

	for (slot = 0; slot < hwbp_slot_counts[type]; slot++)
		if (hwbp_read_value(type, slot) - first <= last - first &&
		    hwbp_read_ctrl(type, slot))
			slots |= BIT(slot);
	return slots;
}

/* After a deep idle state the kernel clears every slot, and does not fill them again. */
static int debug_pm_notify(struct notifier_block *block, unsigned long action, void *unused)
{
	struct debug_cpu *cpu = this_cpu_ptr(&debug_cpu);
	bool save = action == CPU_PM_ENTER && hwbp_regs_are_readable();
	bool restore = action == CPU_PM_EXIT && cpu->asleep && hwbp_regs_are_readable();
	unsigned int type, slot;

	if (action != CPU_PM_ENTER && action != CPU_PM_ENTER_FAILED && action != CPU_PM_EXIT)
		return NOTIFY_DONE;
	for (type = 0; type < HWBP_SLOT_TYPES; type++) {
		for (slot = 0; slot < hwbp_slot_counts[type]; slot++) {
			if (save) {
				cpu->saved[type][slot].value = hwbp_read_value(type, slot);
				cpu->saved[type][slot].ctrl = hwbp_read_ctrl(type, slot);
			} else if (restore) {
				hwbp_write_value(type, slot, cpu->saved[type][slot].value);
				hwbp_write_ctrl(type, slot, cpu->saved[type][slot].ctrl);
			}
		}
	}
	cpu->asleep = save;
	return NOTIFY_OK;
}

/* It must come after the kernel's. */
static struct notifier_block debug_pm_notifier = {
	.notifier_call = debug_pm_notify,
	.priority = INT_MIN,
};

int hwbp_debug_regs_init(void)
{
	typeof(arch_get_max_wp_len) *max_len = hwbp_kernel_function("arch_get_max_wp_len");
	typeof(arch_get_debug_arch) *version = hwbp_kernel_function("arch_get_debug_arch");
	typeof(hw_breakpoint_slots) *slots = hwbp_kernel_function("hw_breakpoint_slots");

	/* The length stays 0 if the kernel gave up on the debug logic. */
	if (!max_len || !version || !slots || !max_len() || version() < ARM_DEBUG_ARCH_V7_ECP14) {
		pr_err("the kernel found no usable ARMv7 debug registers: see hw-breakpoint in dmesg\n");
		return -ENODEV;
	}
	hwbp_watch_granule = max_len();
	hwbp_slot_counts[HWBP_SLOT_DATA] = slots(TYPE_DATA);
	hwbp_slot_counts[HWBP_SLOT_CODE] = slots(TYPE_INST);
	return cpu_pm_register_notifier(&debug_pm_notifier);
}

void hwbp_debug_regs_exit(void)
{
	cpu_pm_unregister_notifier(&debug_pm_notifier);
	/* Some kernels call these notifiers under RCU, and do not wait for them. */
	synchronize_rcu();
}
