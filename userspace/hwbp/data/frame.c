// SPDX-License-Identifier: GPL-2.0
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

void frame_add_source(struct frame *frame)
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
