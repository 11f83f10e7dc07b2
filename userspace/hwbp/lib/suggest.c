// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <sys/param.h>

#include "suggest.h"
#include "util.h"

#define LONGEST	127

static bool same_letter(char a, char b)
{
	return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps, ignoring case. UINT_MAX beyond @limit. */
static unsigned int edit_distance(const char *a, const char *b, unsigned int limit)
{
	const size_t len_a = strlen(a), len_b = strlen(b);
	unsigned int rows[3][LONGEST + 1];

	if (len_a > LONGEST || len_b > LONGEST || len_a > len_b + limit || len_b > len_a + limit)
		return UINT_MAX;

	for (size_t j = 0; j <= len_b; j++)
		rows[0][j] = j;
	for (size_t i = 1; i <= len_a; i++) {
		const unsigned int *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
		unsigned int *row = rows[i % 3];
		unsigned int least = i;

		row[0] = i;
		for (size_t j = 1; j <= len_b; j++) {
			row[j] = MIN(above[j], row[j - 1]) + 1;
			row[j] = MIN(row[j], above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
			if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
			    same_letter(a[i - 2], b[j - 1]))
				row[j] = MIN(row[j], two_above[j - 2] + 1);
			least = MIN(least, row[j]);
		}
		if (least > limit)
			return UINT_MAX;
	}
	return rows[len_a % 3][len_b] > limit ? UINT_MAX : rows[len_a % 3][len_b];
}

void suggest_offer(struct suggestions *list, const char *name)
{
	const unsigned int limit = list->count ? list->distance :
						 MIN(1 + strlen(list->typed) / 6, 3);
	const unsigned int distance = edit_distance(list->typed, name, limit);

	if (distance == UINT_MAX || !strcmp(name, list->typed))
		return;
	if (distance < list->distance)
		list->count = 0;
	list->distance = distance;

	for (size_t i = 0; i < list->count; i++) {
		if (!strcmp(list->names[i], name))
			return;
	}
	if (list->count < SUGGEST_MAX)
		list->names[list->count++] = name;
}

char *suggest_text(const struct suggestions *list)
{
	const char * const *name = list->names;

	switch (list->count) {
	case 0:
		return NULL;
	case 1:
		return xasprintf("did you mean %s?", name[0]);
	case 2:
		return xasprintf("did you mean %s or %s?", name[0], name[1]);
	default:
		return xasprintf("did you mean %s, %s or %s?", name[0], name[1], name[2]);
	}
}

void suggest_print(const struct suggestions *list)
{
	char *text = suggest_text(list);

	if (text)
		print_hint("%s", text);
	free(text);
}
