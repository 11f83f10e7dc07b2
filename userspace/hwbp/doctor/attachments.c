// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>
#include <sys/klog.h>

#include "attachments.h"
#include "lib/debugfs.h"
#include "lib/file.h"
#include "lib/text.h"
#include "lib/util.h"

/* The C library has no names for these actions of syslog(2). */
#define SYSLOG_READ_ALL		3
#define SYSLOG_SIZE_BUFFER	10

static char *read_file(const char *path)
{
	return file_read(path, NULL);
}

static char *read_module(const char *name)
{
	const char *root = debugfs_root();
	char *path, *text;

	if (!root)
		return NULL;
	path = xasprintf("%s/hwbp/%s", root, name);
	text = read_file(path);
	free(path);
	return text;
}

static char *read_log(const char *unused)
{
	int size = klogctl(SYSLOG_SIZE_BUFFER, NULL, 0);
	char *text;

	if (size < 0)
		return NULL;
	text = xcalloc(size + 1, 1);
	if (klogctl(SYSLOG_READ_ALL, text, size) >= 0)
		return text;
	free(text);
	return NULL;
}

static const struct attachment {
	const char *name;
	char *(*read)(const char *name);	/* to be freed; or NULL, with errno set */
	const char *lines;			/* an extended regex for those that matter */
} attachments[] = {
	{ "/proc/version", read_file, "." },
	{ "/proc/cmdline", read_file, "." },
	{ "/proc/sys/kernel/tainted", read_file, "." },
	{ "/sys/firmware/devicetree/base/model", read_file, "." },
	{ "/proc/cpuinfo", read_file, "^(processor|Features|CPU |model name|cpu[[:space:]]+:)" },
	{ "/sys/devices/system/cpu/cpuidle/current_driver", read_file, "." },
	{ "/sys/module/hwbp/version", read_file, "." },
	{ "guard", read_module, "." },
	{ "slots", read_module, "." },
	{ "stats", read_module, "." },
	{ "error_log", read_module, "." },
	{ "dmesg", read_log,
	  "hwbp|hw-breakpoint|CPU features:|started at EL|kasan|KernelAddressSanitizer|kvm \\[" },
};

static void print_attachment(const struct attachment *attachment)
{
	char *text = attachment->read(attachment->name), *cursor = text, *line;
	regex_t lines;

	if (!text) {
		printf("# --- %s: %s\n", attachment->name, strerror(errno));
		return;
	}
	printf("# --- %s\n", attachment->name);
	regcomp(&lines, attachment->lines, REG_EXTENDED | REG_NOSUB);
	while ((line = text_next_line(&cursor))) {
		if (regexec(&lines, line, 0, NULL, 0))
			continue;
		for (char *tab = strchr(line, '\t'); tab; tab = strchr(tab, '\t'))
			*tab = ' ';
		fputs("# ", stdout);
		text_print(stdout, line);
		putchar('\n');
	}
	regfree(&lines);
	free(text);
}

void attachments_print(void)
{
	printf("# --- hwbp %s\n", HWBP_VERSION);
	for (size_t i = 0; i < ARRAY_SIZE(attachments); i++)
		print_attachment(&attachments[i]);
}
