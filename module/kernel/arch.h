/* SPDX-License-Identifier: GPL-2.0 */
/* What every layer may ask of the architecture. slot/port_ops.h has the rest of a port. */
#ifndef HWBP_KERNEL_ARCH_H
#define HWBP_KERNEL_ARCH_H

/*
 * "Exceptions off" means: on the CPU concerned, in the handler or between hwbp_exceptions_off() and
 * hwbp_exceptions_restore(), so that neither an interrupt nor a hit can intervene.
 *
 * The port's own header defines:
 *
 * HWBP_ARCH_INSN_ALIGN		the alignment of an instruction
 * HWBP_ARCH_PIECES_MAX		the most slots that one binding needs
 * HWBP_ARCH_ENTRY_COUNT	what the debug exception adds to preempt_count()
 * HWBP_ARCH_TELLS_READS	whether a hit says if it was a read or a write
 * HWBP_ARCH_NO_GUARD		why stock perf needs no guard, if it needs none
 * HWBP_ARCH_HAS_MASKS		if one slot can cover an aligned power of two: see slot/cover.h
 * HWBP_ARCH_FOLLOWS_OBJECTS	if it has all that sources need, beyond a fixed address
 * HWBP_ARCH_STACK_ROOTS	for `caller`, if it has that: the functions in which stacks end
 * hwbp_arch_link()		with that: the link register
 * HWBP_ARCH_SAVED_REGS		for record=regs, if it has that: how many words of pt_regs
 * HWBP_ARCH_STATE_REGS		how many words of pt_regs show progress, for a deferred re-arm
 * hwbp_arch_is_interruptible()	can an interrupt come between the return to them and the access?
 * struct hwbp_origin		has `struct pt_regs regs`: see hwbp_arch_origin()
 * struct hwbp_port_binding	what the port keeps for each binding on each CPU
 * hwbp_arch_untag()		strips a kernel pointer's tag
 * hwbp_arch_may_program()	exceptions off: would a write to the debug registers last?
 * hwbp_exceptions_off(), hwbp_exceptions_restore(), and their struct hwbp_irqflags
 */
#include "port.h"
#include "compat/cleanup.h"

#define HWBP_HAS_MASKS		__is_defined(HWBP_ARCH_HAS_MASKS)
#define HWBP_FOLLOWS_OBJECTS	__is_defined(HWBP_ARCH_FOLLOWS_OBJECTS)

DEFINE_LOCK_GUARD_0(hwbp_exceptions, hwbp_exceptions_off(&_T->irqflags),
		    hwbp_exceptions_restore(&_T->irqflags), struct hwbp_irqflags irqflags)

/* A port whose kernel restricts indirect calls returns a stand-in for @function, or NULL. */
#ifndef hwbp_arch_callable
#define hwbp_arch_callable(function) (function)
#endif

/* Called in the handler, just before panic(). */
#ifndef hwbp_arch_before_panic
static inline void hwbp_arch_before_panic(void) {}
#endif

/* Can an interrupt come while the kernel looks for the slot that was hit? */
#ifndef HWBP_ARCH_SEARCH_IS_OPEN
#define HWBP_ARCH_SEARCH_IS_OPEN	false
#endif

#ifndef HWBP_ARCH_STACK_ROOTS
#define HWBP_ARCH_STACK_ROOTS		""
static inline unsigned long hwbp_arch_link(const struct pt_regs *regs) { return 0; }
#endif

#ifndef HWBP_ARCH_SAVED_REGS
#define HWBP_ARCH_SAVED_REGS		0
#endif

/* False only for an address that is not in the linear map. */
#ifndef hwbp_arch_may_be_linear
static inline bool hwbp_arch_may_be_linear(unsigned long addr) { return true; }
#endif

/* Any context. */
bool hwbp_arch_is_mapped(unsigned long addr);

/* Exceptions off. Read at most HWBP_VALUE_MAX bytes. False if they are not mapped RAM. */
bool hwbp_arch_peek(unsigned long addr, unsigned int size, struct hwbp_value *value);

/* The same for at most 8 bytes. Returns @otherwise if they cannot be read. */
static __always_inline u64 hwbp_peek(unsigned long addr, unsigned int size, u64 otherwise)
{
	struct hwbp_value value;

	return hwbp_arch_peek(addr, size, &value) ? value.word[0] : otherwise;
}

#endif
