// SPDX-License-Identifier: GPL-2.0
/* Giving new watches to the module: all, or none. */
#include <errno.h>
#include <string.h>

#include "../lib/debugfs.h"
#include "../lib/text.h"
#include "../lib/util.h"
#include "../symbols/resolve.h"
#include "../view/objects.h"
#include "common/std_streams.h"
#include "fit.h"
#include "new_watch.h"

#define RENAMES_MAX	999

/* w1, w2... as the module names addresses; otherwise BASE, BASE-2, BASE-3... */
static void number_name(char name[HWBP_NAME_SIZE], const char *base, unsigned int number)
{
	const int room = HWBP_NAME_SIZE - 1 - snprintf(NULL, 0, "-%u", number);

	if (!*base)
		snprintf(name, HWBP_NAME_SIZE, "w%u", number);
	else if (number == 1)
		snprintf(name, HWBP_NAME_SIZE, "%s", base);
	else
		snprintf(name, HWBP_NAME_SIZE, "%.*s-%u", room, base, number);
}

/* Returns 0 or -errno, and leaves what it wrote in *@command. */
static int send_spec(const struct hwbp_spec *spec, int control, enum lifetime lifetime,
		     char **command)
{
	char *text = spec_text(spec);

	free(*command);
	*command = xasprintf("%s %s", lifetime == UNTIL_CLOSED ? "attach" : "add", text);
	free(text);
	return control_try(control, *command);
}

/* Another process may take a name between our look and our write. */
static int send_renaming(struct hwbp_spec *spec, int control, enum lifetime lifetime,
			 char **command)
{
	char *base = xstrdup(spec->name);
	int err = -EEXIST;

	for (unsigned int number = 1; err == -EEXIST && number <= RENAMES_MAX; number++) {
		number_name(spec->name, base, number);
		if (number == RENAMES_MAX || !watch_exists(spec->name))
			err = send_spec(spec, control, lifetime, command);
	}
	free(base);
	return err;
}

/*
 * No type marks a pointer from alloc_percpu(), but the module knows one by its value, and refuses
 * to follow it. If that is why it refused @command, make @spec a watch on every CPU's copy.
 */
static bool aim_at_percpu_copies(struct hwbp_spec *spec, const char *command)
{
	char *refusal = spec->nr_arrows && !spec->nr_elements ? logged_about(command) : NULL;
	char *opening = xasprintf("EINVAL: arrow %u would follow ", spec->nr_arrows), *rest = NULL;
	const char *value = refusal ? text_after(refusal, opening) : NULL;
	const unsigned long pointer = value ? strtoul(value, &rest, 16) : 0;
	const bool is_percpu = rest && text_after(rest, ", a per-CPU pointer");

	free(opening);
	free(refusal);
	if (!is_percpu)
		return false;

	spec->base = HWBP_BASE_PERCPU;
	spec->object = pointer;
	spec->offset = pointer + spec->arrows[spec->nr_arrows - 1];
	spec->module[0] = '\0';
	spec->symbol[0] = '\0';
	spec->nr_arrows = 0;
	spec->follow = HWBP_FOLLOW_LIVE;
	spec->until = (struct hwbp_function){};
	spec->until_arg = 0;
	return true;
}

static int send_watch(struct new_watch *watch, int control, enum lifetime lifetime)
{
	struct hwbp_spec *spec = &watch->spec;
	/* Adding a symbol twice is more likely a mistake than a wish for a second watch. */
	const bool may_rename = !watch->typed.spec.name[0] &&
				(lifetime == UNTIL_CLOSED || !spec->name[0]);
	char *command = NULL;
	int err;

	if (watch->extent.field_size > WATCH_LEN_MAX) {
		fit_refuse(watch);
		return -1;
	}

	err = may_rename ? send_renaming(spec, control, lifetime, &command) :
			   send_spec(spec, control, lifetime, &command);
	if (err == -EINVAL && aim_at_percpu_copies(spec, command))
		err = send_spec(spec, control, lifetime, &command);
	if (err)
		show_refusal(command, -err);
	free(command);

	if ((err == -ENOSPC && watch->extent.field_size) ||
	    (err == -EINVAL && watch->extent.field_size > HWBP_VALUE_MAX))
		fit_suggest(watch);
	if (err == -ENOENT)
		resolve_suggest(spec);
	return err;
}

static int add_watch(struct new_watch *watch, int control, enum lifetime lifetime,
		     struct counters_list *added)
{
	struct counters counters;
	char *text;

	if (send_watch(watch, control, lifetime))
		return new_watch_blame(watch);
	text = spec_text(&watch->spec);
	show_hint(text);
	free(text);

	if (!counters_read(&counters, watch->spec.name)) {
		print_error("'%s' was accepted, but no such watch appeared", watch->text);
		return -1;
	}
	counters.type = watch->extent.type;
	*APPEND(added->watches, added->count) = counters;
	return 0;
}

static int announce(const struct new_watches *watches, const struct counters_list *added,
		    enum format format, FILE *out)
{
	for (size_t i = 0; i < added->count; i++) {
		if (format == FORMAT_JSON)
			json_print(out, counters_object("watch", &added->watches[i]));
		else
			watch_print(out, &added->watches[i]);
		/* A misspelt module is no error: it is waited for. */
		if (counters_in_state(&added->watches[i], "pending"))
			resolve_suggest(&watches->items[i].spec);
	}
	return stdout_flush() ? -1 : 0;
}

static void take_back(struct counters_list *added, int control)
{
	for (size_t i = 0; i < added->count; i++) {
		char *command = xasprintf("del %s", added->watches[i].name);

		if (counters_watch_exists(&added->watches[i]))
			control_send(control, command);
		free(command);
	}
	counters_list_free(added);
}

int new_watches_add(struct new_watches *watches, int control, enum lifetime lifetime,
		    enum format format, FILE *out, struct counters_list *added)
{
	int err = 0;

	*added = (struct counters_list){};
	for (size_t i = 0; i < watches->count && !err; i++)
		err = add_watch(&watches->items[i], control, lifetime, added);
	err = err ?: announce(watches, added, format, out);
	if (err)
		take_back(added, control);
	return err;
}
