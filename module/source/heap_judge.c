// SPDX-License-Identifier: GPL-2.0
/*
 * Judging each access to an arena, in the handler and before it is made. Afterwards another CPU
 * might already have freed the object, and rightly.
 *
 * Whoever frees an object, and by whatever way, the allocator stores a free pointer for it. That
 * store traps, and is the one thing that makes an object count as freed. So an accusation always
 * rests on a free that did happen, and a gap can only hide bugs.
 */
#include <linux/hash.h>
#include "kernel/compat/slab.h"
#include "heap.h"

/* So that they work with memory tags, the kernel's string routines read no further ahead. */
#define READ_AHEAD	16

/* The allocator's memset() is that many frames from it, at most. */
#define HELPER_FRAMES	2

/* Values of an object's @freer that no call has, as those are odd: its next free is another. */
#define FREER_DONE	0
#define FREER_AGAIN	2	/* and the slab's count has been raised for it */

/* The stores of one free are closer together, unless its task is preempted. */
#define FREE_NS_MAX	NSEC_PER_MSEC

/* One access that needs a closer look. */
struct access {
	struct hwbp_heap_source *heap;
	struct hwbp_heap_cpu *cpu;
	const struct hwbp_span *span;
	unsigned long pc;
	const struct pt_regs *regs;
};

static bool may_touch_anything(const struct hwbp_heap_source *heap, unsigned long pc)
{
	return hwbp_slab_runs(pc) || hwbp_text_set_has(&heap->kernel->inspectors, pc);
}

/* Is it made by the allocator or an inspector, or by a helper of theirs? */
static bool access_is_excused(const struct access *access)
{
	unsigned int i, depth;

	if (may_touch_anything(access->heap, access->pc))
		return true;
	depth = hwbp_unwind(access->regs, access->pc, access->cpu->stack, HELPER_FRAMES);
	for (i = 0; i < depth && !hwbp_arch_is_entry(access->cpu->stack[i]); i++)
		if (may_touch_anything(access->heap, access->cpu->stack[i] - 1))
			return true;
	return false;
}

/*
 * strlen(), checksums and load_unaligned_zeropad() read whole words, and use only the bytes that
 * are theirs. A copy or a comparison does not, nor does a module's own code unless it is ready for
 * a fault.
 */
static bool access_reads_ahead(const struct access *access, unsigned long start, unsigned long end)
{
	const struct hwbp_heap_kernel *kernel = access->heap->kernel;
	const struct hwbp_span *span = access->span;
	struct hwbp_bulk_call call;

	if (span->access != HWBP_ACCESS_R || span->size < sizeof(long) ||
	    span->addr + span->size <= start || span->addr >= ALIGN(end, READ_AHEAD))
		return false;
	if (span->addr >= end)
		return hwbp_text_set_has(&kernel->strings, access->pc);
	if (!hwbp_is_within(hwbp_sections.text, access->pc))
		return kernel->find_fixup(access->pc);
	if (hwbp_text_set_has(&kernel->comparers, access->pc))
		return HWBP_MEMCMP_READS_AHEAD;
	return !hwbp_arch_bulk_call(access->pc, span->addr, access->regs, &call);
}

static void finding_set(const struct access *access, const struct hwbp_heap_place *place,
			unsigned long first, unsigned long end)
{
	const struct hwbp_callers *callers =
		hwbp_stacks_get(access->heap->arena->stacks, place->object->allocated_by);
	struct hwbp_finding *finding = &access->cpu->finding;
	unsigned int i;

	finding->addr = max(first, access->span->addr);
	finding->size = min(end, access->span->addr + access->span->size) - finding->addr;
	finding->object = place->addr + place->slab->shape.header;
	finding->story.bug = HWBP_BUG_NONE;
	for (i = 0; i < callers->depth && hwbp_slab_wraps(callers->frames[i] - 1); i++)
		;
	finding->bound_by = i < callers->depth ? callers->frames[i] : 0;
}

/* The bytes of the access from @first on are @bug. Returns whether the watch is for such. */
static bool accuse(const struct access *access, const struct hwbp_heap_place *place,
		   enum hwbp_bug bug, unsigned long first)
{
	const struct hwbp_arena *arena = access->heap->arena;
	const struct hwbp_heap_object *object = place->object;
	const struct hwbp_shape *shape = &place->slab->shape;
	struct hwbp_story *story = &access->cpu->finding.story;

	finding_set(access, place, first, ULONG_MAX);
	access->cpu->finding.bound_by = 0;
	story->bug = bug;
	story->object_size = shape->layout.size - shape->header;
	story->since = arena->created_at;
	story->freed_ns = max_t(s64, local_clock() - object->freed_at, 0);
	story->allocated_by = *hwbp_stacks_get(arena->stacks, object->allocated_by);
	story->freed_by = *hwbp_stacks_get(arena->stacks, object->state == HWBP_HEAP_FREED ?
							  object->freed_by : 0);
	return access->span->access & access->heap->source.spec->access;
}

/* The event is about the pointer that was freed, and not about where the allocator stores. */
static bool accuse_free(const struct access *access, const struct hwbp_heap_place *place,
			enum hwbp_bug bug, unsigned long pointer)
{
	const bool is_hit = accuse(access, place, bug, 0);

	access->cpu->finding.addr = max(pointer, place->addr + place->slab->shape.header);
	return is_hit;
}

/*
 * The allocator may store more than once for one free: it tries again after a race, and a bulk free
 * links the object twice. Those stores have the same task and callers. If a second free has them
 * too, its tracepoint has told of it, or else the slab's count shows that the first is long done.
 */
static bool is_same_free(const struct hwbp_heap_place *place, u32 freer)
{
	const struct hwbp_heap_object *object = place->object;

	return freer == object->freer &&
	       (!object->freed_alone || hwbp_frees_pending(place->slab) ||
		(s64)(local_clock() - object->freed_at) < FREE_NS_MAX);
}

static bool judge_free(const struct access *access, const struct hwbp_heap_place *place)
{
	const unsigned int depth =
		hwbp_unwind(access->regs, access->pc, access->cpu->stack, HWBP_STACK_MAX);
	const unsigned long *frames = access->cpu->stack, *end = frames + depth;
	struct hwbp_heap_object *object = place->object;
	struct hwbp_arena *arena = access->heap->arena;
	struct page *page = hwbp_heap_slab_page(place->slab);
	u32 freer;

	/* Our own frame is that of a swap for krealloc(). */
	while (frames < end && (hwbp_slab_runs(*frames - 1) || within_module(*frames, THIS_MODULE)))
		frames++;
	freer = hash_64(hwbp_stack_hash(frames, end - frames) ^ (unsigned long)current, 32) | 1;
	if (object->state == HWBP_HEAP_LIVE) {
		object->freer = freer;
		/* kvfree_call_rcu() has already seen who asked for it. */
		if (!object->freed_by)
			object->freed_by = hwbp_stacks_keep(arena->stacks, frames, end - frames);
		hwbp_arena_free(arena, place);
		return false;
	}
	if (is_same_free(place, freer))
		return false;
	/* Then it does no harm. */
	if (object->freer != FREER_AGAIN)
		hwbp_fake_slab_get(page);
	hwbp_fake_slab_forget(page);
	object->freer = freer;
	return accuse_free(access, place, HWBP_BUG_DOUBLE_FREE, place->addr);
}

/* With the lock. Of the allocator's own accesses, only a free pointer's store matters. */
static bool judge_allocator(const struct access *access)
{
	struct hwbp_heap_source *heap = access->heap;
	const struct hwbp_span *span = access->span;
	struct hwbp_heap_place place;

	if (span->access != HWBP_ACCESS_W || span->size != sizeof(void *))
		return false;
	if (unlikely(heap->invalid_free)) {
		const unsigned long addr = heap->invalid_free;

		place = hwbp_arena_place(heap->arena, addr);
		if (span->addr == addr + place.slab->shape.layout.free_offset) {
			heap->invalid_free = 0;
			return hwbp_arena_nearest(heap->arena, addr, &place) &&
			       accuse_free(access, &place, HWBP_BUG_INVALID_FREE, addr);
		}
	}
	place = hwbp_arena_place(heap->arena, span->addr);
	return (place.object->state == HWBP_HEAP_LIVE || place.object->state == HWBP_HEAP_FREED) &&
	       span->addr == place.addr + place.slab->shape.layout.free_offset &&
	       judge_free(access, &place);
}

void hwbp_heap_note_free(struct hwbp_heap_source *heap, unsigned long addr, bool is_done)
{
	struct hwbp_heap_place place;

	if (in_nmi())
		return;
	guard(hwbp_arena)(heap->arena);
	place = hwbp_arena_place(heap->arena, addr);
	if (addr != place.addr || place.object->state == HWBP_HEAP_UNUSED) {
		/* The allocator counts it all the same, in the page that it points into. */
		if (PageSlab(virt_to_page((void *)addr)))
			hwbp_fake_slab_get(virt_to_page((void *)addr));
		if (is_done)
			hwbp_source_count(&heap->source, HWBP_SKIPPED);
		else
			heap->invalid_free = addr;
	} else if (place.object->state != HWBP_HEAP_LIVE) {
		/* Here, since the store may come in a gap. */
		if (!is_done)
			hwbp_fake_slab_get(hwbp_heap_slab_page(place.slab));
		place.object->freer = is_done ? FREER_DONE : FREER_AGAIN;
		hwbp_fake_slab_forget(hwbp_heap_slab_page(place.slab));
	}
}

/* With the lock. */
static bool judge_other(const struct access *access)
{
	const struct hwbp_span *span = access->span;
	struct hwbp_heap_place place = hwbp_arena_place(access->heap->arena, span->addr);
	const struct hwbp_shape *shape = &place.slab->shape;
	unsigned long start, end;

	if ((place.object->state == HWBP_HEAP_UNUSED ||
	     span->addr - place.addr >= shape->layout.size) &&
	    !hwbp_arena_nearest(access->heap->arena, span->addr, &place))
		return false;
	shape = &place.slab->shape;
	start = place.addr;
	end = start + shape->layout.size;
	/* A wrapper's header is not for the driver. */
	if (access->heap->module && within_module(access->pc, access->heap->module))
		start += shape->header;
	if (place.object->state == HWBP_HEAP_LIVE &&
	    ((span->addr >= start && span->addr + span->size <= end) ||
	     access_reads_ahead(access, start, end))) {
		access->cpu->checked++;
		return false;
	}
	if (place.object->state == HWBP_HEAP_GONE || access_is_excused(access))
		return false;
	if (place.object->state == HWBP_HEAP_FREED)
		return accuse(access, &place, HWBP_BUG_AFTER_FREE, 0);
	if (span->addr < start)
		return accuse(access, &place, HWBP_BUG_BEFORE_START, 0);
	return accuse(access, &place, HWBP_BUG_PAST_END, end);
}

/* With the lock. */
static bool judge_field(const struct access *access)
{
	const struct hwbp_spec *spec = access->heap->source.spec;
	const struct hwbp_heap_place place = hwbp_arena_place(access->heap->arena,
							      access->span->addr);
	const struct hwbp_shape *shape = &place.slab->shape;
	const unsigned long first = place.addr + shape->header + spec->offset;
	const unsigned long end = spec->len ? first + spec->len : place.addr + shape->layout.size;

	if (place.object->state != HWBP_HEAP_LIVE || !(access->span->access & spec->access) ||
	    !hwbp_span_covers(access->span, first, end - first) || access_is_excused(access))
		return false;
	finding_set(access, &place, first, end);
	return true;
}

static noinline bool judge(struct hwbp_heap_source *heap, const struct hwbp_span *span,
			   unsigned long pc, const struct pt_regs *regs)
{
	const struct access access = { heap, this_cpu_ptr(heap->cpus), span, pc, regs };
	const bool for_field = hwbp_heap_watches_field(heap->source.spec);
	bool is_hit;

	arch_spin_lock(&heap->arena->lock);
	if (hwbp_slab_runs(pc))
		is_hit = judge_allocator(&access) && !for_field;
	else
		is_hit = for_field ? judge_field(&access) : judge_other(&access);
	arch_spin_unlock(&heap->arena->lock);
	return is_hit;
}

/* Most accesses are within a live object, and need no lock. */
bool hwbp_heap_is_hit(const struct hwbp_source *source, const struct hwbp_binding *binding,
		      const struct hwbp_span *span, unsigned long pc, const struct pt_regs *regs)
{
	struct hwbp_heap_source *heap = hwbp_heap_of(source);
	const struct hwbp_shape *shape;
	struct hwbp_heap_place place;
	unsigned long offset, end;

	/* It starts in the memory below, and reads ahead. */
	if (unlikely(!hwbp_arena_contains(heap->arena, span->addr)))
		return false;
	place = hwbp_arena_place(heap->arena, span->addr);
	shape = &place.slab->shape;
	offset = span->addr - place.addr;
	end = offset + span->size;
	if (unlikely(READ_ONCE(place.object->state) != HWBP_HEAP_LIVE || offset < shape->header ||
		     end > shape->layout.size ||
		     (offset == shape->layout.free_offset && span->access == HWBP_ACCESS_W) ||
		     (offset - shape->header < heap->field_end &&
		      end - shape->header > heap->field_start)))
		return judge(heap, span, pc, regs);
	__this_cpu_inc(heap->cpus->checked);
	return false;
}

/* The free itself comes from a worker, whose stack says nothing. Until then the object is live. */
static void rcu_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
			const struct hwbp_call_regs *call)
{
	/* The rcu_head, if the object has one, and else the object. */
	const unsigned long addr = hwbp_call_arg(call, 0) ?: hwbp_call_arg(call, 1);
	struct hwbp_heap_source *heap = hwbp_heap_of(source);
	struct hwbp_heap_cpu *cpu = this_cpu_ptr(heap->cpus);
	struct hwbp_heap_object *object;
	unsigned int depth;

	if (!hwbp_arena_contains(heap->arena, addr))
		return;
	depth = hwbp_unwind(call->regs, call->pc, cpu->stack, HWBP_CALLERS_MAX);
	arch_spin_lock(&heap->arena->lock);
	object = hwbp_arena_place(heap->arena, addr).object;
	if (object->state == HWBP_HEAP_LIVE)
		object->freed_by = hwbp_stacks_keep(heap->arena->stacks, cpu->stack, depth);
	else
		object->freer = FREER_DONE;
	arch_spin_unlock(&heap->arena->lock);
}

const struct hwbp_binding_calls hwbp_heap_rcu_calls = { .reached = rcu_reached };
