/* SPDX-License-Identifier: GPL-2.0 */
/* The module's data as JSON objects, each with a "type". docs/cli.md lists their keys. */
#ifndef HWBP_VIEW_OBJECTS_H
#define HWBP_VIEW_OBJECTS_H

#include "../data/counters.h"
#include "../data/event.h"
#include "../data/sites.h"
#include "../lib/json.h"

struct json *typed_object(const char *type);
void object_add_record(struct json *object, const struct record *record);
struct json *event_object(const struct event *event);
struct json *counters_object(const char *type, const struct counters *counters);
void object_add_frames(struct json *object, const char *key, const struct frame *frames,
		       size_t count);
void object_add_site(struct json *object, const struct site *site);
/* @sites must last until the object is printed. */
void object_add_sites(struct json *object, const struct sites *sites);

#endif
