// SPDX-License-Identifier: GPL-2.0
/* A driver that knows only the header of release d5adeae. Never edit the copies in release/. */
#include "driver.h"
#include "release/hwbp.h"

/* Bound at run time, so that the driver also loads without hwbp. */
struct release_api {
	struct hwbp_watch *(*add)(const void *addr, size_t len, const char *options);
	void (*del)(struct hwbp_watch *watch);
};

static int release_watch_stores(const struct release_api *api, const struct hwbp_test_batch *batch)
{
	struct hwbp_watch *watch = api->add(&hwbp_test_word, 0, NULL);
	u64 value;

	api->del(watch);
	api->del(NULL);
	if (watch != ERR_PTR(-EINVAL))
		return -EPROTO;

	watch = api->add(&hwbp_test_word, sizeof(hwbp_test_word), ":w,name=released");
	if (IS_ERR(watch))
		return PTR_ERR(watch);
	for_each_value(value, batch)
		WRITE_ONCE(hwbp_test_word, value);
	api->del(watch);

	WRITE_ONCE(hwbp_test_word, 0);
	return 0;
}

static int hwbp_test_old_api(const struct hwbp_test_batch *batch)
{
	const struct release_api api = { symbol_get(hwbp_watch_add), symbol_get(hwbp_watch_del) };
	int err = api.add && api.del ? release_watch_stores(&api, batch) : -ENODEV;

	if (api.add)
		symbol_put(hwbp_watch_add);
	if (api.del)
		symbol_put(hwbp_watch_del);
	return err;
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "old-api", "store in hwbp_test_word under a watch made with the first release's API",
	  hwbp_test_old_api, .sleeps = true },
	{}
};

HWBP_TEST_PART(.scenarios = scenarios);

/* If today's header declares a function differently from either release, this fails to compile. */
#undef _LINUX_HWBP_H
#include "release/d6537be/hwbp.h"
#undef _LINUX_HWBP_H
#include <linux/hwbp.h>
