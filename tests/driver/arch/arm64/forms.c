// SPDX-License-Identifier: GPL-2.0
/*
 * Runs the instructions of forms_code.S for user space. They access a window in a mapping of its
 * own, which is filled and read back through the linear map, where no watch on the window fires.
 */
#include <linux/mm.h>
#include <linux/mutex.h>
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>

#include "driver.h"
#include "forms_code.h"
#include "forms_compat.h"

#define AREA_SIZE	PAGE_ALIGN(FORMS_LONG_REACH + FORMS_WINDOW_SIZE)
#define ACCESS_MAX	64

static DEFINE_MUTEX(window_lock);	/* for the window's content */
static u8 *area, *window, *window_alias;

static const struct form *find_form(u32 index)
{
	if (index >= hwbp_test_forms_table_end - hwbp_test_forms_table)
		return NULL;
	return &hwbp_test_forms_table[index];
}

/* Below the frames in use, and with room for exceptions below it in turn. */
static unsigned long stack_slot(void)
{
	return (unsigned long)task_stack_page(current) + THREAD_SIZE / 2;
}

static long get_layout(void __user *arg)
{
	const struct forms_layout layout = {
		.window = (unsigned long)window,
		.stack = stack_slot(),
		.literal = (unsigned long)hwbp_test_forms_literal,
	};

	return copy_to_user(arg, &layout, sizeof(layout)) ? -EFAULT : 0;
}

static long describe_form(struct forms_description __user *arg)
{
	struct forms_description description = {};
	const struct form *form;

	if (get_user(description.index, &arg->index))
		return -EFAULT;
	form = find_form(description.index);
	if (!form)
		return -ENOENT;

	description.flags = form->flags;
	description.size = form->size;
	description.start = form->start - hwbp_test_forms;
	description.pc = form->pc - hwbp_test_forms;
	description.end = form->end - hwbp_test_forms;
	strscpy(description.name, form->name, sizeof(description.name));
	return copy_to_user(arg, &description, sizeof(description)) ? -EFAULT : 0;
}

static void call_form(const struct form *form, struct forms_run *run)
{
	bool irqs_off = run->irqs_off || (form->flags & FORM_STACK);

	if (irqs_off)
		local_irq_disable();
	hwbp_test_forms_call(&run->registers, form->start, form->flags & FORM_SIMD);
	if (irqs_off)
		local_irq_enable();
}

static bool offset_suits(const struct form *form, unsigned int offset)
{
	if (form->flags & FORM_CROSSING)
		return offset < FORMS_WINDOW_SIZE;
	if ((form->flags & FORM_ALIGNED) && offset % form->size)
		return false;
	return offset <= FORMS_WINDOW_SIZE - ACCESS_MAX;
}

/* The caller, who is root, must know that the CPU has the instruction. */
static long run_form(void __user *arg)
{
	const struct form *form;
	struct forms_run run;

	if (copy_from_user(&run, arg, sizeof(run)))
		return -EFAULT;
	form = find_form(run.index);
	if (!form || !offset_suits(form, run.offset))
		return -EINVAL;

	run.registers.x[0] = form->flags & FORM_STACK ? stack_slot() :
							(unsigned long)window + run.offset;
	run.registers.x[15] = (unsigned long)window;
	run.registers.nzcv &= PSR_N_BIT | PSR_Z_BIT | PSR_C_BIT | PSR_V_BIT;

	memcpy(window_alias, run.window, FORMS_WINDOW_SIZE);
	if (form->flags & FORM_SIMD)
		with_simd(call_form(form, &run));
	else
		call_form(form, &run);
	memcpy(run.window, window_alias, FORMS_WINDOW_SIZE);

	return copy_to_user(arg, &run, sizeof(run)) ? -EFAULT : 0;
}

static long copy_window(void __user *arg)
{
	struct forms_copy copy;
	long left;

	if (copy_from_user(&copy, arg, sizeof(copy)))
		return -EFAULT;

	memcpy(window_alias, copy.window, FORMS_WINDOW_SIZE);
	if (copy.to_user)
		left = copy_to_user(u64_to_user_ptr(copy.user), window, FORMS_WINDOW_SIZE);
	else
		left = copy_from_user(window, u64_to_user_ptr(copy.user), FORMS_WINDOW_SIZE);
	memcpy(copy.window, window_alias, FORMS_WINDOW_SIZE);

	return copy_to_user(arg, &copy, sizeof(copy)) ? -EFAULT : left;
}

static long forms_ioctl(struct file *file, unsigned int command, unsigned long address)
{
	void __user *arg = (void __user *)address;
	long ret = -ENOTTY;

	mutex_lock(&window_lock);
	if (command == FORMS_LAYOUT)
		ret = get_layout(arg);
	else if (command == FORMS_DESCRIBE)
		ret = describe_form(arg);
	else if (command == FORMS_RUN)
		ret = run_form(arg);
	else if (command == FORMS_COPY)
		ret = copy_window(arg);
	mutex_unlock(&window_lock);
	return ret;
}

static const struct file_operations forms_fops = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = forms_ioctl,
};

static int forms_init(struct dentry *dir)
{
	/* vmalloc() leaves the next page unmapped. */
	area = vzalloc(AREA_SIZE);
	if (!area)
		return -ENOMEM;

	window = area + AREA_SIZE - FORMS_WINDOW_SIZE;
	window_alias = page_address(vmalloc_to_page(window)) + offset_in_page(window);
	debugfs_create_file("forms", 0600, dir, NULL, &forms_fops);
	return 0;
}

static void forms_exit(void)
{
	vfree(area);
}

HWBP_TEST_PART(.init = forms_init, .exit = forms_exit);
