/* SPDX-License-Identifier: GPL-2.0 */
/* This CPU's breakpoint and watchpoint registers. Preemption must be off. */
#ifndef HWBP_ARM64_DEBUG_REGS_H
#define HWBP_ARM64_DEBUG_REGS_H

#include "arch/trap_before/program.h"
#include "cores.h"

#define HWBP_CTRL_ENABLE	BIT(0)
#define HWBP_CTRL_UNSEEN	0
#define HWBP_CTRL_EL0		BIT(2)
#define HWBP_CTRL_MASK_SHIFT	24
#define HWBP_CTRL_MASK		GENMASK(28, HWBP_CTRL_MASK_SHIFT)
#define HWBP_CTRL_BYTE(n)	BIT(5 + (n))
#define HWBP_WATCH_GRANULE	8UL	/* a watchpoint selects bytes of one aligned doubleword */

/* A set of slots is a word with a bit for each. */
#define hwbp_for_each_slot(slot, set)					\
	for (unsigned long __left = (set);				\
	     __left && ((slot) = __ffs(__left), true); __left &= __left - 1)

extern unsigned int hwbp_slot_counts[HWBP_SLOT_TYPES];

/* A register's number is part of the opcode, so each access by number tries them in turn. */
#define HWBP_EACH_SLOT(X, ...) do {							\
	X(0, __VA_ARGS__); X(1, __VA_ARGS__); X(2, __VA_ARGS__); X(3, __VA_ARGS__);	\
	X(4, __VA_ARGS__); X(5, __VA_ARGS__); X(6, __VA_ARGS__); X(7, __VA_ARGS__);	\
	X(8, __VA_ARGS__); X(9, __VA_ARGS__); X(10, __VA_ARGS__); X(11, __VA_ARGS__);	\
	X(12, __VA_ARGS__); X(13, __VA_ARGS__); X(14, __VA_ARGS__); X(15, __VA_ARGS__);	\
} while (0)

#define HWBP_READ_IF(n, reg) do {							\
	if (slot == (n))								\
		return read_sysreg(dbg##reg##n##_el1);					\
} while (0)

#define HWBP_WRITE_IF(n, reg) do {							\
	if (slot == (n)) {								\
		write_sysreg(value, dbg##reg##n##_el1);					\
		return;									\
	}										\
} while (0)

#define HWBP_DEFINE_ACCESSORS(reg)							\
static __always_inline u64 hwbp_read_##reg(unsigned int slot)				\
{											\
	HWBP_EACH_SLOT(HWBP_READ_IF, reg);						\
	return 0;									\
}											\
											\
static __always_inline void hwbp_write_##reg(unsigned int slot, u64 value)		\
{											\
	HWBP_EACH_SLOT(HWBP_WRITE_IF, reg);						\
}

HWBP_DEFINE_ACCESSORS(bvr)
HWBP_DEFINE_ACCESSORS(bcr)
HWBP_DEFINE_ACCESSORS(wvr)
HWBP_DEFINE_ACCESSORS(wcr)

static __always_inline u64 hwbp_read_value(enum hwbp_slot_type type, unsigned int slot)
{
	return type == HWBP_SLOT_CODE ? hwbp_read_bvr(slot) : hwbp_read_wvr(slot);
}

static __always_inline u32 hwbp_read_ctrl(enum hwbp_slot_type type, unsigned int slot)
{
	return type == HWBP_SLOT_CODE ? hwbp_read_bcr(slot) : hwbp_read_wcr(slot);
}

/* A write takes effect at the next context synchronisation, such as the exception return. */
static __always_inline void hwbp_write_value(enum hwbp_slot_type type, unsigned int slot, u64 value)
{
	if (type == HWBP_SLOT_CODE)
		hwbp_write_bvr(slot, value);
	else
		hwbp_write_wvr(slot, value);
}

static __always_inline void hwbp_write_ctrl(enum hwbp_slot_type type, unsigned int slot, u32 ctrl)
{
	if (type == HWBP_SLOT_CODE)
		hwbp_write_bcr(slot, ctrl);
	else
		hwbp_write_wcr(slot, ctrl);
}

/* Leaves a slot that is not in use alone. Returns true if the bit changed. */
static __always_inline bool hwbp_set_enabled(enum hwbp_slot_type type, unsigned int slot,
					     bool enabled)
{
	u32 ctrl = hwbp_read_ctrl(type, slot);

	if (!hwbp_ctrl_is_in_use(ctrl) || !!(ctrl & HWBP_CTRL_ENABLE) == enabled)
		return false;
	hwbp_write_ctrl(type, slot, ctrl ^ HWBP_CTRL_ENABLE);
	return true;
}

/* Every CPU has two of each kind. perf clears only the control register of a slot that it frees. */
#define HWBP_SCAN_SLOT(n, value, ctrl) do {						\
	if ((n) >= 2 && (n) == size)							\
		return set;								\
	if (read_sysreg(dbg##value##n##_el1) - first <= last - first &&			\
	    hwbp_ctrl_is_in_use(read_sysreg(dbg##ctrl##n##_el1)))			\
		set |= BIT(n);								\
} while (0)

#define HWBP_DEFINE_SCAN(name, type, value, ctrl)					\
static __always_inline unsigned long							\
__hwbp_##name##_within(unsigned long first, unsigned long last)				\
{											\
	unsigned int size = hwbp_slot_counts[type];					\
	unsigned long set = 0;								\
											\
	HWBP_EACH_SLOT(HWBP_SCAN_SLOT, value, ctrl);					\
	return set;									\
}

HWBP_DEFINE_SCAN(breakpoints, HWBP_SLOT_CODE, bvr, bcr)
HWBP_DEFINE_SCAN(watchpoints, HWBP_SLOT_DATA, wvr, wcr)

/* The slots in use, enabled or not, whose address lies in [@first, @last]. */
unsigned long hwbp_slots_within(enum hwbp_slot_type type, unsigned long first, unsigned long last);

/* The aligned bytes that the slot of @event selects from. */
static inline unsigned int hwbp_granule_of(const struct perf_event *event)
{
	return hwbp_type_of(event) == HWBP_SLOT_CODE ? HWBP_ARCH_INSN_ALIGN : HWBP_WATCH_GRANULE;
}

/* The bytes that the watchpoint of @event selects now. */
static inline struct hwbp_span hwbp_selected_by(const struct perf_event *event)
{
	const struct arch_hw_breakpoint *info = &event->hw.info;
	unsigned int order = hwbp_ctrl_order(info->ctrl);

	return (struct hwbp_span) {
		info->address + __ffs(info->ctrl.len),
		order ? BIT(order) : hweight8(info->ctrl.len), info->ctrl.type
	};
}

/* Does this CPU take debug exceptions in the kernel at all? */
bool hwbp_debug_is_on(void);
#define hwbp_regs_are_readable()	true

#endif
