/* SPDX-License-Identifier: GPL-2.0 */
/* A watch as the user wrote it. Pure code: it also compiles on the host. */
#ifndef HWBP_SPEC_H
#define HWBP_SPEC_H

#include <linux/cpumask.h>
#include <linux/types.h>
#include "access.h"
#include "refusal.h"

#define HWBP_LINE_MAX		1024	/* bytes, without the line's end */
#define HWBP_WATCHES_MAX	64
#define HWBP_NAME_SIZE		32
#define HWBP_MODULE_SIZE	64
#define HWBP_SYMBOL_SIZE	512
#define HWBP_COMM_SIZE		16
#define HWBP_IGNORE_MAX		16
#define HWBP_FUNCTION_SIZE	128
#define HWBP_OBJECTS_MAX	16
#define HWBP_MAPPINGS_DEFAULT	3	/* the linear map, the image or a module, and one to come */
#define HWBP_USER_MAPPINGS	2	/* the process's, and the linear map */
#define HWBP_ARENA_MIN		(1U << 20)
#define HWBP_ARENA_MAX		(256U << 20)
#define HWBP_ELEMENTS_MAX	1024
#define HWBP_ARROWS_MAX		8
#define HWBP_ARROW_OFFSET_MAX	0x3fffffff

#define HWBP_RATE_DEFAULT	0
#define HWBP_RATE_MAX		1000000000
#define HWBP_RATE_OFF		(~0U)

enum hwbp_record { HWBP_RECORD_STACK, HWBP_RECORD_VALUES, HWBP_RECORD_COUNT, HWBP_RECORD_REGS };
enum hwbp_rearm { HWBP_REARM_AUTO, HWBP_REARM_STEP, HWBP_REARM_IRQ_WORK };
enum hwbp_action { HWBP_ACTION_NONE, HWBP_ACTION_WARN, HWBP_ACTION_TRACEOFF, HWBP_ACTION_PANIC };

enum hwbp_follow { HWBP_FOLLOW_LIVE, HWBP_FOLLOW_ONCE };

/* What the start of a target stands for. */
enum hwbp_base {
	HWBP_BASE_FIXED,	/* a symbol or an address */
	HWBP_BASE_ARGUMENT,
	HWBP_BASE_RETVAL,
	HWBP_BASE_SP,
	HWBP_BASE_CANARY,
	HWBP_BASE_SLAB,
	HWBP_BASE_PHYS,
	HWBP_BASE_HEAP,		/* the objects that a module allocates; there is no symbol */
	HWBP_BASE_PERCPU,
	HWBP_BASE_USER,
};

enum hwbp_when {
	HWBP_WHEN_ALWAYS, HWBP_WHEN_DURING, HWBP_WHEN_FROM, HWBP_WHEN_FREE, HWBP_WHEN_LIVE,
};

struct hwbp_function {
	char module[HWBP_MODULE_SIZE];	/* empty if not given */
	char name[HWBP_FUNCTION_SIZE];
};

enum hwbp_test {
	HWBP_TEST_NONE, HWBP_TEST_CHANGED, HWBP_TEST_EQ, HWBP_TEST_NE, HWBP_TEST_LT, HWBP_TEST_GT,
	HWBP_TEST_AND,
};

/* The `if` option. */
struct hwbp_condition {
	enum hwbp_test test;
	bool on_old;
	unsigned int argument;	/* counted from 1; or 0 for a test of the value */
	bool is_signed;		/* the number is negative, or the test is "<0" */
	u64 number;
};

enum hwbp_lock_kind {
	HWBP_LOCK_NONE, HWBP_LOCK_SPIN, HWBP_LOCK_RAW_SPIN, HWBP_LOCK_MUTEX, HWBP_LOCK_RWSEM,
};

/* The `unlocked` option. */
struct hwbp_lock_name {
	enum hwbp_lock_kind kind;
	bool in_object;
	struct hwbp_function symbol;	/* empty for a bare address, and in an object */
	unsigned long offset;
};

/* A time, as it was written. */
struct hwbp_duration {
	unsigned int count, unit;
};

/* Where each part starts in the line, for the caret of a later refusal. */
struct hwbp_spec_columns {
	unsigned int target, len, access;
#define HWBP_OPTION(field, ...)	unsigned int field;
#include "option_table.h"
};

struct hwbp_spec {
	char module[HWBP_MODULE_SIZE];	/* empty if not given; '-' reads as '_' */
	char symbol[HWBP_SYMBOL_SIZE];	/* empty for a bare address */
	unsigned long offset;		/* from the symbol, or the bare address */
	unsigned long object;		/* a bare address before its +OFFSET, for `until` */
	enum hwbp_base base;		/* in a call or a cache, @symbol names that */
	unsigned int argument;		/* counted from 0 */
	int process;			/* for user: */
	unsigned int nr_elements;	/* of an array of pointers, or 0 */
	unsigned int nr_arrows;
	u32 arrows[HWBP_ARROWS_MAX];	/* the offset after each -> */
	unsigned int len;		/* 0 if not given */
	enum hwbp_access access;

#define HWBP_OPTION(field, type, ...)	struct { typeof(type) field; };
#define HWBP_OPTION_FIELD		HWBP_OPTION
#include "option_table.h"

	struct hwbp_spec_columns column;
};

static inline bool hwbp_spec_filters_callers(const struct hwbp_spec *spec)
{
	return spec->caller[0] || spec->ignore_caller[0];
}

/* Is it a watch on memory, through whatever addresses map that? */
static inline bool hwbp_spec_has_mappings(const struct hwbp_spec *spec)
{
	return spec->base == HWBP_BASE_PHYS || spec->aliases;
}

/* Does it start at a known object, and end with that? */
static inline bool hwbp_spec_has_end(const struct hwbp_spec *spec)
{
	return spec->base == HWBP_BASE_FIXED && spec->until.name[0];
}

static inline unsigned int hwbp_spec_objects(const struct hwbp_spec *spec)
{
	if (spec->objects || spec->base == HWBP_BASE_USER)
		return spec->objects ?: HWBP_USER_MAPPINGS;
	return hwbp_spec_has_mappings(spec) || spec->nr_elements ? HWBP_MAPPINGS_DEFAULT : 1;
}

/* Unless `objects` says otherwise, a watch has as many mappings as there are slots for. */
static inline unsigned int hwbp_spec_fewest_objects(const struct hwbp_spec *spec)
{
	return spec->objects ?: spec->base == HWBP_BASE_USER ? HWBP_USER_MAPPINGS : 1;
}

/* How many pointers are watched for writes, besides the target. */
static inline unsigned int hwbp_spec_live_pointers(const struct hwbp_spec *spec)
{
	return spec->follow == HWBP_FOLLOW_LIVE ? spec->nr_arrows : 0;
}

/* Parse the watch that starts at @line[@start]. Columns count from @line. */
int hwbp_spec_parse(const char *line, unsigned int start, struct hwbp_spec *spec,
		    struct hwbp_refusal *why);

/* Both return what snprintf() does. Parsing the formatted text gives @spec again. */
int hwbp_spec_format(const struct hwbp_spec *spec, char *buf, size_t size);
int hwbp_spec_format_target(const struct hwbp_spec *spec, char *buf, size_t size);

/* "r", "w", "rw" or "x" */
const char *hwbp_access_name(enum hwbp_access access);
const char *hwbp_record_name(enum hwbp_record record);
const char *hwbp_rearm_name(enum hwbp_rearm rearm);

#endif
