/* SPDX-License-Identifier: GPL-2.0 */
/* An arm64 oops: which pointer was bad, and where in memory it had come from. */
#ifndef HWBP_WHATIS_OOPS_H
#define HWBP_WHATIS_OOPS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OOPS_REGS	32	/* with sp */
#define OOPS_CODE	5

struct oops {
	uint64_t regs[OOPS_REGS];
	uint32_t known;			/* a bit for each of them */
	uint32_t code[OOPS_CODE];	/* up to the instruction that faulted */
	size_t code_count;
	uint64_t fault;			/* the address */
	char function[256], module[256];
	uint64_t offset;		/* of the pc, in the function */
	bool has_offset;
};

struct origin {
	uint64_t value;			/* the bad pointer */
	bool was_loaded;		/* then the rest holds */
	int32_t offset;			/* from the register that the load went through */
	uint64_t address;		/* of the word; 0 if that register has been overwritten */
	bool by_pc;			/* it is a variable, and worked out from the pc */
};

void oops_parse(struct oops *oops, const char *report);

bool oops_is_free_poison(uint64_t value);

/* @find_pc gives the address of the instruction that faulted, or 0. It may be NULL. */
struct origin oops_trace(const struct oops *oops, uint64_t (*find_pc)(const struct oops *oops));

#endif
