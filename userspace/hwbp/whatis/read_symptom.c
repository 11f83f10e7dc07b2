// SPDX-License-Identifier: GPL-2.0
/* The reports of code that has run into damaged memory, and knows little about it. */
#include <inttypes.h>
#include <string.h>

#include "../lib/util.h"
#include "readers.h"

#define SLAB_OBJECT \
	"\\<slab " NAME " (\\(kfence\\) )?start " HEX "( data offset " NUMBER ")?"

#define WRONG_LINK	"corruption\\. (prev->next|next->prev) should be (prev |next )?[(0-9a-f)]+"
#define BUT_WAS		", but was [0-9a-f]+\\. \\([a-z]+=" HEX "\\)"

/* In a raw_spinlock_t, after the lock word. */
#define MAGIC_OFFSET	4
#define MAGIC_SIZE	4

void read_oops(struct crash *crash, const char *report)
{
	struct oops *oops = &crash->oops;
	struct origin origin;

	oops_parse(oops, report);
	crash->is_oops = true;
	crash->length = POINTER_SIZE;
	crash->story = xasprintf("an oops at the address 0x%" PRIx64 "%s%s", oops->fault,
				 *oops->function ? ", in " : "", oops->function);

	origin = oops_trace(oops, NULL);
	if (oops_is_free_poison(origin.value) || oops_is_free_poison(oops->fault)) {
		crash->advice = "that is the poison of a freed slab object: a use after free";
		propose_suspect(crash, report);
	} else if (origin.was_loaded && !origin.by_pc &&
		   (!origin.address || is_in_linear_map(origin.address, report))) {
		propose_suspect(crash, report);
	}
}

/* What mem_dump_obj() has said of the node. Its data offset is the object's, after a red zone. */
static void read_list_object(struct crash *crash, const char *report)
{
	struct log_match slab, size;
	uint64_t offset;

	if (!log_find(report, SLAB_OBJECT, &slab) || !log_find(slab.end, "size " NUMBER, &size))
		return;
	offset = crash->address - hex(slab.group[3]) - decimal(slab.group[5]);
	if (offset >= decimal(size.group[1]))
		return;
	propose_heap(crash, slab.end, "allocated at ");
	propose_slab(crash, report, &(struct slab_place){
		.cache = slab.group[1],
		.offset = offset,
		.length = POINTER_SIZE,
	});
}

void read_list_corruption(struct crash *crash, const char *report)
{
	struct log_match bug;
	const char *trace = log_find(report, LIST_REPORT, &bug) ? bug.end : report;
	const char *link;
	uint64_t node;

	if (log_find(report, WRONG_LINK BUT_WAS, &bug)) {
		link = bug.group[1] + strlen("prev->");
		node = hex(bug.group[3]);
	} else if (log_find(report, "corruption, " HEX "->(next|prev) is ", &bug)) {
		link = bug.group[2];
		node = hex(bug.group[1]);
	} else if (log_find(report, "double add: new=" HEX, &bug)) {
		link = "next";
		node = hex(bug.group[1]);
	} else {
		crash->story = xstrdup("a list is corrupt, at a node that is not named");
		return propose_suspect(crash, trace);
	}
	crash->story = xasprintf("a list is corrupt: the %s pointer of the node at 0x%" PRIx64,
				 link, node);
	note_address(crash, node + (*link == 'p' ? POINTER_SIZE : 0), POINTER_SIZE, &bug);
	read_list_object(crash, report);
	if (is_in_linear_map(node, report))
		propose_suspect(crash, trace);
}

void read_stack_protector(struct crash *crash, const char *report)
{
	struct trace_symbol function;

	if (!trace_symbol_after(report, "is corrupted in: ", &function))
		return;
	crash->story = xasprintf("the stack canary of %s was overwritten", function.name);
	propose_canary(crash, &function);
}

void read_refcount(struct crash *crash, const char *report)
{
	struct log_match bug;

	if (log_find(report, "refcount_t: (addition on 0|increment on 0|underflow)", &bug)) {
		crash->story = xasprintf("a reference was %s when the count was 0 already",
					 *bug.group[1] == 'u' ? "dropped" : "taken");
		crash->advice = "most likely a use after free; to find the extra put,\n"
				"watch the counter and run 'hwbp report --balance'";
		propose_suspect(crash, report);
	} else {
		crash->story = xstrdup("a reference count is wrong, and its object is leaked");
		crash->advice = "the report does not name the counter: watch it as\n"
				"STRUCT.FIELD@TARGET:w, and run 'hwbp report --balance'";
	}
}

void read_lock_magic(struct crash *crash, const char *report)
{
	struct trace_symbol lock;
	struct log_match bug;

	crash->story = xstrdup("a lock does not have its magic number");
	crash->advice = "it has been freed or overwritten, or it was never initialised";
	if (log_find(report, "\\.magic: 0{8}", &bug))
		crash->advice = "it is all zeros: see first that the lock is initialised";

	if (trace_symbol_after(report, "\\<lock: ", &lock)) {
		lock.offset += MAGIC_OFFSET;
		return propose_variable(crash, &lock, MAGIC_SIZE, false);
	}
	if (log_find(report, "lock: 0x" HEX ", \\.magic", &bug))
		note_address(crash, hex(bug.group[1]) + MAGIC_OFFSET, MAGIC_SIZE, &bug);
	if (!crash->address || is_in_linear_map(crash->address, report))
		propose_suspect(crash, report);
}

void read_odebug(struct crash *crash, const char *report)
{
	struct log_match bug, type;
	struct trace_symbol hint;
	bool has_hint;

	if (!log_find(report, "ODEBUG: ([a-z_]+) (not available|[a-z]+)", &bug) ||
	    !log_find(report, "object type: " NAME, &type))
		return;
	has_hint = trace_symbol_after(report, "hint: ", &hint);
	crash->story = xasprintf("debugobjects found '%s' of a %s that is %s%s%s", bug.group[1],
				 type.group[1], *bug.group[2] == 'n' ? "unknown" : bug.group[2],
				 has_hint ? ", with the function " : "", has_hint ? hint.name : "");
	if (!strcmp(bug.group[2], "active")) {
		crash->advice = "no watch is needed: the call trace is the culprit's,\n"
				"which must first cancel it or wait for it";
		return;
	}
	crash->advice = "it has been freed, or it was never initialised";
	propose_suspect(crash, report);
}

/* The next user of such a page is innocent, so its address is not proposed. */
void read_bad_page(struct crash *crash, const char *report)
{
	struct log_match bug;

	if (log_find(report, "Bad page map", &bug)) {
		crash->story = xstrdup("a page table has an entry that makes no sense");
		crash->advice = "a mapped page was freed, or the table was overwritten;\n"
				"boot with page_owner=on to learn whose page it was";
	} else {
		crash->story = xstrdup("a page was freed or allocated while it was still in use");
		crash->advice = "most often that is one put_page() or free too many;\n"
				"boot with page_owner=on to learn who allocated and freed it";
	}
}

void read_page_poison(struct crash *crash, const char *report)
{
	struct log_match bug;

	if (log_find(report, "pagealloc: single bit error", &bug)) {
		crash->story = xstrdup("one bit of a free page has changed");
		crash->advice = "that is a flag written after the free, or bad RAM; boot with\n"
				"debug_pagealloc=on, which faults at the write, and memtest=4";
	} else {
		crash->story = xstrdup("a free page has been written to");
		crash->advice = "the trace is the next owner's; boot with debug_pagealloc=on,\n"
				"which faults at the write; if it does not, suspect DMA";
	}
}
