// SPDX-License-Identifier: GPL-2.0
/*
 * The check of a watch that is added, and the words of its refusal. The rules are those of
 * quick_check.c. A task can add to them what takes a search: of the tasks, the symbols or the
 * kprobe blacklist.
 */
#include <linux/context_tracking_state.h>
#include <linux/security.h>

#include "kernel/percpu.h"
#include "kernel/symbol.h"
#include "kernel/tasks.h"
#include "slot/masks.h"
#include "check.h"

#define WATCH_OTHER	"watch data that exception entry and hwbp's handler do not use"
#define USE_A_CALLER	"break on a function that it calls, or on one that calls it"

static const struct {
	const char *what, *remedy;
} bans[] = {
	[HWBP_BAN_HWBP] = { "hwbp itself", "use perf to watch hwbp" },
	[HWBP_BAN_THREAD_INFO] = {
		"a task's thread_info, which every exception uses", WATCH_OTHER
	},
	[HWBP_BAN_PERCPU] = {
		"per-CPU data that has no symbols to check it by",
		"name an exported variable, with no offset, or use a kernel with CONFIG_KALLSYMS_ALL"
	},
	[HWBP_BAN_RCU_STATE] = {
		"RCU or context-tracking state, which every exception uses", WATCH_OTHER
	},
	[HWBP_BAN_HANDLER_TABLE] = {
		"the table in which the kernel finds a slot's handler", WATCH_OTHER
	},
	[HWBP_BAN_ENTRY] = { "exception entry code, which cannot take a breakpoint", USE_A_CALLER },
	[HWBP_BAN_NOINSTR] = {
		"noinstr or idle code, which cannot take a breakpoint", USE_A_CALLER
	},
	[HWBP_BAN_INSTALLER] = { "the code that installs breakpoints", USE_A_CALLER },
};

static int refuse_ban(const struct hwbp_candidate *c, enum hwbp_ban ban)
{
	char cause[96];

	if (!ban)
		return 0;
	snprintf(cause, sizeof(cause), "%s %s",
		 c->bytes.size > HWBP_VALUE_MAX ? "starts a range that takes in" :
		 ban == HWBP_BAN_HWBP ? "is part of" : "is in", bans[ban].what);
	return hwbp_refuse_target(c, bans[ban].remedy, cause);
}

static bool covers_thread_info(const struct hwbp_span *span, struct task_struct *task)
{
	return hwbp_span_covers(span, hwbp_arch_untag((unsigned long)task_thread_info(task)),
				sizeof(struct thread_info));
}

static bool covers_any_thread_info(const struct hwbp_span *span)
{
	return hwbp_any_task(span, covers_thread_info);
}

/* Per-CPU variables that the debug exception cannot do without, if this kernel has them. */
static const struct vital_variable {
	const char *name;
	enum hwbp_ban ban;
	size_t least_size;
	bool is_certain;
} vital_variables[] = {
	{ "context_tracking", HWBP_BAN_RCU_STATE, sizeof(struct context_tracking) },
	{ "rcu_data", HWBP_BAN_RCU_STATE, L1_CACHE_BYTES, IS_ENABLED(CONFIG_TREE_RCU) },
	{ "bp_on_reg", HWBP_BAN_HANDLER_TABLE, sizeof(long), IS_ENABLED(CONFIG_ARM64) },
	{ "wp_on_reg", HWBP_BAN_HANDLER_TABLE, sizeof(long), IS_ENABLED(CONFIG_ARM64) },
};

/* The ban on the kernel's per-CPU data is lifted where symbols show none of those there. */
static enum hwbp_ban data_ban(const struct hwbp_span *span)
{
	enum hwbp_ban ban = hwbp_data_ban(span, covers_any_thread_info);
	const struct vital_variable *vital;

	if (ban != HWBP_BAN_PERCPU)
		return ban;
	ban = HWBP_BAN_NONE;
	for (vital = vital_variables; vital < vital_variables + ARRAY_SIZE(vital_variables);
	     vital++) {
		unsigned long pointer = 0;

		/* Without KALLSYMS_ALL only an exported variable can be found, and not its size. */
		if (IS_ENABLED(CONFIG_KALLSYMS_ALL))
			pointer = hwbp_kernel_symbol(vital->name);
		else
			hwbp_kernel_export(vital->name, &pointer);
		if (pointer && hwbp_covers_percpu(span, pointer,
						  hwbp_symbol_size(pointer) ?: vital->least_size))
			return vital->ban;
		if (!pointer && vital->is_certain)
			ban = HWBP_BAN_PERCPU;
	}
	return ban;
}

const char *hwbp_forbidden_data(const struct hwbp_span *span)
{
	return bans[data_ban(span)].what;
}

static int check_data(const struct hwbp_candidate *c)
{
	const enum hwbp_ban ban = data_ban(&c->bytes);

	/* A variable that is named, and watched from its start, is none of the others. */
	if (ban == HWBP_BAN_PERCPU && c->spec->symbol[0] && !c->spec->offset &&
	    c->bytes.size <= sizeof(u64))
		return 0;
	return refuse_ban(c, ban);
}

int hwbp_check_task_offset(const struct hwbp_spec *spec, struct hwbp_refusal *why)
{
	if (!IS_ENABLED(CONFIG_THREAD_INFO_IN_TASK) || spec->offset >= sizeof(struct thread_info))
		return 0;
	return hwbp_refuse(why, -EINVAL, spec->column.target, "watch a later part of the object",
			   "the first %zu bytes of these objects are %s",
			   sizeof(struct thread_info), bans[HWBP_BAN_THREAD_INFO].what);
}

const char *hwbp_cover_trouble(const struct hwbp_span *cover, const struct hwbp_span *bytes)
{
	if (!cover->size || cover->size > 2UL * HWBP_LEN_MAX || hwbp_is_user_address(cover->addr))
		return "more than one slot can hold";
	if (cover->size == bytes->size)
		return NULL;
	/* What is beside is emulated or not as the bytes are. */
	if (hwbp_covers_kernel_percpu(cover) && !hwbp_covers_kernel_percpu(bytes))
		return "the kernel's per-CPU data";
	if (hwbp_any_task(cover, hwbp_covers_stack) && !hwbp_any_task(bytes, hwbp_covers_stack))
		return "a task's stack";
	return hwbp_forbidden_data(cover);
}

static bool in_noinstr(unsigned long addr, const struct module *mod)
{
	return addr - (unsigned long)mod->noinstr_text_start < mod->noinstr_text_size;
}

static int check_text(const struct hwbp_candidate *c)
{
	const unsigned long addr = c->bytes.addr;
	bool (*listed)(unsigned long addr);

	if (!hwbp_is_text(addr))
		return hwbp_refuse_target(c, "use :w or :rw for data",
					  "is not in the text of the kernel or of a module");
	if (!IS_ALIGNED(addr, HWBP_ARCH_INSN_ALIGN))
		return hwbp_refuse_target(c, "take the offset from a disassembly",
					  "is not aligned as an instruction is");
	hwbp_find_installers();
	if (refuse_ban(c, hwbp_any_module(addr, in_noinstr) ? HWBP_BAN_NOINSTR :
							      hwbp_code_ban(addr)))
		return c->why->err;
	if (!IS_ENABLED(CONFIG_KPROBES))
		return 0;

	listed = hwbp_kernel_function_once("within_kprobe_blacklist");
	if (!listed)
		return hwbp_refuse_target(c, "use a data watch",
					  "cannot be checked: this kernel has no symbol within_kprobe_blacklist");
	if (listed(addr))
		return hwbp_refuse_target(c, USE_A_CALLER,
					  "is on the kprobe blacklist: handling a breakpoint may run it");
	return 0;
}

int hwbp_target_check(const struct hwbp_spec *spec, const struct hwbp_target *target,
		      struct hwbp_refusal *why)
{
	const unsigned long addr = !target->percpu ? target->addr :
				   hwbp_copy_on_cpu(target->addr, cpumask_first(cpu_possible_mask));
	const struct hwbp_candidate c = { spec, target, { addr, target->len }, why };
	int err;

	err = hwbp_check_address(&c) ?:
	      spec->access == HWBP_ACCESS_X ? check_text(&c) : check_data(&c);
	if (err)
		return err;

	err = hwbp_arch_check(spec, addr, why);
	if (err == -EINVAL && !spec->symbol[0] && !target->percpu && hwbp_is_percpu_offset(addr))
		return hwbp_refuse_percpu_offset(&c, "is not safe to watch, and may be");
	return err;
}

int hwbp_check_len(unsigned long len, unsigned int column, struct hwbp_refusal *why)
{
	const char *trouble = len > HWBP_VALUE_MAX ? hwbp_masks_trouble() : NULL;

	if (!trouble)
		return 0;
	return hwbp_refuse(why, -EINVAL, column,
			   "watch the part that matters, with +OFFSET/LEN, or add several watches",
			   "the length must be 1 to %d bytes, and is %lu: %s", HWBP_VALUE_MAX, len,
			   trouble);
}

/* A watch reads the kernel's memory, as a kprobe does. */
int hwbp_check_lockdown(unsigned int column, struct hwbp_refusal *why)
{
	if (!security_locked_down(LOCKDOWN_KPROBES))
		return 0;
	return hwbp_refuse(why, -EPERM, column,
			   "boot without lockdown=confidentiality: see kernel_lockdown(7)",
			   "the kernel is locked down for confidentiality");
}
