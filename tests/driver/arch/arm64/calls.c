// SPDX-License-Identifier: GPL-2.0
/* Objects that live for one call, for one frame, or from one function to another. */
#include <linux/completion.h>
#include <linux/kthread.h>
#include <linux/sched.h>

#include "driver.h"

#define OUTSIDE		U32_MAX		/* what is stored where no watch should see it */

struct hwbp_test_request {
	u64 id;
	u32 state;
};

enum xmit_way { XMIT_PLAIN, XMIT_MIGRATE, XMIT_RECURSE, XMIT_TAIL, XMIT_EXIT, XMIT_WAIT };

static DEFINE_PER_CPU(struct hwbp_test_request *, own_request);
static struct hwbp_test_request requests[64];
static DECLARE_COMPLETION(exited);
static DECLARE_COMPLETION(released);
static long local_offset;

/* So that the compiler keeps their arguments as they are. */
#ifdef __clang__
#define __opaque	noinline __used
#else
#define __opaque	__attribute__((__noipa__))
#endif

/* It has no frame, so long as it makes no call to KASAN. */
static __opaque __no_sanitize_address void hwbp_test_finish(struct hwbp_test_request *request,
							    u32 value)
{
	WRITE_ONCE(request->state, value);
}

static void migrate(void)
{
	unsigned int next = cpumask_next(raw_smp_processor_id(), cpu_online_mask);

	set_cpus_allowed_ptr(current,
			     cpumask_of(next < nr_cpu_ids ? next : cpumask_first(cpu_online_mask)));
}

/* Each way stores @value once in @request. */
static __opaque void hwbp_test_xmit(enum xmit_way way, struct hwbp_test_request *request,
				    u32 value)
{
	if (way == XMIT_TAIL)
		return hwbp_test_finish(request, value);

	if (way == XMIT_MIGRATE)
		migrate();
	if (way == XMIT_WAIT)
		wait_for_completion_killable(&released);
	if (way == XMIT_RECURSE) {
		hwbp_test_xmit(XMIT_PLAIN, request + 1, OUTSIDE - 1);
		keep_frame();
	}
	WRITE_ONCE(request->state, value);
	if (way == XMIT_EXIT)
		kthread_complete_and_exit(&exited, 0);
}

static __visible_frame int xmit_each(const struct hwbp_test_batch *batch, enum xmit_way way)
{
	struct hwbp_test_request *own = raw_cpu_read(own_request);
	u64 value;

	for_each_value(value, batch) {
		struct hwbp_test_request *request = own + value % 2;

		WRITE_ONCE(request->state, OUTSIDE);
		hwbp_test_xmit(way, request, value);
		WRITE_ONCE(request->state, OUTSIDE);
	}
	return 0;
}

#define DEFINE_XMIT(name, way)						\
static int hwbp_test_xmit_##name(const struct hwbp_test_batch *batch)	\
{									\
	return xmit_each(batch, way);					\
}

DEFINE_XMIT(plain, XMIT_PLAIN)
DEFINE_XMIT(migrate, XMIT_MIGRATE)
DEFINE_XMIT(recurse, XMIT_RECURSE)
DEFINE_XMIT(tail, XMIT_TAIL)
DEFINE_XMIT(wait, XMIT_WAIT)

static __opaque void hwbp_test_deliver(struct hwbp_test_request **queue, u32 value)
{
	WRITE_ONCE((*queue)->state, value);
}

static int hwbp_test_deliver_each(const struct hwbp_test_batch *batch)
{
	struct hwbp_test_request *queue = raw_cpu_read(own_request);
	u64 value;

	for_each_value(value, batch)
		hwbp_test_deliver(&queue, value);
	return 0;
}

static int hwbp_test_release(const struct hwbp_test_batch *batch)
{
	complete(&released);
	return 0;
}

static int exit_inside(void *request)
{
	hwbp_test_xmit(XMIT_EXIT, request, 1);
	return 0;
}

static int hwbp_test_xmit_exit(const struct hwbp_test_batch *batch)
{
	unsigned int left;

	for (left = batch->count; left; left--) {
		struct task_struct *task = kthread_create(exit_inside, requests, "hwbp_test");

		if (IS_ERR(task))
			return PTR_ERR(task);
		get_task_struct(task);
		wake_up_process(task);
		wait_for_completion(&exited);
		kthread_stop(task);
		put_task_struct(task);
		WRITE_ONCE(requests->state, OUTSIDE);
	}
	return 0;
}

static __opaque struct hwbp_test_request *hwbp_test_alloc(unsigned int number)
{
	struct hwbp_test_request *request = number ? raw_cpu_read(own_request) + number % 4 : NULL;

	if (request)
		WRITE_ONCE(request->state, OUTSIDE);
	return request;
}

static __opaque void hwbp_test_free(int unused, struct hwbp_test_request *request)
{
	/* Or its callers need not pass it. */
	asm volatile("" : : "r" (unused));
	WRITE_ONCE(request->state, OUTSIDE);
}

static __visible_frame int hwbp_test_life(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch) {
		struct hwbp_test_request *request = hwbp_test_alloc(value);
		unsigned int i;

		if (!request)
			continue;
		WRITE_ONCE(request->state, value);
		for (i = 0; i <= batch->size; i++)
			hwbp_test_free(0, request);
		WRITE_ONCE(request->state, OUTSIDE);
	}
	return 0;
}

static int hwbp_test_leak(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch)
		WRITE_ONCE(hwbp_test_alloc(value)->state, value);
	return 0;
}

/* It covers the place of hwbp_test_parse()'s frame. */
static __opaque void hwbp_test_scribble(void)
{
	u32 words[32], *word;

	for (word = words; word < words + ARRAY_SIZE(words); word++)
		WRITE_ONCE(*word, OUTSIDE);
	barrier_data(words);
}

static __opaque void hwbp_test_touch(u64 *word)
{
	WRITE_ONCE(*word, READ_ONCE(*word));
}

/* Word 2 is one too many, and is the canary. It gets its own value again. */
static __opaque void hwbp_test_parse(unsigned int index, u32 value)
{
	{
		u64 words[2] = { value };

		hwbp_test_touch(words + index);
		local_offset = (unsigned long)&words[1] - current_stack_pointer;
	}
	hwbp_test_scribble();
}

static int hwbp_test_frame(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch) {
		hwbp_test_scribble();
		hwbp_test_parse(batch->offset / sizeof(u64), value);
		hwbp_test_scribble();
	}
	return 0;
}

/* It stores in its frame and drops it, and then stays until jiffies is @until. */
void hwbp_test_linger(unsigned long until);
asm(".pushsection .text\n"
	".type hwbp_test_linger, %function\n"
	"hwbp_test_linger:\n"
	"	stp	x29, x30, [sp, #-64]!\n"
	"	mov	x29, sp\n"
	"	str	x0, [sp, #56]\n"
	"	ldp	x29, x30, [sp], #64\n"
	"	adrp	x1, jiffies\n"
	"1:	ldr	x2, [x1, #:lo12:jiffies]\n"
	"	cmp	x2, x0\n"
	"	b.mi	1b\n"
	"	ret\n"
	".size hwbp_test_linger, . - hwbp_test_linger\n"
	".popsection");

static int hwbp_test_frame_linger(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch)
		hwbp_test_linger(jiffies + 3);
	return 0;
}

static int frame_show(struct seq_file *m, void *unused)
{
	hwbp_test_parse(0, 0);
	seq_printf(m, "offset: %ld\nrequests: 0x%lx\n", local_offset, (unsigned long)requests);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(frame);

static int calls_init(struct dentry *dir)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		per_cpu(own_request, cpu) = &requests[4 * cpu % ARRAY_SIZE(requests)];
	debugfs_create_file("frame", 0400, dir, NULL, &frame_fops);
	return 0;
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "xmit", "store in a request before, in and after hwbp_test_xmit()",
	  hwbp_test_xmit_plain },
	{ "xmit-migrate", "the same, and move to the next CPU inside", hwbp_test_xmit_migrate,
	  .sleeps = true },
	{ "xmit-recurse", "the same, and call it again for another request",
	  hwbp_test_xmit_recurse },
	{ "xmit-tail", "the same, with the store in a tail call", hwbp_test_xmit_tail },
	{ "xmit-wait", "the same, and wait inside for `release`", hwbp_test_xmit_wait,
	  .sleeps = true },
	{ "release", "let one xmit-wait go on", hwbp_test_release },
	{ "xmit-exit", "the same in a thread that exits inside", hwbp_test_xmit_exit,
	  .sleeps = true },
	{ "deliver", "store in a request behind the argument of hwbp_test_deliver()",
	  hwbp_test_deliver_each },
	{ "life", "store in a request before and after 1 + SIZE calls of hwbp_test_free()",
	  hwbp_test_life },
	{ "leak", "store in a request that is never freed", hwbp_test_leak },
	{ "frame", "store at OFFSET from a 16-byte array in hwbp_test_parse()", hwbp_test_frame },
	{ "frame-linger", "take interrupts between the epilogue and return of hwbp_test_linger()",
	  hwbp_test_frame_linger, .sleeps = true },
	{}
};

HWBP_TEST_PART(.scenarios = scenarios, .init = calls_init);
