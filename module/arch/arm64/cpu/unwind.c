// SPDX-License-Identifier: GPL-2.0
/*
 * Call stacks. The kernel's unwinder does all but the simplest walks, as it knows its stacks and
 * the return addresses that tracers replace. But it follows only frame records, and so loses the
 * caller of a function that has none at the moment: a leaf, a prologue, memcpy(). For those we make
 * up the record.
 */
#include <linux/hash.h>
#include <linux/sched/task_stack.h>
#include <linux/stacktrace.h>
#include "kernel/compat/kprobes.h"
#include "record/hit.h"
#include "memory.h"

#define CACHE_BITS	5

/* Used only on its own CPU, in the handler. */
struct unwind_cached {
	unsigned long pc;
	unsigned int generation;
	enum hwbp_frame_state state;
};

struct unwind_walk {
	unsigned long *next, *end;
	bool past_pc;
};

static DEFINE_PER_CPU(struct unwind_cached [1 << CACHE_BITS], unwind_cache);
static unsigned int text_generation __read_mostly;

static void (*kernel_stack_walk)(bool (*consume)(void *cookie, unsigned long addr), void *cookie,
				 struct task_struct *task, struct pt_regs *regs) __read_mostly;

void hwbp_arch_forget_text(void)
{
	WRITE_ONCE(text_generation, text_generation + 1);
}

static enum hwbp_frame_state unwind_frame_state(unsigned long pc)
{
	struct unwind_cached *cached = this_cpu_ptr(&unwind_cache[hash_long(pc, CACHE_BITS)]);
	unsigned int generation = READ_ONCE(text_generation);

	if (unlikely(cached->pc != pc || cached->generation != generation))
		*cached = (struct unwind_cached) {
			pc, generation, hwbp_frame_state(pc, hwbp_memory_fetch)
		};
	return cached->state;
}

void hwbp_arch_origin(struct hwbp_origin *origin, const struct pt_regs *regs, unsigned long pc)
{
	origin->regs.pc = pc;
	origin->regs.sp = regs->sp;
	origin->regs.pstate = regs->pstate;
	origin->regs.regs[HWBP_REG_FP] = regs->regs[HWBP_REG_FP];
	origin->regs.regs[HWBP_REG_LR] = regs->regs[HWBP_REG_LR];
	/* The registers go with their own pc. No access is a branch: the callers are the same. */
	if (unwind_frame_state(regs->pc) != HWBP_FRAME_IN_LR)
		return;
	origin->record.fp = regs->regs[HWBP_REG_FP];
	origin->record.lr = regs->regs[HWBP_REG_LR];
	origin->regs.regs[HWBP_REG_FP] = (unsigned long)&origin->record;
}

static bool unwind_consume(void *cookie, unsigned long addr)
{
	struct unwind_walk *walk = cookie;

	*walk->next = addr;
	walk->next += walk->past_pc;
	walk->past_pc = true;
	return walk->next != walk->end;
}

static noinline unsigned int unwind_any(struct hwbp_origin *origin, unsigned long *stack,
					unsigned int max)
{
	struct unwind_walk walk = { .next = stack, .end = stack + max };

	kernel_stack_walk(unwind_consume, &walk, current, &origin->regs);
	return walk.next - stack;
}

/*
 * The usual stack is the task's own, with records that lead up to its last, and no tracer's
 * addresses in them. The kernel would find the same there, at a higher cost.
 */
unsigned int hwbp_arch_unwind(struct hwbp_origin *origin, unsigned long *stack, unsigned int max)
{
	const unsigned long last = (unsigned long)&task_pt_regs(current)->stackframe;
	unsigned long fp = origin->regs.regs[HWBP_REG_FP];
	unsigned int depth;

	if (hwbp_returns_may_be_hooked() || fp < (unsigned long)current->stack || fp > last ||
	    fp % sizeof(long))
		return unwind_any(origin, stack, max);
	for (depth = 0; depth < max && fp != last; depth++) {
		const unsigned long *record = (const unsigned long *)fp;
		const unsigned long next = READ_ONCE_NOCHECK(record[0]);

		if (unlikely(next <= fp || next > last || next % sizeof(long)))
			return unwind_any(origin, stack, max);
		stack[depth] = hwbp_strip_pac(READ_ONCE_NOCHECK(record[1]));
		fp = next;
	}
	return depth;
}

/*
 * The kernel's unwinder tells no stack pointers, so this follows the frame records itself, and
 * trusts none of them. The entry code's record lies in the saved registers, and they lie right
 * below the stack pointer that they hold.
 */
bool hwbp_arch_interrupted_between(const struct hwbp_origin *origin, unsigned long low,
				   unsigned long high)
{
	unsigned long pc = origin->regs.pc, fp = origin->regs.regs[HWBP_REG_FP];
	unsigned int depth;

	for (depth = 0; depth < 2 * HWBP_STACK_MAX && fp; depth++) {
		unsigned long saved = hwbp_arch_untag(fp) - offsetof(struct pt_regs, stackframe);
		const unsigned long sp = saved + sizeof(struct pt_regs) + fp - hwbp_arch_untag(fp);
		unsigned long next_fp = hwbp_arch_untag(fp), next_pc = next_fp + sizeof(long);

		if (hwbp_arch_is_entry(pc) &&
		    hwbp_peek(saved + offsetof(struct pt_regs, sp), sizeof(sp), 0) == sp) {
			if (low < sp && sp <= high)
				return true;
			next_fp = saved + offsetof(struct pt_regs, regs[HWBP_REG_FP]);
			next_pc = saved + offsetof(struct pt_regs, pc);
		}
		fp = hwbp_peek(next_fp, sizeof(fp), 0);
		pc = hwbp_strip_pac(hwbp_peek(next_pc, sizeof(pc), 0));
	}
	return false;
}

/* Nor does it tell where frame records lie on the stack. */
int hwbp_arch_frames_below(const struct hwbp_origin *origin, unsigned long sp)
{
	/* The handler runs on the same stack, so all from @origin up to @sp can be read. */
	unsigned long low = (unsigned long)origin;
	unsigned long fp = frame_pointer((struct pt_regs *)&origin->regs);
	int count;

	if (sp - low >= THREAD_SIZE)
		return -ERANGE;
	for (count = 0; fp < sp; count++) {
		if (fp < low || fp % sizeof(long))
			return -ERANGE;
		low = fp + sizeof(origin->record);
		fp = READ_ONCE_NOCHECK(*(const unsigned long *)fp);
	}
	return count;
}

int hwbp_unwind_init(void)
{
	kernel_stack_walk = hwbp_needed_function("arch_stack_walk");
	return kernel_stack_walk ? 0 : -ENOENT;
}

/* Looking at the running call, and changing its result. */
#define BL_MASK		0xfc000000
#define BL_OPCODE	0x94000000

unsigned int hwbp_arch_callers(const void *frame, unsigned long *stack, unsigned int max)
{
	struct hwbp_origin origin;

	origin.regs.pc = _RET_IP_;
	origin.regs.sp = current_stack_pointer;
	origin.regs.pstate = PSR_MODE_EL1h;
	origin.regs.regs[HWBP_REG_FP] = (unsigned long)frame;
	return hwbp_arch_unwind(&origin, stack, max);
}

unsigned long hwbp_arch_callee(unsigned long return_to)
{
	const unsigned long call = return_to - HWBP_ARCH_INSN_ALIGN;
	const u32 opcode = __READ_ONCE(*(const u32 *)call);

	return (opcode & BL_MASK) == BL_OPCODE ? call + sign_extend64(opcode, 25) * 4 : 0;
}

bool hwbp_arch_takes_breakpoints(void)
{
	return !(read_sysreg(daif) & PSR_D_BIT);
}

/* After a return, x1 and the link register hold nothing that the caller needs. */
void hwbp_arch_divert(struct pt_regs *regs, void *(*filter)(void *result, void *data), void *data)
{
	regs->regs[1] = (unsigned long)data;
	regs->regs[HWBP_REG_LR] = regs->pc;
	regs->pc = (unsigned long)filter;
}
