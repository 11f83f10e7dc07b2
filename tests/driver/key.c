// SPDX-License-Identifier: GPL-2.0
/* A static key, whose toggling patches the driver's text. */
#include <linux/jump_label.h>
#include <linux/mutex.h>

#include "driver.h"

static DEFINE_STATIC_KEY_FALSE(key);
static DEFINE_MUTEX(toggle_lock);
static atomic_t taken;

static __visible_frame void hwbp_test_keyed(void)
{
	if (static_branch_unlikely(&key))
		atomic_inc(&taken);
}

static int hwbp_test_pass_key(const struct hwbp_test_batch *batch)
{
	unsigned int left;

	for (left = batch->count; left; left--)
		hwbp_test_keyed();
	return 0;
}

static int hwbp_test_toggle(const struct hwbp_test_batch *batch)
{
	unsigned int left;

	mutex_lock(&toggle_lock);
	for (left = batch->count; left; left--) {
		if (static_key_enabled(&key))
			static_branch_disable(&key);
		else
			static_branch_enable(&key);
		cond_resched();
	}
	mutex_unlock(&toggle_lock);
	return 0;
}

/* The instruction that is patched, or 0 where static keys are plain variables. */
static unsigned long key_site(void)
{
#ifdef CONFIG_JUMP_LABEL
	unsigned int i;

	for (i = 0; i < THIS_MODULE->num_jump_entries; i++)
		if (jump_entry_key(&THIS_MODULE->jump_entries[i]) == &key.key)
			return jump_entry_code(&THIS_MODULE->jump_entries[i]);
#endif
	return 0;
}

static int key_show(struct seq_file *m, void *unused)
{
	seq_printf(m, "enabled: %d\ntaken: %d\nsite: 0x%lx\n", static_key_enabled(&key),
		   atomic_read(&taken), key_site());
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(key);

static int static_key_file_init(struct dentry *dir)
{
	debugfs_create_file("key", 0400, dir, NULL, &key_fops);
	return 0;
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "keyed", "run through the static branch in hwbp_test_keyed()", hwbp_test_pass_key },
	{ "toggle", "toggle that branch's static key", hwbp_test_toggle, .sleeps = true },
	{}
};

HWBP_TEST_PART(.scenarios = scenarios, .init = static_key_file_init);
