// SPDX-License-Identifier: GPL-2.0
/* To print and parse /proc/kallsyms takes ten times as long as all else that an add does. */
#include <string.h>
#include <unistd.h>

#include "../lib/debugfs.h"
#include "../lib/util.h"
#include "running.h"

#define END_OF_ANSWER	"# end\n"

struct answer {
	char *name;
	struct symtab table;
	struct answer *next;
};

/* The command may be one that needs no module, so module_connect() must not get to complain. */
static bool can_ask_module(void)
{
	const char *root = module_is_loaded() ? debugfs_root() : NULL;
	char *path = root ? xasprintf("%s/hwbp/whatis", root) : NULL;
	const bool can = path && !access(path, R_OK | W_OK) && !module_connect(MODULE_LOADED);

	free(path);
	return can;
}

/* NULL if the module does not give the whole answer. */
static char *ask_module(const char *name)
{
	char *query = xasprintf("symbol:%s", name), *text = NULL;

	if (can_ask_module() && !module_query("whatis", query, &text) &&
	    !strstr(text, END_OF_ANSWER)) {
		free(text);
		text = NULL;
	}
	free(query);
	return text;
}

const struct symtab *kallsyms_of(const char *name)
{
	static struct answer *answers;
	static bool gave_up;
	struct answer *answer;
	char *text;

	for (answer = answers; answer; answer = answer->next) {
		if (!strcmp(answer->name, name))
			return &answer->table;
	}
	text = gave_up ? NULL : ask_module(name);
	gave_up = !text;
	if (gave_up)
		return kallsyms();

	answer = xcalloc(1, sizeof(*answer));
	*answer = (struct answer){ .name = xstrdup(name), .next = answers };
	symtab_parse(&answer->table, text);
	answers = answer;
	return &answer->table;
}
