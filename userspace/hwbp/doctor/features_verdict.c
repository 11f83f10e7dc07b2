// SPDX-License-Identifier: GPL-2.0
/* Which of hwbp's features this kernel allows. */
#include <linux/bits.h>

#include "checks.h"

static const struct {
	const char *name;
	bool arm64_only;
	unsigned long needs;	/* beside what hwbp cannot load without */
} features[] = {
	{ "watches and breakpoints", false, 0 },
	{ "the guard for perf", true, 0 },
	{ "ranges, phys: and aliases=all", true, 0 },
	{ "during=, from= and until=", true, 0 },
	{ "canary", true, BIT(OPTION_CANARY) },
	{ "cpus=caller", true, BIT(OPTION_EVENT_TRACING) },
	{ "slab:", true, BIT(OPTION_EVENT_TRACING) | BIT(OPTION_SLUB) },
	{ "hits under a kprobe", true, BIT(OPTION_KPROBES) | BIT(OPTION_DYNAMIC_FTRACE) },
	{ "the hwbp:hit event", false, BIT(OPTION_EVENT_TRACING) },
	{ "all data by name", false, BIT(OPTION_KALLSYMS_ALL) },
	{ "fields without a vmlinux", false, BIT(OPTION_BTF) },
	{ "task(), netdev() and module()", false, BIT(OPTION_PROC_KCORE) },
};

_Static_assert(ARRAY_SIZE(features) <= VERDICT_FEATURES_MAX, "the verdict is too small");

void judge_features(const struct board *board, const struct setup_facts *setup,
		    struct verdict *verdict)
{
	for (size_t i = 0; i < ARRAY_SIZE(features); i++) {
		struct feature *feature = &verdict->features[verdict->feature_count++];

		feature->name = features[i].name;
		if (features[i].arm64_only && !board->arch->is_arm64) {
			feature->lacks[0] = "ARM64";
			continue;
		}
		for (int option = 0, count = 0; option < KERNEL_OPTIONS; option++)
			if (!setup->has[option] && count < FEATURE_LACKS_MAX &&
			    (kernel_options[option].required || features[i].needs & BIT(option)))
				feature->lacks[count++] = kernel_options[option].name;
	}
}
