// SPDX-License-Identifier: GPL-2.0
/* The checks of an address that a binding moves to. They are made in the handler, for each call. */
#include <linux/mm.h>
#include <linux/sched.h>

#include "kernel/compat/symbol.h"
#include "kernel/percpu.h"
#include "kernel/symbol.h"
#include "check.h"

/* A cover may be this many times its range, or else a page. */
#define WASTE_MAX	4

static struct hwbp_span no_breaks[3] __ro_after_init;

/* Most addresses are outside these, and need no closer look. */
static struct hwbp_span around_percpu __ro_after_init, around_module __ro_after_init;

static __always_inline bool overlap(const struct hwbp_span *a, const struct hwbp_span *b)
{
	return a->addr - b->addr < b->size || b->addr - a->addr < a->size;
}

static unsigned long peek_group_leader(unsigned long task)
{
	unsigned long place = task + offsetof(struct task_struct, group_leader);
	struct hwbp_value value;

	if (hwbp_is_user_address(place) || !hwbp_arch_peek(place, sizeof(place), &value))
		return 0;
	return hwbp_arch_untag(value.word[0]);
}

/* The list of tasks is too long to search. But a task's group leader is its own group leader. */
static noinline bool is_in_thread_info(unsigned long addr)
{
	unsigned long task = round_down(addr, __alignof__(struct task_struct));
	unsigned long leader;

	if (addr - task >= sizeof(struct thread_info))
		return false;
	leader = peek_group_leader(task);
	return leader && peek_group_leader(leader) == leader;
}

/* Within a range, only the first task is looked for. */
static noinline bool may_watch(unsigned long addr, unsigned long size)
{
	const struct hwbp_span span = { addr, size };
	const unsigned long last = addr + size - 1;

	if (hwbp_span_covers_object(&span, *task_thread_info(&init_task)))
		return false;
	/* Among the kernel's own per-CPU data is all that exceptions keep track of. */
	if (overlap(&span, &around_percpu) && hwbp_covers_kernel_percpu(&span))
		return false;
	if ((overlap(&span, &around_percpu) || overlap(&span, &around_module)) &&
	    hwbp_covers_module(&span, THIS_MODULE))
		return false;
	return !is_in_thread_info(addr) &&
	       ((addr ^ last) < __alignof__(struct task_struct) || !is_in_thread_info(last));
}

static noinline bool may_bind_masked(const struct hwbp_binding *binding, unsigned long addr)
{
	const struct hwbp_span cover = hwbp_binding_extent(binding, addr);

	return cover.size && (cover.size <= PAGE_SIZE || cover.size / WASTE_MAX <= binding->len) &&
	       may_watch(cover.addr, cover.size);
}

bool hwbp_may_bind(const struct hwbp_binding *binding, unsigned long addr)
{
	const struct hwbp_span span = { addr, binding->len };
	const struct hwbp_span first_task = { (unsigned long)&init_task, sizeof(init_task) };

	if (binding->masked)
		return may_bind_masked(binding, addr);
	/* All other tasks are in the linear map. */
	if (hwbp_arch_may_be_linear(addr) || overlap(&span, &first_task) ||
	    overlap(&span, &around_percpu) || overlap(&span, &around_module))
		return may_watch(addr, binding->len);
	return true;
}

bool hwbp_may_break(unsigned long addr)
{
	return addr - no_breaks[0].addr >= no_breaks[0].size &&
	       addr - no_breaks[1].addr >= no_breaks[1].size &&
	       addr - no_breaks[2].addr >= no_breaks[2].size && !hwbp_is_user_address(addr) &&
	       IS_ALIGNED(addr, HWBP_ARCH_INSN_ALIGN) &&
	       (addr - around_module.addr >= around_module.size ||
		!within_module(addr, THIS_MODULE));
}

static struct hwbp_span section(const char *start, const char *end)
{
	unsigned long addr = hwbp_kernel_symbol(start);

	return (struct hwbp_span) { addr, addr ? hwbp_kernel_symbol(end) - addr : 0 };
}

static void take_in(struct hwbp_span *around, unsigned long addr, unsigned long size)
{
	if (size)
		*around = hwbp_hull(around, &(struct hwbp_span) { addr, size });
}

int hwbp_quick_check_init(void)
{
	unsigned long own, own_size = hwbp_module_percpu(THIS_MODULE, &own);
	unsigned int i;

	no_breaks[0] = section("__noinstr_text_start", "__noinstr_text_end");
	no_breaks[1] = section("__cpuidle_text_start", "__cpuidle_text_end");
	no_breaks[2] = section("__entry_text_start", "__entry_text_end");

	for_each_possible_cpu(i) {
		take_in(&around_percpu, hwbp_copy_on_cpu(hwbp_kernel_percpu.addr, i),
			hwbp_kernel_percpu.size);
		take_in(&around_percpu, hwbp_copy_on_cpu(own, i), own_size);
	}
	for (i = 0; i < HWBP_MODULE_PARTS; i++) {
		const struct hwbp_span part = hwbp_module_part(THIS_MODULE, i);

		take_in(&around_module, part.addr, part.size);
	}
	return 0;
}
