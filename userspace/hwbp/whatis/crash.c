// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "../lib/log.h"
#include "../lib/text.h"
#include "../lib/util.h"
#include "crash.h"

#define HEX		"([0-9a-f]+)"
#define NAME		"([[:alnum:]_-][[:alnum:]_.-]*)"
/* The name, the offset, the size and, as group 5, the module. */
#define SYMBOL		"\\<([[:alpha:]_][[:alnum:]_.]*)\\+0x" HEX "/0x" HEX \
			"( \\[([[:alnum:]_]+))?"

#define SLAB_OBJECT	" slab " NAME " start " HEX "( data offset ([0-9]+))?.* size ([0-9]+)"

#define REPORT_START \
	"Unable to handle kernel |BUG: KASAN: |BUG [^ ]+ \\((Not t|T)ainted|" \
	"list_(add|del) (corruption|double add)|Kernel stack is corrupted in: "

/* The frames between a slab object's user and the recording of its stack. */
#define ALLOCATOR \
	"^_*(kasan_|poison_slab_object|slab_|(do_)?kv?malloc|krealloc|kmem_cache_|kfree$|" \
	"kmemdup|kstrdup|save_stack_info)"

/* Newer kernels tell of the object just before the report's first line. */
#define LINES_BEFORE	3
#define REPORT_MAX	65536
#define POINTER_SIZE	8

static uint64_t hex(const char *digits)
{
	return strtoull(digits, NULL, 16);
}

static uint64_t decimal(const char *digits)
{
	return strtoull(digits, NULL, 10);
}

/* The first function after @heading that is not the allocator's. */
static bool find_user(const char *report, const char *heading, struct log_match *frame)
{
	struct log_match unused;

	for (const char *at = strstr(report, heading); at && log_find(at, SYMBOL, frame);
	     at = frame->end) {
		frame->group[1][strcspn(frame->group[1], ".")] = '\0';
		if (!log_find(frame->group[1], ALLOCATOR, &unused))
			return true;
	}
	return false;
}

struct slab_damage {
	const char *cache;
	uint64_t size;		/* of an object, or 0 */
	int64_t offset;
	uint64_t length;
	bool is_free, is_read;
	const char *user_heading;	/* above the stack that freed or allocated it */
};

/* What lies beside an object cannot be watched. An overrun comes there through the object's end. */
static void propose_slab(struct crash *crash, const char *report, const struct slab_damage *damage)
{
	const uint64_t size = damage->size ?: UINT32_MAX;
	uint64_t offset = MAX(damage->offset, 0), length = damage->length ?: 1;
	struct log_match user;
	const bool has_user = damage->user_heading &&
			      find_user(report, damage->user_heading, &user);

	if (offset >= size) {
		offset = size - 1;
		length = 1;
	}
	crash->watch = xasprintf("slab:%s+0x%" PRIx64 "/%" PRIu64 ":%s,while=%s%s%s", damage->cache,
				 offset, MIN(length, size - offset), damage->is_read ? "rw" : "w",
				 damage->is_free ? "free" : "live", has_user ? ",by=" : "",
				 has_user ? user.group[1] : "");
	if (has_user && *user.group[5])
		crash->module = xstrdup(user.group[5]);
}

static char *canary_watch(const struct log_match *frame)
{
	return xasprintf("canary:w,during=%s%s%s", frame->group[5], *frame->group[5] ? ":" : "",
			 frame->group[1]);
}

static void parse_kasan(struct crash *crash, const char *report)
{
	struct log_match bug, access, object, cache, symbol;
	const char *variable = strstr(report, "belongs to the variable:");
	const char *frame = strstr(report, " in frame:");
	bool is_read;

	if (!log_find(report, "BUG: KASAN: ([a-z-]+)", &bug) ||
	    !log_find(report, "(Read|Write) (of size ([0-9]+) )?at addr " HEX, &access))
		return;
	is_read = *access.group[1] == 'R';
	crash->address = hex(access.group[4]);
	crash->length = MIN(decimal(access.group[3]), 32) ?: 1;
	crash->witness = xstrdup(access.group[0]);
	crash->story = xasprintf("KASAN found a %s: %s%s", is_read ? "read" : "write", bug.group[1],
				 strcmp(bug.group[1], "invalid-access") ? "" :
				 "; if that is a use after free, watch with while=free");

	if (log_find(report, "belongs to the object at " HEX, &object) &&
	    log_find(report, "belongs to the cache " NAME " of size ([0-9]+)", &cache)) {
		const bool is_free = strstr(bug.group[1], "after-free");

		/* The two addresses may differ in their tags. */
		propose_slab(crash, report, &(struct slab_damage){
			cache.group[1], decimal(cache.group[2]),
			(int32_t)(crash->address - hex(object.group[1])), crash->length, is_free,
			is_read, is_free ? "Freed by task" : "Allocated by task",
		});
	} else if (variable && log_find(variable, SYMBOL, &symbol)) {
		crash->watch = xasprintf("%s%s%s+0x%s/%u:%s", symbol.group[5],
					 *symbol.group[5] ? ":" : "", symbol.group[1],
					 symbol.group[2], crash->length, is_read ? "rw" : "w");
	} else if (frame && log_find(frame, SYMBOL, &symbol)) {
		crash->watch = canary_watch(&symbol);
	}
}

/* Its addresses may be hashed, but the offsets in the slab are true. */
static void parse_slub(struct crash *crash, const char *report)
{
	struct log_match bug, what, bytes, object, padding;
	struct slab_damage damage = {};
	uint64_t span;

	if (!log_find(report, "BUG " NAME " \\([^)]*\\): (.*)", &bug))
		return;
	if (!log_find(report, "(Poison|((Left|Right|kmalloc) )?Redzone) overwritten", &what) ||
	    !log_find(report, "0x([^ ]+)-0x([^ ]+) @offset=([0-9]+)\\. First byte", &bytes) ||
	    !log_find(report, "Object 0x[^ ]+ @offset=([0-9]+)", &object)) {
		crash->story = xasprintf("slub_debug says of %s: %s", bug.group[1], bug.group[2]);
		return;
	}

	span = hex(bytes.group[2]) - hex(bytes.group[1]);
	damage.cache = bug.group[1];
	damage.offset = (int32_t)(decimal(bytes.group[3]) - decimal(object.group[1]));
	damage.length = span < 32 ? span + 1 : 1;
	damage.is_free = *what.group[0] == 'P';
	damage.user_heading = damage.is_free ? "Freed in " : "Allocated in ";
	/* The object ends where its right red zone starts. */
	if (!damage.is_free && damage.offset > 0 && *what.group[3] != 'k') {
		damage.size = damage.offset;
		if (log_find(object.end, "Object +" HEX ":", &bytes) &&
		    log_find(bytes.end, "Redzone +" HEX ":", &padding) &&
		    hex(padding.group[1]) - hex(bytes.group[1]) < damage.size)
			damage.size = hex(padding.group[1]) - hex(bytes.group[1]);
	}
	crash->story = xasprintf("slub_debug found byte %" PRId64 " of a%s object of %s changed",
				 damage.offset, damage.is_free ? " free" : "n", damage.cache);
	propose_slab(crash, report, &damage);
}

static void parse_list(struct crash *crash, const char *report)
{
	struct log_match bug, slab;
	const char *link;
	uint64_t offset;

	if (log_find(report, "corruption\\. (prev->next|next->prev) should be .*=" HEX "\\)",
		     &bug)) {
		link = bug.group[1] + strlen("prev->");
		crash->address = hex(bug.group[2]);
	} else if (log_find(report, "corruption, " HEX "->(next|prev) is ", &bug)) {
		link = bug.group[2];
		crash->address = hex(bug.group[1]);
	} else if (log_find(report, "double add: new=" HEX, &bug)) {
		link = "next";
		crash->address = hex(bug.group[1]);
	} else {
		crash->story = xstrdup("a list is corrupt, at a node that is not named");
		return;
	}

	crash->story = xasprintf("a list is corrupt: the %s pointer of the node at 0x%" PRIx64,
				 link, crash->address);
	crash->address += *link == 'p' ? POINTER_SIZE : 0;
	crash->length = POINTER_SIZE;
	crash->witness = xstrdup(bug.group[0]);

	/* The data offset is that of the object, after a red zone. */
	if (!log_find(report, SLAB_OBJECT, &slab))
		return;
	offset = crash->address - hex(slab.group[2]) - decimal(slab.group[4]);
	if (offset < decimal(slab.group[5]))
		propose_slab(crash, report, &(struct slab_damage){
			.cache = slab.group[1],
			.size = decimal(slab.group[5]),
			.offset = (int32_t)offset,
			.length = POINTER_SIZE,
		});
}

static void parse_stack(struct crash *crash, const char *report)
{
	struct log_match frame;

	if (!log_find(report, "is corrupted in: " SYMBOL, &frame))
		return;
	crash->story = xasprintf("the stack canary of %s was overwritten", frame.group[1]);
	crash->watch = canary_watch(&frame);
}

static void parse_oops(struct crash *crash, const char *report)
{
	struct oops *oops = &crash->oops;

	oops_parse(oops, report);
	crash->length = POINTER_SIZE;
	crash->story = xasprintf("an oops at the address 0x%" PRIx64 "%s%s", oops->fault,
				 *oops->function ? ", in " : "", oops->function);
}

static const char *lines_before(const char *log, const char *at, unsigned int count)
{
	while (at > log && (at[-1] != '\n' || count--))
		at--;
	return at;
}

static void parse_image(struct crash *crash, const char *rest)
{
	struct log_match m;

	if (log_find(rest, "Kernel Offset: 0x" HEX " from 0x" HEX, &m))
		crash->image = hex(m.group[1]) + hex(m.group[2]);
}

void crash_parse(struct crash *crash, const char *log)
{
	static const struct {
		const char *start;
		void (*parse)(struct crash *crash, const char *report);
		unsigned int lines_before;
	} kinds[] = {
		[CRASH_OOPS] = { "Unable", parse_oops, 0 },
		[CRASH_KASAN] = { "BUG:", parse_kasan, 0 },
		[CRASH_SLUB] = { "BUG ", parse_slub, LINES_BEFORE },
		[CRASH_LIST] = { "list_", parse_list, LINES_BEFORE },
		[CRASH_STACK] = { "Kernel", parse_stack, 0 },
	};
	const char *start;
	struct log_match first, next;
	char *report;

	*crash = (struct crash){};
	if (!log_find(log, REPORT_START, &first))
		return;
	do
		crash->kind++;
	while (!text_after(first.start, kinds[crash->kind].start));

	crash->has_more = log_find(first.end, REPORT_START, &next);
	start = lines_before(log, first.start, kinds[crash->kind].lines_before);
	start = first.start - start < REPORT_MAX ? start : first.start;
	report = xstrndup(start, MIN(crash->has_more ? next.start - start : REPORT_MAX,
				     REPORT_MAX));
	if (log_find(report + (first.start - start), "Booting Linux|Linux version ", &next))
		report[next.start - report] = '\0';
	kinds[crash->kind].parse(crash, report);
	parse_image(crash, report);
	free(report);
}

void crash_free(struct crash *crash)
{
	free(crash->story);
	free(crash->watch);
	free(crash->module);
	free(crash->witness);
}
