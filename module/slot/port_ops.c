// SPDX-License-Identifier: GPL-2.0
/* What a port gets where it has nothing of its own to do, and the proof of its masks. */
#include "port_ops.h"

int __weak hwbp_arch_init(void) { return 0; }
void __weak hwbp_arch_exit(void) {}
void __weak hwbp_arch_cpu_up(unsigned int cpu) {}
void __weak hwbp_arch_cpu_down(unsigned int cpu) {}
void __weak hwbp_arch_prepare(bool for_range, bool for_user) {}
void __weak hwbp_arch_bind(struct hwbp_cpu_binding *binding) {}
void __weak hwbp_arch_forget_text(void) {}
u32 __weak hwbp_arch_trap_ns(void) { return 0; }

int __weak hwbp_arch_check(const struct hwbp_spec *spec, unsigned long addr,
			   struct hwbp_refusal *why)
{
	return 0;
}

/* A slot has any bytes of one doubleword. perf silently cuts short what crosses one, or refuses. */
unsigned int __weak hwbp_arch_split(const struct hwbp_span *span,
				    struct hwbp_span pieces[HWBP_ARCH_PIECES_MAX])
{
	const unsigned long end = span->addr + span->size;
	unsigned int count = 0;
	unsigned long addr;

	for (addr = span->addr; addr != end; addr += pieces[count++].size)
		pieces[count] = (struct hwbp_span) {
			addr, min_t(unsigned long, sizeof(u64) - addr % sizeof(u64), end - addr),
			HWBP_HAS_MASKS ? hwbp_arch_cover_access(span->access) : span->access
		};
	return count;
}

bool hwbp_masks_allowed __read_mostly = true;
static DEFINE_PER_CPU(bool, masks_work);
static bool masks_ignored;

const char *hwbp_masks_trouble(void)
{
	if (!HWBP_HAS_MASKS)
		return "ranges are for arm64 only";
	if (!hwbp_masks_allowed)
		return "hwbp was loaded with masks=0";
	return READ_ONCE(masks_ignored) ? "a CPU ignores its watchpoints' address mask" : NULL;
}

static void masks_try(void *event)
{
	if (hwbp_arch_mask_works(event))
		this_cpu_write(masks_work, true);
	else
		WRITE_ONCE(masks_ignored, true);
}

bool hwbp_masks_work_on(unsigned int cpu, struct perf_event *event)
{
	if (HWBP_HAS_MASKS && !per_cpu(masks_work, cpu) && hwbp_masks_are_usable())
		smp_call_function_single(cpu, masks_try, event, true);
	return per_cpu(masks_work, cpu);
}
