// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel finds only whole names quickly, and to go through all its symbols takes 100 million
 * instructions. But it has an index of them by name, in which f.cold and f.isra.0 follow f. Recent
 * kernels with KALLSYMS_ALL name that index and the other tables. scripts/kallsyms.c makes them.
 */
#include "symbol.h"

#define MARKER_STEP	256	/* kallsyms_markers has the place of one name in so many */
#define SEQ_BYTES	3

#define kallsyms_table(name) ((const void *)hwbp_kernel_symbol_once("kallsyms_" name))

struct tables {
	const u8 *seqs_of_names, *names;
	const unsigned int *markers, *count;
	const char *token_table;
	const u16 *token_index;
};

static bool find_tables(struct tables *t)
{
	t->seqs_of_names = IS_ENABLED(CONFIG_KALLSYMS_ALL) ? kallsyms_table("seqs_of_names") : NULL;
	if (!t->seqs_of_names)
		return false;
	t->names = kallsyms_table("names");
	t->markers = kallsyms_table("markers");
	t->count = kallsyms_table("num_syms");
	t->token_table = kallsyms_table("token_table");
	t->token_index = kallsyms_table("token_index");
	return t->names && t->markers && t->count && t->token_table && t->token_index;
}

bool hwbp_symbols_are_sorted(void)
{
	return find_tables(&(struct tables) {});
}

/* An entry is a number of tokens, in one or two bytes, and then the tokens. */
static unsigned int take_length(const u8 **entry)
{
	const unsigned int low = *(*entry)++;

	return low & 0x80 ? (low & 0x7f) | *(*entry)++ << 7 : low;
}

/* The name that has this @rank in the index. In @buf, the letter of its type comes before it. */
static const char *name_at(const struct tables *t, unsigned int rank, char buf[KSYM_NAME_LEN + 1])
{
	const u8 *seq = t->seqs_of_names + SEQ_BYTES * rank;
	const unsigned int number = seq[0] << 16 | seq[1] << 8 | seq[2];
	const u8 *entry = t->names + t->markers[number / MARKER_STEP];
	unsigned int i, tokens = take_length(&entry);

	for (i = 0; i < number % MARKER_STEP; i++) {
		entry += tokens;
		tokens = take_length(&entry);
	}
	buf[0] = '\0';
	for (i = 0; i < tokens; i++)
		strlcat(buf, t->token_table + t->token_index[entry[i]], KSYM_NAME_LEN + 1);
	return buf + 1;
}

static noinline_for_stack bool repeats_name(const struct tables *t, unsigned int rank,
					    const char *name)
{
	char buf[KSYM_NAME_LEN + 1];

	return rank && !strcmp(name_at(t, rank - 1, buf), name);
}

static void visit_stem(const struct tables *t, const char *stem, size_t len, hwbp_symbol_fn fn,
		       void *data)
{
	unsigned int rank = 0, end = *t->count;
	char buf[KSYM_NAME_LEN + 1];

	while (rank < end) {
		const unsigned int middle = rank + (end - rank) / 2;

		if (strncmp(name_at(t, middle, buf), stem, len) < 0)
			rank = middle + 1;
		else
			end = middle;
	}
	for (; rank < *t->count; rank++) {
		const char *name = name_at(t, rank, buf);

		if (strncmp(name, stem, len) || name[len] > '.')
			return;
		/* The kernel's own search gives all the addresses of a name. */
		if ((!name[len] || name[len] == '.') && !repeats_name(t, rank, name))
			hwbp_kernel_symbols_each(name, fn, data);
	}
}

void hwbp_kernel_symbols_of_stems(const char *stems, hwbp_symbol_fn fn, void *data)
{
	struct tables tables;

	if (!find_tables(&tables))
		return hwbp_kernel_symbols_each(NULL, fn, data);
	for (; *stems; stems = hwbp_next_stem(stems)) {
		if (stems[strcspn(stems, ":+")] == ':')
			stems = strchr(stems, ':') + 1;
		visit_stem(&tables, stems, strcspn(stems, "+"), fn, data);
	}
}
