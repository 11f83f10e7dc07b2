// SPDX-License-Identifier: GPL-2.0
/*
 * The user source: user:PID:ADDRESS. The kernel has two ways to a process's bytes, and each is an
 * object here: the process's own address, and the linear map, as for a pinned page.
 *
 * The first is armed on a CPU only while that runs the process. The port parks it when the process
 * itself touches the bytes, and it is armed again at each way into the kernel that can lead to an
 * access. The page is pinned, so it cannot move, nor become another's.
 */
#include <linux/mmu_notifier.h>
#include <linux/pid_namespace.h>
#include <linux/sched/mm.h>
#include "kernel/compat/uaccess.h"
#include "objects.h"

/**
 * struct user_source - some bytes of one process
 * @source: its first object is their own address, and the second lies in @page
 * @notifier: tells of changes to their mapping, and has the mm
 * @page: pinned, or NULL. It changes under the commands lock
 */
struct user_source {
	struct hwbp_source source;
	struct mmu_interval_notifier notifier;
	struct page *page;
};

#define to_user(ptr)	container_of(ptr, struct user_source, source)

/* A signal's frame and deferred work need no system call. Nor does BPF, after the first four. */
static struct hwbp_tap user_tap = {
	{ HWBP_ARCH_SYSTEM_CALLS, "get_signal", "task_work_run",
	  "irq_enter_rcu", "irq_enter", "handle_mm_fault", "uprobe_notify_resume" },
	hwbp_sources_tapped
};

/* Exceptions off. A kernel thread may take the mm at any time. */
static void user_follow(struct hwbp_source *source, const struct task_struct *task)
{
	const struct hwbp_binding *own = &source->objects->binding;
	const bool may_access = task->flags & PF_KTHREAD ? task->pid :
							   task->mm == to_user(source)->notifier.mm;
	const unsigned long addr = may_access ? READ_ONCE(own->addr) : 0;

	if (this_cpu_ptr(own->cpus)->addr != addr)
		hwbp_binding_point(own, addr);
}

static void user_tapped(struct hwbp_source *source, unsigned int index, const unsigned long *args)
{
	/* The access that is being stepped for a debugger would be reported to it again. */
	if (index < 4 || !hwbp_arch_steps_user_access())
		user_follow(source, current);
}

static void user_switched(struct hwbp_source *source, const struct task_struct *next)
{
	guard(hwbp_exceptions)();
	user_follow(source, next);
}

static bool user_is_hit(const struct hwbp_source *source, const struct hwbp_binding *binding,
			const struct hwbp_span *span, unsigned long pc, const struct pt_regs *regs)
{
	return !READ_ONCE(source->ended) &&
	       (!binding->in_user || current->mm == to_user(binding->source)->notifier.mm);
}

static bool user_invalidate(struct mmu_interval_notifier *notifier,
			    const struct mmu_notifier_range *range, unsigned long sequence)
{
	struct user_source *user = container_of(notifier, struct user_source, notifier);
	struct hwbp_source *source = &user->source;
	struct hwbp_object *object;

	guard(hwbp_source)(source);
	mmu_interval_set_seq(notifier, sequence);
	if (range->event == MMU_NOTIFY_UNMAP || range->event == MMU_NOTIFY_RELEASE) {
		WRITE_ONCE(source->ended, true);
		hwbp_for_each_object(object, source)
			hwbp_object_release(object);
	} else if (range->event == MMU_NOTIFY_CLEAR) {
		hwbp_object_give_up(source, source->objects + 1);
	}
	return true;
}

static void user_recount(struct hwbp_source *source)
{
	hwbp_objects_recount(source);
	if (!source->objects[1].held && !source->ended)
		hwbp_source_count(source, HWBP_SKIPPED);
}

static void user_unpin(struct user_source *user)
{
	if (user->page)
		unpin_user_page(user->page);
	user->page = NULL;
}

/* Watch the page that is mapped now. Returns -EAGAIN if that changed meanwhile, as a pin may do. */
static int user_pin(struct user_source *user, unsigned int flags)
{
	const unsigned long sequence = mmu_interval_read_begin(&user->notifier);
	struct hwbp_source *source = &user->source;
	const unsigned long addr = source->spec->offset;
	struct mm_struct *mm = user->notifier.mm;
	unsigned long linear;
	struct page *page;

	user_unpin(user);
	/* A process or a disk that is stuck must not keep the commands lock from all others. */
	if (flags & FOLL_NOWAIT ? !mmap_read_trylock(mm) : mmap_read_lock_killable(mm))
		return -EAGAIN;
	/* For writing if the mapping allows that, or the next store would go to a copy. */
	if (pin_user_pages_remote(mm, addr, 1, flags | FOLL_WRITE, &page, NULL) == 1 ||
	    pin_user_pages_remote(mm, addr, 1, flags, &page, NULL) == 1)
		user->page = page;
	mmap_read_unlock(mm);
	if (!user->page)
		return -EFAULT;
	linear = hwbp_arch_untag((unsigned long)page_address(page)) + offset_in_page(addr);
	guard(hwbp_source)(source);
	if (source->ended || mmu_interval_read_retry(&user->notifier, sequence))
		return -EAGAIN;
	/* The zero page is everyone's. */
	source->objects[1].held = is_zero_pfn(page_to_pfn(page));
	if (!source->objects[1].held)
		hwbp_source_count(source, hwbp_object_bind(source, source->objects + 1, linear, 0));
	return 0;
}

/* This keeps to the mm, since the pid may have gone to another process by now. */
static bool user_poll(struct hwbp_source *source)
{
	struct user_source *user = to_user(source);

	if (READ_ONCE(source->ended)) {
		user_unpin(user);
	} else if (user->notifier.mm && !READ_ONCE(source->objects[1].held) &&
		   mmget_not_zero(user->notifier.mm)) {
		user_pin(user, FOLL_LONGTERM | FOLL_NOWAIT);
		mmput(user->notifier.mm);
	}
	return false;
}

static void user_unresolve(struct hwbp_source *source)
{
	struct hwbp_object *object;

	mmu_interval_notifier_remove(&to_user(source)->notifier);
	to_user(source)->notifier.mm = NULL;
	user_unpin(to_user(source));
	hwbp_for_each_object(object, source)
		object->held = false;
}

static int user_attach(struct hwbp_source *source, struct mm_struct *mm)
{
	static const struct mmu_interval_notifier_ops ops = { .invalidate = user_invalidate };
	const unsigned long addr = source->spec->offset;
	struct user_source *user = to_user(source);
	int ret = addr >> 55 ? -EFAULT :
			       mmu_interval_notifier_insert(&user->notifier, mm, addr, 1, &ops);

	if (ret)
		return ret;
	ret = user_pin(user, FOLL_LONGTERM);
	if (ret == -EAGAIN)
		ret = user_pin(user, FOLL_LONGTERM);
	if (ret == -EFAULT) {
		user_unresolve(source);
		return ret;
	}
	guard(hwbp_source)(source);
	if (!source->ended) {
		source->objects->held = !hwbp_binding_move(&source->objects->binding, addr);
		hwbp_source_count(source, source->objects->held ? HWBP_BOUND : HWBP_SKIPPED);
	}
	hwbp_source_count(source, ret ? HWBP_SKIPPED : HWBP_NONE);
	return 0;
}

static int user_resolve(struct hwbp_source *source, struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = source->spec;
	const struct hwbp_span bytes = hwbp_source_object_bytes(spec);
	const unsigned int column = spec->column.target;
	struct task_struct *task;
	struct mm_struct *mm;
	int ret;

	source->switched = user_switched;
	if (!user_tap.addrs[0])
		return hwbp_refuse(why, -EOPNOTSUPP, column, "watch its page, with phys:",
				   "user: needs CONFIG_DYNAMIC_FTRACE, and kernel.ftrace_enabled=1");
	if (bytes.size > HWBP_VALUE_MAX || offset_in_page(spec->offset) + bytes.size > PAGE_SIZE)
		return hwbp_refuse(why, -EINVAL, spec->column.len, "watch the part that matters",
				   "user: takes at most %d bytes, within one page", HWBP_VALUE_MAX);
	scoped_guard(rcu) {
		task = pid_task(idr_find(&init_pid_ns.idr, spec->process), PIDTYPE_PID);
		mm = task ? get_task_mm(task) : NULL;
	}
	if (!mm)
		return hwbp_refuse(why, -ENOENT, column, "give the pid of the initial namespace",
				   "there is no process %d, or it is a kernel thread",
				   spec->process);
	hwbp_source_set_objects(source, &bytes);
	source->objects->binding.in_user = true;
	ret = user_attach(source, mm);
	mmput(mm);
	if (ret == -EFAULT)
		return hwbp_refuse(why, -EINVAL, column, "take the address from /proc/PID/maps",
				   "process %d has no RAM at 0x%lx", spec->process, spec->offset);
	return ret ? hwbp_refuse_memory(why) : 0;
}

/* In user space a mask would lead the kernel to give our exceptions to a debugger. */
static const char *user_plan(struct hwbp_binding *binding, unsigned int most)
{
	hwbp_binding_plan(binding, binding->in_user ? HWBP_ARCH_PIECES_MAX : 1);
	return NULL;
}

const struct hwbp_source_ops hwbp_user_source = {
	.size = sizeof(struct user_source),
	.finds_objects = true,
	.maps_one_memory = true,
	.hides_stores = true,
	.resolve = user_resolve,
	.unresolve = user_unresolve,
	.poll = user_poll,
	.plan = user_plan,
	.recount = user_recount,
	.tap = &user_tap,
	.tapped = user_tapped,
	.calls.is_hit = user_is_hit,
};
