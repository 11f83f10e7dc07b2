// SPDX-License-Identifier: GPL-2.0
/* Reading, checking and writing the options of a watch, as their table says. Pure code. */
#include <linux/build_bug.h>
#include "option.h"

static const struct hwbp_option spec_options[] = {
#define HWBP_OPTION_KEY(member, name, ...) {			\
	.key = name,						\
	.field = offsetof(struct hwbp_spec, member),		\
	.size = sizeof(((struct hwbp_spec *)NULL)->member),	\
	.column = offsetof(struct hwbp_spec, column.member),	\
	__VA_ARGS__						\
},
#define HWBP_OPTION(member, type, ...) HWBP_OPTION_KEY(member, __VA_ARGS__)
#include "option_table.h"
};

static_assert(ARRAY_SIZE(spec_options) <= 64, "hwbp_parser::given has a bit for each");

#define for_each_option(option) \
	for (option = spec_options; option < spec_options + ARRAY_SIZE(spec_options); option++)

static unsigned int *column_for(const struct hwbp_option *option, struct hwbp_spec *spec)
{
	return (void *)spec + option->column;
}

static bool is_given(const struct hwbp_parser *p, const struct hwbp_option *option)
{
	return p->given & BIT_ULL(option - spec_options);
}

/* A refusal of a part that was left out points at the target. */
void hwbp_default_columns(struct hwbp_spec *spec)
{
	const struct hwbp_option *option;

	spec->column.len = spec->column.target;
	spec->column.access = spec->column.target;
	for_each_option(option) {
		unsigned int *column = column_for(option, spec);

		*column = spec->column.target;
	}
}

static int reject_key(const struct hwbp_parser *p)
{
	const char *keys[ARRAY_SIZE(spec_options)];
	size_t i;

	for (i = 0; i < ARRAY_SIZE(keys); i++)
		keys[i] = spec_options[i].takes_one_word ? NULL : spec_options[i].key;
	return hwbp_reject_word(p, "option", "", keys, ARRAY_SIZE(keys));
}

static int parse_value(struct hwbp_parser *p, const struct hwbp_option *option)
{
	if (option->scope || option->field == offsetof(struct hwbp_spec, when)) {
		if (p->has_scope)
			return reject(p, HWBP_SYNTAX_TWO_SCOPES);
		p->has_scope = true;
		p->spec->when = option->scope;
	}
	p->given |= BIT_ULL(option - spec_options);
	return option->type->parse(p, option);
}

static int parse_option(struct hwbp_parser *p)
{
	const struct hwbp_option *option, *found = NULL;
	const size_t len = word_len(p->at, "");
	const char *key = p->at;

	p->at += len;
	skip_text(p, "=");
	for_each_option(option) {
		if (!hwbp_is_keyword(key, len, option->key))
			continue;
		if (is_given(p, option))
			return hwbp_reject_at(p, key, HWBP_SYNTAX_OPTION_TWICE);
		*column_for(option, p->spec) = column_of(p);
		if (!found && (!option->takes_one_word ||
			       hwbp_is_keyword(p->at, value_len(p), option->words[1])))
			found = option;
	}
	if (!found) {
		p->at = key;
		return reject_key(p);
	}
	if (key[len] != '=' || !value_len(p))
		return reject(p, HWBP_SYNTAX_NO_VALUE);
	return parse_value(p, found);
}

/* Up to the end of the line, a comment, or the slash that ends perf's terms. */
int hwbp_parse_options(struct hwbp_parser *p)
{
	for (;;) {
		p->at += strspn(p->at, HWBP_SEPARATORS);
		if (!*p->at || *p->at == '#' || (p->in_terms && *p->at == '/'))
			return 0;
		if (parse_option(p))
			return p->why->err;
		if (value_len(p))
			return reject(p, HWBP_SYNTAX_UNEXPECTED);
	}
}

int hwbp_check_options(const struct hwbp_parser *p, unsigned int traits)
{
	const struct hwbp_option *option;

	for_each_option(option) {
		const unsigned int column = *column_for(option, p->spec);
		const unsigned int value = option->checked_value;

		if (!is_given(p, option) || (value && value != hwbp_option_number(option, p->spec)))
			continue;
		if (option->not_for_heap && traits & HWBP_TRAIT_HEAP)
			return hwbp_refuse(p->why, -EINVAL, column, "drop the option",
					   "%s%s%s does not go with a heap watch: %s", option->key,
					   value ? "=" : "", value ? option->words[value] : "",
					   option->not_for_heap);
		if (option->needs && !(option->needs & traits))
			return hwbp_refuse(p->why, -EINVAL, column, option->misplaced.remedy, "%s",
					   option->misplaced.cause);
	}
	return 0;
}

void hwbp_put_options(struct hwbp_textbuf *text, const struct hwbp_spec *spec)
{
	const struct hwbp_option *option;

	for_each_option(option)
		option->type->put(text, option, spec);
}

static const char *word_of(size_t field, unsigned int choice)
{
	const struct hwbp_option *option = spec_options;

	while (option->field != field)
		option++;
	return option->words[choice];
}

const char *hwbp_record_name(enum hwbp_record record)
{
	return word_of(offsetof(struct hwbp_spec, record), record);
}

const char *hwbp_rearm_name(enum hwbp_rearm rearm)
{
	return word_of(offsetof(struct hwbp_spec, rearm), rearm);
}
