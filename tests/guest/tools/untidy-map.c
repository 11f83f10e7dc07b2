// SPDX-License-Identifier: GPL-2.0
/*
 * Turn /proc/kallsyms into the System.map of a kernel that KASLR has moved, and save it untidily:
 * a byte-order mark, upper case, tabs, CRLF, blank lines and no final newline.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SLIDE	0x200000

int main(void)
{
	char line[1024];

	fputs("\xef\xbb\xbf", stdout);
	while (fgets(line, sizeof(line), stdin)) {
		char *rest;
		const unsigned long long address = strtoull(line, &rest, 16);

		if (strchr(rest, '['))
			continue;
		rest[strcspn(rest, "\n")] = '\0';
		printf("\r\n\r\n%llX\t%s", address < SLIDE ? address : address - SLIDE, rest + 1);
	}
	return fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
