// SPDX-License-Identifier: GPL-2.0
/* Misbehaves as it loads, so that the harness can be seen to notice. */
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/smp.h>
#include <linux/string.h>

static char *fault = "";
module_param(fault, charp, 0);
MODULE_PARM_DESC(fault, "warn, oops, leak or hang");

static void spin(void *unused)
{
	for (;;)
		cpu_relax();
}

static void leak(void)
{
	static void *last;
	int i;

	for (i = 0; i < 16; i++)
		WRITE_ONCE(last, kzalloc(100, GFP_KERNEL));
}

static int __init fault_init(void)
{
	WARN_ON(!strcmp(fault, "warn"));
	if (!strcmp(fault, "oops"))
		WRITE_ONCE(*(int *)LIST_POISON1, 1);
	if (!strcmp(fault, "leak"))
		leak();
	if (!strcmp(fault, "hang")) {
		smp_call_function(spin, NULL, false);
		local_irq_disable();
		spin(NULL);
	}
	return 0;
}
module_init(fault_init);

static void __exit fault_exit(void)
{
}
module_exit(fault_exit);

MODULE_DESCRIPTION("Faults for the test harness's own test");
MODULE_LICENSE("GPL");
