// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <strings.h>

#include "../lib/debugfs.h"
#include "../lib/file.h"
#include "../lib/text.h"
#include "../lib/util.h"
#include "../symbols/resolve.h"
#include "../view/objects.h"
#include "fit.h"
#include "request.h"

#define RENAMES_MAX	999

/* What `control` shows can be used as a list. */
static char *skip_verb(char *line)
{
	if (!strncasecmp(line, "add", 3) && (line[3] == ' ' || line[3] == '\t'))
		return text_trim(line + 3);
	return line;
}

static int read_list(struct requests *requests, const char *path)
{
	char *text = file_read_text(path);
	char *cursor = text, *line;

	if (!text)
		return -1;
	for (size_t number = 1; (line = text_next_line(&cursor)); number++) {
		line = text_trim(line);
		if (*line && *line != '#')
			*APPEND(requests->items, requests->count) = (struct request){
				.text = xstrdup(skip_verb(line)),
				.origin = xasprintf("%s:%zu", path, number),
			};
	}
	free(text);
	return 0;
}

static int blame(const struct request *request)
{
	if (request->origin)
		print_hint("in %s: %s", request->origin, request->text);
	return -1;
}

static int prepare(struct request *request)
{
	if (strpbrk(request->text, "\r\n")) {
		print_error("'%s' is more than one line", request->text);
		return -1;
	}
	request->understood = expression_parse(request->text, &request->expression);
	if (!request->understood)
		return 0;

	request->name = expression_option(&request->expression, "name");
	request->named = request->name;
	if (!request->named)
		request->name = expression_name(&request->expression);
	return resolve(&request->expression, &request->field_size) ? blame(request) : 0;
}

int requests_read(struct requests *requests, const char *command, const struct options *options)
{
	*requests = (struct requests){};
	for (size_t i = 0; i < options->argument_count; i++)
		APPEND(requests->items, requests->count)->text = xstrdup(options->arguments[i]);
	for (size_t i = 0; i < options->file_count; i++) {
		if (read_list(requests, options->files[i]))
			return EXIT_FAILURE;
	}
	if (!requests->count)
		return usage_error(command, "no watch given");

	for (size_t i = 0; i < requests->count; i++) {
		if (prepare(&requests->items[i]))
			return EXIT_FAILURE;
	}
	return EXIT_SUCCESS;
}

void requests_free(struct requests *requests)
{
	for (size_t i = 0; i < requests->count; i++) {
		expression_free(&requests->items[i].expression);
		free(requests->items[i].text);
		free(requests->items[i].origin);
		free(requests->items[i].name);
	}
	free(requests->items);
}

char *request_format(const struct request *request)
{
	if (!request->understood)
		return xstrdup(request->text);
	return expression_format(&request->expression, request->named ? NULL : request->name);
}

/* w1, w2... as the module names addresses; otherwise BASE, BASE-2, BASE-3... */
static char *numbered_name(const char *base, unsigned int number)
{
	const int room = WATCH_NAME_MAX - snprintf(NULL, 0, "-%u", number);

	if (!base)
		return xasprintf("w%u", number);
	if (number == 1)
		return xstrdup(base);
	return xasprintf("%.*s-%u", room, base, number);
}

/* Returns 0 or -errno, and leaves what it wrote in *@command. */
static int send_request(const struct request *request, int control, enum lifetime lifetime,
			char **command)
{
	char *watch = request_format(request);

	free(*command);
	*command = xasprintf("%s %s", lifetime == UNTIL_CLOSED ? "attach" : "add", watch);
	free(watch);
	return control_try(control, *command);
}

/* Another process may take a name between our look and our write. */
static int send_renaming(struct request *request, int control, enum lifetime lifetime,
			 char **command)
{
	char *base = request->name;
	int err = -EEXIST;

	request->name = NULL;
	for (unsigned int number = 1; err == -EEXIST && number <= RENAMES_MAX; number++) {
		free(request->name);
		request->name = numbered_name(base, number);
		if (number == RENAMES_MAX || !watch_exists(request->name))
			err = send_request(request, control, lifetime, command);
	}
	free(base);
	return err;
}

static int arm(struct request *request, int control, enum lifetime lifetime)
{
	/* Adding a symbol twice is more likely a mistake than a wish for a second watch. */
	const bool may_rename = request->understood && !request->named &&
				(lifetime == UNTIL_CLOSED || !request->name);
	char *command = NULL;
	int err;

	if (request->field_size > WATCH_LEN_MAX) {
		fit_refuse(request);
		return blame(request);
	}

	err = may_rename ? send_renaming(request, control, lifetime, &command) :
			   send_request(request, control, lifetime, &command);
	if (err)
		show_refusal(command, -err);
	free(command);

	if (err == -ENOSPC && request->field_size)
		fit_suggest(request);
	if (err == -ENOENT && request->understood)
		resolve_suggest(&request->expression);
	return err ? blame(request) : 0;
}

static void disarm(const struct counters_list *armed, int control)
{
	for (size_t i = 0; i < armed->count; i++) {
		char *command = xasprintf("del %s", armed->watches[i].name);

		control_send(control, command);
		free(command);
	}
}

static int read_back(const struct request *request, struct counters_list *armed)
{
	struct counters counters;

	if (!request->name || !counters_read(&counters, request->name)) {
		print_error("'%s' was accepted, but no such watch appeared", request->text);
		return -1;
	}
	*APPEND(armed->watches, armed->count) = counters;
	return 0;
}

int requests_arm(struct requests *requests, int control, enum lifetime lifetime,
		 struct counters_list *armed)
{
	*armed = (struct counters_list){};
	for (size_t i = 0; i < requests->count; i++) {
		struct request *request = &requests->items[i];

		if (arm(request, control, lifetime) || read_back(request, armed)) {
			disarm(armed, control);
			counters_list_free(armed);
			return -1;
		}
	}
	return 0;
}

void requests_announce(const struct requests *requests, const struct counters_list *armed,
		       enum format format, FILE *out)
{
	for (size_t i = 0; i < armed->count; i++) {
		if (format == FORMAT_JSON)
			json_print(out, counters_object("watch", &armed->watches[i]));
		else
			watch_print(out, &armed->watches[i]);
		fflush(out);
		/* A misspelt module is no error: it is waited for. */
		if (counters_in_state(&armed->watches[i], "pending"))
			resolve_suggest(&requests->items[i].expression);
	}
}
