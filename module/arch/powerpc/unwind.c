// SPDX-License-Identifier: GPL-2.0
/*
 * Call stacks. The kernel's unwinders cannot tell whether the innermost function has a frame, or
 * has saved the link register, and so give a stale caller or lose one. The code ahead tells both.
 * From that we make up a frame, which they all follow correctly.
 */
#include <linux/uaccess.h>
#include "arch/hooks/return_hooks.h"
#include "arch/trap_after/handler.h"

#define SCAN_MAX	256	/* instructions */

enum landmark { OTHER, PUSH, POP, READ_LR, WRITE_LR, CALL, RETURN, JUMP, JUMP_INDIRECT };

static const struct {
	u32 mask, value;
	enum landmark landmark;
} landmarks[] = {
	{ 0xffff0003, 0xf8210001, PUSH },		/* stdu r1,N(r1) */
	{ 0xffff8000, 0x38210000, POP },		/* addi r1,r1,N */
	{ 0xffffffff, 0xe8210000, POP },		/* ld r1,0(r1) */
	{ 0xfc1fffff, 0x7c0802a6, READ_LR },		/* mflr */
	{ 0xfc1fffff, 0x7c0803a6, WRITE_LR },		/* mtlr */
	{ 0xfc000003, 0x48000001, CALL },		/* bl */
	{ 0xfc0007ff, 0x4c000421, CALL },		/* bcctrl */
	{ 0xfc0007ff, 0x4c000020, RETURN },		/* bclr */
	{ 0xfc000003, 0x48000000, JUMP },		/* b */
	{ 0xffffffff, 0x4e800420, JUMP_INDIRECT },	/* bctr */
};

struct frame_state {
	bool has_frame, caller_in_lr;
};

/* Interrupts that were masked are replayed from C, so a stack need not have the entry code. */
static const char * const entry_names[] = {
	"do_IRQ", "timer_interrupt", "doorbell_exception", "performance_monitor_exception", NULL
};

static struct hwbp_text_set entries __read_mostly;

static enum landmark landmark_of(u32 insn)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(landmarks); i++)
		if ((insn & landmarks[i].mask) == landmarks[i].value)
			return landmarks[i].landmark;
	return OTHER;
}

/* Any path from @pc will do. If it shows nothing, the function is taken for an ordinary one. */
static struct frame_state frame_state_at(unsigned long pc)
{
	bool popped = false, restored = false, read = false;
	unsigned int left;
	u32 insn;

	for (left = SCAN_MAX; left; left--, pc += sizeof(insn)) {
		if (copy_from_kernel_nofault(&insn, (const void *)pc, sizeof(insn)))
			break;
		switch (landmark_of(insn)) {
		case PUSH:
		case RETURN:
			return (struct frame_state) { popped, !restored };
		case CALL:
		case JUMP_INDIRECT:
			if (popped)
				return (struct frame_state) { true, !restored };
			return (struct frame_state) { true, read && !restored };
		case POP:
			popped = true;
			break;
		case READ_LR:
			read = true;
			break;
		case WRITE_LR:
			restored |= !read;
			break;
		case JUMP:
			pc += sign_extend32(insn, 25) - sizeof(insn);
			break;
		case OTHER:
			break;
		}
	}
	return (struct frame_state) { true, false };
}

/* A broken chain must not lead us to read a device. */
static bool is_stack(unsigned long sp)
{
	return is_kernel_addr(sp) && IS_ALIGNED(sp, 16) && hwbp_port_is_ram(sp);
}

static struct hwbp_frame frame_at(unsigned long sp)
{
	struct hwbp_frame frame;

	if (copy_from_kernel_nofault(&frame, (const void *)sp, sizeof(frame)))
		return (struct hwbp_frame) {};
	return frame;
}

void hwbp_arch_origin(struct hwbp_origin *origin, const struct pt_regs *regs, unsigned long pc)
{
	struct frame_state state = frame_state_at(regs->nip);
	unsigned long sp = regs->gpr[1];

	/* A copy of the caller's frame, with the return address in it for certain. */
	origin->frame_addr = state.has_frame ? frame_at(sp).back : sp;
	origin->frame = frame_at(origin->frame_addr);
	if (state.caller_in_lr)
		origin->frame.lr = regs->link;
	origin->regs.nip = pc;
	origin->regs.msr = regs->msr;
	origin->regs.link = origin->frame.lr;
	origin->regs.gpr[1] = (unsigned long)&origin->frame;
}

/* By our own walk, since a replaced return address is known by the frame that holds it. */
unsigned int hwbp_arch_unwind(struct hwbp_origin *origin, unsigned long *stack, unsigned int max)
{
	struct hwbp_frame frame = origin->frame;
	struct hwbp_return_hooks hooks = {};
	unsigned long sp = origin->frame_addr;
	unsigned int depth = 0;

	while (max--) {
		const struct hwbp_return_keys keys = { .graph = sp, .rethook = sp };

		/* The frames around an exception have no return address. */
		if (is_kernel_addr(frame.lr)) {
			stack[depth] = hwbp_real_return(&hooks, frame.lr, &keys);
			if (!stack[depth])
				break;
			depth++;
		}
		sp = frame.back;
		if (!is_stack(sp))
			break;
		frame = frame_at(sp);
	}
	return depth;
}

bool hwbp_arch_is_entry(unsigned long addr)
{
	return hwbp_text_set_has(&entries, addr);
}

int hwbp_unwind_init(void)
{
	hwbp_return_hooks_init();
	return hwbp_text_sets_fill(&(struct hwbp_named_text) { entry_names, &entries }, 1);
}
