// SPDX-License-Identifier: GPL-2.0
/* The fixed source: a symbol or an address, which stays put unless its driver moves it. */
#include <linux/mm.h>
#include <trace/events/percpu.h>
#include "source.h"

/* percpu: ends when its memory is freed. The allocator has yet to drop its lock. */
static void percpu_freed(void *data, void *chunk, int offset, void __percpu *pointer)
{
	struct hwbp_source *source = data;

	if ((__force unsigned long)pointer == source->spec->object)
		WRITE_ONCE(source->ended, true);
}

static_assert(hwbp_probe_fits(percpu_free_percpu, percpu_freed));

static bool percpu_is_hit(const struct hwbp_source *source, const struct hwbp_binding *binding,
			  const struct hwbp_span *at, unsigned long pc, const struct pt_regs *regs)
{
	return !READ_ONCE(source->ended);
}

static int fixed_resolve(struct hwbp_source *source, struct hwbp_refusal *why)
{
	static const struct hwbp_probe probes[] = { { "percpu_free_percpu", percpu_freed }, {} };
	static const struct hwbp_binding_calls calls = { .is_hit = percpu_is_hit };
	struct hwbp_target found;
	struct hwbp_span range;
	int ret = hwbp_target_resolve(source->spec, &found, why);

	if (ret)
		return ret;
	if (source->spec->base == HWBP_BASE_PERCPU && IS_ENABLED(CONFIG_TRACING)) {
		source->probes = probes;
		source->objects->binding.calls = &calls;
	}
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
