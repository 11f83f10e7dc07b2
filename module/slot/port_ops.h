/* SPDX-License-Identifier: GPL-2.0 */
/* What a port does for the layers below and above it. kernel/arch.h defines "exceptions off". */
#ifndef HWBP_SLOT_PORT_OPS_H
#define HWBP_SLOT_PORT_OPS_H

#include <linux/hw_breakpoint.h>
#include <linux/ptrace.h>
#include "kernel/arch.h"
#include "syntax/spec.h"

/* What the slot diagnostics need to know of an architecture. */
#define HWBP_SLOTS_MAX	16	/* of one type on one CPU */

/* Where one set of registers serves both, all slots count as HWBP_SLOT_DATA. */
enum hwbp_slot_type { HWBP_SLOT_DATA, HWBP_SLOT_CODE, HWBP_SLOT_TYPES };

static inline enum hwbp_slot_type hwbp_type_of(const struct perf_event *event)
{
	return event->attr.bp_type == HW_BREAKPOINT_X ? HWBP_SLOT_CODE : HWBP_SLOT_DATA;
}

/* A port may move the type that was asked for up by this, to steer the kernel's choice of slots. */
#define HWBP_TYPE_SHIFT	4

static inline enum hwbp_access hwbp_access_of(const struct perf_event *event)
{
	u32 type = READ_ONCE(event->attr.bp_type);

	return type >> HWBP_TYPE_SHIFT ?: type;
}

/* The slots on each CPU, as perf counts them. There may be none. */
unsigned int hwbp_arch_slot_count(enum hwbp_slot_type type);

/* Interrupts off. What one of this CPU's debug registers catches; all zeros if it is off. */
struct hwbp_span hwbp_arch_slot_read(enum hwbp_slot_type type, unsigned int slot);

/* Is @event one that ptrace keeps for @task? It must not sleep. */
bool hwbp_arch_is_ptrace_event(const struct perf_event *event, const struct task_struct *task);

struct hwbp_cpu_binding;

/* The init runs before any CPU comes up, and the exit after all have gone down. */
int hwbp_arch_init(void);
void hwbp_arch_exit(void);

/* Hotplug callbacks. The first runs before a CPU's watches are armed, the second after. */
void hwbp_arch_cpu_up(unsigned int cpu);
void hwbp_arch_cpu_down(unsigned int cpu);

/* With the commands lock alone. Get what the port lacks, before a watch or a range is armed. */
void hwbp_arch_prepare(bool for_range, bool for_user);

/* The time that one debug exception takes on this CPU, or 0 if unknown. */
u32 hwbp_arch_trap_ns(void);

/* Refuse what this architecture cannot watch. @addr is the first byte. */
int hwbp_arch_check(const struct hwbp_spec *spec, unsigned long addr, struct hwbp_refusal *why);

/*
 * Any context. Cut @span, of at most HWBP_VALUE_MAX bytes, into @pieces that each fit a slot, as
 * perf is asked for them. One may take in more than its part. Returns their number.
 */
unsigned int hwbp_arch_split(const struct hwbp_span *span,
			     struct hwbp_span pieces[HWBP_ARCH_PIECES_MAX]);

/* What perf is to call: it gets the CPU past the instruction, and delivers the hit. */
perf_overflow_handler_t hwbp_arch_handler(enum hwbp_access access);

/* Exceptions off. Fill in @port, after an attach, or when a sharer has come or gone. */
void hwbp_arch_bind(struct hwbp_cpu_binding *binding);

/**
 * hwbp_arch_program() - point one of this CPU's slots at some bytes, or park it
 * @event: the slot
 * @addr: the first byte
 * @len: the bytes within one piece or one block of a cover, or 0 to park the slot
 * @access: as for the piece. Only a port that has masks is ever given another
 *
 * This writes perf's copy as well as the register, and so lasts through idle and perf's
 * scheduling. It does nothing if the slot is there already.
 *
 * Context: Exceptions off, and hwbp_arch_may_program().
 */
void hwbp_arch_program(struct perf_event *event, unsigned long addr, unsigned int len,
		       enum hwbp_access access);

/* One call of memset() or the like, as its accesses can be told from those of another. */
struct hwbp_bulk_call {
	unsigned long sp, return_to, destination;
};

/* Only a port with HWBP_HAS_MASKS has the next three functions. */

/* In an IPI, and debug exceptions on. Does this CPU honour the mask of our watchpoint @event? */
bool hwbp_arch_mask_works(struct perf_event *event);

/* In the handler. False if the access at @pc to @addr is not part of such a call. */
bool hwbp_arch_bulk_call(unsigned long pc, unsigned long addr, const struct pt_regs *regs,
			 struct hwbp_bulk_call *call);

/* What a cover for watches on @watched is to trap. */
enum hwbp_access hwbp_arch_cover_access(enum hwbp_access watched);

enum hwbp_health {
	HWBP_HEALTH_GOOD,
	HWBP_HEALTH_REPAIRED,	/* it was off, and is on again */
	HWBP_HEALTH_DEAD,	/* this CPU delivers no debug exceptions */
};

/* Exceptions off, in an IPI or a task. Do this CPU's registers hold @binding? If not, mend them. */
enum hwbp_health hwbp_arch_audit(struct hwbp_cpu_binding *binding);

/*
 * In the handler. Make registers in @origin, on the stack, from which the unwinder finds just @pc
 * and its callers. @regs is from just before or just after that instruction.
 */
void hwbp_arch_origin(struct hwbp_origin *origin, const struct pt_regs *regs, unsigned long pc);

/**
 * hwbp_arch_unwind() - collect a hit's callers
 * @origin: from hwbp_arch_origin()
 * @stack: gets them; the pc is not among them
 * @max: the room in @stack
 *
 * Context: The handler.
 * Return: How many were stored.
 */
unsigned int hwbp_arch_unwind(struct hwbp_origin *origin, unsigned long *stack, unsigned int max);

static __always_inline unsigned int hwbp_unwind(const struct pt_regs *regs, unsigned long pc,
						unsigned long *stack, unsigned int max)
{
	struct hwbp_origin origin;

	hwbp_arch_origin(&origin, regs, pc);
	return hwbp_arch_unwind(&origin, stack, max);
}

/* Called when kernel text is about to go, for whatever is cached by address. */
void hwbp_arch_forget_text(void);

/* From here to hwbp_arch_divert(), only a port with HWBP_FOLLOWS_OBJECTS. */

/* Exceptions off. False if @addr is not mapped. */
bool hwbp_arch_phys_of(unsigned long addr, phys_addr_t *phys);

/* Gets a run of virtual addresses, and the physical address of the first. It may sleep. */
typedef void (*hwbp_mapping_fn)(unsigned long addr, phys_addr_t phys, size_t size, void *data);

/* Sleeps. Each of the kernel's mappings but the linear one. They may have gone already. */
void hwbp_arch_each_mapping(hwbp_mapping_fn fn, void *data);

/* Exceptions off. Take a simple binding, and its @live, to its address: 0, or aligned alike. */
void hwbp_arch_shift(struct hwbp_cpu_binding *binding);

/* A place in a function's frame: @offset from SP or the frame pointer, once the pc is @end. */
struct hwbp_prologue {
	unsigned long function_size;	/* from the caller */
	unsigned long end;
	bool from_fp;
	long offset;
};

/* Find where @function has set up its @canary, or else its frame. False if it has none. */
bool hwbp_arch_find_prologue(unsigned long function, bool canary, struct hwbp_prologue *prologue);

/* In the handler. Is @origin within an exception that came with SP above @low, and up to @high? */
bool hwbp_arch_interrupted_between(const struct hwbp_origin *origin, unsigned long low,
				   unsigned long high);

/* In the handler. How many frame records lead from @origin up to @sp; -ERANGE if they break off. */
int hwbp_arch_frames_below(const struct hwbp_origin *origin, unsigned long sp);

/* Any context. The return addresses from the caller's @frame on. Returns how many. */
unsigned int hwbp_arch_callers(const void *frame, unsigned long *stack, unsigned int max);

/* Any context. The function of the direct call before @return_to, or 0. */
unsigned long hwbp_arch_callee(unsigned long return_to);

/* Any context. Would a breakpoint fire in the running code? */
bool hwbp_arch_takes_breakpoints(void);

/*
 * In the handler, with @regs at the address to which a function has just returned. Go on as if that
 * had ended with "return filter(result, data)".
 */
void hwbp_arch_divert(struct pt_regs *regs, void *(*filter)(void *result, void *data), void *data);

/* May sleep. Is there a kprobe now, whose instruction could touch a watch without a hit? */
#ifndef hwbp_arch_kprobes_hide
#define hwbp_arch_kprobes_hide() false
#endif

struct hwbp_guard_counts {
	unsigned long hits, unguarded;
};

#ifdef HWBP_ARCH_NO_GUARD
static inline const char *hwbp_arch_guard_start(void) { return HWBP_ARCH_NO_GUARD; }
static inline const char *hwbp_arch_guard_trouble(void) { return HWBP_ARCH_NO_GUARD; }
static inline void hwbp_arch_guard_stop(void) {}
static inline void hwbp_arch_guard_count(struct hwbp_guard_counts *sum) {}
#else
/*
 * With the commands lock. The first two return NULL, or the reason why some CPU has no guard. A
 * start that fails is a stop, and one that is repeated takes in the CPUs that have come since.
 */
const char *hwbp_arch_guard_start(void);
const char *hwbp_arch_guard_trouble(void);
void hwbp_arch_guard_stop(void);
void hwbp_arch_guard_count(struct hwbp_guard_counts *sum);	/* adds to @sum */
#endif

/* Whether watchpoints can have an address mask. */

/* The parameter `masks`. */
extern bool hwbp_masks_allowed;

/* Why no slot can have a mask, or NULL. */
const char *hwbp_masks_trouble(void);

static inline bool hwbp_masks_are_usable(void)
{
	return !hwbp_masks_trouble();
}

/* Sleeps. Try the mask on @cpu, with a watchpoint that is enabled there, unless it has been. */
bool hwbp_masks_work_on(unsigned int cpu, struct perf_event *event);

#endif
