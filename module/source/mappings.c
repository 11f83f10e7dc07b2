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
#include <asm/fixmap.h>
#include "kernel/compat/vmalloc.h"
#include "objects.h"

/* Of a new mapping. The handler goes through them with all exceptions masked. */
#define PAGES_MAX	4096

/* The functions that have a trigger. */
enum mappings_function { MAP_PAGES, MAP_PHYS, MAP_FIXED, UNMAP, NR_FUNCTIONS };

/* Each one's name, and any other that it has had. */
static const char * const function_names[NR_FUNCTIONS] = {
	[MAP_PAGES] = HWBP_MAPS_PAGES,	/* maps an array of pages */
	[MAP_PHYS] = HWBP_MAPS_PHYS,	/* maps a physical range */
	[MAP_FIXED] = "__set_fixmap",
	[UNMAP] = HWBP_UNMAPS,
};

/**
 * struct mappings_source - one piece of memory
 * @source: has an object for each mapping
 * @phys: the first byte
 * @triggers: one on each function
 */
struct mappings_source {
	struct hwbp_source source;
	phys_addr_t phys;
	struct hwbp_binding triggers[NR_FUNCTIONS];
};

#define to_mappings(ptr)	container_of(ptr, struct mappings_source, source)

static phys_addr_t mappings_phys(const struct hwbp_source *source)
{
	return container_of(source, const struct mappings_source, source)->phys;
}

static unsigned int mappings_len(const struct hwbp_source *source)
{
	return source->objects->binding.len;
}

/* With the lock. */
static enum hwbp_outcome mappings_bind(struct hwbp_source *source, unsigned long addr,
				       unsigned long bound_by)
{
	struct hwbp_object *object = hwbp_object_spare(source);

	return object ? hwbp_object_bind(source, object, addr, bound_by) : HWBP_SKIPPED;
}

static void mappings_release(struct hwbp_source *source, unsigned long start, unsigned long size)
{
	struct hwbp_object *object;

	hwbp_for_each_object(object, source)
		if (hwbp_ranges_overlap(object->binding.addr, object->binding.len, start, size))
			hwbp_object_release(object);
}

/* With the lock. @size bytes from @phys are about to be mapped at @addr. */
static void mappings_coming(struct hwbp_source *source, unsigned long addr, phys_addr_t phys,
			    size_t size, unsigned long caller)
{
	const phys_addr_t offset = mappings_phys(source) - phys;
	/* A binding is for all of the bytes. */
	const bool whole = offset <= size && offset + mappings_len(source) <= size;

	if (hwbp_ranges_overlap(phys, size, mappings_phys(source), mappings_len(source)))
		hwbp_source_count(source, whole ? mappings_bind(source, addr + offset, caller) :
						  HWBP_SKIPPED);
}

static void mappings_coming_pages(struct hwbp_source *source, unsigned long addr, size_t size,
				  struct page *const *pages, unsigned long caller)
{
	const unsigned long pfn = PHYS_PFN(mappings_phys(source));
	const unsigned long last_pfn = PHYS_PFN(mappings_phys(source) + mappings_len(source) - 1);
	const size_t count = size >> PAGE_SHIFT;
	size_t first, end;

	/* A device's registers have no pages. */
	if (!pfn_valid(pfn) && !pfn_valid(last_pfn))
		return;
	if (count > PAGES_MAX)
		return hwbp_source_count(source, HWBP_SKIPPED);
	for (first = 0; first < count; first = end) {
		end = first + 1;
		if (page_to_pfn(pages[first]) - pfn > last_pfn - pfn)
			continue;
		while (end < count && pages[end] == pages[end - 1] + 1)
			end++;
		mappings_coming(source, addr + (first << PAGE_SHIFT),
				PFN_PHYS(page_to_pfn(pages[first])), (end - first) << PAGE_SHIFT,
				caller);
	}
}

static void mappings_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
			     const struct hwbp_call_regs *call)
{
	const enum mappings_function function = trigger - to_mappings(source)->triggers;
	unsigned long addr = hwbp_call_arg(call, 0), size = hwbp_call_arg(call, 1);

	if (function == MAP_FIXED) {
		addr = __fix_to_virt((unsigned long)(u32)addr);
		size = PAGE_SIZE;
	} else if (function == MAP_PHYS || !HWBP_MAP_TAKES_SIZE) {
		size -= addr;
	}
	guard(hwbp_source_raw)(source);
	if (!READ_ONCE(source->running))
		return;
	mappings_release(source, addr, size);
	if (function == MAP_PAGES)
		mappings_coming_pages(source, addr, size, (void *)call->args[3], call->return_to);
	else if (function == MAP_PHYS)
		mappings_coming(source, addr, call->args[2], size, call->return_to);
	else if (function == MAP_FIXED && call->args[2])
		mappings_coming(source, addr, call->args[1] & PAGE_MASK, size, call->return_to);
}

/* Exceptions off. What is not mapped is not known to be anything else. */
static bool mappings_is_other(const struct hwbp_source *source, unsigned long addr)
{
	phys_addr_t phys;

	return hwbp_arch_phys_of(addr, &phys) && phys != mappings_phys(source);
}

static bool mappings_is_hit(const struct hwbp_source *source, const struct hwbp_binding *binding,
			    const struct hwbp_span *span, unsigned long pc,
			    const struct pt_regs *regs)
{
	return !mappings_is_other(source, this_cpu_ptr(binding->cpus)->addr);
}

bool hwbp_phys_of(unsigned long addr, phys_addr_t *phys)
{
	guard(hwbp_exceptions)();
	return !hwbp_is_user_address(addr) && hwbp_arch_phys_of(addr, phys);
}

/* Sleeps. */
static bool maps_all(unsigned long addr, phys_addr_t phys, size_t size)
{
	phys_addr_t found;
	size_t done;

	for (done = 0; done < size; done += PAGE_SIZE - offset_in_page(addr + done)) {
		if (!hwbp_phys_of(addr + done, &found) || found != phys + done)
			return false;
		cond_resched();
	}
	return true;
}

/* @whole says that @addr maps all of the bytes. A mapping that stays unwatched is counted once. */
static void mappings_found(struct hwbp_source *source, unsigned long addr, bool whole)
{
	guard(hwbp_source)(source);
	/* A reader of the stats may still be looking when the source stops. */
	if (READ_ONCE(source->started) && !hwbp_object_at(source, addr)) {
		if (whole && mappings_bind(source, addr, 0) == HWBP_BOUND) {
			hwbp_source_count(source, HWBP_BOUND);
			/* No trigger told of it, so its start was missed. */
			if (READ_ONCE(source->running))
				hwbp_source_count(source, HWBP_GIVEN_UP);
		} else if (!hwbp_source_counted(source, HWBP_SKIPPED)) {
			hwbp_source_count(source, HWBP_SKIPPED);
		}
	}
}

static void mappings_visit(unsigned long addr, phys_addr_t phys, size_t size, void *data)
{
	struct hwbp_source *source = data;
	const unsigned long start = addr + (mappings_phys(source) - phys);
	bool known;

	if (!hwbp_ranges_overlap(phys, size, mappings_phys(source), mappings_len(source)))
		return;
	scoped_guard(hwbp_exceptions)
		known = hwbp_object_at(source, start);
	if (!known && maps_all(addr, phys, 1))
		mappings_found(source, start,
			       maps_all(start, mappings_phys(source), mappings_len(source)));
}

static bool mappings_are_linear(phys_addr_t phys)
{
	return phys == __virt_to_phys_nodebug(__va(phys)) && virt_addr_valid(__va(phys));
}

static void mappings_look(struct hwbp_source *source)
{
	struct hwbp_object *object;

	scoped_guard(hwbp_source, source)
		hwbp_for_each_object(object, source)
			if (object->held && mappings_is_other(source, object->binding.addr))
				hwbp_object_release(object);
	/* It comes first, since it is the one whose bytes are compared, and it never goes. */
	if (mappings_are_linear(mappings_phys(source)))
		mappings_found(source, (unsigned long)__va(mappings_phys(source)), true);
	hwbp_arch_each_mapping(mappings_visit, source);
}

static void mappings_stop(struct hwbp_source *source)
{
	guard(hwbp_source)(source);
	mappings_release(source, 1, ULONG_MAX);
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
	if (!hwbp_phys_of(found->addr, &to_mappings(source)->phys) ||
	    !maps_all(found->addr, mappings_phys(source), found->len))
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
	to_mappings(source)->phys = spec->offset;
	if ((spec->offset | (spec->offset + found->len - 1)) >> PHYS_MASK_SHIFT)
		return hwbp_refuse(why, -EINVAL, spec->column.target,
				   "for a virtual address, leave out phys: and add aliases=all",
				   "0x%lx is too large for a physical address", spec->offset);
	if (region_intersects(spec->offset, found->len, IORESOURCE_MEM, IORES_DESC_NONE) ==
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
	const phys_addr_t phys = mappings_phys(source);
	const struct hwbp_span linear = { (unsigned long)__va(phys), len };
	const char *what;
	unsigned long pfn;

	if (!mappings_are_linear(phys))
		return 0;
	what = hwbp_forbidden_data(&linear);
	/* The first task is known by its address in the image. */
	if (hwbp_span_covers(&linear, (unsigned long)lm_alias(&init_task),
			     sizeof(struct thread_info)))
		what = "a task's thread_info, which every exception uses";
	if (what)
		return hwbp_refuse(why, -EINVAL, spec->column.target, "watch other memory",
				   "this memory holds %s", what);
	for (pfn = PHYS_PFN(phys); pfn <= PHYS_PFN(phys + len - 1); pfn++) {
		if (!pfn_valid(pfn) || !hwbp_user_maps_page(pfn_to_page(pfn)))
			continue;
		hwbp_hint(spec, "a store from there shows only as unseen: find it with gdb",
			  "user space also maps this memory, and hwbp watches only the kernel");
		break;
	}
	return 0;
}

static int mappings_resolve(struct hwbp_source *source, struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = source->spec;
	struct hwbp_target found;
	struct hwbp_span bytes = hwbp_source_object_bytes(spec);
	int ret;

	ret = spec->base == HWBP_BASE_PHYS ? mappings_resolve_physical(source, &found, why) :
					     mappings_resolve_virtual(source, &found, why);
	ret = ret ?: mappings_check_ram(source, found.len, why);
	if (ret)
		return ret;
	source->target = found;
	bytes.addr = round_down(bytes.addr, sizeof(u64)) + mappings_phys(source) % sizeof(u64);
	bytes.size = found.len;
	hwbp_source_set_objects(source, &bytes);
	return 0;
}

/* Within a page, all mappings are aligned alike. Across two, one slot could take in any amount. */
static const char *mappings_plan(struct hwbp_binding *binding, unsigned int most)
{
	const struct hwbp_span bytes = {
		offset_in_page(mappings_phys(binding->source)), binding->len
	};
	struct hwbp_span pieces[HWBP_COVER_PIECES_MAX];

	if (!binding->masked || !binding->nr_slots)
		return NULL;
	if (bytes.addr + bytes.size > PAGE_SIZE)
		return most > 1 ? NULL : "whatever is mapped beside its pages";
	binding->nr_slots = hwbp_cover(&bytes, binding->nr_slots, pieces);
	return NULL;
}

static int mappings_alloc(struct hwbp_source *source)
{
	static const struct hwbp_binding_calls calls = { .reached = mappings_reached };
	unsigned int i;

	for (i = 0; i < NR_FUNCTIONS; i++)
		hwbp_source_add_trigger(source, &to_mappings(source)->triggers[i], &calls,
					HWBP_ACCESS_X, function_names[i]);
	return 0;
}

const struct hwbp_source_ops hwbp_mappings_source = {
	.size = sizeof(struct mappings_source),
	.finds_objects = true,
	.maps_one_memory = true,
	.alloc = mappings_alloc,
	.resolve = mappings_resolve,
	.plan = mappings_plan,
	.stop = mappings_stop,
	.look = mappings_look,
	.recount = hwbp_objects_recount,
	.calls.is_hit = mappings_is_hit,
};
