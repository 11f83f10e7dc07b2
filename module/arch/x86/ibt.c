// SPDX-License-Identifier: GPL-2.0
/*
 * Calling unexported functions under indirect branch tracking. The kernel removes the ENDBR of each
 * function whose address it never takes, and a call through a pointer to one is then fatal. So we
 * hand out a pointer to a relay, which makes a direct call.
 *
 * This is done whether or not the CPU enforces IBT, so that it is tested on those that do not.
 */
#include "kernel/compat/core.h"
#include "slot/port_ops.h"

#ifdef CONFIG_X86_KERNEL_IBT

#include <linux/mutex.h>
#include <linux/static_call.h>
#include <asm/ibt.h>

/* It passes on all the registers that can hold arguments, and the result. */
typedef long relay_fn(long a, long b, long c, long d, long e, long f);

#define FOR_EACH_RELAY(DO)								\
	DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8) DO(9) DO(10) DO(11)	\
	DO(12) DO(13) DO(14) DO(15)

#define DEFINE_RELAY(n)									\
	DEFINE_STATIC_CALL_NULL(hwbp_relayed_##n, relay_fn);				\
	static long relay_##n(long a, long b, long c, long d, long e, long f)		\
	{										\
		return static_call(hwbp_relayed_##n)(a, b, c, d, e, f);			\
	}										\
	static void aim_##n(void *function)						\
	{										\
		static_call_update(hwbp_relayed_##n, (relay_fn *)function);		\
	}

#define LIST_RELAY(n)	{ relay_##n, aim_##n },

FOR_EACH_RELAY(DEFINE_RELAY)

/* The lock guards each @function, which is set once. */
static DEFINE_MUTEX(relays_lock);
static struct relay {
	relay_fn *entry;
	void (*aim)(void *function);
	relay_fn *function;
} relays[] = { FOR_EACH_RELAY(LIST_RELAY) };

static void *relay_to(relay_fn *function)
{
	struct relay *relay;

	for (relay = relays; relay < relays + ARRAY_SIZE(relays); relay++) {
		if (!relay->function) {
			relay->function = function;
			relay->aim(function);
		}
		if (relay->function == function)
			return relay->entry;
	}
	pr_err("cannot call %ps(): all relays are in use\n", function);
	return NULL;
}

void *hwbp_arch_callable(void *function)
{
	if (*(const u32 *)function == gen_endbr())
		return function;
	/* Our callers check the type that precedes their target, and a relay has only one. */
	if (HWBP_HAS_CFI) {
		pr_err("cannot call %ps(): build the kernel without X86_KERNEL_IBT, or without CFI\n",
		       function);
		return NULL;
	}
	guard(mutex)(&relays_lock);
	return relay_to(function);
}

#endif
