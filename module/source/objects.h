/* SPDX-License-Identifier: GPL-2.0 */
/* The objects of a watch that samples: at most `objects` at a time, each with a binding. */
#ifndef HWBP_SOURCE_OBJECTS_H
#define HWBP_SOURCE_OBJECTS_H

#include "check.h"
#include "source.h"

/* All of it needs the source's lock. */

#define hwbp_for_each_object(object, source) \
	for (object = (source)->objects; object < (source)->objects + (source)->nr_objects;	\
	     object++)

static inline struct hwbp_binding *hwbp_object_binding(const struct hwbp_source *source,
						       const struct hwbp_object *object)
{
	return &source->bindings[object - source->objects];
}

/*
 * A free place for a new object. Failing that, the oldest if it has had its `hold`, which the
 * caller must then release; or NULL. Both of these count one object as skipped.
 */
struct hwbp_object *__hwbp_object_place(struct hwbp_source *source);

static inline struct hwbp_object *hwbp_object_place(struct hwbp_source *source)
{
	if (source->objects->phase == HWBP_OBJECT_NONE && hwbp_source_is_alert(source) && !in_nmi())
		return source->objects;
	return __hwbp_object_place(source);
}

/* With the source's lock. How long until some object gives way; 0 if a place is free. */
u64 hwbp_objects_held_ns(struct hwbp_source *source);

/* The watched bytes of the object at @base, or 0 if that is NULL or the like. */
static inline unsigned long hwbp_object_bytes(const struct hwbp_source *source, unsigned long base)
{
	unsigned long places[HWBP_ARROWS_MAX], addr = base + source->spec->offset;

	if (hwbp_is_user_address(base) || IS_ERR_VALUE(base) || addr < base)
		return 0;
	if (source->spec->nr_arrows)
		return hwbp_pointers_walk(source, addr, places);
	return hwbp_is_kernel_memory(addr, source->bindings->len) ? addr : 0;
}

/* The object that has these bytes, or NULL. */
static inline struct hwbp_object *hwbp_object_at(struct hwbp_source *source, unsigned long addr)
{
	unsigned int i = 0;

	do {
		if (source->bindings[i].addr == addr)
			return &source->objects[i];
	} while (++i < source->nr_objects);
	return NULL;
}

/* Watch @addr for @object, and count it as bound. If it cannot, count a skip and say no. */
static inline bool hwbp_object_bind(struct hwbp_source *source, struct hwbp_object *object,
				    unsigned long addr, unsigned long bound_by)
{
	struct hwbp_binding *binding = hwbp_object_binding(source, object);
	/* Two bindings on the same bytes would count each access twice. */
	bool bound = !hwbp_object_at(source, addr) && hwbp_may_bind(binding, addr);

	WRITE_ONCE(binding->bound_by, bound_by);
	bound = bound && !hwbp_binding_move(binding, addr);
	atomic_long_inc(bound ? &source->bound : &source->skipped);
	return bound;
}

#endif
