// SPDX-License-Identifier: GPL-2.0
/* hwbp_test.ko makes known accesses for hwbp to see. This file holds its parts together. */
#include <linux/module.h>
#include <linux/seq_file.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "driver.h"

static const struct hwbp_test_part *const parts_start __parts_table;

static struct dentry *dir;

static const struct hwbp_test_part *const *first_part(void)
{
	const struct hwbp_test_part *const *start = &parts_start;

	/* The compiler must not conclude that nothing follows a single pointer. */
	OPTIMIZER_HIDE_VAR(start);
	return start + 1;
}

#define for_each_part(part)	for ((part) = first_part(); *(part); (part)++)
#define for_each_named(item, array) \
	for ((item) = (array); (item) && (item)->name; (item)++)

const struct hwbp_test_scenario *hwbp_test_find_scenario(const char *name)
{
	const struct hwbp_test_scenario *scenario;
	const struct hwbp_test_part *const *part;

	for_each_part(part)
		for_each_named(scenario, (*part)->scenarios)
			if (!strcmp(scenario->name, name))
				return scenario;
	return NULL;
}

char *hwbp_test_get_line(char line[HWBP_TEST_LINE_MAX], const char __user *text, size_t len)
{
	if (len >= HWBP_TEST_LINE_MAX)
		return ERR_PTR(-E2BIG);
	if (copy_from_user(line, text, len))
		return ERR_PTR(-EFAULT);
	line[len] = '\0';
	return strim(line);
}

static int scenarios_show(struct seq_file *m, void *unused)
{
	const struct hwbp_test_scenario *scenario;
	const struct hwbp_test_part *const *part;

	for_each_part(part)
		for_each_named(scenario, (*part)->scenarios)
			seq_printf(m, "%-14s %s\n", scenario->name, scenario->help);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(scenarios);

static int targets_show(struct seq_file *m, void *unused)
{
	const struct hwbp_test_part *const *part;
	const struct hwbp_test_target *target;

	for_each_part(part)
		for_each_named(target, (*part)->targets)
			seq_printf(m, "%s 0x%lx %zu\n", target->name, (unsigned long)target->addr,
				   target->size);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(targets);

/* Undoes the parts before @end, or all of them if that is NULL. */
static void tear_down(const struct hwbp_test_part *end)
{
	const struct hwbp_test_part *const *part;

	debugfs_remove_recursive(dir);
	for (part = first_part(); *part != end; part++)
		if ((*part)->exit)
			(*part)->exit();
}

static int __init hwbp_test_init(void)
{
	const struct hwbp_test_part *const *part;
	int err;

	dir = debugfs_create_dir(KBUILD_MODNAME, NULL);
	if (IS_ERR(dir))
		return PTR_ERR(dir);

	for_each_part(part) {
		err = (*part)->init ? (*part)->init(dir) : 0;
		if (err) {
			tear_down(*part);
			return err;
		}
	}
	debugfs_create_file("scenarios", 0400, dir, NULL, &scenarios_fops);
	debugfs_create_file("targets", 0400, dir, NULL, &targets_fops);
	return 0;
}
module_init(hwbp_test_init);

static void __exit hwbp_test_exit(void)
{
	tear_down(NULL);
}
module_exit(hwbp_test_exit);

MODULE_DESCRIPTION("Makes known memory accesses, to test hwbp");
MODULE_LICENSE("GPL");
