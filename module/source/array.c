// SPDX-License-Identifier: GPL-2.0
/*
 * The array source: ARRAY[COUNT]->OFFSET, a field behind each of many pointers. A trigger watches
 * the array. Each of the source's places is one slot with a mask, on an aligned block that has some
 * of the fields, and is_hit() picks those from all that traps there.
 *
 * The blocks have the least size at which they hold all the fields, if possible with one to spare
 * for a new object. If there is none, they take turns, and the share that is left out is given up.
 */
#include "kernel/alloc.h"
#include "allocator.h"
#include "objects.h"

#define BLOCK_MIN	SZ_4K
#define BLOCK_OF_TURNS	SZ_64K	/* a larger one traps on too much else */
#define BLOCK_MAX	SZ_4M

/**
 * struct array_source - under the source's lock
 * @source: has a place for each block
 * @array: the trigger, unless follow=once
 * @phys: of the array
 * @len: of a field
 * @nr_blocks: how many places have a slot
 * @first: the element whose turn it is
 * @left_out: the first after that which no block has, or @first if they have all
 * @has_changed: since the size of the blocks was last checked
 * @present: how many fields there were, added up over all times that the blocks were placed
 * @covered: likewise, those that were in a block
 * @fields: as from hwbp_object_bytes()
 */
struct array_source {
	struct hwbp_source source;
	struct hwbp_binding array;
	phys_addr_t phys;
	unsigned int len, nr_blocks, first, left_out;
	bool has_changed;
	u64 present, covered;
	unsigned long fields[HWBP_ELEMENTS_MAX];
};

#define to_array(ptr)	container_of(ptr, struct array_source, source)

static bool is_field(unsigned long addr)
{
	return addr && addr != HWBP_UNWATCHABLE;
}

static void array_count(struct hwbp_source *source, unsigned long addr)
{
	hwbp_source_count(source, is_field(addr) ? HWBP_BOUND : addr ? HWBP_SKIPPED : HWBP_NONE);
}

static void array_read(struct hwbp_source *source)
{
	struct array_source *array = to_array(source);
	struct hwbp_object *block;
	unsigned long addr;
	unsigned int i;

	for (i = 0; i < source->spec->nr_elements; i++) {
		addr = source->target.addr + i * sizeof(addr);
		addr = READ_ONCE(source->ended) ? 0 : hwbp_peek(addr, sizeof(u64), HWBP_NO_POINTER);
		addr = hwbp_object_bytes(addr, source->spec->arrows[0], array->len);
		if (addr == array->fields[i])
			continue;
		WRITE_ONCE(array->fields[i], addr);
		array->has_changed = true;
		array_count(source, addr);
		/* Other CPUs may have used the pointer already. A move has them count as late. */
		block = hwbp_object_at(source, round_down(addr, source->objects->binding.len));
		if (block && is_field(addr))
			hwbp_binding_move(&block->binding, block->binding.addr);
	}
}

/* Keep the block that has @addr. If there is none and @may_bind, give it a spare place. */
static bool array_hold(struct hwbp_source *source, unsigned long addr, bool may_bind)
{
	const unsigned long block = round_down(addr, source->objects->binding.len);
	struct hwbp_object *object = hwbp_object_at(source, block);

	if (object)
		return object->held = true;
	object = may_bind ? hwbp_object_spare(source) : NULL;
	return object && hwbp_object_bind(source, object, block, 0) == HWBP_BOUND;
}

/* Go through the fields from the one whose turn it is. Returns how many the blocks hold. */
static unsigned int array_hold_all(struct hwbp_source *source, bool may_bind, unsigned int *present)
{
	struct array_source *array = to_array(source);
	unsigned int i = array->first, held = 0;

	array->left_out = array->first;
	*present = 0;
	do {
		const unsigned long addr = array->fields[i];

		*present += is_field(addr);
		if (is_field(addr) && array_hold(source, addr, may_bind) &&
		    array_hold(source, addr + array->len - 1, may_bind))
			held++;
		else if (is_field(addr) && array->left_out == array->first)
			array->left_out = i;
		i = (i + 1) % source->spec->nr_elements;
	} while (i != array->first);
	return held;
}

/* Blocks that still have a field stay where they are, unless it is a new turn. */
static void array_place(struct hwbp_source *source, bool is_new_turn)
{
	struct array_source *array = to_array(source);
	unsigned int held, present;
	struct hwbp_object *object;

	hwbp_for_each_object(object, source)
		object->held = false;
	if (!is_new_turn)
		array_hold_all(source, false, &present);
	hwbp_for_each_object(object, source)
		if (!object->held)
			hwbp_object_release(object);
	if (!READ_ONCE(source->started))
		return;
	held = array_hold_all(source, true, &present);
	array->present += present;
	array->covered += held;
	if (array->covered == array->present)
		return;
	WRITE_ONCE(source->sampled, true);
	atomic_long_set(&source->counts[HWBP_GIVEN_UP],
			DIV64_U64_ROUND_UP(hwbp_source_counted(source, HWBP_BOUND) *
					   (array->present - array->covered), array->present));
}

static bool array_refresh(const struct hwbp_binding *trigger)
{
	guard(hwbp_source_raw)(trigger->source);
	array_read(trigger->source);
	array_place(trigger->source, false);
	return false;
}

static void array_look(struct hwbp_source *source)
{
	guard(hwbp_source)(source);
	array_place(source, !READ_ONCE(source->started));
}

static void array_recount(struct hwbp_source *source)
{
	struct array_source *array = to_array(source);
	unsigned int i;

	array->present = 0;
	array->covered = 0;
	WRITE_ONCE(source->sampled, false);
	for (i = 0; i < source->spec->nr_elements; i++)
		array_count(source, array->fields[i]);
}

/* While the trigger is off, a pointer may be stale. */
static bool array_is_hit(const struct hwbp_source *source, const struct hwbp_binding *binding,
			 const struct hwbp_span *span, unsigned long pc, const struct pt_regs *regs)
{
	const struct array_source *array = to_array(binding->source);
	struct hwbp_finding *finding = this_cpu_ptr(binding->finding);
	unsigned int i;

	for (i = 0; i < source->spec->nr_elements; i++) {
		const unsigned long field = READ_ONCE(array->fields[i]);

		if (span->addr - field >= array->len && field - span->addr >= span->size)
			continue;
		finding->addr = max(field, span->addr);
		finding->size = min(field + array->len - finding->addr,
				    span->addr + span->size - finding->addr);
		finding->object = field - source->spec->arrows[0];
		return hwbp_source_is_alert(source) && !READ_ONCE(source->ended) &&
		       finding->addr - this_cpu_ptr(binding->cpus)->addr < binding->len;
	}
	return false;
}

/* Sleeps. Is each field in a block of @size that is safe, and are there at most @most of those? */
static bool array_fits(const struct array_source *array, unsigned long size, unsigned int most)
{
	unsigned long blocks[HWBP_OBJECTS_MAX] = {};
	unsigned int i, j, count = 0;

	for (i = 0; i < 2 * array->source.spec->nr_elements; i++) {
		const unsigned long field = READ_ONCE(array->fields[i / 2]);
		const struct hwbp_span byte = { field + i % 2 * (array->len - 1), 1 };
		const struct hwbp_span block = { round_down(byte.addr, size), size };

		for (j = 0; j < ARRAY_SIZE(blocks) && blocks[j] != block.addr; j++)
			;
		if (!is_field(field) || j < ARRAY_SIZE(blocks))
			continue;
		if (count == most || hwbp_cover_trouble(&block, &byte))
			return false;
		blocks[count++ % ARRAY_SIZE(blocks)] = block.addr;
	}
	return true;
}

static unsigned long array_block_size(const struct array_source *array)
{
	unsigned int most = array->nr_blocks - array->array.is_trigger;
	unsigned long size;

	/* While there is no object, guess. */
	if (array_fits(array, BLOCK_MIN, 0))
		return BLOCK_OF_TURNS;
	for (; most <= array->nr_blocks; most++)
		for (size = BLOCK_MIN; size <= BLOCK_MAX; size *= 2)
			if (array_fits(array, size, most))
				return size;
	return array_fits(array, BLOCK_OF_TURNS, UINT_MAX) ? BLOCK_OF_TURNS : BLOCK_MIN;
}

/* The blocks change their size only while the watch is off. */
static bool array_poll(struct hwbp_source *source)
{
	const unsigned long size = source->objects->binding.len;
	struct array_source *array = to_array(source);

	scoped_guard(hwbp_source, source) {
		const bool takes_turns = array->left_out != array->first;

		if (READ_ONCE(source->ended))
			array_read(source);
		array->first = array->left_out;
		array_place(source, takes_turns);
		if (!array->has_changed || !source->started || source->ended)
			return false;
		array->has_changed = false;
	}
	if (array_fits(array, size, array->nr_blocks) || array_block_size(array) == size)
		return false;
	WRITE_ONCE(source->sampled, true);
	return true;
}

/* The watch ends with the array's memory. An allocation there tells of a free that had no event. */
static __always_inline void array_on_slab(void *data, const struct hwbp_slab_event *event)
{
	struct hwbp_source *source = data;

	if (hwbp_allocation_has(hwbp_arch_untag((unsigned long)event->object), source->target.addr))
		WRITE_ONCE(source->ended, true);
}

static void array_on_pages(void *source, struct page *page, unsigned int order)
{
	if (PHYS_PFN(to_array(source)->phys) - page_to_pfn(page) < BIT(order))
		WRITE_ONCE(to_array(source)->source.ended, true);
}

HWBP_DEFINE_SLAB_PROBES(array, array_on_slab, array_on_slab);

static const struct hwbp_probe probes[] = {
	HWBP_SLAB_PROBES(array), { "mm_page_free", array_on_pages }, {}
};

static int array_resolve(struct hwbp_source *source, struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = source->spec;
	struct array_source *array = to_array(source);
	struct hwbp_span span;
	int ret;

	array->len = spec->len ?: HWBP_LEN_OF_ADDRESS;
	if (array->len > BLOCK_MIN)
		return hwbp_refuse(why, -EINVAL, spec->column.len, "watch a part of each object",
				   "the length behind an array is at most %u bytes", BLOCK_MIN);
	ret = hwbp_check_len(BLOCK_MIN, spec->column.target, why) ?:
	      hwbp_pointers_resolve(source, why);
	if (ret)
		return ret;
	if (!spec->symbol[0] && IS_ENABLED(CONFIG_TRACING) && !hwbp_slab_survey_layout() &&
	    hwbp_phys_of(source->target.addr, &array->phys))
		source->probes = probes;
	else if (!spec->symbol[0] && array->array.is_trigger)
		return hwbp_refuse(why, -EOPNOTSUPP, spec->column.target, "add follow=once",
				   "this array's free would not show: that needs CONFIG_TRACING");
	span = (struct hwbp_span) { source->target.addr, source->target.len, HWBP_ACCESS_W };
	if (array->array.is_trigger)
		hwbp_binding_set(&array->array, &span, false);
	span = (struct hwbp_span) { -2UL * BLOCK_MAX, BLOCK_MIN, spec->access };
	hwbp_source_set_objects(source, &span);
	return 0;
}

/* The last place is planned last. Then it is known how many blocks there are. */
static const char *array_plan(struct hwbp_binding *binding, unsigned int most)
{
	struct hwbp_source *source = binding->source;
	struct array_source *array = to_array(source);
	struct hwbp_object *object;
	unsigned long size;

	binding->nr_slots = min(binding->nr_slots, 1U);
	if (binding != &source->objects[source->nr_objects - 1].binding)
		return NULL;
	scoped_guard(hwbp_source, source)
		array_read(source);
	array->nr_blocks = 0;
	hwbp_for_each_object(object, source)
		array->nr_blocks += object->binding.nr_slots;
	size = array_block_size(array);
	hwbp_for_each_object(object, source)
		object->binding.len = size;
	return NULL;
}

static int array_alloc(struct hwbp_source *source)
{
	static const struct hwbp_binding_calls calls = { .refresh = array_refresh };
	struct hwbp_finding __percpu *finding =
		alloc_percpu_gfp(struct hwbp_finding, HWBP_GFP_PERCPU);
	struct hwbp_object *object;

	hwbp_for_each_object(object, source)
		object->binding.finding = finding;
	if (hwbp_spec_live_pointers(source->spec))
		hwbp_source_add_trigger(source, &to_array(source)->array, &calls, HWBP_ACCESS_W,
					NULL);
	return finding ? 0 : -ENOMEM;
}

static void array_free(struct hwbp_source *source)
{
	free_percpu(source->objects->binding.finding);
}

const struct hwbp_source_ops hwbp_array_source = {
	.size = sizeof(struct array_source),
	.finds_objects = true,
	.hides_stores = true,
	.is_heavy = true,
	.alloc = array_alloc,
	.free = array_free,
	.resolve = array_resolve,
	.poll = array_poll,
	.plan = array_plan,
	.stop = array_look,
	.look = array_look,
	.recount = array_recount,
	.calls.is_hit = array_is_hit,
};
