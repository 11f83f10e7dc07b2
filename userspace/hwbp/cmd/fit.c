// SPDX-License-Identifier: GPL-2.0
/*
 * How a range is split over slots depends on the architecture, and how many are free on everyone
 * else. So the module is asked, through `slots_query`, which arms nothing.
 */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "../lib/debugfs.h"
#include "../lib/util.h"
#include "../symbols/resolve.h"
#include "fit.h"

/* Returns whether the first @len bytes of @watch would get their slots now, or -errno. */
static int would_fit(const struct new_watch *watch, unsigned int len)
{
	struct hwbp_spec spec = watch->spec;
	char *text, *query, *answer;
	int ret;

	spec.len = len;
	text = spec_text(&spec);
	query = xasprintf("explain %s", text);

	ret = module_query("slots_query", query, &answer);
	if (ret) {
		show_refusal(query, -ret);
	} else {
		struct record record = {};
		char *cursor = answer;

		record_read_lines(&record, &cursor);
		ret = !strcmp(record_text(&record, "admitted"), "yes");
		record_free(&record);
	}
	free(answer);
	free(query);
	free(text);
	return ret;
}

/* The longest length that the options of @watch allow. */
static unsigned int len_allowed(const struct new_watch *watch)
{
	const enum hwbp_test test = watch->spec.condition.test;
	const bool compares = test != HWBP_TEST_NONE && test != HWBP_TEST_CHANGED;

	return MIN(watch->extent.field_size, compares ? sizeof(uint64_t) : HWBP_VALUE_MAX);
}

void fit_suggest(const struct new_watch *watch)
{
	unsigned int fits = 0, too_long = len_allowed(watch) + 1;
	struct expression shorter = watch->typed;
	char *text;

	/* More bytes never take fewer slots. */
	while (too_long - fits > 1) {
		const unsigned int len = (fits + too_long) / 2;
		const int ret = would_fit(watch, len);

		if (ret == -ENOENT)
			resolve_suggest(&watch->spec);
		if (ret < 0)
			return;
		if (ret)
			fits = len;
		else
			too_long = len;
	}
	if (!fits) {
		print_hint("not even one byte fits now: 'hwbp slots' shows who holds the slots");
		return;
	}

	shorter.spec.len = fits;
	text = expression_text(&shorter);
	if (fits == HWBP_VALUE_MAX && WATCH_LEN_MAX > fits)
		print_hint("a part of it fits now, such as %s", text);
	else
		print_hint("the longest length that fits now is %u: %s", fits, text);
	free(text);
}

void fit_refuse(const struct new_watch *watch)
{
	const struct expression *typed = &watch->typed;

	print_error("%s%s is %" PRIu64 " bytes long, and a watch covers at most %u",
		    typed->type[0] ? typed->type : typed->object[0] ? typed->object :
								      typed->spec.symbol,
		    typed->chain, watch->extent.field_size, WATCH_LEN_MAX);
	fit_suggest(watch);
}
