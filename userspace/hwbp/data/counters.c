// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "../lib/debugfs.h"
#include "../lib/file.h"
#include "../lib/suggest.h"
#include "../lib/text.h"
#include "../lib/util.h"
#include "counters.h"

#define COLUMNS_MAX	32

static void parse_cpu_table(struct counters *counters, char *text)
{
	char *line = text_next_line(&text);
	char *headings[COLUMNS_MAX];
	size_t columns = 0;

	if (!line)
		return;
	for (char *letter = line; *letter; letter++)
		*letter = (char)tolower((unsigned char)*letter);
	while (columns < COLUMNS_MAX && (headings[columns] = text_next_word(&line)))
		columns++;

	while ((line = text_next_line(&text)) && *line) {
		struct record *row = APPEND(counters->cpus, counters->cpu_count);
		char *word;

		for (size_t i = 0; i < columns && (word = text_next_word(&line)); i++)
			record_add(row, headings[i], word);
	}
}

static void parse_reasons(struct counters *counters)
{
	const char *list = record_find(&counters->record, "inexact");

	if (!list || !strcmp(list, "none"))
		return;
	while (*list) {
		const size_t len = strcspn(list, ",");

		*APPEND(counters->reasons, counters->reason_count) = xstrndup(list, len);
		list += len + (list[len] == ',');
	}
}

void counters_parse(struct counters *counters, const char *name, char *text)
{
	*counters = (struct counters){ .name = xstrdup(name), .dir = -1, .text = text };
	record_read_lines(&counters->record, &text);
	parse_reasons(counters);
	parse_cpu_table(counters, text);
}

static int open_watch_dir(const char *name)
{
	char *path = xasprintf("watches/%s", name);
	const int dir = module_open(path, O_PATH);

	free(path);
	return dir;
}

bool watch_exists(const char *name)
{
	const int dir = open_watch_dir(name);

	if (dir >= 0)
		close(dir);
	return dir >= 0;
}

/* It takes over @dir, which may be -1. */
static bool read_in_dir(struct counters *counters, const char *name, int dir)
{
	char *text;

	if (dir < 0)
		return false;
	text = file_read_at(dir, "stats", NULL);
	if (!text) {
		close(dir);
		return false;
	}
	counters_parse(counters, name, text);
	counters->dir = dir;
	return true;
}

bool counters_read(struct counters *counters, const char *name)
{
	return read_in_dir(counters, name, open_watch_dir(name));
}

bool counters_read_again(struct counters *counters, const struct counters *earlier)
{
	if (!read_in_dir(counters, earlier->name, fcntl(earlier->dir, F_DUPFD_CLOEXEC, 0)))
		return false;
	counters->type = earlier->type;
	return true;
}

bool counters_watch_exists(const struct counters *counters)
{
	return !faccessat(counters->dir, "stats", F_OK, 0);
}

void counters_free(struct counters *counters)
{
	for (size_t i = 0; i < counters->cpu_count; i++)
		record_free(&counters->cpus[i]);
	for (size_t i = 0; i < counters->reason_count; i++)
		free(counters->reasons[i]);
	record_free(&counters->record);
	free(counters->reasons);
	free(counters->cpus);
	free(counters->name);
	free(counters->text);
	if (counters->dir >= 0)
		close(counters->dir);
	*counters = (struct counters){ .dir = -1 };
}

bool counters_in_state(const struct counters *counters, const char *state)
{
	return !strcmp(record_text(&counters->record, "state"), state);
}

bool counters_are_exact(const struct counters *counters)
{
	return !counters->reason_count;
}

bool counters_hunt_bugs(const struct counters *counters)
{
	return text_after(record_text(&counters->record, "target"), "heap:") &&
	       !record_number(&counters->record, "length");
}

bool watch_is_named(const char *name, char * const *names, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (!strcmp(names[i], name) || !strcasecmp(names[i], "all"))
			return true;
	}
	return !count;
}

static void explain_unknown(const char *name, char * const *existing, size_t count)
{
	struct suggestions close = { .typed = name };

	print_error("no watch is called '%s'", name);
	for (size_t i = 0; i < count; i++)
		suggest_offer(&close, existing[i]);
	suggest_print(&close);
	if (!close.count)
		print_hint("'hwbp stats' lists them");
}

int counters_list_read(struct counters_list *list, char * const *names, size_t count)
{
	char *table = module_read("stats");
	char *cursor = table, *line;
	size_t existing_count = 0;
	char **existing = NULL;
	int err = 0;

	*list = (struct counters_list){};
	if (!table)
		return -1;

	text_next_line(&cursor);
	while ((line = text_next_line(&cursor))) {
		char *name = text_next_word(&line);
		struct counters counters;

		if (!name)
			continue;
		*APPEND(existing, existing_count) = name;
		/* It may have been deleted since the table was read. */
		if (watch_is_named(name, names, count) && counters_read(&counters, name))
			*APPEND(list->watches, list->count) = counters;
	}

	for (size_t i = 0; i < count && !err; i++) {
		if (strcasecmp(names[i], "all") != 0 && !counters_list_find(list, names[i])) {
			explain_unknown(names[i], existing, existing_count);
			counters_list_free(list);
			err = -1;
		}
	}
	free(existing);
	free(table);
	return err;
}

const struct counters *counters_list_find(const struct counters_list *list, const char *name)
{
	for (size_t i = 0; i < list->count; i++) {
		if (!strcmp(list->watches[i].name, name))
			return &list->watches[i];
	}
	return NULL;
}

void counters_list_free(struct counters_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		counters_free(&list->watches[i]);
	free(list->watches);
	*list = (struct counters_list){};
}
