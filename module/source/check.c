// SPDX-License-Identifier: GPL-2.0
/* What must not be watched, and why. */
#include <linux/context_tracking_state.h>
#include <linux/ioport.h>
#include <linux/kallsyms.h>
#include <linux/mm.h>
#include <linux/poison.h>
#include <linux/security.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "kernel/compat/symbol.h"
#include "kernel/percpu.h"
#include "kernel/symbol.h"
#include "kernel/symbol_export.h"
#include "kernel/tasks.h"
#include "record/error_log.h"
#include "slot/masks.h"
#include "syntax/textbuf.h"
#include "check.h"

#define UNHASH		"print kernel pointers with %px; for user space, use perf or gdb"
#define AVOID_INIT	"watch something that is not marked __init or __initdata"
#define USE_A_CALLER	"break on a function that it calls, or on one that calls it"
#define PERCPU_OFFSET	"a per-CPU pointer, as from alloc_percpu(): an offset into each CPU's area"
#define WATCH_OTHER	"watch data that exception entry and hwbp's handler do not use"

/* The kernel exports none of these names, and any of them may be missing. */
#define in_section(start, end, addr) \
	is_between(hwbp_kernel_symbol_once(start), hwbp_kernel_symbol_once(end), addr)

static bool is_between(unsigned long start, unsigned long end, unsigned long addr)
{
	return start && addr >= start && addr < end;
}

bool hwbp_is_text(unsigned long addr)
{
	bool (*in_module)(unsigned long addr) = hwbp_kernel_function_once("is_module_text_address");

	return (in_module && in_module(addr)) || in_section("_stext", "_etext", addr);
}

static bool is_percpu_copy(unsigned long addr)
{
	return hwbp_covers_kernel_percpu(&(struct hwbp_span) { addr, 1 });
}

/* One CPU is not enough: shifted by its offset, other data can land in another CPU's area. */
bool hwbp_is_kernel_percpu_pointer(unsigned long addr)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		if (!is_percpu_copy(hwbp_copy_on_cpu(addr, cpu)))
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

/* One watch on its way through the checks. */
struct candidate {
	const struct hwbp_spec *spec;
	const struct hwbp_target *target;
	unsigned long first, last;	/* its bytes; of a per-CPU variable, those of one copy */
	struct hwbp_refusal *why;
};

static int refuse_target(const struct candidate *c, const char *remedy, const char *what)
{
	/* What looks like a pointer's tag may be the very bits that the user would recognise. */
	unsigned long shown = c->spec->symbol[0] ? c->first : c->spec->offset;

	return hwbp_refuse(c->why, -EINVAL, c->spec->column.target, remedy, "0x%lx %s", shown,
			   what);
}

static int refuse_percpu_offset(const struct candidate *c, const char *what)
{
	char remedy[96];

	snprintf(remedy, sizeof(remedy), "watch one CPU's copy, as in 0x%lx for this CPU",
		 hwbp_copy_on_cpu(c->spec->offset, raw_smp_processor_id()));
	return refuse_target(c, remedy, what);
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
		return refuse_percpu_offset(c, "is " PERCPU_OFFSET);
	return check_not_physical(c);
}

static int check_kernel_address(const struct candidate *c)
{
	bool is_user = hwbp_is_user_address(c->first);

	if (!c->spec->symbol[0] && (is_user || !hwbp_arch_is_mapped(c->first)) &&
	    check_known_mistakes(c))
		return c->why->err;
	if (c->last < c->first)
		return refuse_target(c, "use a shorter length", "and its length wrap around");
	if (!is_user)
		return 0;
	if (c->first <= U32_MAX)
		return refuse_target(c, UNHASH,
				     "is not a kernel address: it is a hashed %p pointer, or in user space");
	return refuse_target(c, "hwbp watches the kernel only; for user space use perf or gdb",
			     "is in user space");
}

static bool in_module_init(unsigned long addr)
{
	const struct module *mod;
	bool found = false;

	rcu_read_lock();
	hwbp_for_each_module(mod)
		found |= within_module_init(addr, mod);
	rcu_read_unlock();
	return found;
}

static int check_present(const struct candidate *c)
{
	bool mapped = hwbp_arch_is_mapped(c->first) && hwbp_arch_is_mapped(c->last);
	bool of_vmlinux = c->spec->symbol[0] && !c->target->module[0];

	/* Where init memory stays mapped it is used again, so a bare address in it is good. */
	if ((of_vmlinux || !mapped) && !c->target->percpu &&
	    ((IS_ENABLED(CONFIG_KALLSYMS_ALL) &&
	      in_section("__init_begin", "__init_end", c->first)) ||
	     in_section("_sinittext", "_einittext", c->first)))
		return refuse_target(c, AVOID_INIT,
				     "is in init memory, which was freed at the end of boot");
	if (in_module_init(c->first))
		return refuse_target(c, AVOID_INIT,
				     "is in a module's init memory, which is freed when its init returns");
	if (!mapped)
		return refuse_target(c,
				     "take the address from this boot, since KASLR moves it, and check that its object still exists",
				     "is not mapped for the whole length of the watch");
	return 0;
}

bool hwbp_covers_module(const struct hwbp_span *span, const struct module *mod)
{
	unsigned long percpu, size = hwbp_module_percpu(mod, &percpu);
	unsigned int i;

	for (i = 0; i < HWBP_MODULE_PARTS; i++) {
		const struct hwbp_span part = hwbp_module_part(mod, i);

		if (hwbp_span_covers(span, part.addr, part.size))
			return true;
	}
	return hwbp_covers_percpu(span, percpu, size);
}

static int check_not_ours(const struct candidate *c)
{
	const struct hwbp_span span = { .addr = c->first, .size = c->target->len };

	if (hwbp_covers_module(&span, THIS_MODULE))
		return refuse_target(c, "use perf to watch hwbp", "is part of hwbp itself");
	return 0;
}

static bool covers_thread_info(const struct hwbp_span *span, struct task_struct *task)
{
	return hwbp_span_covers(span, hwbp_arch_untag((unsigned long)task_thread_info(task)),
				sizeof(struct thread_info));
}

#define RCU_STATE	"RCU or context-tracking state, which every exception uses"
#define HANDLER_TABLE	"the table in which the kernel finds a slot's handler"

/* Per-CPU variables that the debug exception cannot do without, if this kernel has them. */
static const struct vital_variable {
	const char *name, *what;
	size_t least_size;
	bool is_certain;
} vital_variables[] = {
	{ "context_tracking", RCU_STATE, sizeof(struct context_tracking) },
	{ "rcu_data", RCU_STATE, L1_CACHE_BYTES, IS_ENABLED(CONFIG_TREE_RCU) },
	{ "bp_on_reg", HANDLER_TABLE, sizeof(long), IS_ENABLED(CONFIG_ARM64) },
	{ "wp_on_reg", HANDLER_TABLE, sizeof(long), IS_ENABLED(CONFIG_ARM64) },
};

/* Without KALLSYMS_ALL only an exported variable can be found, and its size cannot. */
static unsigned long find_vital(const struct vital_variable *vital)
{
	unsigned long pointer = 0;

	if (IS_ENABLED(CONFIG_KALLSYMS_ALL))
		return hwbp_kernel_symbol(vital->name);
	hwbp_kernel_export(vital->name, &pointer);
	return pointer;
}

/* The name of one that @span may cover for all we know, or NULL. */
static const char *unchecked_vital(const struct hwbp_span *span)
{
	const struct vital_variable *vital;

	if (!hwbp_covers_kernel_percpu(span))
		return NULL;
	for (vital = vital_variables; vital < vital_variables + ARRAY_SIZE(vital_variables);
	     vital++)
		if (vital->is_certain && !find_vital(vital))
			return vital->name;
	return NULL;
}

const char *hwbp_forbidden_data(const struct hwbp_span *span)
{
	const struct vital_variable *vital;

	if (hwbp_any_task(span, covers_thread_info))
		return "a task's thread_info, which every exception uses";
	if (!hwbp_covers_kernel_percpu(span))
		return NULL;
	for (vital = vital_variables; vital < vital_variables + ARRAY_SIZE(vital_variables);
	     vital++) {
		unsigned long pointer = find_vital(vital);

		if (pointer && hwbp_covers_percpu(span, pointer,
						  hwbp_symbol_size(pointer) ?: vital->least_size))
			return vital->what;
	}
	return NULL;
}

static int check_data(const struct candidate *c)
{
	const struct hwbp_span span = { .addr = c->first, .size = c->target->len };
	const char *what = hwbp_forbidden_data(&span);
	char cause[96];

	if (!what)
		return 0;
	snprintf(cause, sizeof(cause), "%s %s",
		 span.size > HWBP_VALUE_MAX ? "starts a range that takes in" :
		 strstarts(what, "a task") ? "is in" : "is", what);
	return refuse_target(c, WATCH_OTHER, cause);
}

const char *hwbp_cover_trouble(const struct hwbp_span *cover, const struct hwbp_span *bytes)
{
	if (!cover->size || cover->size > 2UL * HWBP_LEN_MAX || hwbp_is_user_address(cover->addr))
		return "more than one slot can hold";
	if (cover->size == bytes->size)
		return NULL;
	if (hwbp_covers_module(cover, THIS_MODULE))
		return "hwbp itself";
	/* What is beside is emulated or not as the bytes are. */
	if (hwbp_covers_kernel_percpu(cover) && !hwbp_covers_kernel_percpu(bytes))
		return "the kernel's per-CPU data";
	if (hwbp_any_task(cover, hwbp_covers_stack) && !hwbp_any_task(bytes, hwbp_covers_stack))
		return "a task's stack";
	if (unchecked_vital(cover))
		return "per-CPU data that has no symbols to check it by";
	return hwbp_forbidden_data(cover);
}

/*
 * There a slot is live for a moment with no handler, and a step that ends on it never would. Each
 * of these may be inlined into the next, but not the last two, which perf calls through pointers.
 */
static noinline bool in_slot_installer(unsigned long addr)
{
	static const char * const installers[] = {
		"hw_breakpoint_slot_setup", "hw_breakpoint_control", "arch_uninstall_hw_breakpoint",
#ifdef CONFIG_LTO
		"arch_install_hw_breakpoint", "hw_breakpoint_add", "hw_breakpoint_del",
#endif
	};
	char name[KSYM_SYMBOL_LEN];

	sprint_symbol_no_offset(name, addr);
	name[strcspn(name, ".")] = '\0';
	return match_string(installers, ARRAY_SIZE(installers), name) >= 0;
}

static bool in_module_noinstr(unsigned long addr)
{
	const struct module *mod;
	bool found = false;

	rcu_read_lock();
	hwbp_for_each_module(mod)
		found |= addr - (unsigned long)mod->noinstr_text_start < mod->noinstr_text_size;
	rcu_read_unlock();
	return found;
}

static int check_blacklist(const struct candidate *c)
{
	bool (*listed)(unsigned long addr) = hwbp_kernel_function_once("within_kprobe_blacklist");

	if (!listed)
		return refuse_target(c, "use a data watch",
				     "cannot be checked: this kernel has no symbol within_kprobe_blacklist");
	if (listed(c->first))
		return refuse_target(c, USE_A_CALLER,
				     "is on the kprobe blacklist: handling a breakpoint may run it");
	return 0;
}

static int check_text(const struct candidate *c)
{
	unsigned long addr = c->first;

	if (!hwbp_is_text(addr))
		return refuse_target(c, "use :w or :rw for data",
				     "is not in the text of the kernel or of a module");
	if (!IS_ALIGNED(addr, HWBP_ARCH_INSN_ALIGN))
		return refuse_target(c, "take the offset from a disassembly",
				     "is not aligned as an instruction is");
	if (in_section("__entry_text_start", "__entry_text_end", addr))
		return refuse_target(c, USE_A_CALLER,
				     "is in exception entry code, which cannot take a breakpoint");
	if (in_section("__noinstr_text_start", "__noinstr_text_end", addr) ||
	    in_section("__cpuidle_text_start", "__cpuidle_text_end", addr) ||
	    in_module_noinstr(addr))
		return refuse_target(c, USE_A_CALLER,
				     "is in noinstr or idle code, which cannot take a breakpoint");
	if (in_slot_installer(addr))
		return refuse_target(c, USE_A_CALLER, "is in the code that installs breakpoints");
	return IS_ENABLED(CONFIG_KPROBES) ? check_blacklist(c) : 0;
}

static int check_port(const struct candidate *c)
{
	int err = hwbp_arch_check(c->spec, c->first, c->why);

	if (err == -EINVAL && !c->spec->symbol[0] && !c->target->percpu &&
	    hwbp_is_percpu_offset(c->first))
		return refuse_percpu_offset(c, "is not safe to watch, and may be " PERCPU_OFFSET);
	return err;
}

int hwbp_target_check(const struct hwbp_spec *spec, const struct hwbp_target *target,
		      struct hwbp_refusal *why)
{
	unsigned long first = hwbp_target_addr(target, cpumask_first(cpu_possible_mask));
	const struct candidate c = {
		.spec = spec,
		.target = target,
		.first = first,
		.last = first + target->len - 1,
		.why = why,
	};
	int err;

	err = check_kernel_address(&c) ?: check_not_ours(&c) ?: check_present(&c);
	if (err)
		return err;
	err = spec->access == HWBP_ACCESS_X ? check_text(&c) : check_data(&c);
	return err ?: check_port(&c);
}

/* Too large for the stack. */
struct hint {
	struct hwbp_spec breakpoint;
	struct hwbp_refusal why;
	char text[HWBP_LINE_MAX + 1];
};

static void hint_at_breakpoint(const struct candidate *c, struct hint *hint)
{
	struct hwbp_textbuf remedy = { .buf = hint->text, .size = sizeof(hint->text) };

	hint->breakpoint = *c->spec;
	hint->breakpoint.access = HWBP_ACCESS_X;
	hint->breakpoint.len = 0;
	if (hwbp_target_check(&hint->breakpoint, c->target, c->why)) {
		hwbp_textbuf_printf(&remedy, "none: a breakpoint is not possible there");
	} else {
		hwbp_textbuf_printf(&remedy, "to see it run, use a breakpoint, as in ");
		remedy.len += hwbp_spec_format_target(c->spec, remedy.buf + remedy.len,
						      remedy.size - remedy.len);
		hwbp_textbuf_printf(&remedy, ":x");
	}
	refuse_target(c, hint->text, "is code, and a data watch does not fire when code runs");
}

static void announce_hint(const struct hwbp_spec *spec, struct hint *hint)
{
	hint->why.err = 0;
	hint->why.column = 0;
	hwbp_spec_format(spec, hint->text, sizeof(hint->text));
	hwbp_error_log_announce(hint->text, &hint->why);
}

void hwbp_hint(const struct hwbp_spec *spec, const char *remedy, const char *cause)
{
	struct hint *hint = kmalloc(sizeof(*hint), GFP_KERNEL);

	if (!hint)
		return;
	hwbp_refuse(&hint->why, 0, 0, remedy, "%s", cause);
	announce_hint(spec, hint);
	kfree(hint);
}

static void hint_if_unchecked(const struct hwbp_spec *spec, const struct hwbp_target *target)
{
	const struct hwbp_span span = {
		hwbp_target_addr(target, cpumask_first(cpu_possible_mask)), target->len
	};
	const char *name;
	char cause[128];

	/* A variable that is named, and watched from its start, is none of the others. */
	if (spec->symbol[0] && !spec->offset && target->len <= sizeof(u64))
		return;
	name = unchecked_vital(&span);
	if (!name)
		return;
	snprintf(cause, sizeof(cause),
		 "this kernel has no symbol %s, and a watch on that may hang the machine", name);
	hwbp_hint(spec, "see in System.map that this is another variable", cause);
}

void hwbp_target_hint(const struct hwbp_spec *spec, const struct hwbp_target *target)
{
	struct candidate c = { .spec = spec, .target = target, .first = target->addr };
	struct hint *hint;

	if (spec->access == HWBP_ACCESS_X)
		return;
	hint_if_unchecked(spec, target);
	if (target->percpu ||
	    !(hwbp_is_text(c.first) || (!spec->symbol[0] && hwbp_is_percpu_offset(c.first))))
		return;
	hint = kmalloc(sizeof(*hint), GFP_KERNEL);
	if (!hint)
		return;

	c.why = &hint->why;
	if (hwbp_is_text(c.first))
		hint_at_breakpoint(&c, hint);
	else
		refuse_percpu_offset(&c, "is watched as an address, but may be " PERCPU_OFFSET);
	announce_hint(spec, hint);
	kfree(hint);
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
