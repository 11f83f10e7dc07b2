/* SPDX-License-Identifier: GPL-2.0 */
/* One frame of a stack, as the module writes it: "func+0x3c[module:unloaded]". */
#ifndef HWBP_DATA_FRAME_H
#define HWBP_DATA_FRAME_H

#include "../symbols/debuginfo.h"

struct frame {
	uint64_t address;	/* 0 in an event, which does not tell */
	const char *text;	/* as the module wrote it */
	char *function;		/* NULL for a bare address */
	uint64_t offset;
	char *module;		/* NULL for the kernel itself */
	bool unloaded;
	bool past;		/* the instruction that is meant ends at @address */
	struct source source;	/* once frame_add_source() has found it */
};

/* It fills in what @text tells, and points into that. */
void frame_parse(struct frame *frame, const char *text);
void frame_free(struct frame *frame);

/* An order in which only the same frame is equal. */
int frame_compare(const struct frame *a, const struct frame *b);

/* Its function, or the bare address. */
const char *frame_name(const struct frame *frame);

/* Look up its file and line, if there is DWARF for it. */
void frame_add_source(struct frame *frame);

#endif
