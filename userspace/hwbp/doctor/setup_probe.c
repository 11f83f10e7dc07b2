// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "checks.h"
#include "kernel.h"
#include "lib/debugfs.h"

/* Boards seldom keep their kernel's .config, so each option is known by what it leaves behind. */
static const struct {
	const char *file, *symbol;
	const char *contrary;	/* a symbol that is there only without the option */
} signs[KERNEL_OPTIONS] = {
	[OPTION_MODULES]	= { .file = "/proc/modules" },
	[OPTION_PERF_EVENTS]	= { .file = "/proc/sys/kernel/perf_event_paranoid" },
	[OPTION_HW_BREAKPOINT]	= { .file = PMU_DIR "breakpoint" },
	[OPTION_DEBUG_FS]	= { .file = "/sys/kernel/debug", .symbol = "debugfs_create_dir" },
	[OPTION_KALLSYMS]	= { .file = "/proc/kallsyms" },
	[OPTION_KALLSYMS_ALL]	= { .symbol = "linux_proc_banner" },
	[OPTION_EVENT_TRACING]	= { .file = PMU_DIR "tracepoint" },
	[OPTION_DYNAMIC_FTRACE]	= { .symbol = "ftrace_set_filter_ip" },
	[OPTION_KPROBES]	= { .symbol = "register_kprobe" },
	[OPTION_BTF]		= { .file = "/sys/kernel/btf/vmlinux" },
	[OPTION_CANARY]		= { .symbol = "__stack_chk_fail", .contrary = "__stack_chk_guard" },
	[OPTION_SLUB]		= { .file = "/sys/kernel/slab" },
	[OPTION_PROC_KCORE]	= { .file = "/proc/kcore" },
};

static void read_debugfs(struct setup_facts *setup)
{
	const char *root = debugfs_root();
	char *path;

	if (!root) {
		setup->debugfs_error = errno;
		return;
	}
	path = xasprintf("%s/debug_enabled", root);
	read_setting(path, setup->debug_enabled, sizeof(setup->debug_enabled));
	free(path);
}

static bool map_is_stub(void)
{
	struct utsname kernel;
	char start[128], *path;

	uname(&kernel);
	path = xasprintf("/boot/System.map-%s", kernel.release);
	read_setting(path, start, sizeof(start));
	free(path);
	return symtab_is_stub(start);
}

static bool has_symbol(const struct board *board, const char *name)
{
	return name && symtab_find(board->symbols, name);
}

void probe_setup(const struct board *board, double deadline, union facts *facts)
{
	struct setup_facts *setup = &facts->setup;

	for (int i = 0; i < KERNEL_OPTIONS; i++)
		setup->has[i] = (signs[i].file && !access(signs[i].file, F_OK)) ||
				(has_symbol(board, signs[i].symbol) &&
				 !has_symbol(board, signs[i].contrary));

	setup->module_loaded = module_is_loaded();
	setup->map_is_stub = map_is_stub();
	read_debugfs(setup);
	mount_if_empty("securityfs", "/sys/kernel/security");
	read_setting("/sys/kernel/security/lockdown", setup->lockdown, sizeof(setup->lockdown));
	read_setting("/sys/module/module/parameters/sig_enforce", setup->sig_enforce,
		     sizeof(setup->sig_enforce));
	read_setting("/proc/sys/kernel/modules_disabled", setup->modules_disabled,
		     sizeof(setup->modules_disabled));
	read_setting("/proc/cmdline", setup->cmdline, sizeof(setup->cmdline));
}
