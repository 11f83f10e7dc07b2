// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "checks.h"

const struct option_info kernel_options[KERNEL_OPTIONS] = {
	[OPTION_MODULES]	= { "MODULES", true, "hwbp cannot be loaded" },
	[OPTION_PERF_EVENTS]	= { "PERF_EVENTS", true, "nothing can use the debug registers" },
	[OPTION_HW_BREAKPOINT]	= { "HAVE_HW_BREAKPOINT", true, "there are no watchpoints" },
	[OPTION_DEBUG_FS]	= { "DEBUG_FS", true, "hwbp has no interface" },
	[OPTION_KALLSYMS]	= { "KALLSYMS", true, "no address has a name" },
	[OPTION_KALLSYMS_ALL]	= { "KALLSYMS_ALL", false,
				    "data that is not exported cannot be looked up by name" },
	[OPTION_EVENT_TRACING]	= { "EVENT_TRACING", false, "there is no hwbp:hit event" },
	[OPTION_DYNAMIC_FTRACE]	= { .name = "DYNAMIC_FTRACE" },
	[OPTION_KPROBES]	= { .name = "KPROBES" },
	[OPTION_BTF]		= { "DEBUG_INFO_BTF", false, "struct fields need a vmlinux" },
	[OPTION_CANARY]		= { .name = "STACKPROTECTOR_PER_TASK" },
	[OPTION_SLUB]		= { .name = "SLUB" },
	[OPTION_PROC_KCORE]	= { .name = "PROC_KCORE" },
};

static void judge_options(const struct setup_facts *setup, struct verdict *verdict)
{
	for (int i = 0; i < KERNEL_OPTIONS; i++) {
		const struct option_info *option = &kernel_options[i];
		const char *remedy = "build the kernel with that option";

		/* Most of the others are known only by their symbols. */
		if (setup->has[i] || !option->loss ||
		    (!option->required && !setup->has[OPTION_KALLSYMS]))
			continue;
		if (i == OPTION_KALLSYMS_ALL)
			remedy = "give hwbp an address, --vmlinux or --system-map";
		(option->required ? verdict_fault : verdict_note)(verdict, remedy,
			"the kernel lacks CONFIG_%s, so %s", option->name, option->loss);
	}
}

static void judge_security(const struct setup_facts *setup, struct verdict *verdict)
{
	const char *unlock = "boot without lockdown=, and with Secure Boot off";

	if (strstr(setup->lockdown, "[confidentiality]"))
		verdict_fault(verdict, unlock,
			      "lockdown is 'confidentiality': hwbp may not watch, nor perf trace");
	else if (strstr(setup->lockdown, "[integrity]"))
		verdict_fault(verdict, unlock,
			      "lockdown is 'integrity': debugfs is read-only, and modules must be signed");

	if (setup->module_loaded)
		return;
	if (setup->modules_disabled[0] == '1')
		verdict_fault(verdict, "load hwbp at boot, before that is set",
			      "kernel.modules_disabled is 1, so hwbp cannot be loaded");
	if (setup->sig_enforce[0] == 'Y')
		verdict_note(verdict, "sign hwbp.ko with a key that the kernel trusts",
			     "module signatures are enforced");
}

static bool has_parameter(const char *cmdline, const char *name)
{
	while (*cmdline) {
		size_t len = strcspn(cmdline, " =");

		/* The rest is for init. */
		if (len == 2 && !strncmp(cmdline, "--", len))
			break;
		if (len == strlen(name) && !strncmp(cmdline, name, len))
			return true;
		cmdline += strcspn(cmdline, " ");
		cmdline += strspn(cmdline, " ");
	}
	return false;
}

/* debug_enabled starts as the opposite of nodebugmon, and can be changed later. */
static void judge_monitor(const struct setup_facts *setup, struct verdict *verdict)
{
	if (setup->debug_enabled[0] == 'Y')
		return;
	if (has_parameter(setup->cmdline, "nodebugmon"))
		verdict_fault(verdict, "take nodebugmon off the kernel's command line",
			      "nodebugmon is set: watchpoints are accepted, and never fire");
	else if (setup->debug_enabled[0] == 'N')
		verdict_fault(verdict, "write Y to debug_enabled in debugfs",
			      "debug_enabled is N: watchpoints are accepted, and never fire");
}

void judge_setup(const struct board *board, const union facts *facts, struct verdict *verdict)
{
	const struct setup_facts *setup = &facts->setup;

	judge_options(setup, verdict);
	judge_features(board, setup, verdict);
	if (setup->has[OPTION_DEBUG_FS] && setup->debugfs_error)
		verdict_fault(verdict, "boot with debugfs=on",
			      "debugfs cannot be mounted: %s", strerror(setup->debugfs_error));
	if (setup->has[OPTION_KALLSYMS] && !board_address(board, "_stext"))
		verdict_fault(verdict, "set kernel.kptr_restrict to 1 or 0",
			      "/proc/kallsyms hides its addresses, so no sample can be resolved");
	if (setup->map_is_stub)
		verdict_note(verdict, "install the kernel's -dbg package, which has the real one",
			     "the System.map in /boot is a stub, with no symbols");
	judge_security(setup, verdict);
	if (board->arch->is_arm64)
		judge_monitor(setup, verdict);

	verdict_summary(verdict, "hwbp is %sloaded; data symbols can%s be looked up",
			setup->module_loaded ? "" : "not ",
			setup->has[OPTION_KALLSYMS_ALL] ? "" : "not");
}
