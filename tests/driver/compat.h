/* SPDX-License-Identifier: GPL-2.0 */
/* All that the test driver knows of kernel versions. */
#ifndef HWBP_TEST_COMPAT_H
#define HWBP_TEST_COMPAT_H

#include <linux/hrtimer.h>
#include <linux/irq_work.h>

#ifndef HWBP_HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

#ifndef __nocfi
#define __nocfi
#endif

#ifndef IRQ_WORK_INIT_HARD
#define IRQ_WORK_INIT_HARD(function) \
	((struct irq_work){ .flags = ATOMIC_INIT(IRQ_WORK_HARD_IRQ), .func = (function) })
#endif

#endif
