// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "../lib/file.h"
#include "../lib/suggest.h"
#include "../lib/text.h"
#include "../lib/util.h"
#include "iomem.h"

#define PREFIX		"phys:"
#define SYMBOL_CHARS	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_."

struct resource {
	uint64_t first, last;
	const char *name;
};

/* "  09000000-09000fff : 9000000.pl011 pl011@9000000" */
static bool parse_resource(char *line, struct resource *resource)
{
	char *first = text_trim(strsep(&line, "-"));
	char *last = line ? strsep(&line, " ") : NULL;

	resource->name = line ? text_after(line, ": ") : NULL;
	return resource->name && parse_u64(first, 16, &resource->first) &&
	       parse_u64(last, 16, &resource->last);
}

/* A name may have several words, and any one of them will do. */
static bool goes_by(const char *whole, const char *name)
{
	for (const char *at = whole; (at = strstr(at, name)); at++) {
		if ((at == whole || at[-1] == ' ') && strchr(" ", at[strlen(name)]))
			return true;
	}
	return false;
}

/* Returns how many different ranges go by @name, and one of them. @table is cut up. */
static size_t find_resource(char *table, const char *name, struct resource *found,
			    struct suggestions *close)
{
	struct resource resource;
	size_t count = 0;

	for (char *line; (line = text_next_line(&table));) {
		if (!parse_resource(line, &resource))
			continue;
		suggest_offer(close, resource.name);
		if (!goes_by(resource.name, name) ||
		    (count && resource.first == found->first && resource.last == found->last))
			continue;
		*found = resource;
		count++;
	}
	return count;
}

/* A colon is a part of it, as in a PCI address, unless the access follows. */
static size_t name_length(const char *name)
{
	size_t len = strcspn(name, "+/,:# \t");

	while (name[len] == ':' && isxdigit((unsigned char)name[len + 1]))
		len += 1 + strcspn(name + len + 1, "+/,:# \t");
	return len;
}

static char *replace_name(const char *line, const char *start, size_t len,
			  const struct resource *resource)
{
	const char *rest = start + len;
	const int before = (int)(start - line);

	if (*rest == '+' && strtoull(rest + 1, NULL, strncasecmp(rest, "+0x", 3) ? 10 : 16) >
			    resource->last - resource->first) {
		print_error("the offset is beyond the %" PRIu64 " bytes of %.*s",
			    resource->last - resource->first + 1, (int)len, start);
		return NULL;
	}
	if (*rest == '+' || *rest == '/')
		return xasprintf("%.*s0x%" PRIx64 "%s", before, line, resource->first, rest);
	return xasprintf("%.*s0x%" PRIx64 "/%" PRIu64 "%s", before, line, resource->first,
			 resource->last - resource->first + 1, rest);
}

static char *expand_name(const char *line, const char *start, char *table)
{
	const size_t len = name_length(start);
	char *name = xstrndup(start, len), *expanded = NULL;
	struct suggestions close = { .typed = name };
	struct resource resource = {};
	const size_t count = find_resource(table, name, &resource, &close);

	if (count && !resource.last) {
		print_error("/proc/iomem shows its addresses only to root");
	} else if (count == 1) {
		expanded = replace_name(line, start, len, &resource);
	} else if (count) {
		print_error("%zu resources in /proc/iomem are called %s", count, name);
		print_hint("give the address, as in phys:0x%" PRIx64, resource.first);
	} else if (!isdigit((unsigned char)*name) && strspn(name, SYMBOL_CHARS) == len) {
		print_warning("/proc/iomem has no %s, so phys is taken for a module's name", name);
		suggest_print(&close);
		expanded = xstrdup(line);
	} else {
		print_error("/proc/iomem has no %s", name);
		suggest_print(&close);
		print_hint("an address starts with 0x");
	}
	free(name);
	return expanded;
}

char *iomem_expand(const char *line)
{
	const char *prefix = strcasestr(line, PREFIX), *start;
	char *table, *expanded;

	if (!prefix || (prefix > line && !strchr(" \t@:", prefix[-1])) ||
	    memchr(line, '#', prefix - line))
		return xstrdup(line);
	start = prefix + strlen(PREFIX);
	/* It may be a symbol of this name, with its access. */
	if (strspn(start, "rwxRWX") == name_length(start) || !strncasecmp(start, "0x", 2))
		return xstrdup(line);

	table = file_read("/proc/iomem", NULL);
	if (!table) {
		print_error("cannot read /proc/iomem: %s", strerror(errno));
		return NULL;
	}
	expanded = expand_name(line, start, table);
	free(table);
	return expanded;
}

char *iomem_name_at(uint64_t phys, uint64_t *offset)
{
	char *table = file_read("/proc/iomem", NULL), *cursor = table, *line, *name;
	struct resource resource, found = {};

	while (table && (line = text_next_line(&cursor))) {
		if (parse_resource(line, &resource) && resource.first <= phys &&
		    phys <= resource.last && resource.last)
			found = resource;
	}
	*offset = phys - found.first;
	name = found.name ? xstrdup(found.name) : NULL;
	free(table);
	return name;
}
