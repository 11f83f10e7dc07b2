// SPDX-License-Identifier: GPL-2.0
/*
 * The check of a watch that is added, and the words of its refusal. The rules are those of
 * quick_check.c. A task can add to them what takes a search: of the tasks, the symbols or the
 * kprobe blacklist. A watch that passes, but is probably not what was meant, gets a hint.
 */
#include <linux/context_tracking_state.h>
#include <linux/ioport.h>
#include <linux/mm.h>
#include <linux/poison.h>
#include <linux/security.h>
#include <linux/sizes.h>
#include "kernel/locks.h"
#include "kernel/places.h"
#include "record/error_log.h"
#include "check.h"

#define UNHASH		"print kernel pointers with %px; for user space, write user:PID:ADDRESS"
#define AVOID_INIT	"watch something that is not marked __init or __initdata"
#define WATCH_OTHER	"watch data that exception entry and hwbp's handler do not use"
#define USE_A_CALLER	"break on a function that it calls, or on one that calls it"

/* One watch on its way through the checks. */
struct candidate {
	const struct hwbp_spec *spec;
	const struct hwbp_target *target;
	struct hwbp_span bytes;		/* of a per-CPU variable, those of one copy */
	struct hwbp_refusal *why;
};

/* One CPU is not enough: shifted by its offset, other data can land in another CPU's area. */
bool hwbp_is_kernel_percpu_pointer(unsigned long addr)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		const struct hwbp_span copy = { hwbp_copy_on_cpu(addr, cpu), 1 };

		if (!hwbp_covers_kernel_percpu(&copy))
			return false;
	}
	return true;
}

/* The allocator's first chunk follows the kernel's own variables. The rest is in vmalloc space. */
bool hwbp_is_percpu_offset(unsigned long addr)
{
	unsigned long back, copy;
	unsigned int cpu;

	if (!IS_ENABLED(CONFIG_SMP))
		return false;
	for (back = 0; back <= PERCPU_MODULE_RESERVE + PERCPU_DYNAMIC_RESERVE + PAGE_SIZE;
	     back += SZ_4K) {
		if (hwbp_is_kernel_percpu_pointer(addr - back))
			return true;
	}
	for_each_possible_cpu(cpu) {
		copy = hwbp_copy_on_cpu(addr, cpu);
		if (!is_vmalloc_addr((void *)copy) || !hwbp_arch_is_mapped(copy))
			return false;
	}
	return true;
}

/* The cause is "0xADDRESS @what". */
static int refuse_target(const struct candidate *c, const char *remedy, const char *what)
{
	/* What looks like a pointer's tag may be the very bits that the user would recognise. */
	unsigned long shown = c->spec->symbol[0] ? c->bytes.addr : c->spec->offset;

	return hwbp_refuse(c->why, -EINVAL, c->spec->column.target, remedy, "0x%lx %s", shown,
			   what);
}

/* The same, and it goes on with "a per-CPU pointer". */
static int refuse_percpu_offset(const struct candidate *c, const char *what)
{
	char remedy[64], cause[128];

	snprintf(cause, sizeof(cause),
		 "%s a per-CPU pointer, as from alloc_percpu(): an offset into each CPU's area",
		 what);
	snprintf(remedy, sizeof(remedy), "watch each CPU's copy, as in percpu:0x%lx",
		 c->spec->offset);
	return refuse_target(c, remedy, cause);
}

static int check_not_physical(const struct candidate *c)
{
	unsigned long addr = c->spec->offset;
	const char *what, *remedy;
	char linear[128];

	if (page_is_ram(PHYS_PFN(addr))) {
		what = "a physical address in RAM";
		snprintf(linear, sizeof(linear),
			 "watch it in the linear map, as in 0x%lx; print pointers with %%px",
			 (unsigned long)__va(addr));
		remedy = virt_addr_valid(__va(addr)) ? linear :
			 "the linear map lacks this page: watch an address that maps it";
	} else if (region_intersects(addr, 1, IORESOURCE_MEM, IORES_DESC_NONE) != REGION_DISJOINT) {
		what = "the physical address of a device";
		remedy = "watch its mapping, which /proc/vmallocinfo shows beside phys=";
	} else {
		return 0;
	}
	if (IS_ENABLED(CONFIG_ARM64)) {
		snprintf(linear, sizeof(linear),
			 "watch all its mappings, as in phys:0x%lx; print pointers with %%px",
			 addr);
		remedy = linear;
	}
	return hwbp_refuse(c->why, -EINVAL, c->spec->column.target, remedy, "0x%lx is %s%s", addr,
			   what, addr > U32_MAX ? "" :
			   ", unless it is a hashed %p pointer or in user space");
}

const char *hwbp_bad_pointer(unsigned long addr)
{
	static const struct {
		unsigned long first, size;
		const char *what;
	} bad_pointers[] = {
		/* Without a delta, LIST_POISON1 and LIST_POISON2 are small numbers. */
		{ POISON_POINTER_DELTA ? POISON_POINTER_DELTA - SZ_4K : 0x100,
		  POISON_POINTER_DELTA ? SZ_8K : 0x30,
		  "is list poison or the like, read from an entry that was removed" },
		{ REPEAT_BYTE(POISON_FREE) - SZ_4K, SZ_8K,
		  "is poison, read from a freed slab object" },
		{ REPEAT_BYTE(POISON_INUSE) - SZ_4K, SZ_8K,
		  "is poison, read from a slab object that was not initialised" },
		{ -MAX_ERRNO, MAX_ERRNO, "is an error code from ERR_PTR()" },
		{ 1, SZ_4K - 1, "is a small offset from NULL" },
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(bad_pointers); i++)
		if (addr - bad_pointers[i].first < bad_pointers[i].size)
			return bad_pointers[i].what;
	return NULL;
}

/* The user gave a number that is not the address of anything. Say what it is, if that is known. */
static int check_known_mistakes(const struct candidate *c)
{
	unsigned long addr = c->spec->offset;
	const char *what = hwbp_bad_pointer(addr);

	if (!addr)
		return refuse_target(c,
				     "read /proc/kallsyms as root, with kernel.kptr_restrict below 2",
				     "is NULL, which is what the kernel shows for a hidden address");
	if (what)
		return refuse_target(c, "watch the pointer that held this value", what);
	if (hwbp_is_percpu_offset(addr))
		return refuse_percpu_offset(c, "is");
	return check_not_physical(c);
}

static bool any_module(unsigned long addr,
		       bool (*test)(unsigned long addr, const struct module *mod))
{
	const struct module *mod;
	bool found = false;

	guard(rcu)();
	hwbp_for_each_module(mod)
		found |= test(addr, mod);
	return found;
}

/* Refuse what is not kernel memory that is there and will stay, and say what it is instead. */
static int check_address(const struct candidate *c)
{
	const unsigned long first = c->bytes.addr, last = first + c->bytes.size - 1;
	const bool is_user = hwbp_is_user_address(first), is_named = c->spec->symbol[0];
	const bool mapped = hwbp_is_kernel_memory(first, c->bytes.size);

	if (!is_named && (is_user || !hwbp_arch_is_mapped(first)) && check_known_mistakes(c))
		return c->why->err;
	if (last < first)
		return refuse_target(c, "use a shorter length", "and its length wrap around");
	if (is_user && first <= U32_MAX)
		return refuse_target(c, UNHASH,
				     "is not a kernel address: it is a hashed %p pointer, or in user space");
	if (is_user)
		return refuse_target(c,
				     "for the kernel's accesses write user:PID:ADDRESS; for the process's own use perf or gdb",
				     "is in user space");
	/* Where init memory stays mapped it is used again, so a bare address in it is good. */
	if (((is_named && !c->target->module[0]) || !mapped) && !c->target->percpu &&
	    hwbp_is_within(hwbp_sections.init, first))
		return refuse_target(c, AVOID_INIT,
				     "is in init memory, which was freed at the end of boot");
	if (any_module(first, within_module_init))
		return refuse_target(c, AVOID_INIT,
				     "is in a module's init memory, which is freed when its init returns");
	if (!mapped)
		return refuse_target(c,
				     "take the address from this boot, since KASLR moves it, and check that its object still exists",
				     "is not mapped for the whole length of the watch");
	return 0;
}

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

static int refuse_ban(const struct candidate *c, enum hwbp_ban ban)
{
	char cause[96];

	if (!ban)
		return 0;
	snprintf(cause, sizeof(cause), "%s %s",
		 c->bytes.size > HWBP_VALUE_MAX ? "starts a range that takes in" :
		 ban == HWBP_BAN_HWBP ? "is part of" : "is in", bans[ban].what);
	return refuse_target(c, bans[ban].remedy, cause);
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

static int check_data(const struct candidate *c)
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

static int check_text(const struct candidate *c)
{
	const unsigned long addr = c->bytes.addr;
	bool (*listed)(unsigned long addr);

	if (!hwbp_is_text(addr))
		return refuse_target(c, "use :w or :rw for data",
				     "is not in the text of the kernel or of a module");
	if (!IS_ALIGNED(addr, HWBP_ARCH_INSN_ALIGN))
		return refuse_target(c, "take the offset from a disassembly",
				     "is not aligned as an instruction is");
	hwbp_find_installers();
	if (refuse_ban(c, any_module(addr, in_noinstr) ? HWBP_BAN_NOINSTR : hwbp_code_ban(addr)))
		return c->why->err;
	if (!IS_ENABLED(CONFIG_KPROBES))
		return 0;
	listed = hwbp_kernel_function_once("within_kprobe_blacklist");
	if (!listed)
		return refuse_target(c, "use a data watch",
				     "cannot be checked: this kernel has no symbol within_kprobe_blacklist");
	if (listed(addr))
		return refuse_target(c, USE_A_CALLER,
				     "is on the kprobe blacklist: handling a breakpoint may run it");
	return 0;
}

int hwbp_target_check(const struct hwbp_spec *spec, const struct hwbp_target *target,
		      struct hwbp_refusal *why)
{
	const unsigned long addr = !target->percpu ? target->addr :
				   hwbp_copy_on_cpu(target->addr, cpumask_first(cpu_possible_mask));
	const struct candidate c = { spec, target, { addr, target->len }, why };
	int err;

	err = check_address(&c) ?: spec->access == HWBP_ACCESS_X ? check_text(&c) : check_data(&c);
	if (err)
		return err;
	err = hwbp_arch_check(spec, addr, why);
	if (err == -EINVAL && !spec->symbol[0] && !target->percpu && hwbp_is_percpu_offset(addr))
		return refuse_percpu_offset(&c, "is not safe to watch, and may be");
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

/* Too large for the stack, and so under the commands lock. */
static struct hwbp_refusal hint_why;
static char hint_text[HWBP_LINE_MAX + 1];

static void hint_log(const struct hwbp_spec *spec)
{
	lockdep_assert_held(&hwbp_commands_mutex);
	hint_why.err = 0;
	hint_why.column = 0;
	hwbp_spec_format(spec, hint_text, sizeof(hint_text));
	hwbp_error_log(HWBP_LOG_ALOUD, hint_text, &hint_why);
}

void hwbp_hint(const struct hwbp_spec *spec, const char *remedy, const char *cause)
{
	hwbp_refuse(&hint_why, 0, 0, remedy, "%s", cause);
	hint_log(spec);
}

void hwbp_target_hint(const struct hwbp_spec *spec, const struct hwbp_target *target)
{
	const struct candidate c = { spec, target, { target->addr, target->len }, &hint_why };
	struct hwbp_textbuf remedy = { hint_text, sizeof(hint_text) };
	static struct hwbp_spec breakpoint;

	if (spec->access == HWBP_ACCESS_X || target->percpu)
		return;
	if (hwbp_is_text(target->addr)) {
		breakpoint = *spec;
		breakpoint.access = HWBP_ACCESS_X;
		breakpoint.len = 0;
		hwbp_textbuf_printf(&remedy, "to see it run, use a breakpoint, as in ");
		remedy.len += hwbp_spec_format_target(spec, hint_text + remedy.len,
						      remedy.size - remedy.len);
		hwbp_textbuf_printf(&remedy, ":x");
		refuse_target(&c, hwbp_target_check(&breakpoint, target, &hint_why) ?
			      "none: a breakpoint is not possible there" : hint_text,
			      "is code, and a data watch does not fire when code runs");
		hint_log(spec);
	} else if (!spec->symbol[0] && hwbp_is_percpu_offset(target->addr)) {
		refuse_percpu_offset(&c, "is watched as an address, but may be");
		hint_log(spec);
	}
}
