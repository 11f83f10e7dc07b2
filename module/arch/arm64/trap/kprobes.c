// SPDX-License-Identifier: GPL-2.0
/*
 * Instructions under a kprobe. The probe puts a BRK in their place, and runs a copy elsewhere with
 * debug exceptions masked. No watchpoint sees that copy, and no step gets past the BRK.
 */
#include <linux/kprobes.h>

#include <asm/debug-monitors.h>

#include "hit/deliver.h"
#include "hit/gap.h"
#include "kernel/compat/kprobes.h"
#include "kernel/symbol.h"
#include "tap.h"
#include "trap.h"

#define KPROBE_ESR	((unsigned long)ESR_ELx_EC_BRK64 << ESR_ELx_EC_SHIFT | ESR_ELx_IL | \
			 KPROBES_BRK_IMM)

static unsigned long brk_handler __ro_after_init;	/* 0 without kprobes */
static struct kprobe *(*find_kprobe)(void *addr) __ro_after_init;

/*
 * Work out what the probed instruction is about to touch, and deliver the hits that its
 * watchpoints would have had. Interrupts stay masked until the copy has run.
 */
static void kprobes_on_brk(struct pt_regs *regs)
{
	struct hwbp_cpu_binding *binding;
	struct hwbp_decoded decoded;
	const struct kprobe *probe;
	struct hwbp_insn insn;

	/* With debug exceptions masked, this may be within the handler or other quiet code. */
	if (user_mode(regs) || regs->pstate & PSR_D_BIT ||
	    hlist_empty(this_cpu_ptr(&hwbp_bindings)))
		return;
	probe = find_kprobe((void *)regs->pc);
	if (!probe)
		return;

	hwbp_insn_decode(hwbp_kprobe_opcode(probe), &insn);
	hwbp_decoded_init(&decoded, &insn, regs);

	hwbp_for_each_binding(binding) {
		struct hwbp_touch touch = {};

		if (!binding->live || hwbp_binding_is_behind(binding) ||
		    !hwbp_observe_hit(&touch, binding, &decoded, regs))
			continue;

		/* We shall not be there when the store is done, or a CAS has failed. */
		binding->account->counts.blind_spots += !!(touch.access & HWBP_ACCESS_W);
		if (insn.form == HWBP_FORM_CAS && binding->access == HWBP_ACCESS_W)
			hwbp_gap_found(binding->account);
		hwbp_deliver(binding->account, HWBP_PASS_STEPPED, &touch, regs);
	}
}

static struct hwbp_tap brk_tap = { .called = kprobes_on_brk, .argument = HWBP_BRK_REGS_ARGUMENT };

void hwbp_kprobes_hook(void)
{
	hwbp_tap_attach(&brk_tap, brk_handler);
}

void hwbp_kprobes_exit(void)
{
	hwbp_tap_detach(&brk_tap);
}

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

void hwbp_kprobes_init(void)
{
	find_kprobe = IS_ENABLED(CONFIG_KPROBES) ? hwbp_kernel_function("get_kprobe") : NULL;
	if (find_kprobe)
		brk_handler = hwbp_kernel_symbol(HWBP_BRK_HANDLER);
}
