// SPDX-License-Identifier: GPL-2.0
/*
 *	hwbp: hit: watch=w cpu=0 ...
 *	hwbp:   pc=set+0x4
 *	hwbp:      caller+0x8
 *	hwbp:   allocated_by=make+0x10
 *	hwbp:      caller+0xc
 */
#include <string.h>

#include "../lib/text.h"
#include "../lib/util.h"
#include "action_log.h"

#define MODULE_PREFIX	"hwbp: "

char *action_log_end(struct action_log *log)
{
	if (!log->event)
		return NULL;
	fclose(log->event);
	log->event = NULL;
	return must(log->text);
}

/* The hit has no time of its own, but printk's follows it closely. */
static double printk_time(const char *line)
{
	const char *bracket = strchr(line, '[');

	if (!bracket || bracket[1 + strspn(bracket + 1, " 0123456789.")] != ']')
		return 0;
	return strtod(bracket + 1, NULL);
}

static void continue_hit(struct action_log *log, const char *text)
{
	if (strchr(text, '=')) {
		fprintf(log->event, " %s", text);
		log->joint = text_after(text, "pc=") ? " stack=" : ";";
	} else if (log->joint) {
		fprintf(log->event, "%s%s", log->joint, text);
		log->joint = ";";
	}
}

char *action_log_read(struct action_log *log, char *line)
{
	char *text = strstr(line, MODULE_PREFIX), *finished;

	if (!text)
		return NULL;
	text += strlen(MODULE_PREFIX);
	if (log->event && (*text == ' ' || text_after(text, "pc="))) {
		continue_hit(log, text_trim(text));
		return NULL;
	}

	finished = action_log_end(log);
	if (text_after(text, "hit: watch=")) {
		log->event = must(open_memstream(&log->text, &log->size));
		log->joint = NULL;
		fprintf(log->event, "%.6f %s", printk_time(line),
			text_trim(text + strlen("hit: ")));
	} else if (strstr(text, " came too fast to be printed")) {
		log->unprinted += strtoull(text, NULL, 10);
	}
	return finished;
}
