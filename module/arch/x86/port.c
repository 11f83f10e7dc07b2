// SPDX-License-Identifier: GPL-2.0
/* How a watch maps to x86's debug registers, and what its exceptions mean. */
#include <linux/pgtable.h>
#include <asm/debugreg.h>
#include <asm/unwind.h>
#include "arch/trap_after/handler.h"
#include "hit/deliver.h"

/* As negative as the -1 that each exception starts with, so it too means "no system call". */
#define ORIG_AX_NUMBERED	-2UL

static DEFINE_PER_CPU(unsigned long, exceptions);

static pteval_t port_page_flags(unsigned long addr)
{
	unsigned int level;
	pte_t *pte;

	if (sign_extend64(addr, __VIRTUAL_MASK_SHIFT) != addr)
		return 0;
	pte = lookup_address(addr, &level);
	return pte ? pte_flags(ptep_get(pte)) : 0;
}

bool hwbp_arch_is_mapped(unsigned long addr)
{
	return port_page_flags(addr) & _PAGE_PRESENT;
}

/* Every memory type but write-back has one of the two cache bits set. */
bool hwbp_port_is_ram(unsigned long addr)
{
	return (port_page_flags(addr) & (_PAGE_PRESENT | _PAGE_PCD | _PAGE_PWT)) == _PAGE_PRESENT;
}

void hwbp_port_set_len(struct arch_hw_breakpoint *info, unsigned int len)
{
	static const u8 codes[] = {
		[1] = X86_BREAKPOINT_LEN_1, [2] = X86_BREAKPOINT_LEN_2,
		[4] = X86_BREAKPOINT_LEN_4, [8] = X86_BREAKPOINT_LEN_8,
	};

	/* A breakpoint's length is 1 too, and has that code. */
	info->len = codes[len];
}

int hwbp_arch_check(const struct hwbp_spec *spec, unsigned long addr, struct hwbp_refusal *why)
{
	if (spec->access == HWBP_ACCESS_R)
		return hwbp_refuse(why, -EINVAL, spec->column.access,
				   "use :rw, which sees reads and writes",
				   "x86 has no read-only watchpoints");
	return 0;
}

/* A slot covers 1, 2, 4 or 8 bytes, aligned to that size. */
unsigned int hwbp_arch_split(const struct hwbp_span *span,
			     struct hwbp_span pieces[HWBP_ARCH_PIECES_MAX])
{
	unsigned long offset, size;
	unsigned int count = 0;

	for (offset = 0; offset < span->size; offset += size) {
		size = sizeof(long);
		while (span->access != HWBP_ACCESS_X &&
		       (!IS_ALIGNED(span->addr + offset, size) || size > span->size - offset))
			size /= 2;
		pieces[count++] = (struct hwbp_span) { span->addr + offset, size, span->access };
	}
	return count;
}

/*
 * The kernel calls the handler for each slot that matched, and does not say which calls belong to
 * one exception. So the first leaves a mark in the exception's own frame.
 */
bool hwbp_port_is_repeat(struct hwbp_cpu_binding *binding, struct pt_regs *regs)
{
	if (regs->orig_ax != ORIG_AX_NUMBERED) {
		regs->orig_ax = ORIG_AX_NUMBERED;
		__this_cpu_inc(exceptions);
	}
	if (binding->port.exception == __this_cpu_read(exceptions))
		return true;
	binding->port.exception = __this_cpu_read(exceptions);
	return false;
}

/* The CPU tells neither which bytes were touched, nor how, nor by which instruction. */
unsigned long hwbp_port_find_access(const struct pt_regs *regs, struct hwbp_span *span)
{
	return regs->ip;
}

static void port_breakpoint(struct perf_event *event, struct perf_sample_data *data,
			    struct pt_regs *regs)
{
	const struct hwbp_span span = { regs->ip, 1, HWBP_ACCESS_X };
	struct hwbp_cpu_binding *binding = hwbp_hit_binding(event, regs);
	struct hwbp_hit_info info = {};
	unsigned int i;

	if (!binding || regs->ip != binding->addr || hwbp_handle_count(binding))
		return;
	hwbp_hit_locate(&info, binding, regs->ip, &span);
	for (i = 0; i < HWBP_ARGS_MAX; i++)
		info.args[i] = regs_get_kernel_argument(regs, i);
	hwbp_deliver(binding->account, HWBP_PASS_COMPLETED, &info, regs);
}

perf_overflow_handler_t hwbp_arch_handler(enum hwbp_access access)
{
	return access == HWBP_ACCESS_X ? port_breakpoint : hwbp_watchpoint_handler;
}

unsigned int hwbp_arch_slot_count(enum hwbp_slot_type type)
{
	return type == HWBP_SLOT_DATA ? HBP_NUM : 0;
}

struct hwbp_span hwbp_arch_slot_read(enum hwbp_slot_type type, unsigned int slot)
{
	static const u8 sizes[] = { 1, 2, 8, 4 };
	static const u8 accesses[4] = {
		[DR_RW_EXECUTE] = HWBP_ACCESS_X, [DR_RW_WRITE] = HWBP_ACCESS_W,
		[DR_RW_READ] = HWBP_ACCESS_RW,
	};
	unsigned long dr7, addr, control;

	get_debugreg(dr7, 7);
	if (slot >= HBP_NUM ||
	    !(dr7 >> slot * DR_ENABLE_SIZE & (DR_LOCAL_ENABLE | DR_GLOBAL_ENABLE)))
		return (struct hwbp_span) {};
	/* Two bits of type, then two of length. */
	control = dr7 >> (DR_CONTROL_SHIFT + slot * DR_CONTROL_SIZE);
	get_debugreg(addr, slot);
	return (struct hwbp_span) { addr, sizes[control >> 2 & 3], accesses[control & 3] };
}

static bool port_is_installed(struct perf_event *event)
{
	unsigned int slot;

	for (slot = 0; slot < HBP_NUM; slot++) {
		const struct hwbp_span reg = hwbp_arch_slot_read(HWBP_SLOT_DATA, slot);

		if (reg.addr == counter_arch_bp(event)->address &&
		    reg.access == event->attr.bp_type)
			return true;
	}
	return false;
}

enum hwbp_health hwbp_arch_audit(struct hwbp_cpu_binding *binding)
{
	enum hwbp_health health = HWBP_HEALTH_GOOD;
	unsigned int i;

	for (i = 0; i < binding->nr_events; i++) {
		struct perf_event *event = binding->events[i];

		if (!hwbp_event_is_installed(event))
			return HWBP_HEALTH_DEAD;
		if (port_is_installed(event))
			continue;
		event->pmu->del(event, 0);
		event->pmu->add(event, PERF_EF_START);
		if (!port_is_installed(event))
			return HWBP_HEALTH_DEAD;
		health = HWBP_HEALTH_REPAIRED;
	}
	return health;
}

void hwbp_arch_origin(struct hwbp_origin *origin, const struct pt_regs *regs, unsigned long pc)
{
	origin->regs = *regs;
}

unsigned int hwbp_arch_unwind(struct hwbp_origin *origin, unsigned long *stack, unsigned int max)
{
	struct unwind_state state;
	unsigned int depth = 0;

	for (unwind_start(&state, current, &origin->regs, NULL);
	     depth < max && !unwind_done(&state); unwind_next_frame(&state)) {
		stack[depth] = unwind_get_return_address(&state);
		if (!stack[depth])
			break;
		depth++;
	}
	return depth;
}
