// SPDX-License-Identifier: GPL-2.0
/* Writing a slot, by having perf install its own copy again. */
#include "handler.h"

/* Nothing is ever mapped at address 0, which is where a slot is parked. */
void hwbp_arch_program(struct perf_event *event, unsigned long addr, unsigned int len,
		       enum hwbp_access access)
{
	struct arch_hw_breakpoint *info = counter_arch_bp(event), wanted = *info;
	bool installed = hwbp_event_is_installed(event);

	wanted.address = len ? addr : 0;
	if (len)
		hwbp_port_set_len(&wanted, len);
	if (wanted.address == info->address && wanted.len == info->len)
		return;

	/* x86 goes by the old copy to clear its bits of DR7. */
	if (installed)
		event->pmu->del(event, 0);
	*info = wanted;
	if (installed)
		event->pmu->add(event, PERF_EF_START);
}
