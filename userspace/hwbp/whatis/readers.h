/* SPDX-License-Identifier: GPL-2.0 */
/* The readers of each kind of report, and the proposals that they share. */
#ifndef HWBP_WHATIS_READERS_H
#define HWBP_WHATIS_READERS_H

#include <stdlib.h>

#include "../lib/log.h"
#include "crash.h"
#include "trace.h"

/* For log_find(). */
#define HEX	"([0-9a-f]+)"
#define NUMBER	"([0-9]+)"
#define NAME	"([[:alnum:]_-][[:alnum:]_.-]*)"

#define LIST_REPORT	"list_(add|del) (corruption|double add)"

#define POINTER_SIZE	8

static inline uint64_t hex(const char *digits)
{
	return strtoull(digits, NULL, 16);
}

static inline uint64_t decimal(const char *digits)
{
	return strtoull(digits, NULL, 10);
}

/* @report is one report, from paste_strip(). They leave no story if it is cut off. */
void read_kasan(struct crash *crash, const char *report);
void read_kfence(struct crash *crash, const char *report);
void read_slub(struct crash *crash, const char *report);
void read_oops(struct crash *crash, const char *report);
void read_list_corruption(struct crash *crash, const char *report);
void read_stack_protector(struct crash *crash, const char *report);
void read_refcount(struct crash *crash, const char *report);
void read_lock_magic(struct crash *crash, const char *report);
void read_odebug(struct crash *crash, const char *report);
void read_bad_page(struct crash *crash, const char *report);
void read_page_poison(struct crash *crash, const char *report);

/* A heap watch for the allocator's caller in the stack that follows @heading, if there is one. */
void propose_heap(struct crash *crash, const char *report, const char *heading);

/* A heap watch for the first module in the pc and the call trace, if there is one. */
void propose_suspect(struct crash *crash, const char *report);

/* Bytes within the objects of a cache. */
struct slab_place {
	const char *cache;
	uint64_t offset, length;
	bool is_free, is_read;
	const char *freer_heading;	/* above the stack that freed it, or NULL */
};

void propose_slab(struct crash *crash, const char *report, const struct slab_place *place);
void propose_variable(struct crash *crash, const struct trace_symbol *symbol, unsigned int length,
		      bool is_read);
void propose_canary(struct crash *crash, const struct trace_symbol *function);

/* Note the damaged bytes, and the text by which the log of their boot can be known. */
void note_address(struct crash *crash, uint64_t address, unsigned int length,
		  const struct log_match *witness);

/* Could a slab object be at @address of an arm64 kernel? */
bool is_in_linear_map(uint64_t address, const char *report);

#endif
