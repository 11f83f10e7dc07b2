// SPDX-License-Identifier: GPL-2.0
#include <search.h>
#include <stdio.h>
#include <string.h>

#include "../lib/file.h"
#include "../lib/text.h"
#include "../lib/util.h"
#include "bugs.h"
#include "library.h"

/* It takes over @text. */
static void bug_stack_parse(struct bug_stack *stack, char *text)
{
	stack->text = text;
	while (text && *text) {
		struct frame *frame = APPEND(stack->frames, stack->depth);

		frame_parse(frame, strsep(&text, ";"));
		frame->past = true;
	}
}

static void bug_stack_free(struct bug_stack *stack)
{
	for (size_t i = 0; i < stack->depth; i++)
		frame_free(&stack->frames[i]);
	free(stack->frames);
	free(stack->text);
}

/* One memset() past the end is one bug, however many of its instructions hit. */
static const struct frame *first_user(const struct frame *frames, size_t depth)
{
	for (size_t i = 0; i < depth; i++) {
		if (frames[i].module || !library_has(frame_name(&frames[i])))
			return &frames[i];
	}
	return frames;
}

static const char *user_text(const struct bug_stack *stack)
{
	return stack->depth ? first_user(stack->frames, stack->depth)->text : "";
}

static struct bug *bug_new(const struct record *hit, const char *callers)
{
	struct bug *bug = xcalloc(1, sizeof(*bug));

	record_copy(&bug->first, hit);
	bug_stack_parse(&bug->access, xasprintf("%s;%s", record_text(hit, "pc"), callers));
	bug_stack_parse(&bug->allocation, xstrdup(record_find(hit, "allocated_by") ?: ""));
	bug_stack_parse(&bug->release, xstrdup(record_find(hit, "freed_by") ?: ""));
	bug->access.frames[0].past = false;
	bug->culprit = first_user(bug->access.frames, bug->access.depth);
	bug->key = xasprintf("%s %s %s %s", record_text(hit, "bug"), bug->culprit->text,
			     user_text(&bug->allocation), user_text(&bug->release));
	return bug;
}

static void bug_free(void *item)
{
	struct bug *bug = item;

	record_free_copy(&bug->first);
	bug_stack_free(&bug->access);
	bug_stack_free(&bug->allocation);
	bug_stack_free(&bug->release);
	free(bug->key);
	free(bug);
}

static int by_key(const void *left, const void *right)
{
	const struct bug *a = left, *b = right;

	return strcmp(a->key, b->key);
}

/* It takes over @bug. */
static struct bug *bugs_count(struct bugs *bugs, struct bug *bug, uint64_t hits)
{
	struct bug *first = *(struct bug **)must(tsearch(bug, &bugs->index, by_key));

	first->hits += hits;
	if (first != bug) {
		bug_free(bug);
		return NULL;
	}
	bugs->bugs = grow_array(bugs->bugs, bugs->count, sizeof(void *));
	bugs->bugs[bugs->count++] = bug;
	return bug;
}

struct bug *bugs_add(struct bugs *bugs, const struct record *hit)
{
	return bugs_count(bugs, bug_new(hit, record_find(hit, "stack") ?: ""), 1);
}

void bugs_read(struct bugs *bugs, int dir)
{
	char *text = file_read_at(dir, "recent", NULL);
	char *cursor = text, *line;

	while (text && (line = text_next_line(&cursor))) {
		struct event event;

		event_parse(&event, line);
		if (hit_is_bug(&event.record))
			bugs_add(bugs, &event.record);
		record_free(&event.record);
	}
	free(text);
}

static bool has_culprit(const struct bugs *bugs, size_t count, const struct frame *culprit)
{
	while (count && strcmp(bugs->bugs[count - 1]->culprit->text, culprit->text) != 0)
		count--;
	return count;
}

static struct bug *bug_of_site(const struct site *site)
{
	struct record hit = {};
	char *pc = xstrdup(site->frames[0].text), *callers;
	size_t size;
	FILE *out = must(open_memstream(&callers, &size));
	struct bug *bug;

	for (size_t i = 1; i < site->depth; i++)
		fprintf(out, "%s;", site->frames[i].text);
	fclose(out);
	for (size_t i = 0; i < site->last.count; i++)
		record_add(&hit, site->last.pairs[i].key, site->last.pairs[i].value);
	record_add(&hit, "pc", pc);
	bug = bug_new(&hit, must(callers));
	record_free(&hit);
	free(callers);
	free(pc);
	return bug;
}

void bugs_add_sites(struct bugs *bugs, const struct sites *sites)
{
	const size_t of_events = bugs->count;

	for (size_t i = 0; i < sites->count; i++) {
		const struct site *site = &sites->sites[i];

		if (site->depth && hit_is_bug(&site->last) &&
		    !has_culprit(bugs, of_events, first_user(site->frames, site->depth)))
			bugs_count(bugs, bug_of_site(site), site->hits);
	}
}

void bugs_free(struct bugs *bugs)
{
	tdestroy(bugs->index, bug_free);
	free(bugs->bugs);
	*bugs = (struct bugs){};
}
