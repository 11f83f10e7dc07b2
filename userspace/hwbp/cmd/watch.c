// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../commands.h"
#include "../lib/debugfs.h"
#include "../lib/util.h"
#include "../view/objects.h"
#include "child.h"
#include "new_watch.h"
#include "stream.h"

/* After Ctrl-C, nobody wants to sit through a backlog on a serial console. */
#define BACKLOG_SECONDS		0.5
#define STATE_CHECK_SECONDS	0.5

struct session {
	const struct options *options;
	struct counters_list watches;	/* as they were when armed */
	struct child child;
	int control;			/* the watches last as long as it is open */
	struct stream stream;
};

/* Whether every watch has reached its limit, lost its object, or been deleted by someone else. */
static bool all_over(const struct counters_list *watches)
{
	bool over = true;

	for (size_t i = 0; i < watches->count && over; i++) {
		struct counters counters;

		if (counters_read_again(&counters, &watches->watches[i])) {
			over = counters_in_state(&counters, "done") ||
			       counters_in_state(&counters, "ended");
			counters_free(&counters);
		}
	}
	return over;
}

static void follow(struct session *session)
{
	double checked = now();

	while (!interrupted() && !session->child.ended && !ferror(stdout)) {
		await(session->stream.files, session->stream.count, &session->child);
		stream_pump(&session->stream);
		if (session->child.pid || now() - checked < STATE_CHECK_SECONDS)
			continue;
		if (all_over(&session->watches))
			return;
		checked = now();
	}
	if (interrupted())
		child_interrupt(&session->child);
}

/* Show the hits that the summaries count and the stream has not yet shown. */
static void catch_up(struct stream *stream, const struct summary *summaries, size_t count)
{
	const double start = now();
	uint64_t kept = 0;

	if (!stream->count)
		return;
	for (size_t i = 0; i < count; i++) {
		const struct record *record = &summaries[i].counters.record;

		if (strcmp(record_text(record, "record"), "count") != 0)
			kept += record_number(record, "kept") - record_number(record, "folded");
	}
	/* A busy target never lets the stream run dry. */
	while (stream_pump(stream) && stream->told < kept) {
		if (interrupted() && now() - start > BACKLOG_SECONDS)
			break;
	}

	if (stream->told < kept)
		print_warning("%" PRIu64 " more hits are only in the summary", kept - stream->told);
}

static void gather_bugs(struct stream *stream, struct summary *summary)
{
	if (stream_take_bugs(stream, summary->counters.name, &summary->bugs))
		summary->bugs_shown = summary->bugs.count;
	else if (counters_hunt_bugs(&summary->counters))
		bugs_read(&summary->bugs, summary->counters.dir);
}

static int summarise(struct session *session)
{
	const struct options *options = session->options;
	struct summary *summaries = xcalloc(session->watches.count, sizeof(*summaries));
	size_t count = 0;

	/* While they are armed: to disable a watch first would count as a gap. */
	for (size_t i = 0; i < session->watches.count; i++)
		count += summary_read(&summaries[count], &session->watches.watches[i]);
	catch_up(&session->stream, summaries, count);
	for (size_t i = 0; i < count; i++)
		gather_bugs(&session->stream, &summaries[i]);

	/* Reading DWARF takes a while, and others may be waiting for the slots. */
	stream_close(&session->stream);
	close(session->control);
	session->control = -1;

	for (size_t i = 0; i < count; i++) {
		if (options->format == FORMAT_TEXT && (i || session->stream.told || interrupted()))
			putchar('\n');
		summary_print(stdout, &summaries[i], options->format, options->depth);
		summary_free(&summaries[i]);
	}
	free(summaries);
	return count == session->watches.count ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* A command that failed may not have done what was to be watched, so that is our failure too. */
static int show_exit(const struct child *child, enum format format)
{
	if (!child->ended) {
		print_warning("%s (pid %d) is still running", child->argv[0], child->pid);
		return EXIT_SUCCESS;
	}
	if (format == FORMAT_JSON) {
		struct json *object = typed_object("exit");

		if (WIFEXITED(child->status))
			json_add_int(object, "status", WEXITSTATUS(child->status));
		else
			json_add_int(object, "signal", WTERMSIG(child->status));
		json_print(stdout, object);
	}
	if (!child->status || interrupted())
		return EXIT_SUCCESS;

	if (WIFEXITED(child->status))
		print_error("%s exited with status %d", child->argv[0], WEXITSTATUS(child->status));
	else
		print_error("%s was killed: %s", child->argv[0],
			    strsignal(WTERMSIG(child->status)));
	return EXIT_FAILURE;
}

static int run(struct session *session, struct new_watches *wanted)
{
	const enum format format = session->options->format;
	int status;

	catch_signals();
	if (new_watches_add(wanted, session->control, UNTIL_CLOSED, format,
			    format == FORMAT_JSON ? stdout : stderr, &session->watches))
		return EXIT_FAILURE;
	if (!session->options->quiet && format != FORMAT_FOLDED)
		stream_open(&session->stream, &session->watches);

	if (session->child.argv && child_start(&session->child, format != FORMAT_TEXT))
		return EXIT_FAILURE;
	follow(session);
	status = summarise(session);
	if (session->child.pid && show_exit(&session->child, format))
		return EXIT_FAILURE;
	return status;
}

static int watch(const struct options *options, void *command)
{
	struct session session = {
		.options = options,
		.child.argv = command,
		.stream = { .format = options->format, .depth = options->depth },
	};
	struct new_watches wanted;
	int status = new_watches_read(&wanted, options) ? EXIT_FAILURE : EXIT_SUCCESS;

	if (!status && !wanted.count)
		status = usage_error("watch", "no watch given");
	session.control = status || module_connect(MODULE_LOAD) ? -1 : control_open();

	if (!status)
		status = session.control < 0 ? EXIT_FAILURE : run(&session, &wanted);

	if (session.control >= 0)
		close(session.control);
	stream_close(&session.stream);
	counters_list_free(&session.watches);
	new_watches_free(&wanted);
	return status;
}

int cmd_watch(int argc, char **argv)
{
	static const struct usage usage = {
		.name = "watch",
		.arguments = "WATCH... [-- COMMAND [ARGUMENT]...]",
		.description = "Show hits as they come. On Ctrl-C or the command's end, show who\n"
			       "made them and remove the watches.\n\n" WATCH_HELP,
		.takes = TAKES(LIST) | TAKES(QUIET) | TAKES(DEPTH) | TAKES(JSON) | TAKES(FOLDED) |
			 TAKES_IMAGES,
	};
	int own = 1;

	while (own < argc && strcmp(argv[own], "--") != 0)
		own++;
	if (own == argc - 1)
		return usage_error(usage.name, "no command follows '--'");
	return run_with_options(&usage, own, argv, watch, own < argc ? argv + own + 1 : NULL);
}
