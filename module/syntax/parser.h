/* SPDX-License-Identifier: GPL-2.0 */
/* The state of the parser of a line, its parts, and how they read text. Pure code. */
#ifndef HWBP_PARSER_H
#define HWBP_PARSER_H

#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "spec.h"

#define HWBP_BLANKS		" \t\r\n"
#define HWBP_SEPARATORS		"," HWBP_BLANKS
#define HWBP_DECIMAL_DIGITS	"0123456789"
#define HWBP_HEX_DIGITS		HWBP_DECIMAL_DIGITS "abcdefABCDEF"
#define HWBP_PERF_PREFIX	"mem:"

enum hwbp_syntax_error {
#define HWBP_ERROR(name, ...) HWBP_SYNTAX_##name,
#include "error_table.h"
};

struct hwbp_parser {
	const char *line;
	const char *at;		/* the next character to read */
	struct hwbp_spec *spec;
	struct hwbp_refusal *why;
	/* Reads the target up to its numeric arrows. The command has a wider grammar for that. */
	int (*parse_target)(struct hwbp_parser *p);
	int (*parse_bare_lock)(struct hwbp_parser *p);	/* one without its kind; may be NULL */

	bool perf;		/* the watch began with "mem:" */
	bool in_terms;		/* between the slashes of perf's /TERMS/ */
	bool has_offset;	/* the target has a +OFFSET, if only one of 0 */
	bool has_scope;		/* during, from or while has been read */
	u64 given;		/* a bit for each row of the table of options */
};

/* What an option can depend on. A watch has any number of these. */
enum hwbp_trait {
	HWBP_TRAIT_ARROWS = BIT(0),
	HWBP_TRAIT_ADDRESS = BIT(1),	/* data at a bare address, which may be an object's */
	HWBP_TRAIT_DURING = BIT(2),
	HWBP_TRAIT_FROM = BIT(3),
	HWBP_TRAIT_UNTIL = BIT(4),
	HWBP_TRAIT_SLAB = BIT(5),
	HWBP_TRAIT_MAPPINGS = BIT(6),
	HWBP_TRAIT_KEEPS_HITS = BIT(7),
	HWBP_TRAIT_HEAP = BIT(8),
	HWBP_TRAIT_ARRAY = BIT(9),
};

/* Each function that returns an int gives 0, or -EINVAL with @p->why filled in. */

/* The whole watch. Only the first six fields of @p are set. */
int hwbp_parse_watch(struct hwbp_parser *p);

/* spec_target.c */
int hwbp_parse_base(struct hwbp_parser *p);
int hwbp_parse_offset(struct hwbp_parser *p);
int hwbp_parse_extent(struct hwbp_parser *p);

/* spec_options.c */
int hwbp_parse_options(struct hwbp_parser *p);
void hwbp_default_columns(struct hwbp_spec *spec);
int hwbp_check_options(const struct hwbp_parser *p, unsigned int traits);
void hwbp_put_options(struct hwbp_textbuf *text, const struct hwbp_spec *spec);

/* parser.c. Those that return a bool read nothing unless they succeed. */
bool hwbp_take_digits(struct hwbp_parser *p, unsigned int base, u64 least, u64 most, u64 *number);
bool hwbp_take_number(struct hwbp_parser *p, u64 least, u64 most, u64 *number);
bool hwbp_take_bytes(struct hwbp_parser *p, u64 *bytes);
void hwbp_put_bytes(struct hwbp_textbuf *text, unsigned int bytes);
int hwbp_parse_name(struct hwbp_parser *p, size_t len, char name[HWBP_NAME_SIZE]);
int hwbp_parse_module(struct hwbp_parser *p, size_t len, char module[HWBP_MODULE_SIZE]);
int hwbp_parse_qualifier(struct hwbp_parser *p, char module[HWBP_MODULE_SIZE]);
int hwbp_parse_function(struct hwbp_parser *p, struct hwbp_function *function);
int hwbp_reject_word(const struct hwbp_parser *p, const char *what, const char *key,
		     const char *const *words, size_t count);

/* Fill in @why, and return -EINVAL. */
int hwbp_syntax_refuse(struct hwbp_refusal *why, enum hwbp_syntax_error error, unsigned int column);

/* The same, unless a stray character cut short the word at @at: then that is blamed. */
int hwbp_reject_at(const struct hwbp_parser *p, const char *at, enum hwbp_syntax_error error);

/* Refuse @at if it is a stray character, such as pasting brings along. Else return 0. */
int hwbp_reject_stray(const struct hwbp_parser *p, const char *at);

/* The kernel's isalnum() also takes Latin-1 letters. */
static inline bool hwbp_is_word_char(char c)
{
	return isascii(c) && (isalnum(c) || c == '_');
}

static inline bool hwbp_is_keyword(const char *s, size_t len, const char *keyword)
{
	return len == strlen(keyword) && !strncasecmp(s, keyword, len);
}

static inline unsigned int column_of(const struct hwbp_parser *p)
{
	return p->at - p->line;
}

static inline int reject(const struct hwbp_parser *p, enum hwbp_syntax_error error)
{
	return hwbp_reject_at(p, p->at, error);
}

/* Step over @text, in either case, if that is what comes next. */
static inline bool skip_text(struct hwbp_parser *p, const char *text)
{
	size_t len = strlen(text);

	if (strncasecmp(p->at, text, len))
		return false;
	p->at += len;
	return true;
}

/* The length of the run of letters, digits, underscores and @extra characters at @s. */
static inline size_t word_len(const char *s, const char *extra)
{
	size_t len = 0;

	while (hwbp_is_word_char(s[len]) || (s[len] && strchr(extra, s[len])))
		len++;
	return len;
}

static inline size_t symbol_len(const char *s)
{
	return word_len(s, ".$");
}

static inline bool is_subscript(const char *s)
{
	return *s == '[' && strspn(s + 1, "*" HWBP_DECIMAL_DIGITS);
}

static inline bool is_kallsyms_address(const char *s)
{
	size_t len = 2 * sizeof(long);

	return symbol_len(s) == len && strspn(s, HWBP_HEX_DIGITS) == len;
}

/* What is left of an option's value. */
static inline size_t value_len(const struct hwbp_parser *p)
{
	return strcspn(p->at, p->in_terms ? "/" HWBP_SEPARATORS : HWBP_SEPARATORS);
}

static inline bool skip_value(struct hwbp_parser *p, const char *keyword)
{
	return hwbp_is_keyword(p->at, value_len(p), keyword) && skip_text(p, keyword);
}

#endif
