// SPDX-License-Identifier: GPL-2.0
/*
 * The handlers of watchpoints, and the short way past the usual hit: an aligned LDR or STR, to RAM,
 * under a slot that no other overlaps. All else goes on to watchpoint.c. Each call here is a jump,
 * so that a count needs no stack frame.
 */
#include "kernel/percpu.h"
#include "emulate_single.h"
#include "guard.h"
#include "memory.h"
#include "neighbours.h"
#include "trap.h"

/* Is the instruction of that kind, and has it been decoded before, into @insn? */
static __always_inline bool shortcut_applies(const struct hwbp_trap *trap,
					     const struct hwbp_insn *insn,
					     const struct pt_regs *regs, unsigned long *addr)
{
	if (unlikely(insn->opcode != __READ_ONCE(*(const u32 *)regs->pc) || !insn->plain ||
		     trap->step.active || trap->echo.left))
		return false;
	*addr = hwbp_insn_address(insn, regs);
	return likely(!(*addr & (insn->width - 1UL)) && !hwbp_exception_may_use(*addr, regs));
}

/* A copy with all else known to be 0 lets the compiler drop what plain accesses do not need. */
static __always_inline bool shortcut_emulate(const struct hwbp_insn *insn, enum hwbp_access access,
					     struct pt_regs *regs, unsigned long addr,
					     bool want_old, struct hwbp_emulated *result)
{
	const struct hwbp_insn plain = {
		.op = access == HWBP_ACCESS_W ? HWBP_OP_STORE : HWBP_OP_LOAD,
		.rt = insn->rt,
		.width = insn->width,
	};

	return hwbp_emulate_single(&plain, regs, addr, want_old, result);
}

/* Most hits on a filtered watch are dropped, so that must cost little more than counting. */
#define SHORTCUT_FILTERS	(HWBP_FILTER_PID | HWBP_FILTER_COMM | HWBP_FILTER_IF)

static __always_inline bool shortcut_filter(const struct hwbp_account *account, unsigned int size,
					    u64 old, u64 new)
{
	return hwbp_filter_task(account) &&
	       (!(account->filters & HWBP_FILTER_IF) ||
		hwbp_filter_words(&account->rule->condition, old, new, size));
}

static noinline void shortcut_deliver_any(struct hwbp_cpu_binding *binding, unsigned long addr,
					  const struct hwbp_insn *insn, u64 old, u64 new,
					  const struct pt_regs *regs)
{
	const struct hwbp_span span = { addr, insn->size, insn->access };
	const struct hwbp_emulated result = { { old }, { new }, insn->access };

	hwbp_watchpoint_deliver(binding, regs->pc - HWBP_INSN_SIZE, &span, &result, regs);
}

static noinline void shortcut_filter_and_keep(struct hwbp_account *account, unsigned long addr,
					      const struct hwbp_insn *insn, u64 old, u64 new,
					      const struct pt_regs *regs)
{
	const unsigned long pc = regs->pc - HWBP_INSN_SIZE;

	if (hwbp_filter_code(account, pc) && shortcut_filter(account, insn->size, old, new) &&
	    hwbp_filter_callers(account, pc, regs))
		hwbp_deliver_word(account, pc, addr, insn->size, insn->access, old, new, regs);
	else
		hwbp_deliver_filtered(account, HWBP_PASS_EMULATED);
}

static noinline void shortcut_give_up(struct perf_event *event, struct hwbp_cpu_binding *binding,
				      struct pt_regs *regs)
{
	hwbp_access_cancel(binding);
	hwbp_watchpoint_pass_own(event, regs);
}

static __always_inline void shortcut_with_values(struct perf_event *event,
						 struct hwbp_cpu_binding *binding,
						 const struct hwbp_insn *insn,
						 enum hwbp_access access, unsigned long addr,
						 bool has_mates, struct pt_regs *regs)
{
	struct hwbp_account *account = binding->account;
	struct hwbp_emulated result;
	u64 old, new;

	if (unlikely(!hwbp_access_try_begin(binding)))
		return hwbp_watchpoint_pass_own(event, regs);
	if (unlikely(!shortcut_emulate(insn, access, regs, addr, true, &result)))
		return shortcut_give_up(event, binding, regs);

	binding->unshared_traps += has_mates;
	old = result.old[0];
	new = result.new[0];
	if (unlikely((binding->last_known && insn->width != binding->len) ||
		     !hwbp_access_try_end(binding, old, new)))
		shortcut_deliver_any(binding, addr, insn, old, new, regs);
	else if (account->filters & ~SHORTCUT_FILTERS)
		shortcut_filter_and_keep(account, addr, insn, old, new, regs);
	else if (account->filters && !shortcut_filter(account, insn->width, old, new))
		hwbp_deliver_filtered(account, HWBP_PASS_EMULATED);
	else
		hwbp_deliver_word(account, regs->pc - HWBP_INSN_SIZE, addr, insn->width, access,
				  old, new, regs);
}

static __always_inline void shortcut_access(struct perf_event *event,
					    struct hwbp_cpu_binding *binding,
					    const struct hwbp_insn *insn, enum hwbp_access access,
					    unsigned long addr, bool has_mates,
					    struct pt_regs *regs)
{
	struct hwbp_account *account = binding->account;
	struct hwbp_emulated result;

	if (unlikely(!(binding->access & access) ||
		     hwbp_memory_at(addr, access) != HWBP_MEMORY_RAM))
		return hwbp_watchpoint_pass_own(event, regs);

	if (hwbp_wants_touch(account))
		return shortcut_with_values(event, binding, insn, access, addr, has_mates, regs);
	if (unlikely(!shortcut_emulate(insn, access, regs, addr, false, &result)))
		return hwbp_watchpoint_pass_own(event, regs);
	binding->unshared_traps += has_mates;
	hwbp_deliver_count(account, HWBP_PASS_EMULATED);
}

/* @binding is the only one that the access can touch. A tagged pointer is not within it. */
static __always_inline void shortcut_pass(struct perf_event *event,
					  struct hwbp_cpu_binding *binding,
					  const struct hwbp_insn *insn, unsigned long addr,
					  bool has_mates, struct pt_regs *regs)
{
	if (unlikely(!binding->live || hwbp_binding_is_behind(binding) || addr < binding->addr ||
		     addr - binding->addr + insn->width > binding->len))
		hwbp_watchpoint_pass_own(event, regs);
	else if (insn->plain == HWBP_ACCESS_W)
		shortcut_access(event, binding, insn, HWBP_ACCESS_W, addr, has_mates, regs);
	else
		shortcut_access(event, binding, insn, HWBP_ACCESS_R, addr, has_mates, regs);
}

/* In a shared slot. The first access to each address goes the long way, which notes its route. */
static noinline void shortcut_among_mates(struct perf_event *event, struct hwbp_trap *trap,
					  const struct hwbp_insn *insn, struct pt_regs *regs)
{
	struct hwbp_cpu_binding *binding = NULL;
	unsigned long addr;

	if (shortcut_applies(trap, insn, regs, &addr))
		binding = hwbp_route_follow(trap, addr, insn->width);
	if (unlikely(!binding))
		return hwbp_watchpoint_pass_own(event, regs);
	shortcut_pass(event, binding, insn, addr, true, regs);
}

/*
 * Reading the registers is slow. So a binding notes that its one slot is alone, which holds until
 * any watchpoint of this CPU changes.
 */
static noinline void shortcut_look_around(struct perf_event *event,
					  struct hwbp_cpu_binding *binding, struct pt_regs *regs)
{
	const struct hwbp_trap *trap = this_cpu_ptr(hwbp_traps);
	const struct hwbp_installed *installed = &trap->installed;
	const struct arch_hw_breakpoint *info = counter_arch_bp(event);
	const unsigned long size = max(BIT(hwbp_ctrl_order(info->ctrl)), HWBP_WATCH_GRANULE);

	/* A step may have moved a slot away for now. */
	if (binding->nr_events != 1 || trap->step.active ||
	    hwbp_watchpoints_near(installed, info->address, size) != hwbp_slots_of(event))
		return hwbp_watchpoint_pass_own(event, regs);

	binding->port.alone_at = installed->changes;
	hwbp_watchpoint_handler(event, NULL, regs);
}

void hwbp_watchpoint_handler(struct perf_event *event, struct perf_sample_data *data,
			     struct pt_regs *regs)
{
	struct hwbp_trap *trap = this_cpu_ptr(hwbp_traps);
	struct hwbp_cpu_binding *binding = hwbp_binding_of(event);
	const struct hwbp_insn *insn = hwbp_trap_cached(trap, regs->pc);
	unsigned long addr;

	/* For want of a better match, the kernel may offer us a user's exception. */
	if (unlikely(user_mode(regs)))
		return;
	if (unlikely(binding->port.alone_at != trap->installed.changes)) {
		if (!binding->port.is_plain)
			return hwbp_watchpoint_pass_own(event, regs);
		if (binding->mate != binding)
			return shortcut_among_mates(event, trap, insn, regs);
		return shortcut_look_around(event, binding, regs);
	}

	if (unlikely(!shortcut_applies(trap, insn, regs, &addr)))
		return hwbp_watchpoint_pass_own(event, regs);
	shortcut_pass(event, binding, insn, addr, false, regs);
}

/* Exception entry changes some of the kernel's per-CPU state, and changes it back. */
static bool shortcut_is_percpu(unsigned long addr)
{
	return addr - hwbp_copy_on_cpu(hwbp_kernel_percpu.addr, smp_processor_id()) <
	       hwbp_kernel_percpu.size;
}

static bool shortcut_is_selected(const struct perf_event *proxy, const struct hwbp_insn *insn,
				 unsigned long addr)
{
	const struct arch_hw_breakpoint *info = &proxy->hw.info;

	return round_down(addr, HWBP_WATCH_GRANULE) == info->address &&
	       info->ctrl.len >> (addr - info->address) & (BIT(insn->size) - 1) &&
	       info->ctrl.type & insn->access;
}

/* perf sees the instruction still to run. Its irq_work comes only once that has retired. */
void hwbp_watchpoint_proxy_handler(struct perf_event *proxy, struct perf_sample_data *data,
				   struct pt_regs *regs)
{
	struct hwbp_trap *trap = this_cpu_ptr(hwbp_traps);
	const unsigned long slots = hwbp_slots_of(proxy);
	const struct hwbp_insn *insn = hwbp_trap_cached(trap, regs->pc);
	struct hwbp_emulated result;
	unsigned long addr;

	if (user_mode(regs))
		return;

	if (!shortcut_applies(trap, insn, regs, &addr) ||
	    !shortcut_is_selected(proxy, insn, addr) || shortcut_is_percpu(addr) ||
	    hwbp_watchpoints_near(&trap->installed, addr, insn->size) != slots ||
	    hwbp_memory_at(addr, insn->access) != HWBP_MEMORY_RAM)
		return hwbp_watchpoint_pass(trap, proxy, regs);

	hwbp_neighbours_tell(HWBP_SLOT_DATA, slots, regs);
	/* Another CPU has unmapped it since. */
	if (!hwbp_emulate(insn, regs, addr, false, &result)) {
		__this_cpu_dec(hwbp_guard_counts.hits);
		__this_cpu_inc(hwbp_guard_counts.unguarded);
		hwbp_step_begin_kernel(&trap->step, HWBP_SLOT_DATA, regs);
	}
}
