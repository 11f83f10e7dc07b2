/* SPDX-License-Identifier: GPL-2.0 */
/* What the parsers of watches and of commands, and the formatter, share. Pure code. */
#ifndef HWBP_SPEC_SYNTAX_H
#define HWBP_SPEC_SYNTAX_H

#include <linux/ctype.h>
#include <linux/string.h>

#include "spec.h"

#define HWBP_BLANKS	" \t\r\n"
#define HWBP_RATE_MAX	1000000000
#define HWBP_HOLD_COUNT_MAX	1000000

enum hwbp_syntax_error {
	HWBP_SYNTAX_LINE_LONG,
	HWBP_SYNTAX_WATCH_LONG,
	HWBP_SYNTAX_NUL,
	HWBP_SYNTAX_UTF16,
	HWBP_SYNTAX_QUOTE,
	HWBP_SYNTAX_CURLY_QUOTE,
	HWBP_SYNTAX_ODD_SPACE,
	HWBP_SYNTAX_ODD_DASH,
	HWBP_SYNTAX_CONTROL,
	HWBP_SYNTAX_COMMAND,
	HWBP_SYNTAX_NO_NAME,
	HWBP_SYNTAX_EXTRA_NAME,
	HWBP_SYNTAX_TARGET,
	HWBP_SYNTAX_PTRVAL,
	HWBP_SYNTAX_ADDRESS,
	HWBP_SYNTAX_BARE_NUMBER,
	HWBP_SYNTAX_MODULE_LONG,
	HWBP_SYNTAX_MODULE_TAG,
	HWBP_SYNTAX_SYMBOL_LONG,
	HWBP_SYNTAX_OFFSET,
	HWBP_SYNTAX_ARROW,
	HWBP_SYNTAX_ARROWS_MANY,
	HWBP_SYNTAX_ARROW_UNALIGNED,
	HWBP_SYNTAX_ARROW_X,
	HWBP_SYNTAX_FOLLOW,
	HWBP_SYNTAX_FOLLOW_ALONE,
	HWBP_SYNTAX_FUNCTION,
	HWBP_SYNTAX_TWO_SCOPES,
	HWBP_SYNTAX_OBJECTS,
	HWBP_SYNTAX_HOLD,
	HWBP_SYNTAX_NEEDS_FROM,
	HWBP_SYNTAX_NEEDS_DURING,
	HWBP_SYNTAX_NEEDS_FUNCTION,
	HWBP_SYNTAX_NEEDS_ONCE,
	HWBP_SYNTAX_DURING_BASE,
	HWBP_SYNTAX_FROM_BASE,
	HWBP_SYNTAX_OBJECT_OFFSET,
	HWBP_SYNTAX_CACHE,
	HWBP_SYNTAX_WHILE,
	HWBP_SYNTAX_WHILE_BASE,
	HWBP_SYNTAX_NEEDS_WHILE,
	HWBP_SYNTAX_NEEDS_END,
	HWBP_SYNTAX_UNTIL_ARG,
	HWBP_SYNTAX_ARROW_IN_FRAME,
	HWBP_SYNTAX_ALIASES,
	HWBP_SYNTAX_MAPPINGS_BASE,
	HWBP_SYNTAX_SHARE,
	HWBP_SYNTAX_LEN,
	HWBP_SYNTAX_FRAME,
	HWBP_SYNTAX_ACCESS,
	HWBP_SYNTAX_USER_ONLY,
	HWBP_SYNTAX_OPEN_TERMS,
	HWBP_SYNTAX_UNEXPECTED,
	HWBP_SYNTAX_OPTION,
	HWBP_SYNTAX_OPTION_TWICE,
	HWBP_SYNTAX_NO_VALUE,
	HWBP_SYNTAX_NAME,
	HWBP_SYNTAX_NAME_RESERVED,
	HWBP_SYNTAX_RECORD,
	HWBP_SYNTAX_REARM,
	HWBP_SYNTAX_ACTION,
	HWBP_SYNTAX_CPUS,
	HWBP_SYNTAX_NO_SUCH_CPU,
	HWBP_SYNTAX_PID,
	HWBP_SYNTAX_COMM_LONG,
	HWBP_SYNTAX_COMM_ESCAPE,
	HWBP_SYNTAX_CONDITION,
	HWBP_SYNTAX_CONDITION_NUMBER,
	HWBP_SYNTAX_CONDITION_X,
	HWBP_SYNTAX_CONDITION_R,
	HWBP_SYNTAX_CONDITION_WIDE,
	HWBP_SYNTAX_IGNORE,
	HWBP_SYNTAX_IGNORE_MANY,
	HWBP_SYNTAX_LIMIT,
	HWBP_SYNTAX_RATE,
	HWBP_SYNTAX_ENABLED,
	HWBP_SYNTAX_DUMP,
	HWBP_SYNTAX_DUMP_COUNT,
};

/* Fill in @why, and return -EINVAL. */
int hwbp_syntax_refuse(struct hwbp_refusal *why, enum hwbp_syntax_error error,
		       unsigned int column);

/* The same, unless a stray character cut short the word at @line[@column]: then that is blamed. */
int hwbp_syntax_refuse_word(struct hwbp_refusal *why, enum hwbp_syntax_error error,
			    const char *line, unsigned int column);

/* Refuse @line[@column] if it is a stray character, such as pasting brings along. Else return 0. */
int hwbp_syntax_refuse_stray(struct hwbp_refusal *why, const char *line, unsigned int column);

/* Each is indexed by its enum, and ends with NULL. */
extern const char *const hwbp_record_words[];
extern const char *const hwbp_rearm_words[];
extern const char *const hwbp_action_words[];
extern const char *const hwbp_follow_words[];
extern const char *const hwbp_test_words[];

/* It ends with an empty one. */
extern const struct hwbp_time_unit {
	const char *name;
	u32 ns;
} hwbp_time_units[];

/* The kernel's isalnum() also takes Latin-1 letters. */
static inline bool hwbp_is_word_char(char c)
{
	return isascii(c) && (isalnum(c) || c == '_');
}

static inline bool hwbp_is_keyword(const char *s, size_t len, const char *keyword)
{
	return len == strlen(keyword) && !strncasecmp(s, keyword, len);
}

/* Copy the watch's name in the @len bytes at @line[@column] to @name, if it is a valid one. */
int hwbp_name_parse(const char *line, unsigned int column, size_t len, char name[HWBP_NAME_SIZE],
		    struct hwbp_refusal *why);

#endif
