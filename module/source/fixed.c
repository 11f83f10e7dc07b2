// SPDX-License-Identifier: GPL-2.0
/* The fixed source: a symbol or an address, which stays put unless its driver moves it. */
#include "source.h"

static int fixed_resolve(struct hwbp_source *source, struct hwbp_refusal *why)
{
	struct hwbp_target found;
	struct hwbp_span range;
	int ret = hwbp_target_resolve(source->spec, &found, why);

	if (ret)
		return ret;
	source->target = found;
	range = (struct hwbp_span) { found.addr, found.len, hwbp_access_to_trap(source->spec) };
	hwbp_binding_set(&source->objects->binding, &range, found.percpu);
	return 0;
}

static int fixed_move(struct hwbp_source *source, unsigned long addr)
{
	struct hwbp_binding *binding = &source->objects->binding;
	int ret = -EINVAL;

	/* The checks of an instruction sleep, and a name may be resolved again at any time. */
	if (source->spec->symbol[0] || binding->access == HWBP_ACCESS_X || binding->percpu)
		return -EOPNOTSUPP;
	addr = hwbp_arch_untag(addr);
	guard(hwbp_exceptions)();
	if (!addr || (hwbp_is_kernel_memory(addr, binding->len) && hwbp_may_bind(binding, addr)))
		ret = hwbp_binding_move(binding, addr);
	return ret;
}

const struct hwbp_source_ops hwbp_fixed_source = {
	.size = sizeof(struct hwbp_source),
	.resolve = fixed_resolve,
	.move = fixed_move,
};
