// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <unistd.h>

#include "../commands.h"
#include "../lib/debugfs.h"
#include "../lib/util.h"
#include "../view/objects.h"
#include "fit.h"
#include "request.h"

static int dry_run(const struct requests *requests, enum format format)
{
	for (size_t i = 0; i < requests->count; i++) {
		if (requests->items[i].field_size > WATCH_LEN_MAX) {
			print_error("%s is %" PRIu64 " bytes long: give a /LEN of at most %d",
				    requests->items[i].text, requests->items[i].field_size,
				    WATCH_LEN_MAX);
			return EXIT_FAILURE;
		}
	}

	for (size_t i = 0; i < requests->count; i++) {
		char *watch = request_format(&requests->items[i]);

		if (format == FORMAT_JSON) {
			struct json *object = typed_object("resolved");

			json_add_string(object, "typed", requests->items[i].text);
			json_add_string(object, "resolved", watch);
			json_print(stdout, object);
		} else {
			printf("add %s\n", watch);
		}
		free(watch);
	}
	return EXIT_SUCCESS;
}

static int add_all(struct requests *requests, enum format format)
{
	const int control = module_connect(MODULE_LOAD) ? -1 : control_open();
	struct counters_list armed;
	int err;

	if (control < 0)
		return EXIT_FAILURE;
	err = requests_arm(requests, control, UNTIL_DELETED, &armed);
	close(control);
	if (err)
		return EXIT_FAILURE;

	requests_announce(requests, &armed, format, stdout);
	counters_list_free(&armed);
	return EXIT_SUCCESS;
}

static int add(const struct options *options, void *unused)
{
	struct requests requests;
	int status = requests_read(&requests, "add", options);

	if (!status)
		status = options->dry_run ? dry_run(&requests, options->format) :
					    add_all(&requests, options->format);
	requests_free(&requests);
	return status;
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
