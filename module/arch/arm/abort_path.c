// SPDX-License-Identifier: GPL-2.0
/*
 * A debug exception does not mask further ones here. A hit on anything that the kernel runs or
 * touches on its way to our handler therefore repeats until the stack overflows. No watch may be
 * on that way, and no step may end there. Nor may a kprobe be there, whose own exception would
 * lengthen the way. Our part of it is marked __kprobes.
 */
#include <linux/sched/task_stack.h>
#include <linux/sched_clock.h>
#include <linux/vmalloc.h>
#include "kernel/compat/core.h"
#include "kernel/slab_cache.h"
#include "kernel/places.h"
#include "parts.h"

#define VECTORS_START	0xffff0000
#define VECTORS_SIZE	(2 * PAGE_SIZE)

/* Each of the four exception modes has a stack of at most 16 bytes. The abort mode's is second. */
#define MODE_STACK_SIZE	16
#define MODE_STACKS	4

/* How far an index may lead from an address: in the tables of faults, and in any other. */
#define FAULT_TABLE_SIZE	SZ_1K
#define TABLE_SIZE		(ARM_MAX_WRP * sizeof(void *))

/* How deep the calls of a board's clock function are followed. */
#define CLOCK_CALL_DEPTH	3

/* How far the offset of a Thumb load reaches. */
#define THUMB_BELOW	SZ_1K
#define THUMB_ABOVE	SZ_4K

static const char * const dispatcher_names[] = { "do_DataAbort", "do_PrefetchAbort", NULL };

static const char * const function_names[] = {
	"do_DataAbort", "do_PrefetchAbort", "v7_early_abort", "v7_pabort", "do_translation_fault",

	"hw_breakpoint_pending", "watchpoint_handler", "breakpoint_handler",
	"watchpoint_single_step_handler", "read_wb_reg", "get_debug_arch",
	"debug_exception_updates_fsr", "get_distance_from_watchpoint",

	"perf_bp_event", "perf_exclude_event", "perf_swevent_event", "perf_swevent_overflow",
	"perf_event_overflow", "perf_event_account_interrupt",

	/* The compiler clears perf's sample with this. */
	"memset",

	"rcu_read_lock", "rcu_read_unlock", "preempt_count_add", "preempt_count_sub",
	"debug_smp_processor_id", "this_cpu_preempt_check", "check_preemption_disabled",
	"trace_hardirqs_on", "trace_hardirqs_off", "lockdep_hardirqs_on", "lockdep_hardirqs_off",
	"lockdep_hardirqs_on_prepare", "lock_acquire", "lock_release", "rcu_is_watching",
	"debug_lockdep_rcu_enabled",

	/* What the function tracers run before they look for recursion. */
	"gnu_mcount_nc", "ftrace_caller", "ftrace_call", "ftrace_graph_call", "ftrace_stub",
	"ftrace_regs_caller", "ftrace_regs_call", "ftrace_graph_regs_call", "ftrace_graph_caller",
	"ftrace_graph_regs_caller", "arch_ftrace_ops_list_func", "function_trace_call",
	"prepare_ftrace_return", "function_graph_enter", "trace_graph_entry", "trace_graph_return",
	"return_to_handler", "ftrace_return_to_handler", "unwind_frame", "search_index",
	"core_kernel_text", "ftrace_ops_list_func", "ftrace_ops_test", "ftrace_lookup_ip",
	"function_graph_enter_regs", "ftrace_push_return_trace",
	"ftrace_pop_return_trace",

	/* The graph tracer's clock. See also add_board_clock(). */
	"trace_clock_local", "sched_clock", "sched_clock_noinstr", NULL
};

/* Lockdep and KASAN have too many functions and tables to list. */
static const char * const checker_names[] = {
#ifdef CONFIG_LOCKDEP
	"lockdep_*", "lock_acquire*", "lock_release*", "lock_is_held*", "lock_set_class",
	"lock_downgrade", "lock_pin_lock", "lock_repin_lock", "lock_unpin_lock", "lock_contended",
	"mark_lock*", "mark_held_locks", "mark_usage", "validate_chain", "check_prev*",
	"check_deadlock", "check_noncircular", "check_irq_usage", "check_wait_context",
	"check_chain_key", "check_flags", "check_path", "bfs", "look_up_lock_class",
	"register_lock_class", "hlock_*", "find_held_lock", "match_held_lock",
	"reacquire_held_locks", "add_chain_cache", "graph_lock", "graph_unlock",
	"rcu_read_lock_held*", "rcu_read_lock_sched_held", "rcu_lockdep_current_cpu_online",
	"lock_class*", "lock_chain*", "lock_cq", "list_entries*", "chain_hlocks", "chain_block_*",
	"classhash_table", "chainhash_table", "stack_trace_hash", "debug_locks*", "prove_locking",
#endif
#ifdef CONFIG_KASAN
	"kasan_check_*", "asan_*", "check_memory_region*",
#endif
	NULL
};

/* Filled at load. The last has the functions and the checkers. */
static struct hwbp_text_set dispatchers, functions, way;

/* Written by the CPU's hotplug callback. 0 if it has never come up. */
struct cpu_stacks {
	unsigned long modes, interrupt;
	struct irq_work work;
};

static DEFINE_PER_CPU(struct cpu_stacks, cpu_stacks);

bool hwbp_abort_path_runs(unsigned long pc)
{
	return hwbp_text_set_has(&way, pc) || hwbp_arch_is_entry(pc);
}

/* The code does not tell whether @addr is a per-CPU pointer. */
static bool covers_any_copy(const struct hwbp_span *span, unsigned long addr, unsigned long size)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		if (hwbp_span_covers(span, (unsigned long)per_cpu_ptr((void __percpu *)addr, cpu),
				     size))
			return true;
	return hwbp_span_covers(span, addr, size);
}

static bool routine_decode(const struct hwbp_span *routine, unsigned long offset,
			   struct hwbp_insn *insn)
{
	return offset < routine->size &&
	       hwbp_insn_read(routine->addr + offset, hwbp_memory_fetch, insn);
}

/* @routine puts @addr in @reg somewhere. Take every use of that register for a use of @addr. */
static bool routine_reads_from(const struct hwbp_span *routine, unsigned int reg, u32 addr,
			       unsigned long table_size, const struct hwbp_span *span)
{
	struct hwbp_insn insn;
	unsigned long offset;

	if (addr < PAGE_OFFSET)
		return false;
	for (offset = 0; routine_decode(routine, offset, &insn); offset += HWBP_INSN_SIZE) {
		bool is_sum = insn.op == HWBP_OP_ADD_IMM;

		if (insn.rn == reg && !insn.indexed && (is_sum || insn.access == HWBP_ACCESS_R) &&
		    covers_any_copy(span, addr + insn.offset, is_sum ? table_size : insn.size))
			return true;
	}
	return covers_any_copy(span, addr, table_size);
}

/* Thumb code is not decoded, so any offset that a load can have may go with any address. */
static bool thumb_routine_reads(const struct hwbp_span *routine, const struct hwbp_span *span)
{
	u16 low[HWBP_REGS] = {};
	unsigned long pc;
	u32 word, addr;

	for (pc = routine->addr & ~1UL; pc < routine->addr + routine->size; pc += sizeof(u16)) {
		if (copy_from_kernel_nofault(&word, (void *)pc, sizeof(word)))
			break;
		addr = hwbp_thumb_constant(word, low) ?: IS_ALIGNED(pc, sizeof(u32)) ? word : 0;
		if (addr >= PAGE_OFFSET &&
		    covers_any_copy(span, addr - THUMB_BELOW, THUMB_BELOW + THUMB_ABOVE))
			return true;
	}
	return false;
}

/* Most of these variables are static, and a kernel may have no data symbols: so read the code. */
static bool routine_reads(const struct hwbp_span *routine, unsigned long table_size,
			  const struct hwbp_span *span)
{
	u16 low[HWBP_REGS] = {};
	struct hwbp_insn insn;
	unsigned long offset;

	/* Its literals lie within it. */
	if (hwbp_span_covers(span, routine->addr, routine->size))
		return true;
	if (IS_ENABLED(CONFIG_THUMB2_KERNEL))
		return thumb_routine_reads(routine, span);
	for (offset = 0; routine_decode(routine, offset, &insn); offset += HWBP_INSN_SIZE) {
		u32 addr = 0;

		if (insn.op == HWBP_OP_MOVW)
			low[insn.rt] = insn.offset;
		else if (insn.op == HWBP_OP_MOVT)
			addr = (u32)insn.offset << 16 | low[insn.rt];
		else if (insn.op == HWBP_OP_SINGLE && insn.rn == HWBP_REG_PC && !insn.indexed)
			hwbp_memory_fetch(routine->addr + offset + HWBP_PC_AHEAD + insn.offset,
					  &addr);
		if (routine_reads_from(routine, insn.rt, addr, table_size, span))
			return true;
	}
	return false;
}

static bool routines_read(const struct hwbp_text_set *set, unsigned long table_size,
			  const struct hwbp_span *span)
{
	const struct hwbp_text_set_range *at;

	for (at = set->range; at < set->range + set->count; at++)
		if (routine_reads(&(struct hwbp_span) { at->start, at->end - at->start },
				  table_size, span))
			return true;
	return false;
}

bool hwbp_abort_path_uses_task(const struct hwbp_span *span, struct task_struct *task)
{
#ifdef CONFIG_STACKPROTECTOR
	if (span->access & HWBP_ACCESS_R && hwbp_span_covers_object(span, task->stack_canary))
		return true;
#endif
#ifdef CONFIG_TRACING
	if (hwbp_span_covers_object(span, task->trace_recursion))
		return true;
#endif
#ifdef CONFIG_FUNCTION_GRAPH_TRACER
	if (hwbp_span_covers_object(span, task->curr_ret_stack) ||
	    hwbp_span_covers_object(span, task->curr_ret_depth) ||
	    hwbp_span_covers_object(span, task->ret_stack) ||
	    hwbp_span_covers_object(span, task->tracing_graph_pause))
		return true;
#endif
#ifdef CONFIG_TRACE_IRQFLAGS
	if (hwbp_span_covers_object(span, task->irqtrace))
		return true;
#endif
#ifdef CONFIG_LOCKDEP
	if (hwbp_span_covers_object(span, task->curr_chain_key) ||
	    hwbp_span_covers_object(span, task->lockdep_depth) ||
	    hwbp_span_covers_object(span, task->lockdep_recursion) ||
	    hwbp_span_covers_object(span, task->held_locks))
		return true;
#endif
	return hwbp_covers_rcu_nesting(span, task) ||
	       hwbp_span_covers_object(span, *task_thread_info(task)) ||
	       hwbp_span_covers(span, (unsigned long)task_stack_page(task), THREAD_SIZE);
}

static bool covers_stack_or_task(const struct hwbp_span *span)
{
	bool found = hwbp_any_task(span, hwbp_abort_path_uses_task);
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		const struct cpu_stacks *stacks = per_cpu_ptr(&cpu_stacks, cpu);

		found |= hwbp_span_covers(span, stacks->modes, MODE_STACKS * MODE_STACK_SIZE) ||
			 hwbp_span_covers(span, stacks->interrupt, THREAD_SIZE);
	}
	return found;
}

/* The rules that need no symbols and do not sleep. */
static const char *fixed_use(const struct hwbp_span *span)
{
	if (hwbp_span_covers(span, VECTORS_START, VECTORS_SIZE))
		return "is in the exception vectors, which are used";
#ifdef CONFIG_KASAN
	if (hwbp_span_covers(span, KASAN_SHADOW_START, KASAN_SHADOW_END - KASAN_SHADOW_START))
		return "is in KASAN's shadow memory, which is used";
#endif
	if (covers_stack_or_task(span))
		return "is in a kernel stack, or a part of a task, that is used";
	if (span->access & HWBP_ACCESS_R &&
	    (routines_read(&dispatchers, FAULT_TABLE_SIZE, span) ||
	     routines_read(&functions, TABLE_SIZE, span) ||
	     routine_reads(&hwbp_sections.entry, TABLE_SIZE, span)))
		return "is in or next to data that may be read";
	return NULL;
}

bool hwbp_arch_may_watch(const struct hwbp_span *span)
{
	return !fixed_use(span);
}

/* The kernel keeps the stacks of tasks that have gone mapped, for the next ones. */
static bool in_spare_stack(unsigned long addr)
{
#ifdef CONFIG_VMAP_STACK
	struct vm_struct *(*find)(const void *addr) = hwbp_kernel_function_once("find_vm_area");
	const struct vm_struct *area = find ? find((void *)addr) : NULL;
	const struct vm_struct *ours = task_stack_vm_area(current);
	struct vm_struct copy;

	/* Nothing keeps it from being freed meanwhile. */
	return area && ours && !copy_from_kernel_nofault(&copy, area, sizeof(copy)) &&
	       copy.caller == ours->caller && copy.size == ours->size;
#else
	return false;
#endif
}

static bool is_free_page(struct page *page)
{
	bool (*in_buddy)(struct page *page) = hwbp_kernel_function_once("is_free_buddy_page");
	void (*drain)(struct zone *zone) = hwbp_kernel_function_once("drain_all_pages");

	if (page_ref_count(page) || !in_buddy || !drain)
		return false;
	/* On a CPU's own free list, it would look like a later page of a large allocation. */
	drain(page_zone(page));
	return in_buddy(page);
}

static bool covers_task_struct(const struct hwbp_span *span, struct task_struct *task)
{
	return hwbp_span_covers_object(span, *task);
}

/* What the memory at @addr may become, of the things that the way uses; or NULL. */
static const char *later_use(unsigned long addr)
{
	const struct hwbp_span byte = { addr, 1 };
	const struct kmem_cache *cache;
	struct page *page;

	if (is_vmalloc_addr((void *)addr))
		return in_spare_stack(addr) ? "is in a kernel stack, which is used" : NULL;
	if (!virt_addr_valid((void *)addr))
		return NULL;
	page = virt_to_head_page((void *)addr);
	if (!PageSlab(page))
		return !is_free_page(page) ? NULL :
		       "is in a free page, which may become a task or a perf event that is used";
	hwbp_slab_survey_layout();
	cache = hwbp_slab_cache_word ? hwbp_slab_cache_of((void *)addr) : NULL;
	if (!virt_addr_valid(cache) || !PageSlab(virt_to_head_page(cache)))
		return NULL;
	if (kmem_cache_size((struct kmem_cache *)cache) == sizeof(struct perf_event))
		return "is in the memory of perf events, which may be used";
	if (cache == hwbp_slab_cache_of(current) && !hwbp_any_task(&byte, covers_task_struct))
		return "is in a freed task, whose successor will be used";
	return NULL;
}

static noinline_for_stack bool in_checker(unsigned long pc)
{
	char name[KSYM_SYMBOL_LEN];

	sprint_symbol_no_offset(name, pc);
	return hwbp_name_is_listed(name, checker_names);
}

const char *hwbp_abort_path_uses(const struct hwbp_span *span)
{
	if (span->access == HWBP_ACCESS_X)
		return hwbp_abort_path_runs(span->addr) ? "is in code that runs" : NULL;
	if (in_checker(span->addr) || in_checker(span->addr + span->size - 1))
		return "is in lockdep's data, which is used";
	return fixed_use(span) ?: later_use(span->addr);
}

static void survey_in_interrupt(struct irq_work *work)
{
	struct cpu_stacks *stacks = container_of(work, struct cpu_stacks, work);
	/* Unlike LR, it is the same register in both modes. */
	register unsigned long abort_sp asm("r0");

	asm volatile("cps	%1\n"
		     "mov	%0, sp\n"
		     "cps	%2"
		     : "=r" (abort_sp) : "I" (ABT_MODE), "I" (SVC_MODE));
	stacks->modes = abort_sp - MODE_STACK_SIZE;
	if (IS_ENABLED(CONFIG_IRQSTACKS))
		stacks->interrupt = round_down(current_stack_pointer, THREAD_SIZE);
}

void hwbp_abort_path_survey(unsigned int cpu)
{
	struct cpu_stacks *stacks = per_cpu_ptr(&cpu_stacks, cpu);

	stacks->work = IRQ_WORK_INIT_HARD(survey_in_interrupt);
	irq_work_queue(&stacks->work);
	irq_work_sync(&stacks->work);
}

static void add_with_callees(unsigned long start, unsigned int depth)
{
	const struct hwbp_span routine = hwbp_symbol_span(start);
	struct hwbp_insn insn;
	unsigned long offset;

	if (!routine.size || hwbp_abort_path_runs(start) ||
	    hwbp_text_set_add(&functions, start, routine.size) ||
	    hwbp_text_set_add(&way, start, routine.size))
		return;
	if (IS_ENABLED(CONFIG_THUMB2_KERNEL) || !depth)
		return;
	for (offset = 0; routine_decode(&routine, offset, &insn); offset += HWBP_INSN_SIZE)
		if (insn.op == HWBP_OP_JUMP)
			add_with_callees(start + offset + insn.offset, depth - 1);
}

/* The function with which sched_clock() reads this board's counter. */
static void add_board_clock(void)
{
	struct clock_read_data *(*begin)(unsigned int *seq);
	unsigned long read;
	unsigned int seq;

	begin = hwbp_kernel_function("sched_clock_read_begin");
	if (!begin)
		return;
	read = (unsigned long)begin(&seq)->read_sched_clock & ~1UL;
	add_with_callees(read, CLOCK_CALL_DEPTH);
}

int hwbp_abort_path_init(void)
{
	static const struct hwbp_named_text sets[] = {
		{ dispatcher_names, &dispatchers }, { function_names, &functions },
		{ function_names, &way }, { checker_names, &way },
	};
	int ret = hwbp_text_sets_fill(sets, ARRAY_SIZE(sets));

	add_board_clock();
	return ret ?: hwbp_ban_kprobes(&way);
}
