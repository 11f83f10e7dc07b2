// SPDX-License-Identifier: GPL-2.0
/*
 * Runs the tests of KASAN and LKDTM, with no instrumentation, for a heap watch to catch. Write a
 * case's name to the parameter "run", and read "BUGS CAUGHT WRONG FAILED" from it.
 *
 * KASAN's tests learn of its reports from the console's tracepoint. Here that is hwbp:hit.
 */
#include <linux/module.h>
#include <linux/string.h>
#include <linux/tracepoint.h>

#include "peers.h"

struct hwbp_hit;
struct hwbp_trace_text;

static struct module *hwbp;
static struct tracepoint *hit_tracepoint;
static atomic_t reported;

/* Under the module's parameter lock. */
static struct peer_result result;

static void probe_hit(void *data, const struct hwbp_hit *hit, struct pt_regs *origin,
		      const struct hwbp_trace_text *text)
{
	atomic_set(&reported, true);
}

bool peer_was_reported(void)
{
	return atomic_xchg(&reported, false);
}

static int run_set(const char *name, const struct kernel_param *param)
{
	int ret;

	result = (struct peer_result) {};
	ret = peer_run_kasan(name, &result);
	return ret == -ENOENT ? peer_run_lkdtm(name, &result) : ret;
}

static int run_get(char *text, const struct kernel_param *param)
{
	return sysfs_emit(text, "%u %u %u %u\n", result.bugs, result.caught, result.wrong,
			  result.failed);
}

module_param_call(run, run_set, run_get, NULL, 0600);

/* A new notifier is told of the modules that are already there. */
static int find_hit(struct notifier_block *block, unsigned long state, void *data)
{
	struct module *mod = ((struct tp_module *)data)->mod;
	struct tracepoint *tracepoint;
	unsigned int i;

	if (state != MODULE_STATE_COMING || strcmp(mod->name, "hwbp"))
		return NOTIFY_DONE;
	for (i = 0; i < mod->num_tracepoints; i++) {
		tracepoint = tracepoint_ptr_deref(&mod->tracepoints_ptrs[i]);
		if (!strcmp(tracepoint->name, "hit") && try_module_get(mod)) {
			hwbp = mod;
			hit_tracepoint = tracepoint;
		}
	}
	return NOTIFY_OK;
}

static int __init peers_init(void)
{
	struct notifier_block finder = { .notifier_call = find_hit };
	int ret = register_tracepoint_module_notifier(&finder);

	if (ret)
		return ret;
	unregister_tracepoint_module_notifier(&finder);
	if (!hwbp)
		return -ENOENT;

	ret = tracepoint_probe_register(hit_tracepoint, probe_hit, NULL);
	if (ret) {
		module_put(hwbp);
		return ret;
	}
	peer_lkdtm_init();
	return 0;
}

static void __exit peers_exit(void)
{
	peer_lkdtm_exit();
	tracepoint_probe_unregister(hit_tracepoint, probe_hit, NULL);
	tracepoint_synchronize_unregister();
	module_put(hwbp);
}

module_init(peers_init);
module_exit(peers_exit);
MODULE_DESCRIPTION("The tests of KASAN and LKDTM, for hwbp's heap watches");
MODULE_LICENSE("GPL");
