// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>

#include "../lib/colour.h"
#include "../lib/text.h"
#include "../lib/util.h"
#include "calltree.h"
#include "hit.h"

struct node {
	const struct frame *frame;	/* NULL at the root */
	uint64_t hits;
	const struct site *latest;	/* of the sites that end here */
	struct node *callers;
	size_t count;
};

struct printer {
	FILE *out;
	const struct counters *watch;
	uint64_t total;
	int width;			/* of the count */
};

/* The sites come in the order of their frames, so only the newest caller can be the same. */
static struct node *caller_node(struct node *node, const struct frame *frame)
{
	if (!node->count || frame_compare(node->callers[node->count - 1].frame, frame))
		APPEND(node->callers, node->count)->frame = frame;
	return &node->callers[node->count - 1];
}

static void insert(struct node *node, const struct site *site)
{
	for (size_t i = 0; i < site->depth; i++) {
		node = caller_node(node, &site->frames[i]);
		node->hits += site->hits;
	}
	if (!node->latest || event_time(&site->last) > event_time(&node->latest->last))
		node->latest = site;
}

static void free_callers(struct node *node)
{
	for (size_t i = 0; i < node->count; i++)
		free_callers(&node->callers[i]);
	free(node->callers);
}

static int by_hits(const void *left, const void *right)
{
	const struct node *a = left, *b = right;

	if (a->hits != b->hits)
		return a->hits > b->hits ? -1 : 1;
	return strcmp(a->frame->text, b->frame->text);
}

/* The rare site is often the one that is sought, so it must not round to nothing. */
static void print_share(const struct printer *p, uint64_t hits)
{
	const double percent = 100.0 * (double)hits / (double)(p->total ?: 1);

	if (hits && percent < 0.1)
		fputs(" <0.1%", p->out);
	else if (hits < p->total && percent > 99.9)
		fputs(">99.9%", p->out);
	else
		fprintf(p->out, "%5.1f%%", percent);
	fprintf(p->out, " %*" PRIu64 "  ", p->width, hits);
}

static void print_margin(const struct printer *p, const char *lines)
{
	fprintf(p->out, "%*s%s", (int)strlen("100.0% ") + p->width + 2, "", lines);
}

void source_print(FILE *out, const struct source *source, bool is_pc)
{
	if (!source->own.file)
		return;
	fprintf(out, "  %s", colour(out, COLOUR_DIM));
	text_print(out, source->own.file);
	fprintf(out, ":%d", source->own.line);
	if (source->inlined && is_pc) {
		fputs(" (inlined: ", out);
		text_print(out, source->inlined);
		fputs(", ", out);
		text_print(out, basename(source->inner.file));
		fprintf(out, ":%d)", source->inner.line);
	}
	fputs(colour(out, COLOUR_OFF), out);
}

static void print_frame(const struct printer *p, const struct frame *frame, bool is_pc)
{
	colour_printf(p->out, is_pc ? COLOUR_CYAN : COLOUR_OFF, "%s", frame->text);
	source_print(p->out, &frame->source, is_pc);
	fputc('\n', p->out);
}

static void print_last(const struct printer *p, const struct site *site, const char *lines)
{
	print_margin(p, lines);
	fputs("last: ", p->out);
	hit_print(p->out, &site->last, p->watch);
	fprintf(p->out, " at %s\n", record_text(&site->last, "time"));
}

/* Only a fork indents, so that a deep stack does not run off the screen. */
static void print_callers(const struct printer *p, struct node *node, const char *lines)
{
	while (node->count == 1 && !node->latest) {
		node = node->callers;
		print_margin(p, lines);
		print_frame(p, node->frame, false);
	}
	if (node->latest)
		print_last(p, node->latest, lines);
	if (node->count)
		qsort(node->callers, node->count, sizeof(*node), by_hits);

	for (size_t i = 0; i < node->count; i++) {
		const bool more = i + 1 < node->count;
		char *deeper = xasprintf("%s%s", lines, more ? "|  " : "   ");

		print_share(p, node->callers[i].hits);
		fprintf(p->out, "%s%s", lines, more ? "|- " : "`- ");
		print_frame(p, node->callers[i].frame, false);
		print_callers(p, &node->callers[i], deeper);
		free(deeper);
	}
}

static void print_rest(const struct printer *p, uint64_t hits, const char *what)
{
	if (!hits)
		return;
	fputc('\n', p->out);
	print_share(p, hits);
	colour_printf(p->out, COLOUR_YELLOW, "%s", what);
	fputc('\n', p->out);
}

void calltree_print(FILE *out, const struct sites *sites, const struct counters *watch)
{
	const struct printer p = {
		.out = out,
		.watch = watch,
		.total = sites->total,
		.width = snprintf(NULL, 0, "%" PRIu64, sites->total),
	};
	const struct site **sorted = sites_by_frames(sites);
	struct node root = {};

	for (size_t i = 0; i < sites->count; i++)
		insert(&root, sorted[i]);
	free(sorted);
	if (root.count)
		qsort(root.callers, root.count, sizeof(root), by_hits);

	for (size_t i = 0; i < root.count; i++) {
		fputc('\n', out);
		print_share(&p, root.callers[i].hits);
		print_frame(&p, root.callers[i].frame, true);
		print_callers(&p, &root.callers[i], "  ");
	}
	print_rest(&p, sites->unplaced,
		   "at other sites: the table is full; narrow the watch with if= or ignore=");
	print_rest(&p, sites->later, "came while the sites were being read");
	free_callers(&root);
}

struct folded {
	char *stack;
	uint64_t hits;
};

static char *fold(const struct site *site, const char *watch)
{
	char *stack;
	size_t size;
	FILE *out = must(open_memstream(&stack, &size));

	fputs(watch, out);
	for (size_t i = site->depth; i > 0; i--) {
		const struct frame *frame = &site->frames[i - 1];

		fprintf(out, ";%s", frame_name(frame));
		if (frame->function && frame->module)
			fprintf(out, "[%s]", frame->module);
	}
	fclose(out);
	return must(stack);
}

static int by_stack(const void *left, const void *right)
{
	const struct folded *a = left, *b = right;

	return strcmp(a->stack, b->stack);
}

void folded_print(FILE *out, const struct sites *sites, const char *watch)
{
	struct folded *lines = xcalloc(sites->count, sizeof(*lines));

	for (size_t i = 0; i < sites->count; i++)
		lines[i] = (struct folded){ fold(&sites->sites[i], watch), sites->sites[i].hits };
	qsort(lines, sites->count, sizeof(*lines), by_stack);

	/* Sites that differ only in their offsets are one stack here. */
	for (size_t i = 0; i < sites->count; i++) {
		if (i + 1 < sites->count && !by_stack(&lines[i], &lines[i + 1]))
			lines[i + 1].hits += lines[i].hits;
		else
			fprintf(out, "%s %" PRIu64 "\n", lines[i].stack, lines[i].hits);
		free(lines[i].stack);
	}
	if (sites->unplaced)
		fprintf(out, "%s;[unplaced] %" PRIu64 "\n", watch, sites->unplaced);
	free(lines);
}
