// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "../lib/file.h"
#include "../lib/text.h"
#include "../lib/util.h"
#include "sites.h"

/* A return address is past its call, and so is the pc of a data hit on x86. */
static bool is_past(const struct site *site, size_t index)
{
#ifdef __x86_64__
	return index || strcmp(record_text(&site->last, "access"), "x") != 0;
#else
	return index;
#endif
}

static void parse_net(struct site *site)
{
	const char *net = record_find(&site->last, "net");

	site->writes = net;
	site->net_is_unknown = net && *net == '?';
	site->net = net ? strtoll(net, NULL, 10) : 0;
}

void sites_parse(struct sites *sites, char *text)
{
	struct record header = {};
	struct site *site = NULL;
	char *line;

	*sites = (struct sites){ .text = text };
	record_read_lines(&header, &text);
	sites->full = !strcmp(record_text(&header, "full"), "yes");
	sites->unplaced = record_number(&header, "unplaced");
	sites->total = sites->unplaced;
	record_free(&header);

	while ((line = text_next_line(&text))) {
		if (text_after(line, "hits=")) {
			site = APPEND(sites->sites, sites->count);
			hit_parse(&site->last, line);
			site->hits = record_number(&site->last, "hits");
			sites->total += site->hits;
			parse_net(site);
		} else if (site && text_after(line, "  0x")) {
			struct frame *frame = APPEND(site->frames, site->depth);

			parse_u64(text_next_word(&line), 16, &frame->address);
			frame_parse(frame, text_trim(line));
			frame->past = is_past(site, site->depth - 1);
		}
	}
}

bool sites_read(struct sites *sites, int dir)
{
	char *text = file_read_at(dir, "sites", NULL);

	if (text)
		sites_parse(sites, text);
	return text;
}

static int by_code(const void *left, const void *right)
{
	const struct record *a = left, *b = right;

	return strcmp(record_text(a, "pc"), record_text(b, "pc")) ?:
	       strcmp(record_text(a, "stack"), record_text(b, "stack"));
}

static int by_code_and_time(const void *left, const void *right)
{
	const double a = event_time(left), b = event_time(right);

	return by_code(left, right) ?: (a > b) - (a < b);
}

/* As the module does it, for a hit that it did not add up. */
static void count_hit(struct site *site, const struct record *hit)
{
	const uint64_t size = record_number(hit, "size");
	uint64_t old, new;

	site->hits++;
	if (!strchr(record_text(hit, "access"), 'w'))
		return;
	site->writes = true;
	if (size > sizeof(new) || !parse_u64(record_text(hit, "old"), 16, &old) ||
	    !parse_u64(record_text(hit, "new"), 16, &new))
		site->net_is_unknown = true;
	else
		site->net = (int64_t)((uint64_t)site->net +
				      (size == 4 ? (uint64_t)(int32_t)(new - old) : new - old));
}

static void take_last_hit(struct site *site, const struct record *hit)
{
	char *callers = record_find(hit, "stack");

	for (size_t i = 0; i < hit->count; i++)
		record_add(&site->last, hit->pairs[i].key, hit->pairs[i].value);
	frame_parse(APPEND(site->frames, site->depth), record_text(hit, "pc"));
	while (callers && *callers)
		frame_parse(APPEND(site->frames, site->depth), strsep(&callers, ";"));
	for (size_t i = 0; i < site->depth; i++)
		site->frames[i].past = is_past(site, i);
}

void sites_from_events(struct sites *sites, const struct event *events, size_t count)
{
	struct record *hits = xcalloc(count, sizeof(*hits));
	struct site *site = NULL;

	*sites = (struct sites){};
	for (size_t i = 0; i < count; i++) {
		if (events[i].kind == EVENT_HIT)
			hits[sites->total++] = events[i].record;
	}
	qsort(hits, sites->total, sizeof(*hits), by_code_and_time);

	for (size_t i = 0; i < sites->total; i++) {
		site = site ?: APPEND(sites->sites, sites->count);
		count_hit(site, &hits[i]);
		if (i + 1 < sites->total && !by_code(&hits[i], &hits[i + 1]))
			continue;
		take_last_hit(site, &hits[i]);
		site = NULL;
	}
	free(hits);
}

static size_t shared_frames(const struct site *a, const struct site *b)
{
	size_t i = 0;

	while (i < a->depth && i < b->depth && !frame_compare(&a->frames[i], &b->frames[i]))
		i++;
	return i;
}

static int by_frames(const void *left, const void *right)
{
	const struct site *a = *(const struct site * const *)left;
	const struct site *b = *(const struct site * const *)right;
	const size_t i = shared_frames(a, b);

	if (i < a->depth && i < b->depth)
		return frame_compare(&a->frames[i], &b->frames[i]);
	return (a->depth > b->depth) - (a->depth < b->depth) ?: (a > b) - (a < b);
}

const struct site **sites_by_frames(const struct sites *sites)
{
	const struct site **sorted = xcalloc(sites->count, sizeof(void *));

	for (size_t i = 0; i < sites->count; i++)
		sorted[i] = &sites->sites[i];
	qsort(sorted, sites->count, sizeof(void *), by_frames);
	return sorted;
}

uint64_t sites_stopping_short(const struct sites *sites)
{
	const struct site **sorted = sites_by_frames(sites);
	uint64_t hits = 0;

	for (size_t i = 0; i + 1 < sites->count; i++) {
		if (shared_frames(sorted[i], sorted[i + 1]) == sorted[i]->depth)
			hits += sorted[i]->hits;
	}
	free(sorted);
	return hits;
}

static void cut_site(struct site *site, size_t depth)
{
	for (; site->depth > depth; site->depth--)
		frame_free(&site->frames[site->depth - 1]);
}

void sites_cut(struct sites *sites, size_t depth)
{
	for (size_t i = 0; depth && i < sites->count; i++)
		cut_site(&sites->sites[i], depth);
}

void sites_free(struct sites *sites)
{
	for (size_t i = 0; i < sites->count; i++) {
		cut_site(&sites->sites[i], 0);
		free(sites->sites[i].frames);
		record_free(&sites->sites[i].last);
	}
	free(sites->sites);
	free(sites->text);
	*sites = (struct sites){};
}

void sites_add_sources(struct sites *sites)
{
	for (size_t i = 0; i < sites->count; i++) {
		for (size_t j = 0; j < sites->sites[i].depth; j++)
			frame_add_source(&sites->sites[i].frames[j]);
	}
}
