// SPDX-License-Identifier: GPL-2.0
#include <regex.h>
#include <string.h>
#include <sys/klog.h>
#include <sys/param.h>
#include <sys/utsname.h>

#include "file.h"
#include "log.h"
#include "util.h"

#define GAP				"[\n ]"
#define SYSLOG_ACTION_READ_ALL		3
#define SYSLOG_ACTION_SIZE_BUFFER	10

/* A serial line adds NULs and noise at a reset, and a terminal program a CR or two to each line. */
void log_clean(char *text, size_t size)
{
	char *to = text;

	text[size] = '\0';
	for (const char *from = text; from < text + size; from++) {
		const bool in_line = to > text && to[-1] != '\n';

		if (*from == '\033' && from[1] == '[')
			from += 2 + strspn(from + 2, "0123456789;:?");
		else if ((*from == '\n' || *from == '\r') && in_line)
			*to++ = '\n';
		else if (*from == '\t' || !strncmp(from, "\xc2\xa0", 2))
			*to++ = ' ';
		else if (*from >= ' ' && *from <= '~')
			*to++ = *from;
	}
	*to = '\0';
}

char *log_read(const char *path)
{
	size_t size;
	char *text = file_read_saved(path, &size);

	if (text)
		log_clean(text, size);
	return text;
}

/* To be freed. */
static char *with_line_breaks(const char *pattern)
{
	char *wider = xcalloc(strlen(pattern) + 1, strlen(GAP));

	for (char *to = wider; *pattern; pattern++) {
		if (*pattern == ' ')
			to = stpcpy(to, GAP);
		else
			*to++ = *pattern;
	}
	return wider;
}

bool log_find(const char *text, const char *pattern, struct log_match *match)
{
	char *wider = with_line_breaks(pattern);
	regmatch_t groups[LOG_GROUPS];
	regex_t regex;
	bool found;

	if (regcomp(&regex, wider, REG_EXTENDED | REG_NEWLINE))
		must(NULL);
	found = !regexec(&regex, text, LOG_GROUPS, groups, 0);
	regfree(&regex);
	free(wider);
	if (!found)
		return false;

	*match = (struct log_match){ text + groups[0].rm_so, text + groups[0].rm_eo, {} };
	for (size_t i = 0; i < LOG_GROUPS; i++) {
		const size_t len = groups[i].rm_eo - groups[i].rm_so;

		if (len && len < sizeof(match->group[i]))
			memcpy(match->group[i], text + groups[i].rm_so, len);
	}
	return true;
}

bool log_is_of_other_kernel(const char *text)
{
	struct utsname running = {};
	bool is_other = false;
	char *release;

	uname(&running);
	release = xasprintf(" %s #", running.release);
	for (const char *task = text; !is_other && (task = strstr(task, " Comm: ")); task++)
		is_other = !memmem(task, strcspn(task, "\n"), release, strlen(release));
	free(release);
	return is_other;
}

char *log_of_this_boot(void)
{
	/* The ring does not hold the prefixes that reading adds. */
	const int size = 4 * MAX(klogctl(SYSLOG_ACTION_SIZE_BUFFER, NULL, 0), 0);
	char *text = xcalloc(size + 1, 1);

	klogctl(SYSLOG_ACTION_READ_ALL, text, size);
	return text;
}
