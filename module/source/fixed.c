// SPDX-License-Identifier: GPL-2.0
/* The fixed source: a symbol or an address, which stays put unless its driver moves it. */
#include <linux/mm.h>
#include <trace/events/percpu.h>
#include "kernel/compat/slab.h"
#include "source.h"

#define HAS_KASAN	IS_ENABLED(CONFIG_KASAN_GENERIC)	/* its memset() is a wrapper */

static struct hwbp_span percpu_allocator;
static unsigned long clear;	/* the memset() that it calls */

/* percpu: ends when its memory gets its next owner. A free does not tell how much goes. */
static void percpu_taken(void *data, HWBP_PERCPU_TRACE_ARGS)
{
	const struct hwbp_span area = { (__force unsigned long)ptr, size };
	struct hwbp_source *source = data;

	if (hwbp_is_within(area, source->target.addr))
		WRITE_ONCE(source->ended, true);
}

static_assert(hwbp_probe_fits(percpu_alloc_percpu, percpu_taken));

/* Before its tracepoint, and without one too, the allocator clears each copy for the next owner. */
static bool percpu_is_hit(const struct hwbp_source *source, const struct hwbp_binding *binding,
			  const struct hwbp_span *at, unsigned long pc, const struct pt_regs *regs)
{
	unsigned long from[3] = { hwbp_arch_link(regs) };
	int i = HAS_KASAN ? hwbp_unwind(regs, pc, from + 1, 2) : 0;

	for (; HWBP_FOLLOWS_OBJECTS && i >= 0 && !hwbp_is_within(percpu_allocator, pc); i--)
		if (hwbp_is_within(percpu_allocator, from[i]) && hwbp_arch_callee(from[i]) == clear)
			WRITE_ONCE(binding->source->ended, true);
	return !READ_ONCE(source->ended) && at->access & source->spec->access;
}

static int fixed_resolve(struct hwbp_source *source, struct hwbp_refusal *why)
{
	static const struct hwbp_probe probes[] = { { "percpu_alloc_percpu", percpu_taken }, {} };
	static const struct hwbp_binding_calls calls = { .is_hit = percpu_is_hit };
	struct hwbp_target found;
	struct hwbp_span range;
	int ret = hwbp_target_resolve(source->spec, &found, why);

	if (ret)
		return ret;
	source->target = found;
	range = (struct hwbp_span) { found.addr, found.len, hwbp_access_to_trap(source->spec) };
	if (HWBP_FOLLOWS_OBJECTS && source->spec->base == HWBP_BASE_PERCPU) {
		percpu_allocator = hwbp_symbol_span(hwbp_kernel_symbol_once(HWBP_PERCPU_ALLOCATOR));
		clear = HAS_KASAN && IS_ENABLED(CONFIG_CC_HAS_KASAN_MEMINTRINSIC_PREFIX) ?
			hwbp_kernel_symbol_once("__asan_memset") : hwbp_kernel_symbol("memset");
		source->probes = IS_ENABLED(CONFIG_TRACING) ? probes : NULL;
		source->objects->binding.calls = &calls;
		range.access |= source->probes ? 0 : HWBP_ACCESS_W;
	}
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
