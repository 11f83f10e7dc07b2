// SPDX-License-Identifier: GPL-2.0
#include <linux/string.h>
#include <linux/tracepoint.h>

#include "symbol.h"
#include "tracepoints.h"

struct search {
	const char *name;
	struct tracepoint *found;
};

static void note_match(struct tracepoint *tracepoint, void *data)
{
	struct search *search = data;

	if (!strcmp(tracepoint->name, search->name))
		search->found = tracepoint;
}

static struct tracepoint *find_tracepoint(const char *name)
{
	struct search search = { .name = name };

	if (IS_ENABLED(CONFIG_TRACEPOINTS))
		for_each_kernel_tracepoint(note_match, &search);
	return search.found;
}

static int attach_probe(const struct hwbp_probe *probe, void *data)
{
	struct tracepoint *tracepoint = find_tracepoint(probe->tracepoint);

	if (!IS_ENABLED(CONFIG_TRACEPOINTS) || !tracepoint)
		return -ENOENT;
	return tracepoint_probe_register(tracepoint, probe->function, data);
}

void hwbp_probes_detach(const struct hwbp_probe *probes, unsigned int count, void *data)
{
	while (count--)
		if (IS_ENABLED(CONFIG_TRACEPOINTS) && probes[count].function)
			tracepoint_probe_unregister(find_tracepoint(probes[count].tracepoint),
						    probes[count].function, data);
	tracepoint_synchronize_unregister();
}

int hwbp_probes_attach(const struct hwbp_probe *probes, unsigned int count, void *data)
{
	unsigned int i;
	int ret;

	for (i = 0; i < count; i++) {
		ret = probes[i].function ? attach_probe(&probes[i], data) : 0;
		if (ret) {
			hwbp_probes_detach(probes, i, data);
			return ret;
		}
	}
	return 0;
}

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
