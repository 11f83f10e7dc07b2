// SPDX-License-Identifier: GPL-2.0
/* hwbp: exact watchpoints on kernel memory. Parameters, loading and unloading. */
#include "fs/files.h"
#include "heap/arena.h"
#include "hit/deliver.h"
#include "holders/holders.h"
#include "kernel/places.h"
#include "record/error_log.h"
#include "watch/watches.h"

/* They point into the module's arguments, which last as long as it does. */
static const char *watch_params[HWBP_WATCHES_MAX];
static unsigned int nr_watch_params;

static int watch_param_set(const char *value, const struct kernel_param *kp)
{
	if (nr_watch_params == ARRAY_SIZE(watch_params)) {
		pr_err("there can be at most %u watches\n", HWBP_WATCHES_MAX);
		return -ENOSPC;
	}
	watch_params[nr_watch_params++] = value;
	return 0;
}

static const struct kernel_param_ops watch_param_ops = { .set = watch_param_set };
module_param_cb(watch, &watch_param_ops, NULL, 0);
MODULE_PARM_DESC(watch, "[MODULE:]SYMBOL[+OFFSET][/LEN][:r|w|rw|x][,OPTION=VALUE]...; may repeat");

static bool guard = true;
module_param(guard, bool, 0400);
MODULE_PARM_DESC(guard, "keep perf's own kernel breakpoints from hanging (default: 1)");

module_param_named(masks, hwbp_masks_allowed, bool, 0400);
MODULE_PARM_DESC(masks, "use arm64's address mask, for ranges and shared slots (default: 1)");

static unsigned int buffer_kb = HWBP_RING_KB_DEFAULT;
module_param(buffer_kb, uint, 0400);
MODULE_PARM_DESC(buffer_kb, "KiB in each CPU's event ring, rounded up to a power of two (default: 256)");

static int rings_init(void)
{
	if (buffer_kb < HWBP_RING_KB_MIN || buffer_kb > HWBP_RING_KB_MAX) {
		pr_err("buffer_kb is %u, but must be from %u to %u\n", buffer_kb, HWBP_RING_KB_MIN,
		       HWBP_RING_KB_MAX);
		return -EINVAL;
	}
	return hwbp_rings_init(buffer_kb);
}

/* The load goes on without the guard: its file says why. */
static int guard_init(void)
{
	hwbp_guard_set(guard);
	return 0;
}

static void guard_exit(void)
{
	hwbp_guard_set(false);
}

static int watch_params_init(void)
{
	unsigned int i;

	for (i = 0; i < nr_watch_params; i++) {
		struct hwbp_watch *watch =
			hwbp_watch_parse_and_add(watch_params[i], HWBP_OWNER_USER);

		if (IS_ERR(watch))
			return PTR_ERR(watch);
	}
	return 0;
}

/* Each part may use those above it. Either function may be missing. */
static const struct part {
	int (*init)(void);
	void (*exit)(void);
} parts[] __refconst = {
	{ NULL, hwbp_error_log_clear },
	{ NULL, hwbp_frames_exit },
	{ hwbp_symbol_init, NULL },
	{ hwbp_places_init, NULL },
	{ hwbp_quick_check_init, NULL },
	{ rings_init, hwbp_rings_exit },
	{ hwbp_dump_init, hwbp_dump_exit },
	{ hwbp_action_init, hwbp_action_exit },
	{ hwbp_trace_init, NULL },
	{ hwbp_arch_init, hwbp_arch_exit },
	{ hwbp_bindings_init, hwbp_bindings_exit },
	{ hwbp_hotplug_init, hwbp_hotplug_exit },
	{ guard_init, guard_exit },
	{ NULL, HWBP_FOLLOWS_OBJECTS ? hwbp_arenas_exit : NULL },
	{ NULL, hwbp_watches_exit },
	{ hwbp_modules_init, hwbp_modules_exit },
	{ watch_params_init, NULL },
	{ hwbp_other_refusals_init, hwbp_other_refusals_exit },
	{ hwbp_debugfs_init, hwbp_debugfs_exit },
};

static void parts_exit(unsigned int count)
{
	while (count--)
		if (parts[count].exit)
			parts[count].exit();
}

static int __init hwbp_init(void)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(parts); i++) {
		int ret = parts[i].init ? parts[i].init() : 0;

		if (ret) {
			parts_exit(i);
			return ret;
		}
	}
	return 0;
}
module_init(hwbp_init);

static void __exit hwbp_exit(void)
{
	parts_exit(ARRAY_SIZE(parts));
}
module_exit(hwbp_exit);

MODULE_DESCRIPTION("Exact hardware watchpoints on kernel memory");
MODULE_LICENSE("GPL");
MODULE_VERSION(HWBP_VERSION);
