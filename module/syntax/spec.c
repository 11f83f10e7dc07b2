// SPDX-License-Identifier: GPL-2.0
/* Reading and writing a whole watch: its target, and then its options. Pure code. */
#include "parser.h"

int hwbp_parse_watch(struct hwbp_parser *p)
{
	int err;

	memset(p->spec, 0, sizeof(*p->spec));
	if (strnlen(p->line, HWBP_LINE_MAX + 1) > HWBP_LINE_MAX)
		return hwbp_syntax_refuse(p->why, HWBP_SYNTAX_LINE_LONG, HWBP_LINE_MAX);

	p->at += strspn(p->at, HWBP_BLANKS);
	p->perf = skip_text(p, HWBP_PERF_PREFIX);
	p->spec->column.target = column_of(p);
	p->spec->access = HWBP_ACCESS_RW;
	err = p->parse_target(p);
	if (err)
		return err;

	hwbp_default_columns(p->spec);
	err = hwbp_parse_extent(p);
	if (err)
		return err;
	if (value_len(p) && *p->at != '#')
		return reject(p, HWBP_SYNTAX_UNEXPECTED);
	return hwbp_parse_options(p) ?: hwbp_check_spec(p);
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

int hwbp_spec_format_target(const struct hwbp_spec *spec, char *buf, size_t size)
{
	struct hwbp_textbuf text = { .buf = buf, .size = size };

	hwbp_put_target(&text, spec);
	return text.len;
}

int hwbp_spec_format(const struct hwbp_spec *spec, char *buf, size_t size)
{
	struct hwbp_textbuf text = { .buf = buf, .size = size };

	if (hwbp_target_reads_as_keyword(spec))
		hwbp_textbuf_printf(&text, HWBP_PERF_PREFIX);
	hwbp_put_target(&text, spec);
	if (spec->len) {
		hwbp_textbuf_printf(&text, "/");
		hwbp_put_bytes(&text, spec->len);
	}
	hwbp_textbuf_printf(&text, ":%s", hwbp_access_name(spec->access));
	hwbp_put_options(&text, spec);
	return text.len;
}
