// SPDX-License-Identifier: GPL-2.0
/*
 * `slots` is a snapshot from when it was opened. `slots_query` answers, on the same open file,
 * the query last written to it. Only a write can start a probe, so reading every file is harmless.
 */
#include <linux/ctype.h>
#include <linux/idr.h>
#include <linux/pid_namespace.h>
#include "holders/holders.h"
#include "source/source.h"
#include "files.h"

#define USAGE		"write `probe`, `explain WATCH` or `explain pid=PID WATCH`"

struct query {
	const char *line;
	struct hwbp_refusal *why;
	struct hwbp_spec spec;
	struct hwbp_need request;
	struct hwbp_source_needs needs;
	struct cpumask cpus;
};

/* If the text at *@cursor is @word, step past it and the blanks after it. */
static bool take_word(const char **cursor, const char *word)
{
	const size_t len = strlen(word);

	if (strncasecmp(*cursor, word, len) || ((*cursor)[len] && !isspace((*cursor)[len])))
		return false;
	*cursor = skip_spaces(*cursor + len);
	return true;
}

static int take_task(struct query *query, const char **cursor)
{
	const unsigned int column = *cursor - query->line + strlen("pid=");
	const char *digits = query->line + column;
	const size_t len = strcspn(digits, " \t");
	char number[12] = "";
	int pid;

	if (len < sizeof(number))
		memcpy(number, digits, len);
	if (kstrtoint(number, 10, &pid) || pid <= 0)
		return hwbp_refuse(query->why, -EINVAL, column, USAGE, "this is not a pid");
	/* The address only identifies the task, so no reference is needed. */
	rcu_read_lock();
	query->request.task = (unsigned long)pid_task(idr_find(&init_pid_ns.idr, pid), PIDTYPE_PID);
	rcu_read_unlock();
	if (query->request.task == HWBP_NO_TASK)
		return hwbp_refuse(query->why, -ESRCH, column,
				   "give the pid as the initial pid namespace has it",
				   "there is no task %d", pid);
	*cursor = skip_spaces(digits + len);
	return 0;
}

/* An address is taken as it is, because perf and debuggers can also watch user space. */
static int resolve_span(struct query *query)
{
	const struct hwbp_spec *spec = &query->spec;
	struct hwbp_target target = {
		.addr = spec->offset, .len = spec->len ?: HWBP_LEN_OF_ADDRESS
	};
	int err = 0;

	if (query->needs.finds_objects) {
		query->request.span = hwbp_source_object_bytes(spec);
		return 0;
	}
	if (spec->symbol[0] || spec->base == HWBP_BASE_PERCPU)
		err = hwbp_target_resolve(spec, &target, query->why);
	if (err == -EAGAIN)
		return hwbp_refuse(query->why, -ENOENT, spec->column.target, "load it first",
				   "module %s is not loaded, so the address is unknown",
				   spec->module);
	query->request.span = (struct hwbp_span){ target.addr, target.len, spec->access };
	return err;
}

/* A task's breakpoint that is not bound to a CPU also needs room on those that are offline. */
static int choose_cpus(struct query *query)
{
	const struct hwbp_spec *spec = &query->spec;
	const bool on_some = spec->has_cpus && !hwbp_spec_live_pointers(spec);
	const bool for_task = query->request.task != HWBP_NO_TASK;

	query->request.cpus = &query->cpus;
	if (cpumask_and(&query->cpus, on_some ? &spec->cpus : cpu_possible_mask,
			for_task ? cpu_possible_mask : cpu_online_mask))
		return 0;
	return hwbp_refuse(query->why, -EINVAL, spec->column.cpus, "name a CPU that is online",
			   "none of these CPUs is online");
}

/* The fewest that will do. A watch can have a mask, and perf or a debugger cannot. */
static unsigned int query_slots_each(const struct query *query)
{
	const struct hwbp_span *span = &query->request.span;
	struct hwbp_span pieces[HWBP_ARCH_PIECES_MAX];
	const struct hwbp_span block = hwbp_cover_block(span);

	if (span->size > HWBP_VALUE_MAX ||
	    (hwbp_masks_are_usable() && query->request.task == HWBP_NO_TASK &&
	     !hwbp_is_user_address(span->addr))) {
		if (query->needs.finds_objects || !hwbp_cover_trouble(&block, span))
			return 1;
		if (span->size > HWBP_VALUE_MAX)
			return 2;
	}
	return span->access == HWBP_ACCESS_X ? 1 : hwbp_arch_split(span, pieces);
}

static int parse_request(struct query *query, const char *cursor)
{
	struct hwbp_need *request = &query->request;
	int err = strncasecmp(cursor, "pid=", strlen("pid=")) ? 0 : take_task(query, &cursor);

	err = err ?: hwbp_spec_parse(query->line, cursor - query->line, &query->spec, query->why);
	err = err ?: hwbp_check_len(query->spec.len, query->spec.column.len, query->why);
	err = err ?: hwbp_source_needs(&query->spec, &query->needs, query->why);
	err = err ?: resolve_span(query);
	err = err ?: choose_cpus(query);
	if (err)
		return err;
	request->is_watch = query->spec.when == HWBP_WHEN_ALWAYS &&
			    query->spec.base != HWBP_BASE_HEAP;
	request->objects = query->spec.objects;
	request->pointers = hwbp_spec_live_pointers(&query->spec);
	request->needed = query_slots_each(query) * hwbp_spec_fewest_objects(&query->spec) +
			  query->needs.watchpoints;
	return 0;
}

static void put_answer(struct hwbp_textbuf *out, const struct query *query,
		       const struct hwbp_room *room)
{
	const struct hwbp_need *request = &query->request;
	const bool admitted = room->slots >= request->needed;
	const char *cause;

	hwbp_put(out, "admitted: %s\ntype: %s\nneeded: %u\nfree: %u\nchecked: %s\n",
		 admitted ? "yes" : "no",
		 hwbp_slot_type_name(hwbp_slot_type_of(request->span.access)),
		 request->needed, room->slots, hwbp_check_name(room->check));
	if (admitted)
		return;
	hwbp_put(out, "cause: ");
	for (cause = query->why->cause; *cause; cause++)
		hwbp_put(out, "%c%s", *cause, *cause == '\n' ? "  " : "");
	hwbp_put(out, "\nremedy: %s\n", query->why->remedy);
}

static char *explain(struct query *query)
{
	struct hwbp_textbuf out = { .size = HWBP_ANSWER_SIZE };
	struct hwbp_room room;
	int err = hwbp_need_explain(&query->request, &room, query->why);

	/* A watch on calls also needs breakpoints, on every CPU. */
	if (!err && room.slots >= query->request.needed && query->needs.breakpoints) {
		query->request.span.access = HWBP_ACCESS_X;
		query->request.needed = query->needs.breakpoints;
		query->request.cpus = cpu_online_mask;
		err = hwbp_need_explain(&query->request, &room, query->why);
	}
	if (err)
		return ERR_PTR(err);
	out.buf = kmalloc(out.size, HWBP_GFP);
	if (!out.buf)
		return ERR_PTR(-ENOMEM);
	put_answer(&out, query, &room);
	return out.buf;
}

int hwbp_slots_ask(const char *line, char **answer, struct hwbp_refusal *why)
{
	struct query *query __free(hwbp_memory) = kzalloc(sizeof(*query), HWBP_GFP);
	const char *cursor = skip_spaces(line);

	if (!query)
		return hwbp_refuse_memory(why);
	if (strlen(line) > HWBP_LINE_MAX)
		return hwbp_refuse(why, -EINVAL, 0, "shorten it",
				   "the query is longer than %d bytes", HWBP_LINE_MAX);
	query->line = line;
	query->why = why;
	if (take_word(&cursor, "explain")) {
		if (parse_request(query, cursor))
			return why->err;
		*answer = explain(query);
	} else if (take_word(&cursor, "probe") && !*cursor) {
		*answer = hwbp_slots_listing(HWBP_CHECK_PROBE);
	} else {
		return hwbp_refuse(why, -EINVAL, cursor - line, USAGE, "this is not a query");
	}
	return 0;
}
