// SPDX-License-Identifier: GPL-2.0
/*
 * The mappings source: `phys:` and `aliases=all`. Each of the kernel's mappings of the memory is an
 * object, with a binding.
 *
 * Those that are there are found in the page tables. Nothing announces a new one, so triggers lie
 * on the functions that make and remove mappings, whose arguments tell the address before it can be
 * used. Other code may write page tables too. So each reading of the stats looks again, and counts
 * what it finds as skipped; and each hit asks the MMU whether the address still maps this memory.
 */
#include <linux/ioport.h>

#include "kernel/compat/vmalloc.h"
#include "objects.h"

#ifdef HWBP_ARCH_FINDS_MAPPINGS

#include <asm/fixmap.h>

enum { MAPS_PAGES, MAPS_PHYS, MAPS_FIXED, UNMAPS, TRIGGERS };

static const char * const mappers[TRIGGERS][2] = {
	[MAPS_PAGES] = HWBP_MAPS_PAGES,
	[MAPS_PHYS] = HWBP_MAPS_PHYS,
	[MAPS_FIXED] = { "__set_fixmap" },
	[UNMAPS] = HWBP_UNMAPS,
};

static unsigned int mappings_nr_triggers(const struct hwbp_spec *spec)
{
	return TRIGGERS;
}

static unsigned int mappings_len(const struct hwbp_source *source)
{
	return source->bindings->len;
}

/* With the lock. Returns false if @addr is now left unwatched. */
static bool mappings_bind(struct hwbp_source *source, unsigned long addr, unsigned long bound_by)
{
	struct hwbp_binding *binding;

	hwbp_for_each_object_binding(binding, source) {
		if (binding->addr || !binding->nr_slots)
			continue;
		WRITE_ONCE(binding->bound_by, bound_by);
		if (!hwbp_may_bind(binding, addr) || hwbp_binding_move(binding, addr))
			return false;
		atomic_long_inc(&source->bound);
		return true;
	}
	return false;
}

static void mappings_release(struct hwbp_source *source, unsigned long start, unsigned long size)
{
	struct hwbp_binding *binding;

	hwbp_for_each_object_binding(binding, source)
		if (binding->addr && hwbp_ranges_overlap(binding->addr, binding->len, start, size))
			hwbp_binding_move(binding, 0);
}

/* With the lock. @size bytes from @phys are about to be mapped at @addr. */
static void mappings_coming(struct hwbp_source *source, unsigned long addr, phys_addr_t phys,
			    size_t size, unsigned long caller)
{
	const phys_addr_t offset = source->phys - phys;

	if (!hwbp_ranges_overlap(phys, size, source->phys, mappings_len(source)))
		return;
	/* A binding is for all of the bytes. */
	if (offset > size || offset + mappings_len(source) > size ||
	    !mappings_bind(source, addr + offset, caller))
		atomic_long_inc(&source->skipped);
}

static void mappings_coming_pages(struct hwbp_source *source, unsigned long addr, size_t size,
				  struct page *const *pages, unsigned long caller)
{
	const size_t count = size >> PAGE_SHIFT;
	size_t first, end;

	for (first = 0; first < count; first = end) {
		for (end = first + 1; end < count && pages[end] == pages[end - 1] + 1; end++)
			;
		mappings_coming(source, addr + (first << PAGE_SHIFT),
				PFN_PHYS(page_to_pfn(pages[first])), (end - first) << PAGE_SHIFT,
				caller);
	}
}

static void mappings_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
			     const struct hwbp_call_regs *call)
{
	const unsigned int which = trigger - source->bindings - source->nr_objects;
	unsigned long addr = hwbp_call_arg(call, 0), size = hwbp_call_arg(call, 1);

	if (which == MAPS_FIXED) {
		addr = __fix_to_virt((unsigned long)(u32)addr);
		size = PAGE_SIZE;
	} else if (which == MAPS_PHYS || !HWBP_MAP_TAKES_SIZE) {
		size -= addr;
	}

	hwbp_source_lock(source);
	if (!READ_ONCE(source->running))
		goto out;
	mappings_release(source, addr, size);
	if (which == MAPS_PAGES)
		mappings_coming_pages(source, addr, size, (void *)call->args[3], call->return_to);
	else if (which == MAPS_PHYS)
		mappings_coming(source, addr, call->args[2], size, call->return_to);
	else if (which == MAPS_FIXED && call->args[2])
		mappings_coming(source, addr, call->args[1] & PAGE_MASK, size, call->return_to);
out:
	hwbp_source_unlock(source);
}

/* Quiet. What is not mapped is not known to be anything else. */
static bool mappings_is_other(const struct hwbp_source *source, unsigned long addr)
{
	phys_addr_t phys;

	return hwbp_arch_phys_of(addr, &phys) && phys != source->phys;
}

static bool mappings_is_hit(const struct hwbp_source *source, const struct hwbp_binding *binding,
			    const struct hwbp_span *span, unsigned long pc,
			    const struct pt_regs *regs)
{
	return !mappings_is_other(source, this_cpu_ptr(binding->cpus)->addr);
}

static bool maps_one(unsigned long addr, phys_addr_t *phys)
{
	struct hwbp_quiet quiet;
	bool mapped;

	hwbp_arch_quiet_begin(&quiet);
	mapped = hwbp_arch_phys_of(addr, phys);
	hwbp_arch_quiet_end(&quiet);
	return mapped;
}

/* Sleeps. */
static bool maps_all(unsigned long addr, phys_addr_t phys, size_t size)
{
	phys_addr_t found;
	size_t done;

	for (done = 0; done < size; done += PAGE_SIZE - offset_in_page(addr + done)) {
		if (!maps_one(addr + done, &found) || found != phys + done)
			return false;
		cond_resched();
	}
	return true;
}

/* @whole says that @addr maps all of the bytes. A mapping that stays unwatched is counted once. */
static void mappings_found(struct hwbp_source *source, unsigned long addr, bool whole)
{
	struct hwbp_quiet quiet;

	hwbp_arch_quiet_begin(&quiet);
	hwbp_source_lock(source);
	if (!hwbp_object_at(source, addr)) {
		if (whole && mappings_bind(source, addr, 0))
			atomic_long_add(READ_ONCE(source->running), &source->skipped);
		else
			atomic_long_cmpxchg(&source->skipped, 0, 1);
	}
	hwbp_source_unlock(source);
	hwbp_arch_quiet_end(&quiet);
}

static void mappings_visit(unsigned long addr, phys_addr_t phys, size_t size, void *data)
{
	struct hwbp_source *source = data;
	const unsigned long start = addr + (source->phys - phys);
	struct hwbp_quiet quiet;
	bool known;

	if (!hwbp_ranges_overlap(phys, size, source->phys, mappings_len(source)))
		return;

	hwbp_arch_quiet_begin(&quiet);
	known = hwbp_object_at(source, start);
	hwbp_arch_quiet_end(&quiet);
	if (!known && maps_all(addr, phys, 1))
		mappings_found(source, start, maps_all(start, source->phys, mappings_len(source)));
}

static bool mappings_are_linear(phys_addr_t phys)
{
	return phys == __virt_to_phys_nodebug(__va(phys)) && virt_addr_valid(__va(phys));
}

static void mappings_look(struct hwbp_source *source)
{
	struct hwbp_binding *binding;
	struct hwbp_quiet quiet;

	hwbp_arch_quiet_begin(&quiet);
	hwbp_source_lock(source);
	hwbp_for_each_object_binding(binding, source)
		if (binding->addr && mappings_is_other(source, binding->addr))
			hwbp_binding_move(binding, 0);
	hwbp_source_unlock(source);
	hwbp_arch_quiet_end(&quiet);

	/* It comes first, since it is the one whose bytes are compared, and it never goes. */
	if (mappings_are_linear(source->phys))
		mappings_found(source, (unsigned long)__va(source->phys), true);
	hwbp_arch_each_mapping(mappings_visit, source);
}

static void mappings_stop(struct hwbp_source *source)
{
	struct hwbp_quiet quiet;

	hwbp_arch_quiet_begin(&quiet);
	hwbp_source_lock(source);
	mappings_release(source, 1, ULONG_MAX);
	hwbp_source_unlock(source);
	hwbp_arch_quiet_end(&quiet);
}

static int mappings_resolve_virtual(struct hwbp_source *source, struct hwbp_target *found,
				    struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = source->spec;
	int ret = hwbp_target_resolve(spec, found, why);

	if (ret)
		return ret;
	if (found->percpu)
		return hwbp_refuse(why, -EINVAL, spec->column.aliases,
				   "give the address of one CPU's copy",
				   "a per-CPU variable is not one piece of memory");
	if (!maps_one(found->addr, &source->phys) ||
	    !maps_all(found->addr, source->phys, found->len))
		return hwbp_refuse(why, -EINVAL, spec->column.aliases, "watch one page of it",
				   "the pages from 0x%lx are not physically contiguous",
				   found->addr);
	return 0;
}

static int mappings_resolve_physical(struct hwbp_source *source, struct hwbp_target *found,
				     struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = source->spec;

	*found = (struct hwbp_target) { .len = spec->len ?: HWBP_LEN_OF_ADDRESS };
	source->phys = spec->offset;
	if ((spec->offset | (spec->offset + found->len - 1)) >> PHYS_MASK_SHIFT)
		return hwbp_refuse(why, -EINVAL, spec->column.target,
				   "for a virtual address, leave out phys: and add aliases=all",
				   "0x%lx is too large for a physical address", spec->offset);
	if (region_intersects(source->phys, found->len, IORESOURCE_MEM, IORES_DESC_NONE) ==
	    REGION_DISJOINT)
		hwbp_hint(spec, "check the address, unless its driver is yet to be loaded",
			  "/proc/iomem has nothing there");
	return 0;
}

/* What must not be watched is known by its linear address. */
static int mappings_check_ram(const struct hwbp_source *source, unsigned int len,
			      struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = source->spec;
	const struct hwbp_span linear = { (unsigned long)__va(source->phys), len };
	const char *what;
	unsigned long pfn;

	if (!mappings_are_linear(source->phys))
		return 0;
	what = hwbp_forbidden_data(&linear);
	/* The first task is known by its address in the image. */
	if (hwbp_span_covers(&linear, (unsigned long)lm_alias(&init_task),
			     sizeof(struct thread_info)))
		what = "a task's thread_info, which every exception uses";
	if (what)
		return hwbp_refuse(why, -EINVAL, spec->column.target, "watch other memory",
				   "this memory holds %s", what);

	for (pfn = PHYS_PFN(source->phys); pfn <= PHYS_PFN(source->phys + len - 1); pfn++) {
		if (!pfn_valid(pfn) || !hwbp_user_maps_page(pfn_to_page(pfn)))
			continue;
		hwbp_hint(spec, "a store from there shows only as unseen: find it with gdb",
			  "user space also maps this memory, and hwbp watches only the kernel");
		break;
	}
	return 0;
}

static int mappings_set_trigger(struct hwbp_source *source, unsigned int which,
				struct hwbp_refusal *why)
{
	const char * const *names = mappers[which];
	int ret = hwbp_source_set_kernel_trigger(source, which, names[0], why);

	if (ret == -ENOENT && names[1])
		ret = hwbp_source_set_kernel_trigger(source, which, names[1], why);
	return ret;
}

static int mappings_resolve(struct hwbp_source *source, struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = source->spec;
	struct hwbp_target found;
	struct hwbp_span bytes;
	unsigned int i;
	int ret;

	ret = spec->base == HWBP_BASE_PHYS ? mappings_resolve_physical(source, &found, why) :
					     mappings_resolve_virtual(source, &found, why);
	ret = ret ?: mappings_check_ram(source, found.len, why);
	for (i = 0; i < TRIGGERS && !ret; i++)
		ret = mappings_set_trigger(source, i, why);
	if (ret)
		return ret;

	source->target = found;
	bytes = hwbp_source_object_bytes(spec);
	bytes.addr = round_down(bytes.addr, sizeof(u64)) + source->phys % sizeof(u64);
	bytes.size = found.len;
	hwbp_source_set_objects(source, &bytes);
	return 0;
}

const struct hwbp_source_ops hwbp_mappings_source = {
	.nr_triggers = mappings_nr_triggers,
	.resolve = mappings_resolve,
	.look = mappings_look,
	.stop = mappings_stop,
	.calls.reached = mappings_reached,
	.calls.is_hit = mappings_is_hit,
};

#else

static int mappings_refuse(struct hwbp_source *source, struct hwbp_refusal *why)
{
	return hwbp_refuse(why, -EOPNOTSUPP, source->spec->column.aliases,
			   "watch each mapping by its address, as /proc/vmallocinfo shows it",
			   "phys: and aliases=all are for arm64 only");
}

const struct hwbp_source_ops hwbp_mappings_source = { .resolve = mappings_refuse };

#endif
