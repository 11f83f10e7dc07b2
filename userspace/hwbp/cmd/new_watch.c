// SPDX-License-Identifier: GPL-2.0
/* Reading watches from arguments and lists. Nothing here needs the module. */
#include <string.h>

#include "../lib/file.h"
#include "../lib/text.h"
#include "../lib/util.h"
#include "../symbols/iomem.h"
#include "../symbols/resolve.h"
#include "new_watch.h"

int new_watch_blame(const struct new_watch *watch)
{
	if (watch->origin)
		print_hint("in %s: %s", watch->origin, watch->text);
	return -1;
}

static void new_watch_free(struct new_watch *watch)
{
	free(watch->text);
	free(watch->origin);
}

static int resolve_new(struct new_watch *watch)
{
	struct expression resolved = watch->typed;

	if (!resolved.spec.name[0])
		expression_name(&watch->typed, resolved.spec.name);
	if (resolve(&resolved, &watch->extent))
		return -1;
	watch->spec = resolved.spec;
	return 0;
}

/* The watch is added in its final state, so one that ends up disabled is never armed. */
static int set_disabled(struct new_watches *watches, const char *name, bool disabled)
{
	for (size_t i = 0; *name && i < watches->count; i++) {
		if (!strcmp(watches->items[i].spec.name, name)) {
			watches->items[i].spec.disabled = disabled;
			return 0;
		}
	}
	print_error("a list can enable or disable only a watch that it has added, by its name");
	return -1;
}

/* If @line adds a watch, @watches takes it over and leaves it empty. */
static int take_line(struct new_watches *watches, struct new_watch *line)
{
	char *text = iomem_expand(line->text);
	enum hwbp_command_kind kind = HWBP_COMMAND_NONE;
	const int err = text ? expression_parse_line(text, &kind, &line->typed) : -1;

	free(text);
	if (err)
		return -1;

	switch (kind) {
	case HWBP_COMMAND_NONE:
		return 0;
	case HWBP_COMMAND_ADD:
		if (resolve_new(line))
			return -1;
		*APPEND(watches->items, watches->count) = *line;
		*line = (struct new_watch){};
		return 0;
	case HWBP_COMMAND_ENABLE:
	case HWBP_COMMAND_DISABLE:
		return set_disabled(watches, line->typed.spec.name, kind == HWBP_COMMAND_DISABLE);
	default:
		print_error("a list holds only watches and the commands add, disable and enable");
		return -1;
	}
}

static int read_list(struct new_watches *watches, const char *path)
{
	char *list = file_read_text(path);
	char *cursor = list, *text;
	int err = list ? 0 : -1;

	for (size_t number = 1; !err && (text = text_next_line(&cursor)); number++) {
		struct new_watch line = {
			.text = xstrdup(text_trim(text)),
			.origin = xasprintf("%s:%zu", path, number),
		};

		if (take_line(watches, &line))
			err = new_watch_blame(&line);
		new_watch_free(&line);
	}
	free(list);
	return err;
}

int new_watches_read(struct new_watches *watches, const struct options *options)
{
	*watches = (struct new_watches){};
	for (size_t i = 0; i < options->argument_count; i++) {
		struct new_watch *watch = APPEND(watches->items, watches->count);
		char *text = iomem_expand(options->arguments[i]);
		const int err = text ? expression_parse(text, &watch->typed) : -1;

		free(text);
		watch->text = xstrdup(options->arguments[i]);
		if (err || resolve_new(watch))
			return -1;
	}
	for (size_t i = 0; i < options->file_count; i++) {
		if (read_list(watches, options->files[i]))
			return -1;
	}
	return 0;
}

void new_watches_free(struct new_watches *watches)
{
	for (size_t i = 0; i < watches->count; i++)
		new_watch_free(&watches->items[i]);
	free(watches->items);
}
