/* SPDX-License-Identifier: GPL-2.0 */
/* A source's places for objects. All of it needs the source's lock. */
#ifndef HWBP_SOURCE_OBJECTS_H
#define HWBP_SOURCE_OBJECTS_H

#include "source.h"

/* In place of an address: there is an object, but not in memory that can be watched. */
#define HWBP_UNWATCHABLE	ULONG_MAX
#define HWBP_NO_POINTER		SZ_4K	/* for one that cannot be read: it leads to that */

/* The address of @len bytes at @offset from @pointer, 0 for NULL or poison, or HWBP_UNWATCHABLE. */
static __always_inline unsigned long hwbp_object_bytes(unsigned long pointer, unsigned long offset,
						       unsigned int len)
{
	const unsigned long base = hwbp_arch_untag(pointer), addr = base + offset;

	if (likely(!hwbp_is_user_address(base) && addr >= base && hwbp_is_kernel_memory(addr, len)))
		return addr;
	return !pointer || hwbp_bad_pointer(pointer) ? 0 : HWBP_UNWATCHABLE;
}

/* The oldest object if it has had its `hold`, or NULL. */
struct hwbp_object *hwbp_object_due(struct hwbp_source *source);

/* A free place, or else one that is due, for the caller to give up; or NULL. */
static __always_inline struct hwbp_object *hwbp_object_place(struct hwbp_source *source)
{
	struct hwbp_object *object;

	/* In an NMI a move is put off, perhaps until the object has gone. */
	if (!hwbp_source_is_alert(source) || in_nmi())
		return NULL;
	hwbp_for_each_object(object, source)
		if (!object->held)
			return object;
	return hwbp_object_due(source);
}

/* How long until some object gives way; 0 if a place is free. */
u64 hwbp_objects_held_ns(struct hwbp_source *source);

/* The object that has these bytes, or NULL. */
static inline struct hwbp_object *hwbp_object_at(struct hwbp_source *source, unsigned long addr)
{
	struct hwbp_object *object;

	hwbp_for_each_object(object, source)
		if (object->binding.addr == addr)
			return object;
	return NULL;
}

/* One that is free, and has slots; or NULL. */
static inline struct hwbp_object *hwbp_object_spare(struct hwbp_source *source)
{
	struct hwbp_object *object;

	hwbp_for_each_object(object, source)
		if (!object->held && object->binding.nr_slots)
			return object;
	return NULL;
}

/* Hold the place of @object, and watch @addr there. Returns HWBP_BOUND or HWBP_SKIPPED. */
static __always_inline enum hwbp_outcome hwbp_object_bind(struct hwbp_source *source,
							  struct hwbp_object *object,
							  unsigned long addr,
							  unsigned long bound_by)
{
	/* Two bindings on the same bytes would count each access twice. */
	if (addr == HWBP_UNWATCHABLE || hwbp_object_at(source, addr) ||
	    !hwbp_may_bind(&object->binding, addr))
		return HWBP_SKIPPED;
	WRITE_ONCE(object->binding.bound_by, bound_by);
	if (hwbp_binding_move(&object->binding, addr))
		return HWBP_SKIPPED;
	object->held = true;
	return HWBP_BOUND;
}

/* Its time is over. */
static inline void hwbp_object_release(struct hwbp_object *object)
{
	hwbp_binding_park(&object->binding);
	object->held = false;
}

/* Release it before its time, and count that. The place may be free. */
void hwbp_object_give_up(struct hwbp_source *source, struct hwbp_object *object);

/* A source's @recount, if an object is bound for as long as it has an address. */
void hwbp_objects_recount(struct hwbp_source *source);

/* For @resolve, and so without the lock: find the first pointer, as the source's target. */
int hwbp_pointers_resolve(struct hwbp_source *source, struct hwbp_refusal *why);

/*
 * Exceptions off. Follow the arrows of the spec from the pointer at @addr. Returns what
 * hwbp_object_bytes() does for the watched bytes, and the same for each pointer in @places.
 */
unsigned long hwbp_pointers_walk(const struct hwbp_source *source, unsigned long addr,
				 unsigned long places[HWBP_ARROWS_MAX]);

#endif
