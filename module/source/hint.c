// SPDX-License-Identifier: GPL-2.0
/* Hints: a watch is accepted, but is probably not what was meant. */
#include <linux/slab.h>

#include "kernel/alloc.h"
#include "record/error_log.h"
#include "syntax/textbuf.h"
#include "check.h"

/* Too large for the stack. */
struct hint {
	struct hwbp_spec breakpoint;
	struct hwbp_refusal why;
	char text[HWBP_LINE_MAX + 1];
};

static void hint_at_breakpoint(const struct hwbp_candidate *c, struct hint *hint)
{
	struct hwbp_textbuf remedy = { .buf = hint->text, .size = sizeof(hint->text) };

	hint->breakpoint = *c->spec;
	hint->breakpoint.access = HWBP_ACCESS_X;
	hint->breakpoint.len = 0;
	if (hwbp_target_check(&hint->breakpoint, c->target, c->why)) {
		hwbp_textbuf_printf(&remedy, "none: a breakpoint is not possible there");
	} else {
		hwbp_textbuf_printf(&remedy, "to see it run, use a breakpoint, as in ");
		remedy.len += hwbp_spec_format_target(c->spec, remedy.buf + remedy.len,
						      remedy.size - remedy.len);
		hwbp_textbuf_printf(&remedy, ":x");
	}
	hwbp_refuse_target(c, hint->text, "is code, and a data watch does not fire when code runs");
}

void hwbp_hint(const struct hwbp_spec *spec, const char *remedy, const char *cause)
{
	struct hint *hint = kmalloc(sizeof(*hint), HWBP_GFP);

	if (!hint)
		return;
	hwbp_refuse(&hint->why, 0, 0, remedy, "%s", cause);
	hwbp_spec_format(spec, hint->text, sizeof(hint->text));
	hwbp_error_log_announce(hint->text, &hint->why);
	kfree(hint);
}

void hwbp_target_hint(const struct hwbp_spec *spec, const struct hwbp_target *target)
{
	struct hwbp_candidate c = { spec, target, { target->addr, target->len } };
	const bool is_text = hwbp_is_text(target->addr);
	struct hint *hint;

	if (spec->access == HWBP_ACCESS_X || target->percpu ||
	    !(is_text || (!spec->symbol[0] && hwbp_is_percpu_offset(target->addr))))
		return;
	hint = kmalloc(sizeof(*hint), HWBP_GFP);
	if (!hint)
		return;

	c.why = &hint->why;
	if (is_text)
		hint_at_breakpoint(&c, hint);
	else
		hwbp_refuse_percpu_offset(&c, "is watched as an address, but may be");
	hwbp_hint(spec, hint->why.remedy, hint->why.cause);
	kfree(hint);
}
