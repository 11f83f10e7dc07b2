// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/kprobes.h>

#include "kernel/symbol.h"
#include "routines.h"

void hwbp_routines_add_range(struct hwbp_routines *routines, unsigned long start,
			     unsigned long size)
{
	if (start && !WARN_ON_ONCE(routines->count == HWBP_ROUTINES_MAX))
		routines->at[routines->count++] = (struct hwbp_routine) { start, size };
}

static bool routines_found(const struct hwbp_symbol *symbol, void *routines)
{
	hwbp_routines_add_range(routines, symbol->addr, 0);
	return false;
}

void hwbp_routines_add(struct hwbp_routines *routines, const char * const *names)
{
	static const char * const suffixes[] = { "", ".part.0", ".constprop.0", ".isra.0" };
	unsigned int i, first = routines->count;
	char clone[64];

	for (; *names; names++) {
		for (i = 0; i < ARRAY_SIZE(suffixes); i++) {
			snprintf(clone, sizeof(clone), "%s%s", *names, suffixes[i]);
			hwbp_kernel_symbols_each(clone, routines_found, routines);
		}
	}
	for (i = first; i < routines->count; i++)
		routines->at[i].size = hwbp_symbol_size(routines->at[i].start);
}

void hwbp_routines_add_section(struct hwbp_routines *routines, const char *start, const char *end)
{
	unsigned long first = hwbp_kernel_symbol(start);

	hwbp_routines_add_range(routines, first, hwbp_kernel_symbol(end) - first);
}

bool hwbp_routines_contain(const struct hwbp_routines *routines, unsigned long pc)
{
	unsigned int i;

	for (i = 0; i < routines->count; i++)
		if (pc - routines->at[i].start < routines->at[i].size)
			return true;
	return false;
}

/*
 * The blacklist and its mutex may have no symbols. So make the functions this module's own entries,
 * and announce the module to kprobes again. The kernel takes them off when the module goes.
 */
int hwbp_routines_ban_kprobes(const struct hwbp_routines *routines)
{
#ifdef CONFIG_KPROBES
	static unsigned long starts[HWBP_ROUTINES_MAX];
	bool (*listed)(unsigned long addr) = hwbp_needed_function("within_kprobe_blacklist");
	struct kprobe *(*find)(void *addr) = hwbp_needed_function("get_kprobe");
	notifier_fn_t notify = hwbp_needed_function("kprobes_module_callback");
	const struct hwbp_routine *at, *end = routines->at + routines->count;
	unsigned long pc, probed = 0;
	void (*settle)(void);

	if (!listed || !find || !notify)
		return -ENOENT;

	/* Leave out the kernel's own entries, which it would take off too. */
	THIS_MODULE->kprobe_blacklist = starts;
	THIS_MODULE->num_kprobe_blacklist = 0;
	for (at = routines->at; at < end; at++)
		if (!listed(at->start))
			starts[THIS_MODULE->num_kprobe_blacklist++] = at->start;
	notify(NULL, MODULE_STATE_COMING, THIS_MODULE);

	/* An optimized kprobe outlives its removal. */
	settle = hwbp_kernel_function("wait_for_kprobe_optimizer");
	if (settle)
		settle();
	rcu_read_lock();
	for (at = routines->at; at < end; at++)
		for (pc = at->start; pc < at->start + at->size; pc++)
			if (find((void *)pc))
				probed = pc;
	rcu_read_unlock();
	if (probed) {
		pr_err("remove the kprobe at %pS, on the way to the handler\n", (void *)probed);
		return -EBUSY;
	}
#endif
	return 0;
}
