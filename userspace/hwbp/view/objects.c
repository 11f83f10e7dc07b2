// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "../lib/util.h"
#include "objects.h"

struct json *typed_object(const char *type)
{
	struct json *object = json_new();

	json_add_string(object, "type", type);
	return object;
}

static void add_list(struct json *object, const struct pair *pair, const char *separator)
{
	struct json *array = json_add_array(object, pair->key);
	char *copy = xstrdup(pair->value);

	for (char *cursor = *copy ? copy : NULL; cursor;)
		json_add_string(array, NULL, strsep(&cursor, separator));
	free(copy);
}

/* A task may be called "7" or "?", and a key's type must not depend on that. */
static bool is_always_text(const char *key)
{
	static const char * const keys[] = { "comm", "watch", "target", "rate", "cpus" };

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		if (!strcmp(key, keys[i]))
			return true;
	}
	return false;
}

static void add_pair(struct json *object, const struct pair *pair)
{
	uint64_t number;

	if (!strcmp(pair->key, "stack") || !strcmp(pair->key, "allocated_by") ||
	    !strcmp(pair->key, "freed_by"))
		add_list(object, pair, ";");
	else if (!strcmp(pair->key, "args") || !strcmp(pair->key, "regs"))
		add_list(object, pair, ",");
	else if (!strcmp(pair->key, "time") || !strcmp(pair->key, "since"))
		json_add_double(object, pair->key, strtod(pair->value, NULL));
	else if (is_always_text(pair->key))
		json_add_string(object, pair->key, pair->value);
	else if (parse_u64(pair->value, 10, &number))
		json_add_u64(object, pair->key, number);
	else if (*pair->value == '-' && parse_u64(pair->value + 1, 10, &number))
		json_add_int(object, pair->key, (int64_t)-number);
	else
		json_add_string(object, pair->key, strcmp(pair->value, "?") ? pair->value : NULL);
}

void object_add_record(struct json *object, const struct record *record)
{
	for (size_t i = 0; i < record->count; i++)
		add_pair(object, &record->pairs[i]);
}

struct json *event_object(const struct event *event)
{
	static const char * const types[] = {
		[EVENT_HIT] = "hit",
		[EVENT_LOST] = "lost",
		[EVENT_GAP] = "gap",
		[EVENT_UNSEEN] = "unseen",
		[EVENT_UNKNOWN] = "unknown",
	};
	struct json *object = typed_object(types[event->kind]);

	object_add_record(object, &event->record);
	return object;
}

static void add_reasons(struct json *array, const struct counters *counters)
{
	for (size_t i = 0; i < counters->reason_count; i++)
		json_add_string(array, NULL, counters->reasons[i]);
}

struct json *counters_object(const char *type, const struct counters *counters)
{
	struct json *object = typed_object(type);
	struct json *cpus;

	json_add_string(object, "watch", counters->name);
	json_add_bool(object, "exact", counters_are_exact(counters));
	for (size_t i = 0; i < counters->record.count; i++) {
		const struct pair *pair = &counters->record.pairs[i];

		if (!strcmp(pair->key, "inexact"))
			add_reasons(json_add_array(object, pair->key), counters);
		else if (strcmp(pair->key, "exact") != 0)
			add_pair(object, pair);
	}
	cpus = json_add_array(object, "per_cpu");
	for (size_t i = 0; i < counters->cpu_count; i++)
		object_add_record(json_add_object(cpus, NULL), &counters->cpus[i]);
	return object;
}

static void add_position(struct json *object, const struct position *position)
{
	json_add_string(object, "file", position->file);
	json_add_int(object, "line", position->line);
}

static void add_frame(struct json *object, const struct frame *frame)
{
	json_add_hex(object, "address", frame->address);
	json_add_string(object, "function", frame->function);
	json_add_u64(object, "offset", frame->offset);
	json_add_string(object, "module", frame->module);
	if (frame->unloaded)
		json_add_bool(object, "unloaded", true);
	if (frame->source.own.file)
		add_position(object, &frame->source.own);
	if (frame->source.inlined) {
		struct json *inlined = json_add_object(object, "inlined");

		json_add_string(inlined, "function", frame->source.inlined);
		add_position(inlined, &frame->source.inner);
	}
}

void object_add_frames(struct json *object, const char *key, const struct frame *frames,
		       size_t count)
{
	struct json *array = json_add_array(object, key);

	for (size_t i = 0; i < count; i++)
		add_frame(json_add_object(array, NULL), &frames[i]);
}

void object_add_site(struct json *object, const struct site *site)
{
	struct json *last;

	json_add_u64(object, "hits", site->hits);
	if (site->net_is_unknown)
		json_add_string(object, "net", NULL);
	else if (site->writes)
		json_add_int(object, "net", site->net);
	last = json_add_object(object, "last");
	for (size_t i = 0; i < site->last.count; i++) {
		const char *key = site->last.pairs[i].key;

		if (strcmp(key, "hits") != 0 && strcmp(key, "net") != 0)
			add_pair(last, &site->last.pairs[i]);
	}
	object_add_frames(object, "frames", site->frames, site->depth);
}

static void fill_site(struct json *object, const void *site)
{
	object_add_site(object, site);
}

void object_add_sites(struct json *object, const struct sites *sites)
{
	json_add_bool(object, "full", sites->full);
	json_add_u64(object, "unplaced", sites->unplaced);
	json_add_u64(object, "later", sites->later);
	json_add_each(object, "sites", sites->sites, sites->count, sizeof(struct site), fill_site);
}
