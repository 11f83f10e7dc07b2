// SPDX-License-Identifier: GPL-2.0
/*
 * The driver's requests, and its bugs. Writing to hwbp_acme/run in debugfs does one of these:
 *
 *   serve ALLOCATOR FREER BUG COUNT EVERY RATE
 *	make COUNT requests, RATE a second (0: at once), and keep 200 alive. One in EVERY has BUG
 *   late		write to those that had the bug `remember`
 *   keep ALLOCATOR COUNT	get so many requests, and keep them
 *   touch COUNT	write the status of the kept ones, so many times in all
 *   release		free the kept ones
 *   hand-over		give the kept ones to hwbp_test.ko, which frees them when it is unloaded
 *   store COUNT, load COUNT, allocate ALLOCATOR COUNT, free ALLOCATOR COUNT
 *	do that so many times, and put the time that it took in hwbp_acme/ns
 *   mark ALLOCATOR COUNT	allocate, store and free, for the profiler
 *   free-twice, search-too-far	have that bug once
 *   real-time		give the writer a real-time priority
 *   strings COUNT	use strings of 1 to COUNT bytes
 *
 * Most bugs corrupt the kernel unless a heap watch is on.
 */
#include <linux/delay.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "acme.h"
#include "bystander.h"

#define ALIVE		200
#define LATE_BY		100		/* requests: 20 ms at 5,000 a second */
#define REMEMBERED_MAX	64

enum acme_bug {
	BUG_NONE, BUG_WRITE_AFTER_FREE, BUG_READ_AFTER_FREE, BUG_ATOMIC_AFTER_FREE, BUG_REMEMBER,
	BUG_WRITE_PAST_END, BUG_READ_PAST_END, BUG_COPY_PAST_END, BUG_BEFORE_START,
	BUG_DOUBLE_FREE, BUG_INVALID_FREE,
};

static const char * const bug_names[] = {
	"none", "write-after-free", "read-after-free", "atomic-after-free", "remember",
	"write-past-end", "read-past-end", "copy-past-end", "before-start",
	"double-free", "invalid-free",
};

struct acme_run {
	const struct acme_allocator *allocator;
	void (*free)(struct acme_req *req);
	enum acme_bug bug;
	unsigned int count, every, rate;
	struct acme_req *queue[ALIVE + LATE_BY];
};

static bool buggy_init;
module_param(buggy_init, bool, 0400);
MODULE_PARM_DESC(buggy_init, "write after free while the module loads");

/* All under the mutex. */
static DEFINE_MUTEX(acme_mutex);
static struct acme_run run;
static struct acme_req *remembered[REMEMBERED_MAX];
static unsigned int nr_remembered;
static const struct acme_allocator *kept_from;
static LIST_HEAD(kept);

static struct dentry *dir;

static __visible_frame void acme_complete(struct acme_req *req)
{
	WRITE_ONCE(req->status, 0xdead);
}

static __visible_frame u32 acme_peek(const struct acme_req *req)
{
	return READ_ONCE(req->status);
}

static __visible_frame void acme_get(struct acme_req *req)
{
	atomic_inc((atomic_t *)&req->status);
}

static __visible_frame void acme_put_byte(struct acme_req *req, long offset)
{
	WRITE_ONCE(((u8 *)req)[offset], 0xaa);
}

static __visible_frame u8 acme_get_byte(const struct acme_req *req, long offset)
{
	return READ_ONCE(((const u8 *)req)[offset]);
}

static __visible_frame void acme_copy_tail(struct acme_req *req, size_t size)
{
	void *tail = (void *)req + size - 16;
	size_t len = 17;

	OPTIMIZER_HIDE_VAR(tail);
	OPTIMIZER_HIDE_VAR(len);
	memset(tail, 0xaa, len);
	keep_frame();
}

/* Seven accesses. */
static __visible_frame void acme_submit(struct acme_req *req, u64 id, size_t size)
{
	WRITE_ONCE(req->id, id);
	WRITE_ONCE(req->status, 1);
	WRITE_ONCE(req->length, READ_ONCE(req->status));
	WRITE_ONCE(req->data[0], READ_ONCE(req->id));
	acme_put_byte(req, size - 1);
}

static void serve_live_bug(struct acme_req *req)
{
	const size_t size = run.allocator->size;

	if (run.bug == BUG_WRITE_PAST_END)
		acme_put_byte(req, size);
	else if (run.bug == BUG_READ_PAST_END)
		acme_get_byte(req, size);
	else if (run.bug == BUG_COPY_PAST_END)
		acme_copy_tail(req, size);
	else if (run.bug == BUG_BEFORE_START)
		acme_put_byte(req, -1);
	else if (run.bug == BUG_INVALID_FREE)
		run.free((void *)req + sizeof(u64));
}

static void serve_freed_bug(struct acme_req *req)
{
	if (run.bug == BUG_WRITE_AFTER_FREE)
		acme_complete(req);
	else if (run.bug == BUG_READ_AFTER_FREE)
		acme_peek(req);
	else if (run.bug == BUG_ATOMIC_AFTER_FREE)
		acme_get(req);
	else if (run.bug == BUG_DOUBLE_FREE)
		run.free(req);
	else if (run.bug == BUG_REMEMBER && nr_remembered < REMEMBERED_MAX)
		remembered[nr_remembered++] = req;
}

/* The request that was made @age steps before @step, if there was one. */
static struct acme_req *serve_request(unsigned int step, unsigned int age)
{
	return step - age < run.count ? run.queue[(step - age) % ARRAY_SIZE(run.queue)] : NULL;
}

static int serve_step(unsigned int step)
{
	struct acme_req *req = serve_request(step, ALIVE + LATE_BY);

	if (req && (step - ALIVE - LATE_BY + 1) % run.every == 0)
		serve_freed_bug(req);

	req = serve_request(step, ALIVE);
	if (req) {
		/* Another object's bytes, or a copy that went wrong, would show here. */
		WARN_ON_ONCE(READ_ONCE(req->id) != step - ALIVE);
		run.free(req);
	}
	if (step >= run.count)
		return 0;

	req = run.allocator->alloc();
	/* Second, since KFENCE samples the first allocation after its timer. */
	if (run.rate)
		hwbp_test_churn(run.allocator->size);
	run.queue[step % ARRAY_SIZE(run.queue)] = req;
	if (!req)
		return -ENOMEM;
	acme_submit(req, step, run.allocator->size);
	if ((step + 1) % run.every == 0)
		serve_live_bug(req);
	return 0;
}

static int serve(void)
{
	const ktime_t start = ktime_get();
	unsigned int step;
	int ret = 0;

	for (step = 0; step < run.count + ARRAY_SIZE(run.queue); step++) {
		ret = serve_step(step) ?: ret;
		if (run.rate) {
			const s64 ahead = div_u64((u64)step * USEC_PER_SEC, run.rate) -
					  ktime_us_delta(ktime_get(), start);

			if (ahead > 0)
				usleep_range(ahead, ahead + 10);
		}
		cond_resched();
	}
	return ret;
}

static const struct acme_allocator *find_allocator(const char *name)
{
	const struct acme_allocator *allocator = acme_allocators;

	while (allocator->name && strcmp(allocator->name, name))
		allocator++;
	return allocator->name ? allocator : NULL;
}

static int start_serving(const char *allocator, const char *freer_name, const char *bug_name)
{
	const int bug = match_string(bug_names, ARRAY_SIZE(bug_names), bug_name);
	const struct acme_freer *freer = acme_freers;

	while (freer->name && strcmp(freer->name, freer_name))
		freer++;
	run.allocator = find_allocator(allocator);
	if (!run.allocator || !freer->name || bug < 0 || !run.every)
		return -EINVAL;
	run.free = freer->free ?: run.allocator->free;
	run.bug = bug;
	return serve();
}

static int keep(const struct acme_allocator *allocator, unsigned int count)
{
	if (!allocator || (!list_empty(&kept) && allocator != kept_from))
		return -EINVAL;
	kept_from = allocator;
	while (count--) {
		struct acme_req *req = allocator->alloc();

		if (!req)
			return -ENOMEM;
		list_add_tail(&req->node, &kept);
	}
	return 0;
}

static void touch(unsigned int count)
{
	struct acme_req *req;

	while (count && !list_empty(&kept)) {
		list_for_each_entry(req, &kept, node) {
			acme_complete(req);
			if (!--count)
				break;
		}
	}
}

static void release(void)
{
	struct acme_req *req, *next;

	list_for_each_entry_safe(req, next, &kept, node) {
		list_del_init(&req->node);
		kept_from->free(req);
	}
}

static int run_on_allocator(const char *verb, const struct acme_allocator *allocator,
			    unsigned int count)
{
	if (!strcmp(verb, "keep"))
		return keep(allocator, count);
	if (!strcmp(verb, "mark"))
		return acme_mark(allocator, count);
	if (!strcmp(verb, "allocate") || !strcmp(verb, "free"))
		return acme_time_cycles(allocator, count, !strcmp(verb, "free"));
	return -EINVAL;
}

/* Both frees have the same callers, and neither has a tracepoint. */
static __visible_frame void acme_free_twice(void)
{
	void *object = kmalloc(ACME_REQ_SIZE, GFP_KERNEL);
	unsigned int left = 2;

	while (object && left--) {
		OPTIMIZER_HIDE_VAR(left);
		kfree_bulk(1, (void *[]) { object });
		usleep_range(2000, 3000);
	}
}

/* The kernel's own code reads the word that follows the object. */
static __visible_frame unsigned long acme_search_too_far(void)
{
	unsigned long *bits = kzalloc(3 * sizeof(long), GFP_KERNEL), size = 4 * BITS_PER_LONG;

	OPTIMIZER_HIDE_VAR(size);
	if (bits)
		size = find_next_bit(bits, size, 0);
	kfree(bits);
	return size;
}

static int run_counted(const char *verb, unsigned int count)
{
	struct acme_req *first = list_first_entry_or_null(&kept, struct acme_req, node);

	if (!strcmp(verb, "strings"))
		return acme_use_strings(count);
	if (!strcmp(verb, "touch"))
		touch(count);
	else if (first && (!strcmp(verb, "store") || !strcmp(verb, "load")))
		acme_time_accesses(first, count, !strcmp(verb, "store"));
	else
		return -EINVAL;
	return 0;
}

static int run_command(const char *line)
{
	char verb[16], allocator[16], freer[16], bug[24];
	struct acme_req *req, *next;
	unsigned int count;

	if (sscanf(line, "serve %15s %15s %23s %u %u %u", allocator, freer, bug, &run.count,
		   &run.every, &run.rate) == 6)
		return start_serving(allocator, freer, bug);
	if (sscanf(line, "%15s %15s %u", verb, allocator, &count) == 3)
		return run_on_allocator(verb, find_allocator(allocator), count);
	if (sscanf(line, "%15s %u", verb, &count) == 2)
		return run_counted(verb, count);

	if (!strcmp(line, "late")) {
		while (nr_remembered)
			acme_complete(remembered[--nr_remembered]);
	} else if (!strcmp(line, "free-twice")) {
		acme_free_twice();
	} else if (!strcmp(line, "search-too-far")) {
		return acme_search_too_far() < 3 * BITS_PER_LONG ? -EIO : 0;
	} else if (!strcmp(line, "real-time")) {
		sched_set_fifo_low(current);
	} else if (!strcmp(line, "release")) {
		release();
	} else if (!strcmp(line, "hand-over")) {
		list_for_each_entry_safe(req, next, &kept, node)
			hwbp_test_adopt(&req->node, offsetof(struct acme_req, node));
	} else {
		return -EINVAL;
	}
	return 0;
}

static ssize_t run_write(struct file *file, const char __user *text, size_t len, loff_t *pos)
{
	char line[HWBP_TEST_LINE_MAX] = "";
	int ret;

	if (len >= sizeof(line))
		return -E2BIG;
	if (copy_from_user(line, text, len))
		return -EFAULT;
	mutex_lock(&acme_mutex);
	ret = run_command(strim(line));
	mutex_unlock(&acme_mutex);
	return ret ?: len;
}

static const struct file_operations run_fops = { .owner = THIS_MODULE, .write = run_write };

static int __init acme_init(void)
{
	int ret = acme_allocators_init();

	if (ret)
		return ret;
	if (buggy_init) {
		struct acme_req *req = kzalloc(ACME_REQ_SIZE, GFP_KERNEL);

		kfree(req);
		OPTIMIZER_HIDE_VAR(req);
		if (req)
			acme_complete(req);
	}
	dir = debugfs_create_dir(KBUILD_MODNAME, NULL);
	debugfs_create_file("run", 0200, dir, NULL, &run_fops);
	debugfs_create_u64("ns", 0400, dir, &acme_timed_ns);
	return 0;
}
module_init(acme_init);

static void __exit acme_exit(void)
{
	debugfs_remove_recursive(dir);
	release();
	acme_allocators_exit();
}
module_exit(acme_exit);

MODULE_DESCRIPTION("A driver with planted bugs, to test hwbp's heap watches");
MODULE_LICENSE("GPL");
