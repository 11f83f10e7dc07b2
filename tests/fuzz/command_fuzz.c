// SPDX-License-Identifier: GPL-2.0
/* Any bytes written to `control` are refused in printable words, or read as what is shown back. */
#include <stdlib.h>

#include "tests/unit/parser.h"

int LLVMFuzzerTestOneInput(const char *text, size_t size);

int LLVMFuzzerTestOneInput(const char *text, size_t size)
{
	size_t offset, len;
	const char *flaw;
	bool accepted;

	for (offset = 0; offset < size; offset += len + 1) {
		len = hwbp_line_len(text + offset, size - offset);
		flaw = line_flaw(text + offset, len, &accepted);
		if (flaw) {
			fprintf(stderr, "%s\n", flaw);
			abort();
		}
	}
	return 0;
}
