// SPDX-License-Identifier: GPL-2.0
/* A hit whose access is over. Its new value is read from memory, and its old is the last known. */
#include <linux/uaccess.h>
#include "hit/deliver.h"
#include "handler.h"

DEFINE_PER_CPU(unsigned int, hwbp_masked_depth);

bool hwbp_arch_peek(unsigned long addr, unsigned int size, struct hwbp_value *value)
{
	unsigned long last = addr + size - 1;

	*value = (struct hwbp_value) {};
	return hwbp_port_is_ram(addr) && (!((addr ^ last) & PAGE_MASK) || hwbp_port_is_ram(last)) &&
	       !copy_from_kernel_nofault(value->word, (const void *)addr, size);
}

struct hwbp_cpu_binding *hwbp_hit_binding(const struct perf_event *event, struct pt_regs *regs)
{
	struct hwbp_cpu_binding *binding;

	if (unlikely(__this_cpu_read(hwbp_masked_depth) || user_mode(regs)))
		return NULL;
	/* The slots of one that is parked or has moved follow by irq_work. */
	binding = hwbp_binding_of(event);
	return binding->live && !hwbp_binding_is_behind(binding) ? binding : NULL;
}

bool hwbp_handle_count(struct hwbp_cpu_binding *binding)
{
	struct hwbp_account *account = binding->account;

	if (hwbp_wants_info(account))
		return false;
	/* A tracer may ask for the values of the next hit. */
	hwbp_last_known_forget(account->last_known);
	hwbp_deliver_count(account, HWBP_PASS_COMPLETED);
	return true;
}

void hwbp_watchpoint_handler(struct perf_event *event, struct perf_sample_data *data,
			     struct pt_regs *regs)
{
	struct hwbp_cpu_binding *binding = hwbp_hit_binding(event, regs);
	struct hwbp_hit_info info;
	struct hwbp_span span;
	unsigned long pc;

	if (!binding || (binding->nr_events > 1 && hwbp_port_is_repeat(binding, regs)) ||
	    hwbp_handle_count(binding))
		return;
	span = (struct hwbp_span) { binding->addr, binding->len, binding->access };
	pc = hwbp_port_find_access(regs, &span);
	hwbp_hit_locate(&info, binding, pc, &span);
	hwbp_access_completed(binding, &info);
	hwbp_deliver(binding->account, HWBP_PASS_COMPLETED, &info, regs);
}

/* perf installs its own copy again. A slot is parked at address 0, where nothing is ever mapped. */
void hwbp_arch_program(struct perf_event *event, unsigned long addr, unsigned int len,
		       enum hwbp_access access)
{
	struct arch_hw_breakpoint *info = counter_arch_bp(event), wanted = *info;
	bool installed = hwbp_event_is_installed(event);

	wanted.address = len ? addr : 0;
	if (len)
		hwbp_port_set_len(&wanted, len);
	if (wanted.address == info->address && wanted.len == info->len)
		return;
	/* x86 goes by the old copy to clear its bits of DR7. */
	if (installed)
		event->pmu->del(event, 0);
	*info = wanted;
	if (installed)
		event->pmu->add(event, PERF_EF_START);
}

bool hwbp_arch_is_ptrace_event(const struct perf_event *event, const struct task_struct *task)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(task->thread.ptrace_bps); i++) {
		if (READ_ONCE(task->thread.ptrace_bps[i]) == event)
			return true;
	}
	return false;
}
