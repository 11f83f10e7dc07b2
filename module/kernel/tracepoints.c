// SPDX-License-Identifier: GPL-2.0
#include <linux/tracepoint.h>
#include "symbol.h"
#include "tracepoints.h"

#ifdef CONFIG_TRACEPOINTS
struct change {
	const struct hwbp_probe *probe;
	int (*apply)(struct tracepoint *tracepoint, void *function, void *data);
	void *data;
	int result;
};

static void change_if_named(struct tracepoint *tracepoint, void *data)
{
	struct change *change = data;

	if (!strcmp(tracepoint->name, change->probe->tracepoint))
		change->result = change->apply(tracepoint, change->probe->function, change->data);
}

/* Up to @end, or until one fails. */
static int probes_change(struct change *change, const struct hwbp_probe *end)
{
	for (; change->probe != end && change->probe->tracepoint; change->probe++) {
		change->result = change->probe->function ? -ENOENT : 0;
		if (change->result)
			for_each_kernel_tracepoint(change_if_named, change);
		if (change->result)
			break;
	}
	return change->result;
}

static void probes_detach(const struct hwbp_probe *probes, const struct hwbp_probe *end, void *data)
{
	probes_change(&(struct change) { probes, tracepoint_probe_unregister, data }, end);
	tracepoint_synchronize_unregister();
}

void hwbp_probes_detach(const struct hwbp_probe *probes, void *data)
{
	if (probes)
		probes_detach(probes, NULL, data);
}

int hwbp_probes_attach(const struct hwbp_probe *probes, void *data)
{
	struct change change = { probes, tracepoint_probe_register, data };

	if (probes_change(&change, NULL))
		probes_detach(probes, change.probe, data);
	return change.result;
}
#endif

#ifdef HWBP_FTRACE_FL_ARGS
#define SITE_BYTES	(3 * HWBP_ARCH_INSN_ALIGN)	/* BTI, the move of LR, and the call */

static struct hwbp_tap *taps;

static void tap_called(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		       struct ftrace_regs *fregs)
{
	const struct hwbp_tap *tap = container_of(ops, struct hwbp_tap, ops);
	const unsigned long args[] = {
		hwbp_ftrace_argument(fregs, 0), hwbp_ftrace_argument(fregs, 1),
		hwbp_ftrace_argument(fregs, 2)
	};
	unsigned int i;

	for (i = 0; i < HWBP_TAP_FUNCTIONS; i++)
		if (ip - tap->addrs[i] < SITE_BYTES)
			tap->called(tap, i, args);
}

void hwbp_tap_attach(struct hwbp_tap *tap)
{
	unsigned int i, at;

	if (tap->ops.func)
		return;
	/* Permanent, so that kernel.ftrace_enabled=0 cannot take the hook away unnoticed. */
	tap->ops.flags |= HWBP_FTRACE_FL_ARGS | FTRACE_OPS_FL_PERMANENT;
	for (i = 0; i < HWBP_TAP_FUNCTIONS && tap->functions[i]; i++) {
		const unsigned long addr = hwbp_kernel_symbol(tap->functions[i]);

		/* By address, as by name takes a walk over all functions. */
		for (at = 0; addr && at < SITE_BYTES && !tap->addrs[i]; at += HWBP_ARCH_INSN_ALIGN)
			if (!ftrace_set_filter_ip(&tap->ops, addr + at, false, false))
				tap->addrs[i] = addr;
	}
	tap->ops.func = tap_called;
	if (memchr_inv(tap->addrs, 0, sizeof(tap->addrs)) && !register_ftrace_function(&tap->ops)) {
		WRITE_ONCE(tap->is_attached, true);
		tap->next = taps;
		taps = tap;
		return;
	}
	/* This frees the filter. Not every kernel exports ftrace_free_filter(). */
	ftrace_set_filter(&tap->ops, NULL, 0, true);
	memset(tap->addrs, 0, sizeof(tap->addrs));
	tap->ops.func = NULL;
}

void hwbp_taps_exit(void)
{
	for (; taps; taps = taps->next) {
		unregister_ftrace_function(&taps->ops);
		ftrace_set_filter(&taps->ops, NULL, 0, true);
	}
}
#endif
