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

int hwbp_tracepoint_attach(const char *name, void *probe, void *data)
{
	struct tracepoint *tracepoint = find_tracepoint(name);

	if (!IS_ENABLED(CONFIG_TRACEPOINTS) || !tracepoint)
		return -ENOENT;
	return tracepoint_probe_register(tracepoint, probe, data);
}

void hwbp_tracepoint_detach(const char *name, void *probe, void *data)
{
	if (IS_ENABLED(CONFIG_TRACEPOINTS))
		tracepoint_probe_unregister(find_tracepoint(name), probe, data);
}

void hwbp_tracepoints_sync(void)
{
	tracepoint_synchronize_unregister();
}

void hwbp_probes_detach(const struct hwbp_probe *probes, unsigned int count, void *data)
{
	while (count--)
		if (probes[count].function)
			hwbp_tracepoint_detach(probes[count].tracepoint, probes[count].function,
					       data);
	hwbp_tracepoints_sync();
}

int hwbp_probes_attach(const struct hwbp_probe *probes, unsigned int count, void *data)
{
	unsigned int i;
	int ret;

	for (i = 0; i < count; i++) {
		if (!probes[i].function)
			continue;
		ret = hwbp_tracepoint_attach(probes[i].tracepoint, probes[i].function, data);
		if (ret) {
			hwbp_probes_detach(probes, i, data);
			return ret;
		}
	}
	return 0;
}
