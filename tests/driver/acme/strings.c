// SPDX-License-Identifier: GPL-2.0
/* Rightful uses of objects of every small size, by code that reads more than it was asked to. */
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/stringhash.h>

#include <net/checksum.h>

#include "acme.h"

static bool use_string(const char *text, size_t len, char *copy)
{
	OPTIMIZER_HIDE_VAR(text);
	return strlen(text) == len && strnlen(text, len + 64) == len &&
	       strscpy(copy, text, len + 1) == len && !strcmp(text, copy) &&
	       !strncmp(copy, text, len + 64) && !memcmp(text, copy, len) && !strchr(text, '!') &&
	       !strrchr(text, '!') && !memchr(text, '!', len) &&
	       full_name_hash(NULL, text, len) == hashlen_hash(hashlen_string(NULL, copy)) &&
	       csum_fold(csum_partial(text, len, 0)) == csum_fold(csum_partial(copy, len, 0));
}

int acme_use_strings(unsigned int count)
{
	unsigned int size, skip;
	bool good = true;

	for (size = 1; size <= count && good; size++) {
		char *text = kmalloc(size, GFP_KERNEL), *copy = kmalloc(size, GFP_KERNEL);

		good = text && copy;
		OPTIMIZER_HIDE_VAR(text);
		if (good) {
			/* It may use all that it is told of. */
			memset(text, 'a', ksize(text));
			text[size - 1] = '\0';
		}
		for (skip = 0; good && skip < min(size, 16U); skip++)
			good = use_string(text + skip, size - 1 - skip, copy);
		kfree(copy);
		kfree(text);
	}
	return good ? 0 : -EIO;
}
