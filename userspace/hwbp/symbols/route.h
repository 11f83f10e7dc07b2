/* SPDX-License-Identifier: GPL-2.0 */
/* The way from a target to a field, through any pointers, as it is written into a spec. */
#ifndef HWBP_SYMBOLS_ROUTE_H
#define HWBP_SYMBOLS_ROUTE_H

#include "field.h"
#include "syntax/spec.h"

struct route {
	struct hwbp_spec *spec;
	const char *module;	/* whose types come first, or NULL */
	char *name;		/* of where it has got to, for messages; owned */
	struct field field;	/* what is there; its type has no ops if that is not known */
	uint64_t room;		/* from that field to the end of its object; 0 if not known */
	uint64_t origin;	/* the address of a KIND(KEY) that has no symbol, else 0 */

	/* The last object that it entered. Both arrays are owned. */
	struct {
		struct type_list types;
		char *path;	/* from there to the field */
		uint64_t start;	/* as the spec's offset counts; 0 behind a pointer */
	} holder;
};

void route_free(struct route *route);

/* Those that return an int give 0, or -1 after saying why. */

/* Go on to @path in the object that is here, which is one of @types. See agree_on_field(). */
int route_enter(struct route *route, const struct type_list *types, const char *path,
		const char *where);

/* What the pointer that is here points to, with an array to be freed. Empty after saying why. */
struct type_list route_pointee(const struct route *route, const char *chain);

/*
 * Go along @chain, whose first pointer leads to one of @first. With @starts_inside that pointer's
 * value is where the route is already.
 */
int route_follow(struct route *route, const struct type_list *first, const char *chain,
		 bool starts_inside);

/* Add the numeric arrows of @typed, or else take the length from the field. See resolve(). */
int route_finish(struct route *route, const struct hwbp_spec *typed, uint64_t *field_size);

#endif
