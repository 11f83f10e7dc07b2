// SPDX-License-Identifier: GPL-2.0
/*
 * How a range is split over slots depends on the architecture, and how many are free on everyone
 * else. So the module is asked, with a watch that only counts and is gone at once.
 */
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "../lib/debugfs.h"
#include "../lib/util.h"
#include "../symbols/resolve.h"
#include "fit.h"

/* Every architecture's slots end on a multiple of this. */
#define SLOT_GRAIN	4

/* @request as typed, but @len bytes long. */
static char *retype(const struct request *request, uint64_t len)
{
	const size_t head = request->expression.target_end;

	return xasprintf("%.*s/%" PRIu64 "%s", (int)head, request->text, len, request->text + head);
}

/* The first trial has @address, and fills it in. */
static bool is_admitted(const struct request *request, uint64_t len, uint64_t *address)
{
	struct expression e = request->expression;
	char *cpus = expression_option(&e, "cpus");
	char *name = xasprintf("trial-%d", getpid());
	const int control = control_open();
	struct counters counters;
	char *watch, *command;
	int err = -1;

	e.len = xasprintf("%" PRIu64, len);
	e.options = xasprintf(",record=count%s%s", cpus ? ",cpus=" : "", cpus ?: "");
	watch = expression_format(&e, name);
	command = xasprintf("attach %s", watch);

	if (control >= 0) {
		err = control_try(control, command);
		if (!err && address && counters_read(&counters, name)) {
			*address = record_number(&counters.record, "address");
			counters_free(&counters);
		}
		if (err && address && request->field_size > WATCH_LEN_MAX)
			show_refusal(command, -err);
		close(control);
	}
	free(command);
	free(watch);
	free(e.options);
	free(e.len);
	free(name);
	free(cpus);
	return !err;
}

void fit_suggest(const struct request *request)
{
	const uint64_t most = MIN(request->field_size, WATCH_LEN_MAX);
	uint64_t address = 0, len;
	char *text;

	if (!is_admitted(request, 1, &address)) {
		resolve_suggest(&request->expression);
		return;
	}
	for (len = most; len > 1; len--) {
		if ((len == most || (address + len) % SLOT_GRAIN == 0) &&
		    is_admitted(request, len, NULL))
			break;
	}
	text = retype(request, len);
	print_hint("the longest length that fits now is %" PRIu64 ": %s", len, text);
	free(text);
}

void fit_refuse(const struct request *request)
{
	print_error("%s is %" PRIu64 " bytes long, and a watch covers at most %d",
		    request->expression.type ?: request->name ?: "the field", request->field_size,
		    WATCH_LEN_MAX);
	fit_suggest(request);
}
