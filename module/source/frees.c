// SPDX-License-Identifier: GPL-2.0
/*
 * A function may free its argument, and the memory may have its next owner before the call returns.
 *
 * The allocators' tracepoints tell of a free before they touch the object. A bulk free and a pool
 * have none, and are tapped. vfree() shows as the free of the page, and vunmap() when the address
 * maps another. Without ftrace, a bulk free and NAPI's cache show when the allocator stores to the
 * watched bytes or hands them out again, and a mempool by the failed allocation that opens it.
 *
 * A kernel without tracepoints gets breakpoints on the slab allocator's three ways to free, for as
 * long as a slab object is bound. What else could be freed is not watched there, and nor are slab
 * objects if there are no slots for those.
 */
#include "holders/holders.h"
#include "allocator.h"
#include "call.h"

/* Without tracepoints. Either may be missing. */
static bool (*is_in_module)(unsigned long addr);
static unsigned long bulk_free;
/* Without ftrace: vfree() stores a link in an interrupt, and the others clear a used sk_buff. */
static struct hwbp_text_set recyclers;
static const char * const recycler_names[] = {
	"vfree", "vfree_atomic", "alloc_skb", "napi_alloc_skb", "napi_build_skb", "skbuff_clear",
	"build_skb_around", "napi_skb_cache_get*", NULL
};

static bool is_in_slab(unsigned long addr)
{
	return virt_addr_valid((void *)addr) && PageSlab(virt_to_head_page((void *)addr));
}

/* This CPU may have the lock, if a tracer allocates. Then it is enough that no access counts. */
static noinline void frees_end(struct hwbp_source *source, struct call *call, unsigned long addr)
{
	WRITE_ONCE(call->gone, addr);
	guard(hwbp_exceptions)();
	if (arch_spin_trylock(&source->lock)) {
		if (call->object->binding.addr == addr)
			to_calls(source)->release(call);
		arch_spin_unlock(&source->lock);
	}
}

/* End @call if @addr is in the allocation at @start. */
static noinline void frees_check(struct hwbp_source *source, struct call *call, unsigned long addr,
				 unsigned long start, bool is_late)
{
	/* In an interrupt, vfree() first stores a link. The rest goes with the pages. */
	if (is_vmalloc_addr((void *)start) && addr - start < PAGE_SIZE)
		return frees_end(source, call, addr);
	if (!hwbp_allocation_has(start, addr))
		return;
	/* After a free that is told late, another task's call may be on the next object there. */
	if ((!hwbp_slab_cache_word && is_in_slab(addr)) ||
	    (is_late && READ_ONCE(call->task) != current))
		hwbp_source_count(source, HWBP_GIVEN_UP);
	frees_end(source, call, addr);
}

/* The probes run for every allocation or free. While no object is near, they call nothing. */
static __always_inline void frees_scan(struct hwbp_source *source, const void *allocation,
				       bool is_late)
{
	const unsigned long start = hwbp_arch_untag((unsigned long)allocation);
	struct call *call;

	for_each_call(call, source) {
		const unsigned long addr = READ_ONCE(call->object->binding.addr);

		if (unlikely(addr - start < KMALLOC_MAX_SIZE) && addr)
			frees_check(source, call, addr, start, is_late);
	}
}

/* A mempool hands out what it has kept only after an allocation has failed. */
static noinline void frees_probe_failure(void *source, struct page *page, unsigned int order,
					 gfp_t flags, int type)
{
	struct call *call;

	for_each_call(call, (struct hwbp_source *)source) {
		const unsigned long addr = READ_ONCE(call->object->binding.addr);

		if (!page && addr && READ_ONCE(call->gone) != addr && !hwbp_frees_tap.is_attached) {
			hwbp_source_count(source, HWBP_GIVEN_UP);
			frees_end(source, call, addr);
		}
	}
}

static __always_inline void frees_on_alloc(void *data, const struct hwbp_slab_event *event)
{
	if (unlikely(!event->object))
		return frees_probe_failure(data, NULL, 0, 0, 0);
	frees_scan(data, event->object, false);
}

static __always_inline void frees_on_free(void *data, const struct hwbp_slab_event *event)
{
	if (!to_calls(data)->in_allocator)
		frees_scan(data, event->object, event->by_cache && HWBP_FREE_IS_TRACED_LATE);
}

static void frees_probe_pages(void *data, struct page *page, unsigned int order)
{
	struct hwbp_source *source = data;
	struct call *call;

	for_each_call(call, source) {
		/* Pairs with call_bind(): @phys is at least as new. */
		const unsigned long addr = smp_load_acquire(&call->object->binding.addr);

		if (addr && unlikely(PHYS_PFN(call->phys) - page_to_pfn(page) < BIT(order)))
			frees_end(source, call, addr);
	}
}

HWBP_DEFINE_SLAB_PROBES(frees, frees_on_alloc, frees_on_free);
static_assert(hwbp_probe_fits(mm_page_free, frees_probe_pages) &&
	      hwbp_probe_fits(mm_page_alloc, frees_probe_failure));

static const struct hwbp_probe probes[] = {
	{ "mm_page_alloc", frees_probe_failure }, /* only without the tap */
	HWBP_SLAB_PROBES(frees), { "mm_page_free", frees_probe_pages }, {}
};

struct hwbp_tap hwbp_frees_tap = {
	{ "kmem_cache_free_bulk", "mempool_free", "napi_skb_cache_put", "vfree", "vfree_atomic" },
	hwbp_sources_tapped
};

void hwbp_frees_tapped(struct hwbp_source *source, unsigned int index, const unsigned long *args)
{
	size_t i;

	if (to_calls(source)->in_allocator || hwbp_frees_tap.addrs[index] == source->target.addr)
		return;
	for (i = 0; i < (index ? 1 : args[1]); i++)
		frees_scan(source, index ? (void *)args[0] : ((void **)args[2])[i], false);
}

/* With no trigger on do_exit(), look at the task. Its own free comes by here, so it is there. */
static bool frees_task_is_dead(const struct call_source *calls, const struct call *call)
{
	return !IS_ENABLED(CONFIG_TRACING) && READ_ONCE(calls->kfree.addr) &&
	       READ_ONCE(READ_ONCE(call->task)->exit_state);
}

void hwbp_frees_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
			const struct hwbp_call_regs *regs)
{
	struct call_source *calls = to_calls(source);
	struct call *call;

	if (trigger != &calls->end)
		frees_scan(source, (void *)regs->args[trigger == &calls->cache_free], false);
	else
		hwbp_frees_tapped(source, 0, (const unsigned long *)regs->args);
	for_each_call(call, source) {
		const unsigned long addr = READ_ONCE(call->object->binding.addr);

		if (addr && frees_task_is_dead(calls, call))
			frees_end(source, call, addr);
	}
}

/* The call's own stack, a module, a device, or what the page allocator never had. */
static bool frees_spare(const struct call *call, unsigned long addr)
{
	const unsigned long pfn = PHYS_PFN(call->phys);

	return (addr ^ call->sp) < THREAD_SIZE || !pfn_valid(pfn) ||
	       PageReserved(pfn_to_page(pfn)) || (is_in_module && is_in_module(addr));
}

/* Most CPUs have no breakpoint left for the third function, which takes that of do_exit(). */
bool hwbp_frees_follow(struct hwbp_source *source)
{
	struct call_source *calls = to_calls(source);
	const struct call *call;
	bool needed = false;

	for_each_call(call, source) {
		const unsigned long addr = call->object->binding.addr;

		if (addr && is_in_slab(addr))
			needed = !calls->in_allocator;
		else if (addr && !frees_spare(call, addr))
			return false;
	}
	if (needed == !!calls->kfree.addr)
		return true;
	return !hwbp_binding_move(&calls->kfree, needed ? calls->kfree.first_addr : 0) &&
	       !hwbp_binding_move(&calls->cache_free, needed ? calls->cache_free.first_addr : 0) &&
	       !hwbp_binding_move(&calls->end, needed ? bulk_free : calls->end.first_addr);
}

/* The link register covers a memset() by which the allocator poisons or clears the object. */
enum call_life hwbp_argument_life(const struct call_source *calls, const struct call *call,
				  unsigned long addr, unsigned long pc, const struct pt_regs *regs)
{
	phys_addr_t phys;

	if (frees_task_is_dead(calls, call))
		return CALL_IN_DOUBT;
	if (recyclers.count && (addr ^ call->sp) >= THREAD_SIZE &&
	    !hwbp_text_set_has(&recyclers, calls->source.target.addr) &&
	    (hwbp_text_set_has(&recyclers, pc) ||
	     hwbp_text_set_has(&recyclers, hwbp_arch_link(regs) - 1)))
		return in_interrupt() && !hwbp_arch_may_be_linear(addr) ? CALL_GONE : CALL_IN_DOUBT;
	if (!hwbp_arch_may_be_linear(addr))
		return hwbp_arch_phys_of(addr, &phys) && phys == call->phys ? CALL_LIVE : CALL_GONE;
	if (!hwbp_slab_runs(pc) && !hwbp_slab_runs(hwbp_arch_link(regs) - 1))
		return CALL_LIVE;
	return !calls->in_allocator && is_in_slab(addr) ? CALL_IN_DOUBT : CALL_LIVE;
}

int hwbp_frees_resolve(struct hwbp_source *source, struct hwbp_refusal *why)
{
	struct call_source *calls = to_calls(source);

	if (hwbp_slab_survey() == -ENOMEM)
		return hwbp_refuse_memory(why);
	if (!hwbp_frees_tap.is_attached && !recyclers.count)
		hwbp_text_sets_fill(&(struct hwbp_named_text) { recycler_names, &recyclers }, 1);
	calls->in_allocator = hwbp_slab_runs(source->target.addr);
	source->probes = IS_ENABLED(CONFIG_TRACING) ? probes + hwbp_frees_tap.is_attached : NULL;
	if (IS_ENABLED(CONFIG_TRACING))
		return 0;
	is_in_module = hwbp_kernel_function_once("is_module_address");
	bulk_free = hwbp_kernel_symbol_once("kmem_cache_free_bulk");
	calls->end.is_fixed = false;
	calls->kfree.is_fixed = false;
	calls->kfree.addr = 0;
	calls->cache_free.is_fixed = false;
	calls->cache_free.addr = 0;
	return 0;
}

void hwbp_frees_start(struct hwbp_source *source)
{
	const unsigned int others = 2 + source->nr_objects;	/* entry, end and returns */
	struct call_source *calls = to_calls(source);

	calls->kfree.is_left_out = !bulk_free || hwbp_slots_free(HWBP_ACCESS_X) < others + 2;
	calls->cache_free.is_left_out = calls->kfree.is_left_out;
}
