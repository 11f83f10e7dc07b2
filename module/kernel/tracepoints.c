// SPDX-License-Identifier: GPL-2.0
#include <linux/string.h>
#include <linux/tracepoint.h>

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
