// SPDX-License-Identifier: GPL-2.0
/* What is at an address, and what POWER cannot watch. */
#include <linux/mm.h>
#include <linux/vmalloc.h>
#include <asm/debug.h>
#include <asm/paca.h>
#include "arch/trap_after/handler.h"
#include "kernel/places.h"

/* ioremap() has a region of its own, just below the array of struct page. */
static bool is_io(unsigned long addr)
{
	return addr >= KERN_IO_START && addr < (unsigned long)vmemmap;
}

bool hwbp_port_is_ram(unsigned long addr)
{
	const struct page *page = (const struct page *)addr;

	if (addr < VMALLOC_START)
		return virt_addr_valid(addr);
	if (is_vmalloc_addr((const void *)addr))
		page = vmalloc_to_page((const void *)addr);
	return page >= vmemmap && pfn_valid(page_to_pfn(page));
}

bool hwbp_arch_is_mapped(unsigned long addr)
{
	return is_io(addr) || hwbp_port_is_ram(addr);
}

static bool covers_task(const struct hwbp_span *span, struct task_struct *task)
{
	return hwbp_covers_rcu_nesting(span, task) || hwbp_covers_stack(span, task) ||
	       hwbp_span_covers_object(span, task->thread.trap_nr);
}

/* @name is an array with a stack for each CPU. */
static bool covers_irq_stack(const struct hwbp_span *span, const char *name)
{
	const unsigned long *stacks = (const unsigned long *)hwbp_kernel_symbol(name);
	bool found = false;
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		found |= stacks && hwbp_span_covers(span, stacks[cpu], THREAD_SIZE);
	return found;
}

/* The slot stays on until the kernel is well into its handler, where a hit would recurse. */
static bool is_used_by_exception(const struct hwbp_span *span)
{
	static const char * const variables[] = {
		"die_chain", "hw_breakpoint_exceptions_nb", "kprobe_exceptions_nb",
		"dawr_force_enable", "ppc_md",
	};
	bool found = hwbp_any_task(span, covers_task) || covers_irq_stack(span, "hardirq_ctx") ||
		     covers_irq_stack(span, "softirq_ctx");
	unsigned int i;

	for_each_possible_cpu(i) {
		found |= hwbp_span_covers_object(span, *paca_ptrs[i]);
		found |= hwbp_written &&
			 hwbp_span_covers(span, (unsigned long)per_cpu_ptr(hwbp_written, i),
					  HBP_NUM_MAX * sizeof(struct arch_hw_breakpoint));
	}
	for (i = 0; i < ARRAY_SIZE(variables); i++) {
		unsigned long addr = hwbp_kernel_symbol(variables[i]);

		found |= addr && hwbp_span_covers(span, addr, hwbp_symbol_size(addr));
	}
	return found;
}

int hwbp_arch_check(const struct hwbp_spec *spec, unsigned long addr, struct hwbp_refusal *why)
{
	/* The slot matches whole doublewords. Without a length, a watch has at most 8 bytes. */
	unsigned long start = round_down(addr, sizeof(u64));
	const struct hwbp_span span = {
		start, round_up(addr + (spec->len ?: sizeof(u64)), sizeof(u64)) - start
	};

	if (spec->access == HWBP_ACCESS_X)
		return hwbp_refuse(why, -EOPNOTSUPP, spec->column.access, "use a kprobe",
				   "POWER has no execution breakpoints in perf");
	if (!ppc_breakpoint_available())
		return hwbp_refuse(why, -ENODEV, spec->column.target,
				   "write Y to powerpc/dawr_enable_dangerous in debugfs, if you accept that a watchpoint on cache-inhibited memory can then stop the machine",
				   "this CPU has no slot: on POWER9 the kernel keeps the DAWR off");
	if (is_io(addr))
		return hwbp_refuse(why, -EINVAL, spec->column.target, "watch a variable in RAM",
				   "0x%lx is device memory, where a hit can stop a POWER9", addr);
	if (is_used_by_exception(&span))
		return hwbp_refuse(why, -EINVAL, spec->column.target,
				   "watch data that exception entry does not use",
				   "0x%lx is on a kernel stack, or in other data that the watchpoint's own exception uses",
				   addr);
	return 0;
}
