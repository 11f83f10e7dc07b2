/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The options of a watch, in the order in which they are written out. This table makes the fields
 * of struct hwbp_spec and its columns, and drives the parser, the formatter and the validation.
 *
 * HWBP_OPTION(field, type, key, ...)	an option, and its field, which is zero by default
 * HWBP_OPTION_KEY(field, key, ...)	another option that fills in the same field
 * HWBP_OPTION_FIELD(field, type)	a further field that the option before it fills in
 *
 * The includer defines the first, and those of the others that it needs. The rest of a row
 * initialises a struct hwbp_option, with the macros of option.h.
 */
#ifndef HWBP_OPTION_KEY
#define HWBP_OPTION_KEY(...)
#endif
#ifndef HWBP_OPTION_FIELD
#define HWBP_OPTION_FIELD(...)
#endif

HWBP_OPTION(function, struct hwbp_function, "during", VALUE(function), .scope = HWBP_WHEN_DURING,
	    .not_for_heap = "its objects come from the allocator")
HWBP_OPTION_KEY(function, "from", VALUE(function), .scope = HWBP_WHEN_FROM,
		.not_for_heap = "its objects come from the allocator, and by picks among them")

HWBP_OPTION(until, struct hwbp_function, "until", VALUE(function),
	    NEEDS(HWBP_TRAIT_FROM | HWBP_TRAIT_ADDRESS,
		  "this option goes with from, or with an object's address",
		  "add from=FUNCTION, or drop it"))

HWBP_OPTION(until_arg, unsigned int, "until_arg",
	    NUMBER(1, 8, "not the number of an argument", "give a number from 1 to 8"),
	    NEEDS(HWBP_TRAIT_UNTIL,
		  "until_arg says which argument of the function in until is the object",
		  "add until=FUNCTION, or drop it"))

HWBP_OPTION(when, enum hwbp_when, "while",
	    CHOICE([HWBP_WHEN_FREE] = "free", [HWBP_WHEN_LIVE] = "live"),
	    .checked_value = HWBP_WHEN_FREE, .not_for_heap = "it watches freed objects anyway")

HWBP_OPTION(by, char[HWBP_LINE_MAX], "by", VALUE(functions),
	    NEEDS(HWBP_TRAIT_SLAB | HWBP_TRAIT_HEAP, "this option goes with while or heap:",
		  "add while=free or while=live, or drop it"))

/* In bytes, as is the next. */
HWBP_OPTION(size_min, unsigned int, "size", VALUE(sizes), SECOND_FIELD(size_max),
	    INVALID("not a size, or a rising range of sizes",
		    "write a number of bytes or two, such as 192 or 64-4K"),
	    NEEDS(HWBP_TRAIT_HEAP, "this option goes with heap:", "for a length, write TARGET/LEN"))
HWBP_OPTION_FIELD(size_max, unsigned int)

HWBP_OPTION(arena, unsigned int, "arena", VALUE(power_of_two),
	    BETWEEN(HWBP_ARENA_MIN, HWBP_ARENA_MAX),
	    INVALID("not a size that an arena can have", "give a power of two from 1M to 256M"),
	    NEEDS(HWBP_TRAIT_HEAP, "this option goes with heap:", "drop it"))

HWBP_OPTION(objects, unsigned int, "objects",
	    NUMBER(1, HWBP_OBJECTS_MAX, "not a number of objects",
		   "give 1 to 16; each takes its own slots"),
	    NEEDS(HWBP_TRAIT_DURING | HWBP_TRAIT_FROM | HWBP_TRAIT_SLAB | HWBP_TRAIT_MAPPINGS |
		  HWBP_TRAIT_ARRAY,
		  "this option goes with during, from, while, aliases, phys: or an array",
		  "add one of those, or drop it"),
	    .not_for_heap = "it has as many objects as fit in its arena")

HWBP_OPTION(hold_ns, u64, "hold", VALUE(duration), SECOND_FIELD(hold),
	    NEEDS(HWBP_TRAIT_FROM | HWBP_TRAIT_SLAB, "this option goes with from or while",
		  "add one of those, or drop it"),
	    .not_for_heap = "it keeps a freed object for as long as its arena has room")
HWBP_OPTION_FIELD(hold, struct hwbp_duration)

HWBP_OPTION(on_caller, bool, "cpus", CHOICE([true] = "caller"), .takes_one_word = true,
	    NEEDS(HWBP_TRAIT_DURING, "cpus=caller goes with during",
		  "add during=FUNCTION, or give a list of CPUs"),
	    .not_for_heap = "it must see the frees on every CPU")

HWBP_OPTION(name, char[HWBP_NAME_SIZE], "name", VALUE(name))

HWBP_OPTION(record, enum hwbp_record, "record",
	    CHOICE([HWBP_RECORD_STACK] = "stack", [HWBP_RECORD_VALUES] = "values",
		   [HWBP_RECORD_COUNT] = "count", [HWBP_RECORD_REGS] = "regs"))

HWBP_OPTION(rearm, enum hwbp_rearm, "rearm",
	    CHOICE([HWBP_REARM_AUTO] = "auto", [HWBP_REARM_STEP] = "step",
		   [HWBP_REARM_IRQ_WORK] = "irq_work"),
	    .checked_value = HWBP_REARM_IRQ_WORK, .not_for_heap = "a gap would lose frees")

HWBP_OPTION(cpus, struct cpumask, "cpus", VALUE(cpus),
	    .not_for_heap = "it must see the frees on every CPU")
HWBP_OPTION_FIELD(has_cpus, bool)

HWBP_OPTION(pid, int, "pid", VALUE(pid))
HWBP_OPTION_FIELD(has_pid, bool)

HWBP_OPTION(comm, char[HWBP_COMM_SIZE], "comm", VALUE(comm))	/* padded with NULs */
HWBP_OPTION_FIELD(has_comm, bool)

HWBP_OPTION(condition, struct hwbp_condition, "if", VALUE(condition))

/* Names joined by '+'. One can be MODULE:FUNCTION, for a module that is yet to come. */
HWBP_OPTION(ignore, char[HWBP_LINE_MAX], "ignore", VALUE(functions), .takes_modules = true)
HWBP_OPTION(caller, char[HWBP_LINE_MAX], "caller", VALUE(functions), .takes_modules = true)
HWBP_OPTION(ignore_caller, char[HWBP_LINE_MAX], "ignore_caller", VALUE(functions),
	    .takes_modules = true)

HWBP_OPTION(limit, u64, "limit", OR_WORD("none", 0),
	    NUMBER(1, U64_MAX, "not a limit", "give a number of hits from 1 up, or none"))

HWBP_OPTION(rate, u32, "rate", OR_WORD("off", HWBP_RATE_OFF),
	    NUMBER(1, HWBP_RATE_MAX, "not a rate",
		   "give the hits per second, from 1 to 1000000000, or off"))

HWBP_OPTION(action, enum hwbp_action, "action",
	    CHOICE([HWBP_ACTION_NONE] = "none", [HWBP_ACTION_WARN] = "warn",
		   [HWBP_ACTION_TRACEOFF] = "traceoff", [HWBP_ACTION_PANIC] = "panic"))

HWBP_OPTION(follow, enum hwbp_follow, "follow",
	    CHOICE([HWBP_FOLLOW_LIVE] = "live", [HWBP_FOLLOW_ONCE] = "once"),
	    NEEDS(HWBP_TRAIT_ARROWS, "the target has no -> to follow",
		  "drop the option, or put ->OFFSET after a pointer"))

HWBP_OPTION(aliases, bool, "aliases", CHOICE("none", "all"), .checked_value = true,
	    .not_for_heap = "its objects have one address")

HWBP_OPTION(takes_turns, bool, "share", CHOICE("no", "yes"), .checked_value = true,
	    .not_for_heap = "a gap would lose frees")

HWBP_OPTION(dumps, bool, "dump", CHOICE("none", "oops"), .checked_value = true,
	    NEEDS(HWBP_TRAIT_KEEPS_HITS, "record=count keeps no hits to print",
		  "use record=values, or drop the option"))

/* With enabled=no, the watch is added without being armed. */
HWBP_OPTION(disabled, bool, "enabled", CHOICE("yes", "no"))

HWBP_OPTION(lock, struct hwbp_lock_name, "unlocked", VALUE(lock),
	    INVALID("not a kind of lock and its place",
		    "write spinlock, raw_spinlock, mutex or rwsem, and :SYMBOL or :object+OFFSET"))

HWBP_OPTION(poll_ns, u64, "poll", VALUE(duration), SECOND_FIELD(poll),
	    .not_for_heap = "it keeps no copy of its objects")
HWBP_OPTION_FIELD(poll, struct hwbp_duration)

#undef HWBP_OPTION
#undef HWBP_OPTION_KEY
#undef HWBP_OPTION_FIELD
