// SPDX-License-Identifier: GPL-2.0
/* Keeping kprobes out of some functions until unload. That rules out NOKPROBE_SYMBOL(). */
#include <linux/kprobes.h>
#include "parts.h"

/*
 * The blacklist and its mutex may have no symbols. So make the functions this module's own entries,
 * and announce the module to kprobes again. The kernel takes them off when the module goes.
 */
int hwbp_ban_kprobes(const struct hwbp_text_set *set)
{
#ifdef CONFIG_KPROBES
	static unsigned long starts[2 * HWBP_TEXT_SET_RANGES];
	bool (*listed)(unsigned long addr) = hwbp_needed_function("within_kprobe_blacklist");
	struct kprobe *(*find)(void *addr) = hwbp_needed_function("get_kprobe");
	notifier_fn_t notify = hwbp_needed_function("kprobes_module_callback");
	const struct hwbp_text_set_range *at, *end = set->range + set->count;
	unsigned long pc, probed = 0;
	void (*settle)(void);

	if (!listed || !find || !notify)
		return -ENOENT;
	/* Leave out the kernel's own entries, which it would take off too. */
	THIS_MODULE->kprobe_blacklist = starts;
	THIS_MODULE->num_kprobe_blacklist = 0;
	for (at = set->range; at < end; at++)
		for (pc = at->start; pc < at->end; pc += hwbp_symbol_size(pc) ?: at->end - pc)
			if (!listed(pc) && THIS_MODULE->num_kprobe_blacklist < ARRAY_SIZE(starts))
				starts[THIS_MODULE->num_kprobe_blacklist++] = pc;
	notify(NULL, MODULE_STATE_COMING, THIS_MODULE);
	/* An optimized kprobe outlives its removal. */
	settle = hwbp_kernel_function("wait_for_kprobe_optimizer");
	if (settle)
		settle();
	scoped_guard(rcu)
		for (at = set->range; at < end; at++)
			for (pc = at->start; pc < at->end; pc++)
				if (find((void *)pc))
					probed = pc;
	if (probed) {
		pr_err("remove the kprobe at %pS, on the way to the handler\n", (void *)probed);
		return -EBUSY;
	}
#endif
	return 0;
}
