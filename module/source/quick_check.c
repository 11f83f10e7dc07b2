// SPDX-License-Identifier: GPL-2.0
/*
 * What must not be watched. The handler applies these rules to each address that a binding moves
 * to, and check.c applies them to a watch that is added.
 */
#include <linux/mm.h>
#include "hit/account.h"
#include "kernel/compat/symbol.h"
#include "kernel/locks.h"
#include "kernel/places.h"
#include "kernel/slab_cache.h"
#include "check.h"

/* A port may have rules of its own for a move. Exceptions off. */
#ifndef hwbp_arch_may_watch
static bool hwbp_arch_may_watch(const struct hwbp_span *span) { return true; }
#endif

/* A cover may be this many times its range, or else a page. */
#define WASTE_MAX	4

/*
 * There a slot is live for a moment with no handler, and a step that ends on it never would. Each
 * of these may be inlined into the next, but not the last two, which perf calls through pointers.
 */
static const char installer_names[] =
	"hw_breakpoint_slot_setup+hw_breakpoint_control+arch_uninstall_hw_breakpoint"
#ifdef CONFIG_LTO
	"+arch_install_hw_breakpoint+hw_breakpoint_add+hw_breakpoint_del"
#endif
	;

/* Found before the first breakpoint is accepted, and constant from then on. */
static struct hwbp_text_set installers;

/* Most addresses are outside these, and need no closer look. */
static struct hwbp_span around_percpu __ro_after_init, around_module __ro_after_init;

static __always_inline bool overlap(const struct hwbp_span *a, struct hwbp_span b)
{
	return a->addr - b.addr < b.size || b.addr - a->addr < a->size;
}

bool hwbp_covers_module(const struct hwbp_span *span, const struct module *mod)
{
	unsigned long percpu, size = hwbp_module_percpu(mod, &percpu);
	unsigned int i;

	for (i = 0; i < HWBP_MODULE_PARTS; i++) {
		const struct hwbp_span part = hwbp_module_part(mod, i);

		if (hwbp_span_covers(span, part.addr, part.size))
			return true;
	}
	return hwbp_covers_percpu(span, percpu, size);
}

__always_inline enum hwbp_ban hwbp_data_ban(const struct hwbp_span *span,
					    bool (*has_thread_info)(const struct hwbp_span *span))
{
	const bool near_percpu = overlap(span, around_percpu);

	if ((near_percpu || overlap(span, around_module)) && hwbp_covers_module(span, THIS_MODULE))
		return HWBP_BAN_HWBP;
	if (has_thread_info(span))
		return HWBP_BAN_THREAD_INFO;
	/* Among the kernel's own per-CPU data is all that exceptions keep track of. */
	return near_percpu && hwbp_covers_kernel_percpu(span) ? HWBP_BAN_PERCPU : HWBP_BAN_NONE;
}

enum hwbp_ban hwbp_code_ban(unsigned long addr)
{
	if (hwbp_is_within(hwbp_module_part(THIS_MODULE, HWBP_MODULE_TEXT), addr))
		return HWBP_BAN_HWBP;
	if (hwbp_is_within(hwbp_sections.entry, addr))
		return HWBP_BAN_ENTRY;
	if (hwbp_is_within(hwbp_sections.bare, addr) || hwbp_is_within(hwbp_sections.idle, addr))
		return HWBP_BAN_NOINSTR;
	return hwbp_text_set_has(&installers, addr) ? HWBP_BAN_INSTALLER : HWBP_BAN_NONE;
}

static unsigned long peek_group_leader(unsigned long task)
{
	const unsigned long place = task + offsetof(struct task_struct, group_leader);

	return hwbp_is_user_address(place) ? 0 : hwbp_arch_untag(hwbp_peek(place, sizeof(long), 0));
}

/* Tasks are too many to search. But one's group leader is its own, and lies in the same cache. */
static noinline bool is_in_thread_info(unsigned long addr)
{
	unsigned long task = round_down(addr, __alignof__(struct task_struct));
	unsigned long leader;

	if (addr - task >= sizeof(struct thread_info))
		return false;
	leader = peek_group_leader(task);
	return leader && peek_group_leader(leader) == leader &&
	       (!hwbp_slab_cache_word || !virt_addr_valid((void *)task) ||
		!virt_addr_valid((void *)leader) ||
		hwbp_slab_cache_of((void *)task) == hwbp_slab_cache_of((void *)leader));
}

/* All tasks but the first are in the linear map. Of a range, only the ends are looked at. */
static __always_inline bool seems_thread_info(const struct hwbp_span *span)
{
	const unsigned long addr = span->addr, last = addr + span->size - 1;
	const unsigned long first = (unsigned long)task_thread_info(&init_task);

	return overlap(span, (struct hwbp_span) { first, sizeof(struct thread_info) }) ||
	       (hwbp_arch_may_be_linear(addr) &&
		(is_in_thread_info(addr) ||
		 ((addr ^ last) >= __alignof__(struct task_struct) && is_in_thread_info(last))));
}

bool hwbp_may_bind(const struct hwbp_binding *binding, unsigned long addr)
{
	struct hwbp_span cover = { addr, binding->len, binding->access };

	if (unlikely(binding->masked)) {
		cover = hwbp_binding_extent(binding, addr);
		if (!cover.size ||
		    (cover.size > PAGE_SIZE && cover.size / WASTE_MAX > binding->len))
			return false;
	}
	return !hwbp_data_ban(&cover, seems_thread_info) && hwbp_arch_may_watch(&cover);
}

/* Not at load, since on older kernels it goes through all the symbols. Some may be missing. */
void hwbp_find_installers(void)
{
	static struct hwbp_refusal why;
	static bool done;

	lockdep_assert_held(&hwbp_commands_mutex);
	if (!done)
		hwbp_functions_resolve(installer_names, 0, &installers, &why);
	done = true;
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
