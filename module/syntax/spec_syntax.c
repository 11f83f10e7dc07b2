// SPDX-License-Identifier: GPL-2.0
/* The keywords of a watch, and all that can be wrong with a line's syntax. Pure code. */
#include <linux/errno.h>
#include <linux/kernel.h>

#include "spec_syntax.h"

const char *const hwbp_record_words[] = {
	[HWBP_RECORD_STACK] = "stack",
	[HWBP_RECORD_VALUES] = "values",
	[HWBP_RECORD_COUNT] = "count",
	[HWBP_RECORD_REGS] = "regs",
	NULL
};

const char *const hwbp_rearm_words[] = {
	[HWBP_REARM_AUTO] = "auto",
	[HWBP_REARM_STEP] = "step",
	[HWBP_REARM_IRQ_WORK] = "irq_work",
	NULL
};

const char *const hwbp_action_words[] = {
	[HWBP_ACTION_NONE] = "none",
	[HWBP_ACTION_WARN] = "warn",
	[HWBP_ACTION_TRACEOFF] = "traceoff",
	[HWBP_ACTION_PANIC] = "panic",
	NULL
};

const char *const hwbp_follow_words[] = {
	[HWBP_FOLLOW_LIVE] = "live",
	[HWBP_FOLLOW_ONCE] = "once",
	NULL
};

const struct hwbp_time_unit hwbp_time_units[] = {
	{ "s", 1000000000 },
	{ "ms", 1000000 },
	{ "us", 1000 },
	{}
};

const char *const hwbp_test_words[] = {
	[HWBP_TEST_NONE] = "",
	[HWBP_TEST_CHANGED] = "changed",
	[HWBP_TEST_EQ] = "==",
	[HWBP_TEST_NE] = "!=",
	[HWBP_TEST_LT] = "<",
	[HWBP_TEST_GT] = ">",
	[HWBP_TEST_AND] = "&",
	NULL
};

#define WRITE_A_WATCH	"write TARGET[/LEN][:ACCESS][,OPTION=VALUE]..., as in jiffies/8:w,limit=5"

static const struct {
	const char *cause, *remedy;
} syntax_errors[] = {
	[HWBP_SYNTAX_LINE_LONG] = {
		"the line is longer than 1024 bytes",
		"shorten it, and put each command on a line of its own" },
	[HWBP_SYNTAX_WATCH_LONG] = {
		"written out in full, the watch is longer than a line of 1024 bytes",
		"ignore fewer functions, or give the target by its address" },
	[HWBP_SYNTAX_NUL] = {
		"the line holds a NUL byte",
		"write plain text, in ASCII or UTF-8" },
	[HWBP_SYNTAX_UTF16] = {
		"the text is in UTF-16",
		"save it as UTF-8, or pipe it through iconv -f UTF-16 -t UTF-8" },
	[HWBP_SYNTAX_QUOTE] = {
		"a stray quote",
		"remove it; only a task's whole name may be quoted, as in comm=\"sh\"" },
	[HWBP_SYNTAX_CURLY_QUOTE] = {
		"a typographic quote, which a word processor or a web page puts in",
		"remove it" },
	[HWBP_SYNTAX_ODD_SPACE] = {
		"a no-break space, or another Unicode space or invisible character",
		"remove it, or type a plain space" },
	[HWBP_SYNTAX_ODD_DASH] = {
		"a typographic dash, which a word processor or a web page puts in",
		"type a plain -" },
	[HWBP_SYNTAX_CONTROL] = {
		"a terminal escape or another control character",
		"remove it, and copy from output that has no colours" },
	[HWBP_SYNTAX_COMMAND] = {
		"unknown command",
		"start the line with add, attach, del, enable, disable or reset" },
	[HWBP_SYNTAX_NO_NAME] = {
		"the command needs a watch's name",
		"give a name from the stats file, or all" },
	[HWBP_SYNTAX_EXTRA_NAME] = {
		"the command takes one name",
		"write one command a line, or use all" },
	[HWBP_SYNTAX_TARGET] = {
		"expected an address or a symbol",
		WRITE_A_WATCH },
	[HWBP_SYNTAX_PTRVAL] = {
		"this is what %p prints early in boot, not an address",
		"print the pointer with %px" },
	[HWBP_SYNTAX_ADDRESS] = {
		"not a hexadecimal address that fits a pointer",
		"write 0x and the digits, with nothing between them" },
	[HWBP_SYNTAX_BARE_NUMBER] = {
		"neither a symbol nor an address",
		"put 0x before an address, unless it is as wide as /proc/kallsyms prints it" },
	[HWBP_SYNTAX_MODULE_LONG] = {
		"the module's name is longer than 63 characters",
		"use the name that lsmod shows" },
	[HWBP_SYNTAX_MODULE_TAG] = {
		"expected the symbol's module between [ and ]",
		"name the module once, as in acme_poll+0x14[acme]:x" },
	[HWBP_SYNTAX_SYMBOL_LONG] = {
		"the symbol is longer than 511 characters",
		"give its address instead" },
	[HWBP_SYNTAX_OFFSET] = {
		"not an offset that fits a pointer",
		"write a decimal or 0x number after the +" },
	[HWBP_SYNTAX_ARROW] = {
		"expected an offset below 1 GiB after the ->",
		"write a decimal or 0x number; the hwbp command also takes a field's name" },
	[HWBP_SYNTAX_ARROWS_MANY] = {
		"more than 8 pointers to follow",
		"start from the address of one further down" },
	[HWBP_SYNTAX_ARROW_UNALIGNED] = {
		"a pointer cannot lie at this offset, which is not a multiple of its size",
		"check the offset with pahole, or give the hwbp command the field's name" },
	[HWBP_SYNTAX_ARROW_X] = {
		"this target leads to data, and not to an instruction",
		"use r, w or rw, or break on the function by its name" },
	[HWBP_SYNTAX_FOLLOW] = {
		"unknown value for follow",
		"use live or once" },
	[HWBP_SYNTAX_FOLLOW_ALONE] = {
		"the target has no -> to follow",
		"drop the option, or put ->OFFSET after a pointer" },
	[HWBP_SYNTAX_FUNCTION] = {
		"expected the name of a function, of at most 127 characters",
		"write FUNCTION or MODULE:FUNCTION" },
	[HWBP_SYNTAX_TWO_SCOPES] = {
		"only one of during, from and while can be given",
		"keep during for a call, from for an object's life, or while for a slab cache" },
	[HWBP_SYNTAX_OBJECTS] = {
		"not a number of objects",
		"give 1 to 16; each takes its own slots" },
	[HWBP_SYNTAX_HOLD] = {
		"not a time",
		"write 1 to 1000000 and then s, ms or us, such as 50ms" },
	[HWBP_SYNTAX_NEEDS_FROM] = {
		"this option goes with from, or with an object's address",
		"add from=FUNCTION, or drop it" },
	[HWBP_SYNTAX_NEEDS_DURING] = {
		"cpus=caller goes with during",
		"add during=FUNCTION, or give a list of CPUs" },
	[HWBP_SYNTAX_NEEDS_FUNCTION] = {
		"this option goes with during, from, while, aliases or phys:",
		"add one of those, or drop it" },
	[HWBP_SYNTAX_NEEDS_ONCE] = {
		"a pointer in an object of a call is read only once, when the object is bound",
		"add follow=once to accept that" },
	[HWBP_SYNTAX_DURING_BASE] = {
		"with during, the target is in an argument or in the frame",
		"start it with arg1 to arg8, sp or canary" },
	[HWBP_SYNTAX_FROM_BASE] = {
		"with from, the target is in an argument or in the result",
		"start it with arg1 to arg8, or retval" },
	[HWBP_SYNTAX_OBJECT_OFFSET] = {
		"the offset in an object must be below 1 GiB",
		"check the number after the +" },
	[HWBP_SYNTAX_CACHE] = {
		"expected the name of a slab cache, with no -> after it",
		"take the name from /sys/kernel/slab" },
	[HWBP_SYNTAX_WHILE] = {
		"unknown value for while",
		"use free or live" },
	[HWBP_SYNTAX_WHILE_BASE] = {
		"with while, the target is a part of a slab cache's objects",
		"write slab:CACHE+OFFSET/LEN" },
	[HWBP_SYNTAX_NEEDS_WHILE] = {
		"this option goes with while",
		"add while=free or while=live, or drop it" },
	[HWBP_SYNTAX_NEEDS_END] = {
		"this option goes with from or while",
		"add one of those, or drop it" },
	[HWBP_SYNTAX_UNTIL_ARG] = {
		"until_arg says which argument of the function in until is the object",
		"give until=FUNCTION, and a number from 1 to 8" },
	[HWBP_SYNTAX_ARROW_IN_FRAME] = {
		"a local pointer holds nothing yet when its frame is made",
		"start from the argument that it comes from" },
	[HWBP_SYNTAX_ALIASES] = {
		"unknown value for aliases",
		"use none or all" },
	[HWBP_SYNTAX_MAPPINGS_BASE] = {
		"phys: and aliases=all are for data that stays in one place",
		"drop any ->, :x, during, from or while" },
	[HWBP_SYNTAX_SHARE] = {
		"unknown value for share",
		"use yes or no" },
	[HWBP_SYNTAX_LEN] = {
		"the length must be 1 byte to 2 GiB",
		"write a number, with K or M after it if you like, as in ring/64K" },
	[HWBP_SYNTAX_FRAME] = {
		"this looks like a function's size in an oops, and not like a length",
		"give a length in decimal; to break on that instruction add :x, as in vfs_read+0x8/0x3a0:x"
	},
	[HWBP_SYNTAX_ACCESS] = {
		"unknown access",
		"use r, w, rw or x" },
	[HWBP_SYNTAX_USER_ONLY] = {
		"this perf modifier leaves out the kernel, which is all that hwbp watches",
		"drop the modifier, or use perf for user space" },
	[HWBP_SYNTAX_OPEN_TERMS] = {
		"perf's list of terms has no closing /",
		"add the /, or put the options after a comma" },
	[HWBP_SYNTAX_UNEXPECTED] = {
		"unexpected character",
		WRITE_A_WATCH },
	[HWBP_SYNTAX_OPTION] = {
		"unknown option",
		"use name, record, rearm, cpus, pid, comm, if, ignore, limit, rate, action, enabled, follow, during, from, until, until_arg, objects, hold, while, by, aliases, share, caller, ignore_caller or dump"
	},
	[HWBP_SYNTAX_OPTION_TWICE] = {
		"the option is given twice",
		"keep one of the two" },
	[HWBP_SYNTAX_NO_VALUE] = {
		"the option has no value",
		"write OPTION=VALUE, with no space around the =" },
	[HWBP_SYNTAX_NAME] = {
		"not a valid name for a watch",
		"use at most 31 letters, digits, '_', '.' and '-'" },
	[HWBP_SYNTAX_NAME_RESERVED] = {
		"the name is reserved",
		"choose any name but 'all', '.' and '..'" },
	[HWBP_SYNTAX_RECORD] = {
		"unknown value for record",
		"use stack, values, count or regs" },
	[HWBP_SYNTAX_REARM] = {
		"unknown value for rearm",
		"use auto, step or irq_work" },
	[HWBP_SYNTAX_ACTION] = {
		"unknown action",
		"use none, warn, traceoff or panic" },
	[HWBP_SYNTAX_CPUS] = {
		"not a list of CPUs",
		"write all, or numbers and rising ranges, as in cpus=0,2-3" },
	[HWBP_SYNTAX_NO_SUCH_CPU] = {
		"this machine has no such CPU",
		"choose from /sys/devices/system/cpu/possible" },
	[HWBP_SYNTAX_PID] = {
		"not a pid",
		"give the number of a task, or match its name with comm=" },
	[HWBP_SYNTAX_COMM_LONG] = {
		"a task's name has at most 15 bytes",
		"give the first 15, as /proc/PID/comm shows them" },
	[HWBP_SYNTAX_COMM_ESCAPE] = {
		"not a valid escape",
		"write a byte other than NUL as \\xHH: \\x20 is a space, \\x5c a backslash" },
	[HWBP_SYNTAX_CONDITION] = {
		"not a condition",
		"write changed, or old or new, one of == != < > &, and a number, as in if=new>5" },
	[HWBP_SYNTAX_CONDITION_NUMBER] = {
		"expected a number of at most 64 bits",
		"write a decimal or 0x number right after == != < > or &" },
	[HWBP_SYNTAX_CONDITION_X] = {
		"an execution breakpoint has no old or new value to test",
		"drop the condition, or watch the data instead" },
	[HWBP_SYNTAX_CONDITION_R] = {
		"a read changes nothing, so no hit would be kept",
		"use :w or :rw with if=changed" },
	[HWBP_SYNTAX_CONDITION_WIDE] = {
		"more than 8 bytes cannot be compared with a number",
		"use a length of at most 8, or if=changed" },
	[HWBP_SYNTAX_IGNORE] = {
		"expected a function's name",
		"join names with +, as in ignore=memset+memcpy" },
	[HWBP_SYNTAX_IGNORE_MANY] = {
		"more than 16 functions are named",
		"name fewer, and read the rest off the watch's sites file" },
	[HWBP_SYNTAX_LIMIT] = {
		"not a limit",
		"give a number of hits from 1 up, or none" },
	[HWBP_SYNTAX_RATE] = {
		"not a rate",
		"give the hits per second, from 1 to 1000000000, or off" },
	[HWBP_SYNTAX_ENABLED] = {
		"unknown value for enabled",
		"use yes or no" },
	[HWBP_SYNTAX_DUMP] = {
		"unknown value for dump",
		"use none or oops" },
	[HWBP_SYNTAX_DUMP_COUNT] = {
		"record=count keeps no hits to print",
		"use record=values, or drop the option" },
};

/* Ranges of Unicode characters. */
static const struct {
	u16 first, last;
	enum hwbp_syntax_error error;
} strays[] = {
	{ '"', '"', HWBP_SYNTAX_QUOTE },
	{ '\'', '\'', HWBP_SYNTAX_QUOTE },
	{ '`', '`', HWBP_SYNTAX_QUOTE },
	{ 0x0001, 0x0008, HWBP_SYNTAX_CONTROL },
	{ 0x000b, 0x000c, HWBP_SYNTAX_CONTROL },
	{ 0x000e, 0x001f, HWBP_SYNTAX_CONTROL },
	{ 0x007f, 0x009f, HWBP_SYNTAX_CONTROL },
	{ 0x00a0, 0x00a0, HWBP_SYNTAX_ODD_SPACE },
	{ 0x00ab, 0x00ab, HWBP_SYNTAX_CURLY_QUOTE },
	{ 0x00ad, 0x00ad, HWBP_SYNTAX_ODD_SPACE },
	{ 0x00bb, 0x00bb, HWBP_SYNTAX_CURLY_QUOTE },
	{ 0x2000, 0x200f, HWBP_SYNTAX_ODD_SPACE },
	{ 0x2010, 0x2015, HWBP_SYNTAX_ODD_DASH },
	{ 0x2018, 0x201f, HWBP_SYNTAX_CURLY_QUOTE },
	{ 0x2028, 0x202f, HWBP_SYNTAX_ODD_SPACE },
	{ 0x205f, 0x206f, HWBP_SYNTAX_ODD_SPACE },
	{ 0x2212, 0x2212, HWBP_SYNTAX_ODD_DASH },
	{ 0x3000, 0x3000, HWBP_SYNTAX_ODD_SPACE },
	{ 0xfeff, 0xfeff, HWBP_SYNTAX_ODD_SPACE },
};

int hwbp_syntax_refuse(struct hwbp_refusal *why, enum hwbp_syntax_error error,
		       unsigned int column)
{
	return hwbp_refuse(why, -EINVAL, column, syntax_errors[error].remedy, "%s",
			   syntax_errors[error].cause);
}

/* The character that starts at @line[@column], or 0 if none of at most 16 bits does. */
static unsigned int character_at(const char *line, unsigned int column)
{
	const u8 *s = (const u8 *)line + column;

	/* This is how a terminal echoes an escape. */
	if (s[0] == '^' && s[1] == '[')
		return '\033';
	if (isascii(s[0]))
		return s[0];
	if ((s[0] & 0xe0) == 0xc0 && (s[1] & 0xc0) == 0x80)
		return (s[0] & 0x1f) << 6 | (s[1] & 0x3f);
	if ((s[0] & 0xf0) == 0xe0 && (s[1] & 0xc0) == 0x80 && (s[2] & 0xc0) == 0x80)
		return (s[0] & 0x0f) << 12 | (s[1] & 0x3f) << 6 | (s[2] & 0x3f);

	/* What cannot be a part of UTF-8 is taken for Latin-1. */
	return s[0] < 0xc0 && (!column || isascii(s[-1])) ? s[0] : 0;
}

int hwbp_syntax_refuse_stray(struct hwbp_refusal *why, const char *line, unsigned int column)
{
	unsigned int i, c = character_at(line, column);

	for (i = 0; i < ARRAY_SIZE(strays); i++) {
		if (c >= strays[i].first && c <= strays[i].last)
			return hwbp_syntax_refuse(why, strays[i].error, column);
	}
	return 0;
}

int hwbp_syntax_refuse_word(struct hwbp_refusal *why, enum hwbp_syntax_error error,
			    const char *line, unsigned int column)
{
	unsigned int end = column;

	while (hwbp_is_word_char(line[end]))
		end++;
	return hwbp_syntax_refuse_stray(why, line, end) ?: hwbp_syntax_refuse(why, error, column);
}

int hwbp_name_parse(const char *line, unsigned int column, size_t len, char name[HWBP_NAME_SIZE],
		    struct hwbp_refusal *why)
{
	const char *s = line + column;
	size_t i;

	for (i = 0; i < len; i++) {
		if (i == HWBP_NAME_SIZE - 1 || !(hwbp_is_word_char(s[i]) || strchr(".-", s[i])))
			return hwbp_syntax_refuse_word(why, HWBP_SYNTAX_NAME, line, column + i);
	}
	if (hwbp_is_keyword(s, len, "all") || hwbp_is_keyword(s, len, ".") ||
	    hwbp_is_keyword(s, len, ".."))
		return hwbp_syntax_refuse(why, HWBP_SYNTAX_NAME_RESERVED, column);

	memcpy(name, s, len);
	name[len] = '\0';
	return 0;
}
