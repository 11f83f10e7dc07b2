// SPDX-License-Identifier: GPL-2.0
/* What a kept hit also does: a report in the kernel's log, the end of tracing, or a panic. */
#include <linux/kernel.h>
#include <linux/ratelimit.h>
#include "deliver.h"

#define WARN_INTERVAL_NS	(5ULL * NSEC_PER_SEC)
#define WARN_BURST		DEFAULT_RATELIMIT_BURST

/* A hit with its call stack, whatever `record` says. */
struct action_report {
	u64 hit[(sizeof(struct hwbp_hit) + HWBP_STACK_MAX * sizeof(long)) / sizeof(u64)];
	struct hwbp_story story;	/* if it has a bug */
	unsigned long unreported;	/* earlier hits */
};

/* The handler fills @warning while @printing is clear, and the irq_work reads it while set. */
struct action_cpu {
	struct irq_work work;
	bool printing;
	u64 interval_start;
	unsigned int warned;
	unsigned long unreported;
	struct action_report warning, last_words;
};

static struct action_cpu __percpu *action_cpu;

static noinline void action_capture(struct action_report *report, const struct hwbp_hit *hit,
				    const struct hwbp_story *story, const struct pt_regs *regs)
{
	struct hwbp_hit *copy = (struct hwbp_hit *)report->hit;

	*copy = *hit;
	report->story.bug = HWBP_BUG_NONE;
	if (story)
		report->story = *story;
	copy->depth = hwbp_unwind(regs, hit->info.pc, copy->stack, HWBP_STACK_MAX);
}

/* With a @key, the first frame gets that in place of an indent. */
static noinline void action_print_stack(const char *key, const unsigned long *stack,
					unsigned int depth, u64 time)
{
	char text[HWBP_FRAME_TEXT_SIZE];
	unsigned int i;

	for (i = 0; i < depth; i++) {
		hwbp_caller_text(text, sizeof(text), stack, i, time);
		pr_err("  %s%s\n", !i && key ? key : "   ", text);
	}
}

static noinline void action_print(const struct action_report *report)
{
	const struct hwbp_hit *hit = (const struct hwbp_hit *)report->hit;
	const struct hwbp_story *story = &report->story;
	char text[HWBP_DETAILS_TEXT_SIZE + HWBP_EXTRA_TEXT_SIZE];
	int len;

	if (report->unreported)
		pr_err("%lu hits on CPU %u came too fast to be printed\n", report->unreported,
		       hit->cpu);
	len = hwbp_details_text(text, sizeof(text), hit);
	if (story->bug)
		hwbp_extra_text(text + len, sizeof(text) - len, &hit->info, story);
	pr_err("hit: watch=%s %s\n", hit->watch, text);
	hwbp_frame_text(text, sizeof(text), hit->info.pc, hit->time);
	pr_err("  pc=%s\n", text);
	action_print_stack(NULL, hit->stack, hit->depth, hit->time);
	if (!story->bug)
		return;
	action_print_stack("allocated_by=", story->allocated_by.frames, story->allocated_by.depth,
			   story->since);
	action_print_stack("freed_by=", story->freed_by.frames, story->freed_by.depth,
			   story->since);
}

static void action_work(struct irq_work *work)
{
	struct action_cpu *action = container_of(work, struct action_cpu, work);

	action_print(&action->warning);
	/* Pairs with action_warn(). */
	smp_store_release(&action->printing, false);
}

/* The limit also ends the loop in which printing a report touches the target again. */
static void action_warn(struct action_cpu *action, const struct hwbp_hit *hit,
			const struct hwbp_story *story, const struct pt_regs *regs)
{
	if (hit->time - action->interval_start > WARN_INTERVAL_NS) {
		action->interval_start = hit->time;
		action->warned = 0;
	}
	/* Pairs with action_work(). */
	if (action->warned == WARN_BURST || smp_load_acquire(&action->printing)) {
		action->unreported++;
		return;
	}
	action_capture(&action->warning, hit, story, regs);
	action->warning.unreported = action->unreported;
	action->unreported = 0;
	action->warned++;
	action->printing = true;
	irq_work_queue(&action->work);
}

/*
 * At once, and not from irq_work, so that a crash dump has the state of the hit. As in an oops,
 * printk is told not to wait for locks that the interrupted code may hold.
 */
static void __noreturn action_panic(struct action_cpu *action, const struct hwbp_hit *hit,
				    const struct hwbp_story *story, const struct pt_regs *regs)
{
	action_capture(&action->last_words, hit, story, regs);
	oops_in_progress++;
	console_loglevel = CONSOLE_LOGLEVEL_MOTORMOUTH;
	action_print(&action->last_words);
	hwbp_arch_before_panic();
	panic(pr_fmt("watch %s was hit at %pS"), hit->watch, (void *)hit->info.pc);
}

void hwbp_action_run(enum hwbp_action action, const struct hwbp_hit *hit,
		     const struct hwbp_story *story, const struct pt_regs *regs)
{
	switch (action) {
	case HWBP_ACTION_NONE:
		break;
	case HWBP_ACTION_WARN:
		action_warn(this_cpu_ptr(action_cpu), hit, story, regs);
		break;
	case HWBP_ACTION_TRACEOFF:
		tracing_off();
		break;
	case HWBP_ACTION_PANIC:
		action_panic(this_cpu_ptr(action_cpu), hit, story, regs);
	}
}

int hwbp_action_init(void)
{
	unsigned int cpu;

	action_cpu = alloc_percpu(struct action_cpu);
	if (!action_cpu)
		return -ENOMEM;
	for_each_possible_cpu(cpu)
		init_irq_work(&per_cpu_ptr(action_cpu, cpu)->work, action_work);
	return 0;
}

void hwbp_action_exit(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		irq_work_sync(&per_cpu_ptr(action_cpu, cpu)->work);
	free_percpu(action_cpu);
}
