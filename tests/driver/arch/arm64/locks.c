// SPDX-License-Identifier: GPL-2.0
/*
 * Accesses with and without their lock. Write "KIND PLACE" to `lock`, to choose the lock for the
 * scenarios. Reading that file gives the offset of each kind in struct hwbp_test_nic.
 *
 * KIND:  spinlock, raw_spinlock, mutex, rwsem, or reader for an rwsem that is taken for reading
 * PLACE: named   hwbp_test_KIND guards hwbp_test_word
 *        object  the lock in hwbp_test_nic guards its speed
 *        port    the same in hwbp_test_ports[0]
 */
#include <linux/completion.h>
#include <linux/sched.h>
#include <linux/workqueue.h>

#include "compat.h"
#include "driver.h"
#include "nic.h"

#define FORGETS_EVERY	100

enum kind { KIND_SPINLOCK, KIND_RAW_SPINLOCK, KIND_MUTEX, KIND_RWSEM, KIND_READER };

static const char *const kind_names[] = { "spinlock", "raw_spinlock", "mutex", "rwsem", "reader" };

static const size_t kind_offsets[] = {
	offsetof(struct hwbp_test_nic, lock),
	offsetof(struct hwbp_test_nic, raw_lock),
	offsetof(struct hwbp_test_nic, mutex),
	offsetof(struct hwbp_test_nic, rwsem),
	offsetof(struct hwbp_test_nic, rwsem),
};

DEFINE_SPINLOCK(hwbp_test_spinlock);
EXPORT_SYMBOL_GPL(hwbp_test_spinlock);
DEFINE_RAW_SPINLOCK(hwbp_test_raw_spinlock);
EXPORT_SYMBOL_GPL(hwbp_test_raw_spinlock);
DEFINE_MUTEX(hwbp_test_mutex);	/* like the others, it can guard hwbp_test_word */
EXPORT_SYMBOL_GPL(hwbp_test_mutex);
DECLARE_RWSEM(hwbp_test_rwsem);
EXPORT_SYMBOL_GPL(hwbp_test_rwsem);

static void *const named_locks[] = {
	&hwbp_test_spinlock, &hwbp_test_raw_spinlock, &hwbp_test_mutex, &hwbp_test_rwsem,
	&hwbp_test_rwsem,
};

struct hwbp_test_nic hwbp_test_nic ____cacheline_aligned;
EXPORT_SYMBOL_GPL(hwbp_test_nic);

/* These change only while no scenario runs. */
static enum kind kind = KIND_SPINLOCK;
static void *lock = &hwbp_test_spinlock;
static u32 *guarded = &hwbp_test_word;

/* Code that runs beside a scenario: on another CPU, or in an interrupt. */
struct helper {
	const struct hwbp_test_batch *batch;
	struct work_struct work;
	struct irq_work irq_work;
	struct completion has_lock;
	bool done;
};

void hwbp_test_nic_init(struct hwbp_test_nic *nic, u64 id)
{
	*nic = (struct hwbp_test_nic) { .id = id };
	spin_lock_init(&nic->lock);
	raw_spin_lock_init(&nic->raw_lock);
	mutex_init(&nic->mutex);
	init_rwsem(&nic->rwsem);
}

/* Sparse cannot follow a lock that is chosen at run time, so it is told of none that is held. */
static void take(void)
{
	if (kind == KIND_SPINLOCK) {
		spin_lock(lock);
		__release(lock);
	} else if (kind == KIND_RAW_SPINLOCK) {
		raw_spin_lock((raw_spinlock_t *)lock);
		__release(lock);
	} else if (kind == KIND_MUTEX) {
		mutex_lock(lock);
	} else if (kind == KIND_RWSEM) {
		down_write(lock);
	} else {
		down_read(lock);
	}
}

static bool try_to_take(void)
{
	if (kind == KIND_MUTEX)
		return mutex_trylock(lock);
	if (kind == KIND_RWSEM || kind == KIND_READER)
		return down_write_trylock(lock);
	if (kind == KIND_SPINLOCK && spin_trylock(lock)) {
		__release(lock);
		return true;
	}
	if (kind == KIND_RAW_SPINLOCK && raw_spin_trylock((raw_spinlock_t *)lock)) {
		__release(lock);
		return true;
	}
	return false;
}

static void drop(void)
{
	if (kind == KIND_SPINLOCK) {
		__acquire(lock);
		spin_unlock(lock);
	} else if (kind == KIND_RAW_SPINLOCK) {
		__acquire(lock);
		raw_spin_unlock((raw_spinlock_t *)lock);
	} else if (kind == KIND_MUTEX) {
		mutex_unlock(lock);
	} else if (kind == KIND_RWSEM) {
		up_write(lock);
	} else {
		up_read(lock);
	}
}

static __visible_frame void hwbp_test_with_lock(u32 value)
{
	READ_ONCE(*guarded);
	WRITE_ONCE(*guarded, value);
}

static __visible_frame void hwbp_test_without_lock(u32 value)
{
	WRITE_ONCE(*guarded, value);
	READ_ONCE(*guarded);
}

static int run_with_lock(const struct hwbp_test_batch *batch, unsigned int forgets_every)
{
	const bool spins = kind == KIND_RAW_SPINLOCK ||
			   (kind == KIND_SPINLOCK && !IS_ENABLED(CONFIG_PREEMPT_RT));
	u64 value;

	if (!spins && (!in_task() || irqs_disabled()))
		return -EDEADLK;
	for_each_value(value, batch) {
		const bool forgets = forgets_every && value % forgets_every == 0;

		take();
		if (!forgets)
			hwbp_test_with_lock(value);
		drop();
		if (forgets)
			hwbp_test_without_lock(value);
	}
	return 0;
}

static int held(const struct hwbp_test_batch *batch)
{
	return run_with_lock(batch, 0);
}

static int held_mostly(const struct hwbp_test_batch *batch)
{
	return run_with_lock(batch, FORGETS_EVERY);
}

static int held_before(const struct hwbp_test_batch *batch)
{
	return run_with_lock(batch, 1);
}

static int unheld(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch)
		hwbp_test_without_lock(value);
	return 0;
}

static void hold_until_done(struct work_struct *work)
{
	struct helper *helper = container_of(work, struct helper, work);

	take();
	complete(&helper->has_lock);
	while (!READ_ONCE(helper->done))
		cpu_relax();
	drop();
}

/* The caller must keep to one CPU, since the other may not be preempted. */
static int held_elsewhere(const struct hwbp_test_batch *batch)
{
	const unsigned int cpu = cpumask_any_but(cpu_online_mask, raw_smp_processor_id());
	struct helper helper = {};
	int err;

	if (cpu >= nr_cpu_ids || current->nr_cpus_allowed != 1)
		return -EINVAL;
	init_completion(&helper.has_lock);
	INIT_WORK_ONSTACK(&helper.work, hold_until_done);
	schedule_work_on(cpu, &helper.work);
	wait_for_completion(&helper.has_lock);
	err = WARN_ON(try_to_take()) ? -EILSEQ : unheld(batch);
	WRITE_ONCE(helper.done, true);
	flush_work(&helper.work);
	destroy_work_on_stack(&helper.work);
	return err;
}

static void interrupt_holder(struct irq_work *work)
{
	struct helper *helper = container_of(work, struct helper, irq_work);

	unheld(helper->batch);
	WRITE_ONCE(helper->done, true);
}

static int held_interrupted(const struct hwbp_test_batch *batch)
{
	struct helper helper = { .batch = batch, .irq_work = IRQ_WORK_INIT_HARD(interrupt_holder) };

	take();
	irq_work_queue(&helper.irq_work);
	while (!READ_ONCE(helper.done))
		cpu_relax();
	hwbp_test_with_lock(0);
	drop();
	irq_work_sync(&helper.irq_work);
	return 0;
}

static ssize_t lock_write(struct file *file, const char __user *text, size_t len, loff_t *pos)
{
	char line[HWBP_TEST_LINE_MAX];
	char *place = hwbp_test_get_line(line, text, len);
	struct hwbp_test_nic *nic = NULL;
	int chosen;

	if (IS_ERR(place))
		return PTR_ERR(place);
	chosen = match_string(kind_names, ARRAY_SIZE(kind_names), strsep(&place, " "));
	if (chosen < 0 || !place)
		return -EINVAL;
	if (!strcmp(place, "object"))
		nic = &hwbp_test_nic;
	else if (!strcmp(place, "port"))
		nic = hwbp_test_ports[0];
	if (!nic && strcmp(place, "named"))
		return -ENOENT;

	kind = chosen;
	lock = nic ? (void *)nic + kind_offsets[kind] : named_locks[kind];
	guarded = nic ? &nic->speed : &hwbp_test_word;
	return len;
}

static int lock_show(struct seq_file *m, void *unused)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(kind_names); i++)
		seq_printf(m, "%s: %zu\n", kind_names[i], kind_offsets[i]);
	return 0;
}

HWBP_TEST_FILE(lock);

static int locks_init(struct dentry *dir)
{
	hwbp_test_nic_init(&hwbp_test_nic, 0);
	debugfs_create_file("lock", 0600, dir, NULL, &lock_fops);
	return 0;
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "held", "load and store what the lock in `lock` guards, with that lock", held },
	{ "held-mostly", "the same, but each hundredth time just after the unlock", held_mostly },
	{ "held-before", "the same, always just after the unlock", held_before },
	{ "held-elsewhere", "the same after a failed trylock, while another CPU has the lock",
	  held_elsewhere, .sleeps = true },
	{ "held-interrupted", "the same in an interrupt of the holder, and then once by the holder",
	  held_interrupted, .sleeps = true },
	{ "unheld", "the same, and leave the lock alone", unheld },
	{}
};

HWBP_TEST_PART(.scenarios = scenarios, .init = locks_init);
