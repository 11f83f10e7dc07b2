/* SPDX-License-Identifier: GPL-2.0 */
/* What a row of option_table.h can say. Pure code. */
#ifndef HWBP_OPTION_H
#define HWBP_OPTION_H

#include <linux/errno.h>
#include "parser.h"

struct hwbp_option;

struct hwbp_value_type {
	/* It starts at a value that is not empty. */
	int (*parse)(struct hwbp_parser *p, const struct hwbp_option *option);
	/* Write ",KEY=VALUE", unless the value is the default. */
	void (*put)(struct hwbp_textbuf *text, const struct hwbp_option *option,
		    const struct hwbp_spec *spec);
};

extern const struct hwbp_value_type hwbp_choice_type, hwbp_number_type, hwbp_duration_type,
	hwbp_function_type, hwbp_functions_type, hwbp_name_type, hwbp_cpus_type, hwbp_pid_type,
	hwbp_comm_type, hwbp_condition_type, hwbp_power_of_two_type, hwbp_sizes_type,
	hwbp_lock_type;

struct hwbp_option {
	const char *key;
	const struct hwbp_value_type *type;
	u16 field, size, second, column;	/* offsets in struct hwbp_spec, but for @size */

	const char *words[5];		/* of a choice, by value; or the one for @word_value */
	u64 least, most, word_value;
	enum hwbp_when scope;		/* what the option makes spec->when */
	bool takes_modules;		/* a function may be named with its module */
	bool takes_one_word;		/* words[1]; a later row has the other values */

	unsigned int needs;		/* if not 0, the watch must have one of these traits */
	const char *not_for_heap;	/* why a heap watch cannot have the option, or NULL */
	unsigned int checked_value;	/* if not 0, those two hold for this choice only */
	struct {
		const char *cause, *remedy;
	} invalid, misplaced;
};

#define VALUE(name)		.type = &hwbp_##name##_type
#define SECOND_FIELD(name)	.second = offsetof(struct hwbp_spec, name)
#define CHOICE(...)		VALUE(choice), .words = { __VA_ARGS__ }
#define OR_WORD(word, value)	.words = { word }, .word_value = (value)
#define INVALID(cause, remedy)	.invalid = { cause, remedy }
#define BETWEEN(from, to)	.least = (from), .most = (to)
#define NUMBER(from, to, cause, remedy)	VALUE(number), BETWEEN(from, to), INVALID(cause, remedy)
#define NEEDS(traits, cause, remedy)	.needs = (traits), .misplaced = { cause, remedy }

/* The value of an option whose field is a bool, an enum or a number. */
u64 hwbp_option_number(const struct hwbp_option *option, const struct hwbp_spec *spec);

/* Refuse the value at @at with the row's own words, unless a stray character is to blame. */
static inline int reject_value(const struct hwbp_parser *p, const char *at,
			       const struct hwbp_option *option)
{
	return hwbp_reject_stray(p, at + word_len(at, "")) ?:
	       hwbp_refuse(p->why, -EINVAL, at - p->line, option->invalid.remedy, "%s",
			   option->invalid.cause);
}

#endif
