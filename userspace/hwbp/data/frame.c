// SPDX-License-Identifier: GPL-2.0
#include <search.h>
#include <string.h>

#include "../lib/util.h"
#include "../symbols/image.h"
#include "frame.h"

void frame_parse(struct frame *frame, const char *text)
{
	const char *plus = strchr(text, '+'), *bracket = strchr(text, '[');

	frame->text = text;
	if (plus) {
		frame->function = xstrndup(text, plus - text);
		frame->offset = strtoull(plus + 1, NULL, 16);
	}
	if (bracket) {
		frame->module = xstrndup(bracket + 1, strcspn(bracket + 1, ":]"));
		frame->unloaded = strstr(bracket, ":unloaded]");
	}
}

void frame_free(struct frame *frame)
{
	free(frame->function);
	free(frame->module);
}

/* The text tells apart two modules that were at one address, one after the other. */
int frame_compare(const struct frame *a, const struct frame *b)
{
	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	return strcmp(a->text, b->text);
}

const char *frame_name(const struct frame *frame)
{
	return frame->function ?: frame->text;
}

static void look_up_source(struct frame *frame)
{
	const int64_t offset = (int64_t)(frame->offset - frame->past);
	struct source source;

	/* An unloaded module's file can no longer be checked against what ran. */
	if (!frame->function || frame->unloaded)
		return;
	if (frame->module || !frame->address ?
	    image_module_source(frame->module, frame->function, offset, &source) :
	    image_kernel_source(frame->address - frame->past, &source))
		frame->source = source;
}

/* A frame that has been looked up. Of its strings it has only the text. */
struct known_frame {
	struct frame frame;
	char text[];
};

/* A lookup walks through DWARF, and the sites and hits of all watches share a few dozen frames. */
static void *known_frames;

static int by_instruction(const void *left, const void *right)
{
	const struct frame *a = left, *b = right;

	return a->past - b->past ?: frame_compare(a, b);
}

void frame_add_source(struct frame *frame)
{
	struct known_frame * const *found = tfind(frame, &known_frames, by_instruction);
	struct known_frame *known;

	if (found) {
		frame->source = (*found)->frame.source;
		return;
	}
	look_up_source(frame);
	known = xcalloc(1, sizeof(*known) + strlen(frame->text) + 1);
	known->frame = (struct frame){
		.address = frame->address,
		.text = memcpy(known->text, frame->text, strlen(frame->text)),
		.past = frame->past,
		.source = frame->source,
	};
	must(tsearch(known, &known_frames, by_instruction));
}
