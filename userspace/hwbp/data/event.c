// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "../lib/text.h"
#include "../lib/util.h"
#include "event.h"

void hit_parse(struct record *hit, char *line)
{
	char *comm;

	record_read_words(hit, line);
	comm = record_find(hit, "comm");
	if (comm && strchr(comm, '\\'))
		text_unescape(comm);
}

void event_parse(struct event *event, char *line)
{
	struct record *record = &event->record;
	char *time = line, *blank = strchr(line, ' ');

	*event = (struct event){ .kind = EVENT_UNKNOWN };
	if (!blank)
		return;
	*blank = '\0';
	record_add(record, "time", time);
	hit_parse(record, blank + 1);

	if (record_find(record, "watch") && record_find(record, "access"))
		event->kind = EVENT_HIT;
	else if (record_find(record, "watch") && record_find(record, "gap"))
		event->kind = EVENT_GAP;
	else if (record_find(record, "watch") && record_find(record, "unseen"))
		event->kind = EVENT_UNSEEN;
	else if (record_find(record, "lost"))
		event->kind = EVENT_LOST;
}

double event_time(const struct record *record)
{
	return strtod(record_text(record, "time"), NULL);
}

void event_cut(struct event *event, size_t depth)
{
	char *end = record_find(&event->record, "stack");

	if (!end || !depth)
		return;
	/* No caller is empty, so each step can pass over the ';' before one. */
	for (size_t callers = depth - 1; callers && *end; callers--)
		end = strchrnul(end + 1, ';');
	*end = '\0';
}
