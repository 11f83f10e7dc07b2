// SPDX-License-Identifier: GPL-2.0
/* Reading a whole watch: its target, its options, and whether they go together. Pure code. */
#include "parser.h"

/* These words are symbols like any other, unless the watch names a function. */
static enum hwbp_base base_of(struct hwbp_spec *spec)
{
	const char *word = spec->symbol;

	if (spec->base != HWBP_BASE_FIXED)
		return spec->base;
	if (!spec->function.name[0] || spec->module[0])
		return HWBP_BASE_FIXED;
	if (!strncmp(word, "arg", 3) && word[3] >= '1' && word[3] <= '8' && !word[4]) {
		spec->argument = word[3] - '1';
		return HWBP_BASE_ARGUMENT;
	}
	if (!strcmp(word, "retval"))
		return HWBP_BASE_RETVAL;
	if (!strcmp(word, "sp"))
		return HWBP_BASE_SP;
	return strcmp(word, "canary") ? HWBP_BASE_FIXED : HWBP_BASE_CANARY;
}

static unsigned int traits_of(const struct hwbp_spec *spec)
{
	const bool at_address = spec->base == HWBP_BASE_FIXED && !spec->symbol[0] &&
				!spec->aliases && spec->when == HWBP_WHEN_ALWAYS &&
				spec->access != HWBP_ACCESS_X;
	const bool heap = spec->base == HWBP_BASE_HEAP;
	const bool has_while = spec->when == HWBP_WHEN_FREE || spec->when == HWBP_WHEN_LIVE;

	return (spec->nr_arrows ? HWBP_TRAIT_ARROWS : 0) |
	       (spec->nr_elements ? HWBP_TRAIT_ARRAY : 0) |
	       (at_address ? HWBP_TRAIT_ADDRESS : 0) |
	       (spec->when == HWBP_WHEN_DURING ? HWBP_TRAIT_DURING : 0) |
	       (spec->when == HWBP_WHEN_FROM ? HWBP_TRAIT_FROM : 0) |
	       (spec->until.name[0] ? HWBP_TRAIT_UNTIL : 0) |
	       (heap ? HWBP_TRAIT_HEAP : has_while ? HWBP_TRAIT_SLAB : 0) |
	       (hwbp_spec_has_mappings(spec) ? HWBP_TRAIT_MAPPINGS : 0) |
	       (spec->record != HWBP_RECORD_COUNT ? HWBP_TRAIT_KEEPS_HITS : 0);
}

static int check_target(const struct hwbp_parser *p, unsigned int traits)
{
	const struct hwbp_spec *spec = p->spec;
	const struct hwbp_spec_columns *column = &spec->column;
	const enum hwbp_base base = spec->base;
	const bool slab = traits & HWBP_TRAIT_SLAB, mappings = traits & HWBP_TRAIT_MAPPINGS;
	const bool heap = traits & HWBP_TRAIT_HEAP;
	const bool copies = base == HWBP_BASE_PERCPU || base == HWBP_BASE_USER;
	const struct {
		bool wrong;
		enum hwbp_syntax_error error;
		unsigned int column;
	} faults[] = {
		{ heap && spec->nr_arrows, HWBP_SYNTAX_HEAP_ARROW, column->target },
		{ heap && (p->has_offset || spec->len) && spec->when != HWBP_WHEN_LIVE,
		  HWBP_SYNTAX_HEAP_FIELD, column->len },
		{ heap && !strcmp(spec->module, "vmlinux") && !spec->by[0],
		  HWBP_SYNTAX_HEAP_BY, column->target },
		{ copies && spec->aliases, HWBP_SYNTAX_ALIASES_BASE, column->aliases },
		{ spec->nr_elements &&
		  (base != HWBP_BASE_FIXED || spec->nr_arrows != 1 || spec->until.name[0]),
		  HWBP_SYNTAX_ARRAY_BASE, column->target },
		{ spec->lock.in_object && (copies || mappings || base == HWBP_BASE_SP ||
					   base == HWBP_BASE_CANARY ||
					   (base == HWBP_BASE_FIXED && !spec->nr_arrows)),
		  HWBP_SYNTAX_LOCK_OBJECT, column->lock },
		{ (mappings || copies) && (spec->when != HWBP_WHEN_ALWAYS || spec->nr_arrows ||
					   spec->access == HWBP_ACCESS_X),
		  HWBP_SYNTAX_MAPPINGS_BASE, column->aliases },
		{ spec->nr_arrows && (base == HWBP_BASE_SP || base == HWBP_BASE_CANARY),
		  HWBP_SYNTAX_ARROW_IN_FRAME, column->target },
		{ slab != (base == HWBP_BASE_SLAB) ||
		  (slab && (spec->nr_arrows || spec->module[0])),
		  HWBP_SYNTAX_WHILE_BASE, column->target },
		{ traits & HWBP_TRAIT_DURING &&
		  (base == HWBP_BASE_FIXED || base == HWBP_BASE_RETVAL),
		  HWBP_SYNTAX_DURING_BASE, column->target },
		{ traits & HWBP_TRAIT_FROM &&
		  base != HWBP_BASE_ARGUMENT && base != HWBP_BASE_RETVAL,
		  HWBP_SYNTAX_FROM_BASE, column->target },
		{ (base != HWBP_BASE_FIXED || spec->until.name[0]) && !mappings && !copies &&
		  spec->offset - spec->object > HWBP_ARROW_OFFSET_MAX,
		  HWBP_SYNTAX_OBJECT_OFFSET, column->target },
		{ base != HWBP_BASE_FIXED && spec->access == HWBP_ACCESS_X,
		  HWBP_SYNTAX_ARROW_X, column->access },
		{ base != HWBP_BASE_FIXED && hwbp_spec_live_pointers(spec),
		  HWBP_SYNTAX_NEEDS_ONCE, column->target },
	};
	size_t i;

	for (i = 0; i < ARRAY_SIZE(faults); i++) {
		if (faults[i].wrong)
			return hwbp_syntax_refuse(p->why, faults[i].error, faults[i].column);
	}
	return 0;
}

static int check_condition(const struct hwbp_parser *p)
{
	const struct hwbp_spec *spec = p->spec;
	const char *at = p->line + spec->column.condition;
	enum hwbp_test test = spec->condition.test;

	if (test == HWBP_TEST_NONE)
		return 0;
	if (spec->access == HWBP_ACCESS_X && !spec->condition.argument)
		return hwbp_reject_at(p, at, HWBP_SYNTAX_CONDITION_X);
	if (spec->access != HWBP_ACCESS_X && spec->condition.argument)
		return hwbp_reject_at(p, at, HWBP_SYNTAX_CONDITION_DATA);
	if (test == HWBP_TEST_CHANGED && spec->access == HWBP_ACCESS_R)
		return hwbp_reject_at(p, at, HWBP_SYNTAX_CONDITION_R);
	/* In a range it is each access that is compared. */
	if (test != HWBP_TEST_CHANGED && spec->len > sizeof(u64) && spec->len <= HWBP_VALUE_MAX)
		return hwbp_reject_at(p, at, HWBP_SYNTAX_CONDITION_WIDE);
	return 0;
}

/* What `control` shows must be fit to be written back, with whatever name the watch gets. */
static int check_formatted_len(const struct hwbp_parser *p)
{
	size_t len = strlen("add ") + hwbp_spec_format(p->spec, NULL, 0);

	if (!p->spec->name[0])
		len += strlen(",name=") + HWBP_NAME_SIZE - 1;
	if (len > HWBP_LINE_MAX)
		return hwbp_reject_at(p, p->line + p->spec->column.ignore, HWBP_SYNTAX_WATCH_LONG);
	return 0;
}

/* An object that stays put is the target's symbol or address, so its lock has a name of its own. */
static void name_lock(struct hwbp_spec *spec)
{
	struct hwbp_lock_name *lock = &spec->lock;

	if (!lock->in_object || spec->base != HWBP_BASE_FIXED || spec->nr_arrows ||
	    spec->access == HWBP_ACCESS_X || strlen(spec->symbol) >= sizeof(lock->symbol.name) ||
	    lock->offset > ULONG_MAX - spec->object)
		return;
	memcpy(lock->symbol.module, spec->module, sizeof(lock->symbol.module));
	memcpy(lock->symbol.name, spec->symbol, strlen(spec->symbol));
	lock->offset += spec->object;
	lock->in_object = false;
}

/* It also settles what the base of the target is. */
static int check_spec(const struct hwbp_parser *p)
{
	struct hwbp_spec *spec = p->spec;
	unsigned int traits;
	int err;

	spec->base = base_of(spec);
	name_lock(spec);
	traits = traits_of(spec);
	err = check_condition(p) ?: hwbp_check_options(p, traits) ?: check_target(p, traits);
	if (!hwbp_spec_has_end(spec) && spec->base != HWBP_BASE_PERCPU)
		spec->object = 0;
	return err ?: check_formatted_len(p);
}

int hwbp_parse_watch(struct hwbp_parser *p)
{
	memset(p->spec, 0, sizeof(*p->spec));
	if (strnlen(p->line, HWBP_LINE_MAX + 1) > HWBP_LINE_MAX)
		return hwbp_syntax_refuse(p->why, HWBP_SYNTAX_LINE_LONG, HWBP_LINE_MAX);
	p->at += strspn(p->at, HWBP_BLANKS);
	p->perf = skip_text(p, HWBP_PERF_PREFIX);
	p->spec->column.target = column_of(p);
	p->spec->access = HWBP_ACCESS_RW;
	if (p->parse_target(p))
		return p->why->err;
	hwbp_default_columns(p->spec);
	if (hwbp_parse_extent(p))
		return p->why->err;
	if (value_len(p) && *p->at != '#')
		return reject(p, HWBP_SYNTAX_UNEXPECTED);
	return hwbp_parse_options(p) ?: check_spec(p);
}

static int parse_plain_target(struct hwbp_parser *p)
{
	return hwbp_parse_base(p) ?: hwbp_parse_offset(p);
}

int hwbp_spec_parse(const char *line, unsigned int start, struct hwbp_spec *spec,
		    struct hwbp_refusal *why)
{
	struct hwbp_parser parser = {
		.line = line, .at = line + start, .spec = spec, .why = why,
		.parse_target = parse_plain_target,
	};

	return hwbp_parse_watch(&parser);
}
