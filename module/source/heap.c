// SPDX-License-Identifier: GPL-2.0
/* Setting a heap watch up, and ending it. heap.h has the plan. */
#include <linux/seq_file.h>
#include "kernel/alloc.h"
#include "kernel/compat/slab.h"
#include "kernel/compat/symbol.h"
#include "kernel/locks.h"
#include "heap.h"

/* If there is no such block, the default is the largest that there is, down to the least. */
#define ARENA_DEFAULT	SZ_16M
#define ARENA_LEAST	SZ_1M

static struct hwbp_heap_kernel heap_kernel __read_mostly;

static const char * const page_functions[] = {
	"alloc_pages*", "alloc_frozen_pages*", "get_free_pages", "get_zeroed_page", "folio_alloc*",
	"devm_get_free_pages", NULL
};

static const char * const devres_functions[] = {
	"devm_kmalloc", "devm_krealloc", "devres_alloc*", "alloc_dr", NULL
};

static const char * const inspector_functions[] = {
	"read_kcore*", "copy_from_kernel_nofault", "read_mem", "swsusp_save", "copy_data_pages",
	"kfree_sensitive", NULL
};

static const char * const large_functions[] = { "kmalloc_large_node", NULL };
static const char * const comparer_functions[] = { "memcmp", "pi_memcmp", NULL };

static const char * const string_functions[] = {
	"strcmp", "pi_strcmp", "strncmp", "pi_strncmp", NULL
};

static bool heap_find_kernel(void)
{
	static const struct hwbp_named_text sets[] = {
		{ page_functions, &heap_kernel.pages },
		{ large_functions, &heap_kernel.large },
		{ devres_functions, &heap_kernel.devres },
		{ inspector_functions, &heap_kernel.inspectors },
		{ comparer_functions, &heap_kernel.comparers },
		{ string_functions, &heap_kernel.strings },
	};

	lockdep_assert_held(&hwbp_commands_mutex);
	if (heap_kernel.find_fixup)
		return true;
	if (hwbp_text_sets_fill(sets, ARRAY_SIZE(sets)))
		return false;
	heap_kernel.find_fixup = hwbp_kernel_function("search_exception_tables");
	return heap_kernel.find_fixup;
}

static int heap_check_kernel(const struct hwbp_spec *spec, struct hwbp_refusal *why)
{
	const char *cause = hwbp_slab_lack("heap");
	int ret = cause ? -EOPNOTSUPP : hwbp_slab_survey() ?: hwbp_fake_slabs_prepare(&cause);

	if (ret == -ENOMEM)
		return hwbp_refuse_memory(why);
	if (ret || !heap_find_kernel())
		return hwbp_refuse(why, -EOPNOTSUPP, spec->column.target,
				   "follow a few objects with from= and until=, or use another kernel",
				   "%s", cause ?: "hwbp does not know this kernel's allocator");
	return hwbp_check_len(ARENA_LEAST, spec->column.target, why);
}

/* A module that is going has yet to tell our notifier, which needs the commands lock. */
static int heap_find_module(struct hwbp_heap_source *heap, struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = heap->source.spec;
	const struct module *mod;

	heap->module = NULL;
	memset(heap->text, 0, sizeof(heap->text));
	memset(heap->direct_calls, 0, sizeof(heap->direct_calls));
	if (!strcmp(spec->module, "vmlinux"))
		return 0;
	if (!strcmp(spec->module, THIS_MODULE->name))
		return hwbp_refuse(why, -EINVAL, spec->column.target, "name another module",
				   "hwbp cannot watch its own heap");
	scoped_guard(rcu)
		hwbp_for_each_module(mod)
			if (!strcmp(mod->name, spec->module))
				heap->module = mod;
	if (!heap->module)
		return -EAGAIN;
	strscpy(heap->source.target.module, spec->module, sizeof(heap->source.target.module));
	heap->text[0] = hwbp_module_part(heap->module, HWBP_MODULE_TEXT);
	heap->text[1] = hwbp_module_part(heap->module, HWBP_MODULE_INIT_TEXT);
	return 0;
}

static int heap_find_callers(struct hwbp_heap_source *heap, struct hwbp_refusal *why)
{
	static const char * const banned[] = { "task_struct", "thread_stack", "perf_event" };
	const struct hwbp_spec *spec = heap->source.spec;
	int ret = hwbp_functions_resolve(spec->by, spec->column.by, &heap->by, why);
	bool mergeable;
	unsigned int i;

	if (ret)
		return ret;
	for (i = 0; i < ARRAY_SIZE(heap->callers.filter); i++)
		heap->callers.filter[i] = hwbp_slab_text.filter[i] |
					  hwbp_slab_wrapper_text.filter[i] |
					  (heap->module ? 0 : heap->by.filter[i]);
	BUILD_BUG_ON(ARRAY_SIZE(banned) != ARRAY_SIZE(heap->banned));
	for (i = 0; i < ARRAY_SIZE(banned); i++)
		heap->banned[i] = hwbp_slab_find(banned[i], &mergeable);
	return 0;
}

static int heap_make_arena(struct hwbp_heap_source *heap, struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = heap->source.spec;
	size_t size = spec->arena ?: ARENA_DEFAULT;

	while (!(heap->arena = hwbp_arena_create(size)) && !spec->arena && size > ARENA_LEAST)
		size /= 2;
	if (!heap->arena)
		return hwbp_refuse(why, -ENOMEM, spec->column.arena,
				   "ask for a smaller arena, or add the watch soon after boot",
				   "there is no free block of %zu MiB for the arena", size / SZ_1M);
	return 0;
}

static int heap_resolve(struct hwbp_source *source, struct hwbp_refusal *why)
{
	struct hwbp_heap_source *heap = hwbp_heap_of(source);
	const struct hwbp_spec *spec = source->spec;
	struct hwbp_span span;
	int ret;

	ret = heap_check_kernel(spec, why) ?: heap_find_module(heap, why) ?:
	      heap_find_callers(heap, why) ?: heap_make_arena(heap, why);
	if (ret)
		return ret;
	/* A free is a write. */
	span = (struct hwbp_span) {
		heap->arena->base, hwbp_arena_size(heap->arena), spec->access | HWBP_ACCESS_W
	};
	hwbp_binding_set(&source->objects->binding, &span, false);
	return 0;
}

static void heap_unresolve(struct hwbp_source *source)
{
	struct hwbp_heap_source *heap = hwbp_heap_of(source);
	struct hwbp_arena *arena = heap->arena;

	/* Against a reader of the stats. */
	scoped_guard(hwbp_watches) {
		heap->quarantine_ns = min_not_zero(heap->quarantine_ns, arena->quarantine_ns);
		heap->arena = NULL;
	}
	hwbp_arena_retire(arena);
}

static u64 heap_checked(const struct hwbp_heap_source *heap)
{
	unsigned int cpu;
	u64 sum = 0;

	for_each_possible_cpu(cpu)
		sum += READ_ONCE(per_cpu_ptr(heap->cpus, cpu)->checked);
	return sum;
}

/* What is in the arena stays watched, freed or not. */
static void heap_recount(struct hwbp_source *source)
{
	struct hwbp_heap_source *heap = hwbp_heap_of(source);
	struct hwbp_arena *arena = heap->arena;

	heap->checked_before = heap_checked(heap);
	heap->quarantine_ns = 0;
	if (!arena)
		return;
	arch_spin_lock(&arena->lock);
	arena->quarantine_ns = 0;
	atomic_long_add(arena->nr_live, &source->counts[HWBP_BOUND]);
	arch_spin_unlock(&arena->lock);
}

static void heap_show(const struct hwbp_source *source, struct seq_file *m)
{
	const struct hwbp_heap_source *heap = hwbp_heap_of(source);
	const struct hwbp_arena *arena = READ_ONCE(heap->arena);

	seq_printf(m, "checked: %llu\n", heap_checked(heap) - heap->checked_before);
	seq_printf(m, "quarantine_ns: %llu\n",
		   min_not_zero(heap->quarantine_ns, arena ? READ_ONCE(arena->quarantine_ns) : 0));
	seq_printf(m, "arena: %zu\n", arena ? hwbp_arena_size(arena) : 0);
	seq_printf(m, "live: %lu\n", arena ? READ_ONCE(arena->nr_live) : 0);
}

/* Stacks are only added to the table, and each is whole before it is counted. */
static void heap_keep_frames(const struct hwbp_source *source,
			     const struct hwbp_departure *departure)
{
	struct hwbp_arena *arena = hwbp_heap_of(source)->arena;
	unsigned int id;

	if (!arena)
		return;
	scoped_guard(hwbp_arena, arena)
		id = arena->stacks->count;
	for (; id; id--) {
		const struct hwbp_callers *callers = hwbp_stacks_get(arena->stacks, id);

		hwbp_callers_keep(callers->frames, callers->depth, arena->created_at, departure);
	}
}

static int heap_alloc(struct hwbp_source *source)
{
	struct hwbp_heap_source *heap = hwbp_heap_of(source);
	const struct hwbp_spec *spec = source->spec;
	struct hwbp_swap *swap;

	heap->cpus = alloc_percpu_gfp(struct hwbp_heap_cpu, HWBP_GFP_PERCPU);
	if (!heap->cpus)
		return -ENOMEM;
	source->objects->binding.finding = &heap->cpus->finding;
	source->probes = hwbp_heap_probes;
	source->switched = hwbp_swaps_switch;
	heap->kernel = &heap_kernel;
	if (hwbp_heap_watches_field(spec)) {
		heap->field_start = spec->offset;
		heap->field_end = spec->len ? spec->offset + spec->len : ULONG_MAX;
	}
	for (swap = heap->swaps; swap < heap->swaps + ARRAY_SIZE(heap->swaps); swap++) {
		swap->heap = heap;
		hlist_add_head(&swap->node, &heap->idle);
	}
	hwbp_source_add_trigger(source, &heap->swap_trigger, &hwbp_heap_swap_calls, HWBP_ACCESS_X,
				NULL);
	hwbp_source_add_trigger(source, &heap->rcu_trigger, &hwbp_heap_rcu_calls, HWBP_ACCESS_X,
				"kvfree_call_rcu");
	hwbp_source_add_trigger(source, &heap->bulk_trigger, &hwbp_heap_bulk_calls, HWBP_ACCESS_X,
				HWBP_BULK_ALLOCATOR);
	hwbp_source_add_trigger(source, &heap->resize_trigger, &hwbp_heap_resize_calls,
				HWBP_ACCESS_X, HWBP_REALLOCATOR);
	return 0;
}

static void heap_free(struct hwbp_source *source)
{
	free_percpu(hwbp_heap_of(source)->cpus);
}

const struct hwbp_source_ops hwbp_heap_source = {
	.size = sizeof(struct hwbp_heap_source),
	.finds_objects = true,
	.hides_stores = true,
	.is_heavy = true,
	.alloc = heap_alloc,
	.free = heap_free,
	.resolve = heap_resolve,
	.unresolve = heap_unresolve,
	.keep_frames = heap_keep_frames,
	.stop = hwbp_swaps_end,
	.recount = heap_recount,
	.show = heap_show,
	.calls.is_hit = hwbp_heap_is_hit,
};
