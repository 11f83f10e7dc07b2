// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "../data/balance.h"
#include "../lib/colour.h"
#include "../lib/util.h"
#include "balance.h"
#include "calltree.h"
#include "objects.h"

#define PATH_DEPTH	3

/* The index in @site of the innermost function that all of @path share. */
static size_t fork_of(const struct path *path, const struct site *site)
{
	return site->depth - path->shared;
}

static void print_net(FILE *out, int indent, int64_t net, bool is_unknown)
{
	if (is_unknown)
		fprintf(out, "%*s  ", indent, "?");
	else
		fprintf(out, net ? "%+*" PRId64 "  " : "%*" PRId64 "  ", indent, net);
}

/* From the access to the call in the shared function, whose line is the one to look at. */
static void print_site(FILE *out, const struct path *path, const struct site *site)
{
	const size_t last = fork_of(path, site) - !path->shared;

	print_net(out, 16, site->net, site->net_is_unknown);
	for (size_t i = 0; i < last; i++)
		fprintf(out, "%s < ", frame_name(&site->frames[i]));
	fputs(site->frames[last].text, out);
	source_print(out, &site->frames[last].source, false);
	fputc('\n', out);
}

static void print_path(FILE *out, const struct path *path, size_t depth)
{
	const struct site *first = path->sites[0];
	const size_t fork = fork_of(path, first);

	fputc('\n', out);
	print_net(out, 8, path->net, path->is_unknown);
	colour_printf(out, path->adds_up ? COLOUR_OFF : COLOUR_RED, "%s",
		      path->shared ? frame_name(&first->frames[fork]) : "(no caller in common)");
	for (size_t i = 1; i < path->shared && i < depth; i++)
		fprintf(out, " < %s", frame_name(&first->frames[fork + i]));
	fputc('\n', out);
	for (size_t i = 0; i < path->count; i++)
		print_site(out, path, path->sites[i]);
}

void balance_print(FILE *out, const struct sites *sites, size_t depth)
{
	struct balance balance;

	balance_find(&balance, sites);
	if (!balance.count)
		fputs("no write has been kept\n", out);
	else
		fprintf(out, "net change: %+" PRId64 "%s\n", balance.net,
			balance.is_whole ? "" : ", without hits whose value or site is unknown");

	for (size_t i = 0; i < balance.count; i++) {
		const struct path *path = &balance.paths[i];

		if (!i || path->adds_up != path[-1].adds_up)
			fprintf(out, "\npaths that %sadd up:\n", path->adds_up ? "" : "do not ");
		print_path(out, path, depth ?: PATH_DEPTH);
	}
	balance_free(&balance);
}

static void fill_path_site(struct json *object, const void *item)
{
	object_add_site(object, *(const struct site * const *)item);
}

static void fill_path(struct json *object, const void *item)
{
	const struct path *path = item;
	const struct site *first = path->sites[0];
	struct json *array;

	if (path->is_unknown)
		json_add_string(object, "net", NULL);
	else
		json_add_int(object, "net", path->net);
	json_add_bool(object, "adds_up", path->adds_up);
	array = json_add_array(object, "callers");
	for (size_t i = fork_of(path, first); i < first->depth; i++)
		json_add_string(array, NULL, frame_name(&first->frames[i]));
	json_add_each(object, "sites", path->sites, path->count, sizeof(void *), fill_path_site);
}

void balance_print_json(FILE *out, struct json *object, const struct sites *sites)
{
	struct balance balance;

	balance_find(&balance, sites);
	json_add_int(object, "net", balance.net);
	json_add_bool(object, "whole", balance.is_whole);
	json_add_each(object, "paths", balance.paths, balance.count, sizeof(*balance.paths),
		      fill_path);
	json_print(out, object);
	balance_free(&balance);
}
