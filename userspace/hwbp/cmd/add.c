// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#include "../commands.h"
#include "../lib/debugfs.h"
#include "../lib/util.h"
#include "../view/objects.h"
#include "new_watch.h"

static int dry_run(const struct new_watches *watches, enum format format)
{
	for (size_t i = 0; i < watches->count; i++) {
		const struct new_watch *watch = &watches->items[i];

		if (watch->extent.field_size > WATCH_LEN_MAX) {
			print_error("%s is %" PRIu64 " bytes long: give a /LEN of at most %u",
				    watch->text, watch->extent.field_size, WATCH_LEN_MAX);
			return new_watch_blame(watch);
		}
	}

	for (size_t i = 0; i < watches->count; i++) {
		char *resolved = spec_text(&watches->items[i].spec);

		if (format == FORMAT_JSON) {
			struct json *object = typed_object("resolved");

			json_add_string(object, "typed", watches->items[i].text);
			json_add_string(object, "resolved", resolved);
			json_print(stdout, object);
		} else {
			printf("add %s\n", resolved);
		}
		free(resolved);
	}
	return 0;
}

static int add_all(struct new_watches *watches, enum format format)
{
	const int control = module_connect(MODULE_LOAD) ? -1 : control_open();
	struct counters_list added;
	int err;

	if (control < 0)
		return -1;
	/* To die of a closed pipe would be to fail and leave the watches. */
	signal(SIGPIPE, SIG_IGN);
	err = new_watches_add(watches, control, UNTIL_DELETED, format, stdout, &added);
	counters_list_free(&added);
	close(control);
	return err;
}

static int add(const struct options *options, void *unused)
{
	struct new_watches watches;
	int err;

	if (!options->argument_count && !options->file_count)
		return usage_error("add", "no watch given");

	err = new_watches_read(&watches, options);
	/* That is what `control` shows when there are none. */
	if (!err && !watches.count)
		print_warning("the list holds no watch");
	else if (!err && options->dry_run)
		err = dry_run(&watches, options->format);
	else if (!err)
		err = add_all(&watches, options->format);
	new_watches_free(&watches);
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}

int cmd_add(int argc, char **argv)
{
	static const struct usage usage = {
		.name = "add",
		.arguments = "WATCH...",
		.description = "Arm watches and leave them. If one is refused, none stays.\n"
			       "'hwbp report' shows what they have seen.\n\n" WATCH_HELP,
		.takes = TAKES(LIST) | TAKES(DRY_RUN) | TAKES(JSON) | TAKES_IMAGES,
	};

	return run_with_options(&usage, argc, argv, add, NULL);
}
