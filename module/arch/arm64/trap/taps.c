// SPDX-License-Identifier: GPL-2.0
/*
 * Accesses for which the kernel calls no handler of ours. We see their debug exceptions before the
 * kernel's own handlers do, through an ftrace callback on each: a tap.
 */
#include <asm/debug-monitors.h>
#include "hit/deliver.h"
#include "kernel/compat/kprobes.h"
#include "kernel/compat/uaccess.h"
#include "kernel/tracepoints.h"
#include "trap.h"

#define WATCHPOINT_REGS_ARGUMENT	2
#define KPROBE_ESR	((unsigned long)ESR_ELx_EC_BRK64 << ESR_ELx_EC_SHIFT | ESR_ELx_IL | \
			 KPROBES_BRK_IMM)

static unsigned long brk_handler __ro_after_init;	/* 0 without kprobes */
static struct kprobe *(*find_kprobe)(void *addr) __ro_after_init;

/*
 * A kprobe puts a BRK in the place of its instruction, and runs a copy elsewhere with debug
 * exceptions masked. No watchpoint sees that copy, and no step gets past the BRK.
 *
 * Work out what the probed instruction is about to touch, and deliver the hits that its
 * watchpoints would have had. Interrupts stay masked until the copy has run.
 */
static void kprobes_on_brk(const struct hwbp_tap *tap, unsigned int nr, const unsigned long *args)
{
	struct pt_regs *regs = (struct pt_regs *)args[HWBP_BRK_REGS_ARGUMENT];
	struct hwbp_cpu_binding *binding;
	struct hwbp_decoded decoded;
	const struct kprobe *probe;
	struct hwbp_insn insn;

	/* Debug exceptions are masked within the handler, and in some other code. */
	if (user_mode(regs) || regs->pstate & PSR_D_BIT ||
	    hlist_empty(this_cpu_ptr(&hwbp_bindings)))
		return;
	probe = find_kprobe((void *)regs->pc);
	if (!probe)
		return;
	hwbp_insn_decode(hwbp_kprobe_opcode(probe), &insn);
	hwbp_decoded_init(&decoded, &insn, regs);
	hwbp_for_each_binding(binding) {
		struct hwbp_hit_info info = {};

		if (!binding->live || hwbp_binding_is_behind(binding) ||
		    !hwbp_observe_hit(&info, binding, &decoded, regs))
			continue;
		/* We shall not be there when the store is done, or a CAS has failed. */
		binding->account->counts.blind_spots += !!(info.access & HWBP_ACCESS_W);
		if (insn.form == HWBP_FORM_CAS && binding->access == HWBP_ACCESS_W)
			hwbp_gap_found(binding->account);
		hwbp_deliver(binding->account, HWBP_PASS_STEPPED, &info, regs);
	}
}

static struct hwbp_tap brk_tap = { { HWBP_BRK_HANDLER }, kprobes_on_brk };

/* Without the hook, any kprobe is suspect. Without KALLSYMS_ALL, there may always be one. */
bool hwbp_arch_kprobes_hide(void)
{
	const void *table;

	if (!IS_ENABLED(CONFIG_KPROBES) || READ_ONCE(brk_tap.is_attached))
		return false;
	table = (const void *)hwbp_kernel_symbol_once("kprobe_table");
	return !table || memchr_inv(table, 0, HWBP_KPROBE_TABLE_SIZE);
}

bool hwbp_is_kprobe(const struct hwbp_insn *insn)
{
	return insn->opcode == BRK64_OPCODE_KPROBES && brk_handler;
}

/* A breakpoint's handler runs in the same context as a BRK's. */
void hwbp_kprobe_enter(struct pt_regs *regs)
{
	hwbp_call_brk_handler((void *)brk_handler, regs, KPROBE_ESR);
}

/*
 * A MOPS copy to or from user space is one instruction with two sides. If the user's side sets off
 * a debugger's watchpoint first, the kernel calls no handler, and steps the instruction with all
 * watchpoints off: ours too. So we look at each exception before the kernel does. Where ftrace
 * cannot arrange that, perf/hook.c counts a gap.
 *
 * The same befalls a watch on user space, if one access reaches its bytes and a debugger's.
 */
static void user_copy_on_watchpoint(const struct hwbp_tap *tap, unsigned int index,
				    const unsigned long *args)
{
	struct pt_regs *regs = (struct pt_regs *)args[WATCHPOINT_REGS_ARGUMENT];
	struct hwbp_trap *trap = this_cpu_ptr(hwbp_traps);
	struct hwbp_decoded decoded;
	const struct hwbp_insn *insn;

	/* The kernel is stepping it for perf, and would give perf our exception too, for ever. */
	if (user_mode(regs) && hwbp_arch_steps_user_access())
		hwbp_user_park();
	if (user_mode(regs) || read_sysreg(far_el1) & BIT(55))
		return;
	insn = hwbp_trap_decode(trap, regs->pc);
	hwbp_decoded_init(&decoded, insn, regs);
	if (insn->form != HWBP_FORM_MOPS &&
	    !(decoded.nr_spans && ~trap->installed.ours[HWBP_SLOT_DATA] &
	      hwbp_watchpoints_near(&trap->installed, decoded.spans->addr, decoded.spans->size)))
		return;
	/* As if our side had trapped: the copy may fault, and so is deferred. */
	hwbp_bindings_follow();
	hwbp_observe_defer(&decoded, regs, true);
}

static struct hwbp_tap user_copy_tap = {
	{ "do_watchpoint", "watchpoint_handler" }, user_copy_on_watchpoint
};

void hwbp_taps_init(void)
{
	find_kprobe = IS_ENABLED(CONFIG_KPROBES) ? hwbp_kernel_function("get_kprobe") : NULL;
	if (find_kprobe)
		brk_handler = hwbp_kernel_symbol(HWBP_BRK_HANDLER);
}

void hwbp_taps_attach(bool for_user)
{
	if (brk_handler)
		hwbp_tap_attach(&brk_tap);
	if (for_user || hwbp_uaccess_has_mops())
		hwbp_tap_attach(&user_copy_tap);
	WRITE_ONCE(hwbp_user_traps_are_seen, user_copy_tap.is_attached);
}
