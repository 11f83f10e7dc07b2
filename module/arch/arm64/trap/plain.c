// SPDX-License-Identifier: GPL-2.0
/*
 * The entry points of watchpoint exceptions, and the fast path for a plain access: one that can be
 * emulated, is to RAM, and concerns a single binding and no other user. watchpoint.c has the rest.
 *
 * It is compiled three times. The parameter @bare is a constant: insn->bare, or 0 for any form.
 */
#include "hit/deliver.h"
#include "kernel/places.h"
#include "cpu/memory.h"
#include "pass/emulate.h"
#include "trap.h"

/* Fill in @span and return true if nothing but its watchpoints could keep @insn from emulation. */
static __always_inline bool plain_span(const struct hwbp_trap *trap, const struct hwbp_insn *insn,
				       enum hwbp_access bare, const struct pt_regs *regs,
				       struct hwbp_span *span)
{
	if (unlikely((!bare && !insn->emulable) || (trap->step.active | trap->extra.left)))
		return false;
	span->addr = hwbp_insn_address(insn, regs);
	span->size = bare ? insn->width : insn->size;
	span->access = bare ?: insn->access;
	return likely(!(span->addr & (insn->width - 1UL)) &&
		      !hwbp_exception_may_use(span->addr, regs) &&
		      hwbp_memory_at(span->addr, span->access) == HWBP_MEMORY_RAM);
}

static __always_inline bool plain_emulate(const struct hwbp_insn *insn, enum hwbp_access bare,
					  struct pt_regs *regs, const struct hwbp_span *span,
					  bool want_old, struct hwbp_emulated *result)
{
	/* With all else known to be 0, the compiler drops what a bare access does not need. */
	const struct hwbp_insn known = { .rt = insn->rt, .width = span->size };

	if (bare == HWBP_ACCESS_W)
		return emulate_store(&known, regs, span->addr, want_old, result);
	if (bare == HWBP_ACCESS_R)
		return emulate_load(&known, regs, span->addr, result);
	return hwbp_emulate(insn, regs, span->addr, want_old, result);
}

/* The registers that @binding has on this CPU. */
static unsigned long plain_slots_of(const struct hwbp_cpu_binding *binding)
{
	unsigned long slots = 0;
	unsigned int i;

	for (i = 0; i < binding->nr_events; i++)
		slots |= hwbp_slots_of(binding->events[i]);
	return slots;
}

/* Does no other watchpoint overlap any of @slots? */
static bool plain_is_alone(const struct hwbp_installed *installed, unsigned long slots)
{
	unsigned int slot;

	hwbp_for_each_slot(slot, slots) {
		struct hwbp_span span = hwbp_selected_by(installed->events[HWBP_SLOT_DATA][slot]);

		if (hwbp_watchpoints_near(installed, span.addr, span.size) & ~slots)
			return false;
	}
	return true;
}

/* Of the bindings that share the slots of @first, the only one that overlaps the bytes, or NULL. */
static struct hwbp_cpu_binding *plain_only_overlap(struct hwbp_cpu_binding *first,
						   unsigned long addr, unsigned long size)
{
	struct hwbp_cpu_binding *each, *only = NULL;

	hwbp_for_each_cpu_sharer(each, first) {
		if (!each->port.is_plain)
			return NULL;
		if (!hwbp_ranges_overlap(each->addr, each->len, addr, size))
			continue;
		if (only)
			return NULL;
		only = each;
	}
	return only;
}

/*
 * The one binding that an access concerns, or NULL. It need not be the one that the kernel has
 * picked, which knows nothing of masks. Reading the registers is slow, so the answer is cached: in
 * the binding if it holds for all its bytes, and else by address.
 */
static noinline struct hwbp_cpu_binding *plain_search(struct hwbp_trap *trap, unsigned long addr,
						      unsigned long size)
{
	const struct hwbp_installed *installed = &trap->installed;
	const unsigned long slots = hwbp_watchpoints_near(installed, addr, size);
	struct hwbp_cpu_binding *binding;
	unsigned long own;

	if (!slots || slots & ~installed->ours[HWBP_SLOT_DATA])
		return NULL;
	binding = hwbp_binding_of(installed->events[HWBP_SLOT_DATA][__ffs(slots)]);
	own = plain_slots_of(binding);
	binding = slots & ~own ? NULL : plain_only_overlap(binding, addr, size);
	if (!binding)
		return NULL;
	*hwbp_match_of(trap, addr) = (struct hwbp_match) {
		addr, size, installed->changes, binding
	};
	if (binding->sharer == binding &&
	    ((slots == own && !(own & installed->masked)) || plain_is_alone(installed, own)))
		binding->port.alone_at = installed->changes;
	return binding;
}

/* The live binding that alone is concerned by the access, or NULL. The kernel picked @binding. */
static __always_inline struct hwbp_cpu_binding *plain_binding(struct hwbp_trap *trap,
							      struct hwbp_cpu_binding *binding,
							      enum hwbp_access bare,
							      const struct hwbp_span *span)
{
	const unsigned long changes = trap->installed.changes, offset = span->addr - binding->addr;
	const struct hwbp_match *match;

	/* A bare access is aligned, and so cannot reach into another watchpoint. */
	if (likely(binding->port.alone_at == changes && binding->live && offset < binding->len &&
		   (bare || offset + span->size <= binding->len)))
		return binding;
	/* A binding may move within its mask, and change no register. */
	match = hwbp_match_of(trap, span->addr);
	if (match->addr == span->addr && match->size == span->size && match->changes == changes &&
	    hwbp_span_covers(span, match->binding->addr, match->binding->len))
		binding = match->binding;
	else
		binding = plain_search(trap, span->addr, span->size);
	if (!binding || !binding->live)
		return NULL;
	binding->unshared_traps++;
	return binding;
}

/* Cut @info, which describes the whole access, down to the bytes of @binding, and end it. */
static noinline void plain_end_part(struct hwbp_cpu_binding *binding, struct hwbp_hit_info *info)
{
	const struct hwbp_hit_info whole = *info;

	hwbp_hit_locate(info, binding, whole.pc,
			&(struct hwbp_span) { whole.addr, whole.size, whole.access });
	hwbp_value_extract(&info->old, whole.old.word, info->addr - whole.addr, info->size);
	hwbp_value_extract(&info->new, whole.new.word, info->addr - whole.addr, info->size);
	hwbp_access_end(binding, info);
}

/* Emulate a hit whose values are wanted, and deliver it. Returns false with nothing changed. */
static __always_inline bool plain_record(struct hwbp_cpu_binding *binding,
					 const struct hwbp_insn *insn, enum hwbp_access bare,
					 const struct hwbp_span *span, struct pt_regs *regs)
{
	struct hwbp_account *account = binding->account;
	struct hwbp_emulated result;
	struct hwbp_hit_info info;

	hwbp_access_begin(binding);
	if (unlikely(!plain_emulate(insn, bare, regs, span, true, &result))) {
		hwbp_access_cancel(binding);
		return false;
	}
	if (unlikely(!bare && !(result.access & binding->access))) {
		hwbp_access_cancel(binding);
		hwbp_throttle_charge(account);
		return true;
	}
	info.pc = regs->pc - HWBP_INSN_SIZE;
	info.addr = span->addr;
	info.size = span->size;
	info.span_addr = span->addr;
	info.span_size = span->size;
	info.access = result.access;
	info.has_old = true;
	info.has_new = true;
	info.old = (struct hwbp_value) { { result.old[0], result.old[1] } };
	info.new = (struct hwbp_value) { { result.new[0], result.new[1] } };
	if (unlikely(span->addr < binding->addr ||
		     span->addr - binding->addr + span->size > binding->len))
		plain_end_part(binding, &info);
	else
		hwbp_access_end(binding, &info);
	hwbp_deliver(account, HWBP_PASS_EMULATED, &info, regs);
	return true;
}

/* Emulate an access that is counted at most. Returns false with nothing changed. */
static __always_inline bool plain_count(struct hwbp_cpu_binding *binding,
					const struct hwbp_insn *insn, enum hwbp_access bare,
					const struct hwbp_span *span, bool is_hit,
					struct pt_regs *regs)
{
	struct hwbp_account *account = binding->account;
	struct hwbp_emulated result;

	if (unlikely(!plain_emulate(insn, bare, regs, span, false, &result)))
		return false;
	if (is_hit && (bare || result.access & binding->access))
		hwbp_deliver_count(account, HWBP_PASS_EMULATED);
	else
		hwbp_throttle_charge(account);
	return true;
}

static __always_inline void plain_pass(struct hwbp_trap *trap, struct perf_event *event,
				       const struct hwbp_insn *insn, enum hwbp_access bare,
				       struct pt_regs *regs)
{
	struct hwbp_cpu_binding *picked = hwbp_binding_of(event), *binding = NULL;
	struct hwbp_span span;
	bool is_hit;

	/* Only a mask leads the kernel to pick a binding that is far from the access. */
	if (likely(picked->port.is_plain || trap->installed.masked) &&
	    plain_span(trap, insn, bare, regs, &span))
		binding = plain_binding(trap, picked, bare, &span);
	if (unlikely(!binding || hwbp_binding_is_behind(binding)))
		return hwbp_watchpoint_pass(trap, event, regs, false);
	is_hit = span.access & binding->access && hwbp_ask_source(binding, &span, regs);
	if (likely(is_hit && hwbp_wants_info(binding->account) ?
		   plain_record(binding, insn, bare, &span, regs) :
		   plain_count(binding, insn, bare, &span, is_hit, regs)))
		return;
	binding->port.is_hit = is_hit;
	hwbp_watchpoint_pass(trap, event, regs, true);
}

void hwbp_watchpoint_handler(struct perf_event *event, struct perf_sample_data *data,
			     struct pt_regs *regs)
{
	struct hwbp_trap *trap = this_cpu_ptr(hwbp_traps);
	const struct hwbp_insn *insn;

	if (unlikely(user_mode(regs)))
		return hwbp_user_park();
	insn = hwbp_trap_decode(trap, regs->pc);
	if (insn->bare == HWBP_ACCESS_W)
		plain_pass(trap, event, insn, HWBP_ACCESS_W, regs);
	else if (insn->bare == HWBP_ACCESS_R)
		plain_pass(trap, event, insn, HWBP_ACCESS_R, regs);
	else
		plain_pass(trap, event, insn, 0, regs);
}

/* Exception entry changes some of the kernel's per-CPU state, and changes it back. */
static bool plain_is_percpu(unsigned long addr)
{
	return addr - hwbp_copy_on_cpu(hwbp_kernel_percpu.addr, smp_processor_id()) <
	       hwbp_kernel_percpu.size;
}

/* perf sees the instruction still to run. Its irq_work comes only once that has retired. */
void hwbp_watchpoint_proxy_handler(struct perf_event *proxy, struct perf_sample_data *data,
				   struct pt_regs *regs)
{
	struct hwbp_trap *trap = this_cpu_ptr(hwbp_traps);
	const struct hwbp_span selected = hwbp_selected_by(proxy);
	const unsigned long slots = hwbp_slots_of(proxy);
	const struct hwbp_insn *insn;
	struct hwbp_emulated result;
	struct hwbp_span span;

	if (user_mode(regs))
		return;
	insn = hwbp_trap_decode(trap, regs->pc);
	if (insn->form != HWBP_FORM_SINGLE || !plain_span(trap, insn, 0, regs, &span) ||
	    !(span.access & selected.access) ||
	    !hwbp_span_covers(&span, selected.addr, selected.size) || plain_is_percpu(span.addr) ||
	    hwbp_watchpoints_near(&trap->installed, span.addr, span.size) != slots)
		return hwbp_watchpoint_pass(trap, proxy, regs, false);
	hwbp_others_report(HWBP_SLOT_DATA, slots, regs);
	/* Another CPU has unmapped it since. */
	if (!hwbp_emulate(insn, regs, span.addr, false, &result)) {
		__this_cpu_dec(hwbp_guard_counts.hits);
		__this_cpu_inc(hwbp_guard_counts.unguarded);
		hwbp_step_begin_kernel(HWBP_SLOT_DATA, slots, regs);
	}
}
