// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "checks.h"

/* `perf script -F ip` prints each sample as one address. Other lines are its complaints. */
static unsigned int count_samples(const char *output)
{
	unsigned int count = 0;

	for (const char *end; (end = strchr(output, '\n')); output = end + 1) {
		const char *digits = output + strspn(output, " ");
		size_t len = strspn(digits, "0123456789abcdef");

		if (digits + len + strspn(digits + len, " ") == end && strspn(digits, "0") < len)
			count++;
	}
	return count;
}

static void tool_failed(const struct tool_result *tool, const char *name, const char *remedy,
			struct verdict *verdict)
{
	char *said = xstrdup(tool->output + strspn(tool->output, "\n "));

	for (char *at = strchr(said, '\n'); at; at = strchr(at, '\n'))
		*at = at[1] ? ' ' : '\0';
	if (tool->timed_out)
		verdict_fault(verdict, "run it by hand; if it is only slow, use --timeout",
			      "%s did not finish in time", name);
	else
		verdict_fault(verdict, remedy, "%s failed: %s", name,
			      tool->error ? strerror(tool->error) : said);
	free(said);
}

static bool succeeded(const struct tool_result *tool)
{
	return !tool->error && !tool->timed_out && !tool->status;
}

void judge_coresight(const struct board *board, const union facts *facts, struct verdict *verdict)
{
	const struct coresight_facts *coresight = &facts->coresight;
	const struct tool_result *decode = &coresight->decode;

	if (!coresight->has_pmu)
		verdict_skip(verdict, "there is no cs_etm PMU");
	else if (coresight->scratch_error)
		verdict_skip(verdict, "no directory could be made in TMPDIR: %s",
			     strerror(coresight->scratch_error));
	else if (coresight->record.error == ENOENT)
		verdict_skip(verdict, "there is no perf in PATH");
	else if (!succeeded(&coresight->record))
		tool_failed(&coresight->record, "perf record --kcore -e cs_etm//k",
			    "it needs a CoreSight sink, /proc/kcore, and a boot without kprobes",
			    verdict);
	/* A long trace need not be decoded to its end. */
	else if (count_samples(decode->output) && (succeeded(decode) || decode->timed_out))
		verdict_summary(verdict, "a kernel trace made with --kcore decodes to samples");
	else if (!succeeded(decode))
		tool_failed(decode, "perf script", "use a perf that was built with OpenCSD",
			    verdict);
	else
		verdict_fault(verdict, "use a newer perf with OpenCSD, or record without --kcore",
			      "a trace made with --kcore decodes to no samples, as when perf mishandles its second dummy event");
}
