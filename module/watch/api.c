// SPDX-License-Identifier: GPL-2.0
/* Watches from module parameters, and the exported API. */
#include <linux/hwbp.h>
#include "kernel/alloc.h"
#include "record/error_log.h"
#include "watches.h"

struct hwbp_watch *hwbp_watch_parse_and_add(const char *text, enum hwbp_owner_type owner_type)
{
	/* Under the commands lock. */
	static struct hwbp_refusal why;
	static struct hwbp_spec spec;
	struct hwbp_watch *watch;
	int ret;

	guard(hwbp_commands)();
	ret = hwbp_spec_parse(text, 0, &spec, &why);
	watch = ret ? ERR_PTR(ret) : hwbp_watches_add(&spec, owner_type, NULL, &why);
	if (IS_ERR(watch))
		hwbp_error_log(HWBP_LOG_ALOUD, text, &why);
	return watch;
}

struct hwbp_watch *hwbp_watch_add_text(const char *text)
{
	return hwbp_watch_parse_and_add(text, HWBP_OWNER_API);
}
EXPORT_SYMBOL_GPL(hwbp_watch_add_text);

struct hwbp_watch *hwbp_watch_add(const void *addr, size_t len, const char *options)
{
	char *text __free(hwbp_memory) = NULL;

	if (!options)
		options = "";
	/* Without a separator, digits would lengthen the length. */
	text = kasprintf(HWBP_GFP, "0x%lx/%zu%s%s", (unsigned long)addr, len,
			 strchr(":,", *options) ? "" : ",", options);
	return text ? hwbp_watch_add_text(text) : ERR_PTR(-ENOMEM);
}
EXPORT_SYMBOL_GPL(hwbp_watch_add);

int hwbp_watch_move(struct hwbp_watch *watch, const void *addr)
{
	struct hwbp_source *source = watch->source;

	return source->ops->move ? source->ops->move(source, (unsigned long)addr) : -EOPNOTSUPP;
}
EXPORT_SYMBOL_GPL(hwbp_watch_move);

void hwbp_watch_del(struct hwbp_watch *watch)
{
	if (IS_ERR_OR_NULL(watch))
		return;
	guard(hwbp_commands)();
	hwbp_watches_remove(watch);
}
EXPORT_SYMBOL_GPL(hwbp_watch_del);
