// SPDX-License-Identifier: GPL-2.0
/* Where frame records lie on the stack, which the kernel's unwinder does not tell. */
#include "slot/port_ops.h"

int hwbp_arch_frames_below(const struct hwbp_origin *origin, unsigned long sp)
{
	/* The handler runs on the same stack, so all from @origin up to @sp can be read. */
	unsigned long low = (unsigned long)origin;
	unsigned long fp = frame_pointer((struct pt_regs *)&origin->regs);
	int count;

	if (sp - low >= THREAD_SIZE)
		return -ERANGE;
	for (count = 0; fp < sp; count++) {
		if (fp < low || fp % sizeof(long))
			return -ERANGE;
		low = fp + sizeof(origin->record);
		fp = READ_ONCE_NOCHECK(*(const unsigned long *)fp);
	}
	return count;
}
