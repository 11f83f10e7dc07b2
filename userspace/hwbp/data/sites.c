// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "../lib/debugfs.h"
#include "../lib/text.h"
#include "../lib/util.h"
#include "../symbols/image.h"
#include "event.h"
#include "sites.h"

/* "0xADDRESS func+0x3c[module:unloaded]" */
static void parse_frame(struct frame *frame, char *line)
{
	const char *text, *bracket;

	parse_u64(text_next_word(&line) ?: "", 16, &frame->address);
	text = text_trim(line);
	frame->text = text;

	if (strchr(text, '+')) {
		frame->function = xstrndup(text, strcspn(text, "+"));
		frame->offset = strtoull(strchr(text, '+') + 1, NULL, 16);
	}
	bracket = strchr(text, '[');
	if (bracket) {
		frame->module = xstrndup(bracket + 1, strcspn(bracket + 1, ":]"));
		frame->unloaded = strstr(bracket, ":unloaded]");
	}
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
		} else if (site && text_after(line, "  0x")) {
			parse_frame(APPEND(site->frames, site->depth), line);
		}
	}
}

bool sites_read(struct sites *sites, const char *name)
{
	char *path = xasprintf("watches/%s/sites", name);
	char *text = module_try_read(path);

	free(path);
	if (text)
		sites_parse(sites, text);
	return text;
}

void sites_free(struct sites *sites)
{
	for (size_t i = 0; i < sites->count; i++) {
		struct site *site = &sites->sites[i];

		for (size_t j = 0; j < site->depth; j++) {
			free(site->frames[j].function);
			free(site->frames[j].module);
		}
		free(site->frames);
		record_free(&site->last);
	}
	free(sites->sites);
	free(sites->text);
	*sites = (struct sites){};
}

/* A return address is past its call, and so is the pc of a data hit on x86. */
static bool is_past(const struct site *site, size_t index)
{
#ifdef __x86_64__
	return index || strcmp(record_text(&site->last, "access"), "x") != 0;
#else
	return index;
#endif
}

static void add_source(struct frame *frame, bool past)
{
	const int64_t offset = (int64_t)frame->offset - past;
	struct source source;

	/* An unloaded module's file can no longer be checked against what ran. */
	if (!frame->function || frame->unloaded)
		return;
	if (frame->module ? image_module_source(frame->module, frame->function, offset, &source) :
			    image_kernel_source(frame->address - past, &source))
		frame->source = source;
}

void sites_add_sources(struct sites *sites)
{
	for (size_t i = 0; i < sites->count; i++) {
		for (size_t j = 0; j < sites->sites[i].depth; j++)
			add_source(&sites->sites[i].frames[j], is_past(&sites->sites[i], j));
	}
}
