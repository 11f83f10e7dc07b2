// SPDX-License-Identifier: GPL-2.0
/* Putting a binding on a CPU, looking at it there, and taking it off. Each change is an IPI. */
#include <linux/smp.h>
#include "hit/gap.h"
#include "record/sites.h"
#include "watch.h"

struct call {
	void (*fn)(struct call *call);
	struct hwbp_account *account;
	struct hwbp_reading *reading;
	enum hwbp_health health;
};

static bool is_attached(const struct hwbp_account *account)
{
	return hwbp_binding_is_attached(account->binding);
}

static void call_masked(void *data)
{
	struct call *call = data;

	guard(hwbp_exceptions)();
	hwbp_bindings_follow();
	call->fn(call);
}

/* Returns the health that @fn has found. @reading is for do_read(). */
static enum hwbp_health call_on(struct hwbp_binding *shared, unsigned int cpu,
				void (*fn)(struct call *call), struct hwbp_reading *reading)
{
	struct call call = { fn, hwbp_account_of(shared, cpu), reading };

	lockdep_assert_held(&hwbp_watches_mutex);
	smp_call_function_single(cpu, call_masked, &call, true);
	return call.health;
}

/* For a function that does not mind where it runs if the watch is not attached. */
static void call_owner(struct hwbp_binding *shared, unsigned int cpu, void (*fn)(struct call *call),
		       struct hwbp_reading *reading)
{
	if (is_attached(hwbp_account_of(shared, cpu)))
		call_on(shared, cpu, fn, reading);
	else
		fn(&(struct call) { fn, hwbp_account_of(shared, cpu), reading });
}

/* A repair of @binding's slots mends its sharers' too, and those of twins, which look the same. */
static void share_gap(const struct hwbp_cpu_binding *binding)
{
	struct hwbp_cpu_binding *twin;

	hwbp_for_each_binding(twin)
		if (twin != binding && twin->addr &&
		    (twin->shared->slots == binding->shared->slots ||
		     hwbp_ranges_overlap(twin->addr, twin->len, binding->addr, binding->len)))
			hwbp_gap_found(twin->account);
}

/*
 * A slot can go off behind our back: whenever perf enables a breakpoint it reinstalls them all,
 * with the enable bit of the task that it interrupts. And a debugger can take the CPU's debug
 * exceptions away. So look before each reading, before the slot goes, and around our own enabling.
 */
static enum hwbp_health audit(struct hwbp_cpu_binding *binding)
{
	enum hwbp_health health = hwbp_arch_audit(binding);

	if (health != HWBP_HEALTH_GOOD)
		hwbp_gap_found(binding->account);
	if (health == HWBP_HEALTH_REPAIRED)
		share_gap(binding);
	binding->account->audited = local_clock();
	return health;
}

static void audit_all_but(const struct hwbp_cpu_binding *except)
{
	struct hwbp_cpu_binding *binding;

	hwbp_for_each_binding(binding)
		if (binding != except)
			audit(binding);
}

static void do_audit(struct call *call)
{
	call->health = audit(call->account->binding);
}

static void do_first_audit(struct call *call)
{
	audit_all_but(call->account->binding);
	call->health = hwbp_arch_audit(call->account->binding);
	call->account->audited = local_clock();
}

static void do_attach(struct call *call)
{
	struct hwbp_account *account = call->account;

	audit_all_but(account->binding);
	WRITE_ONCE(account->deferral.task, NULL);
	hwbp_throttle_start(account);
	hwbp_binding_attach(account->binding);
	/* A gap that ends here has yet to: the slots are still disabled. */
	account->counts.blind_spots += account->off != HWBP_ON;
	hwbp_gap_end(account);
}

static void do_started(struct call *call)
{
	struct hwbp_account *account = call->account;

	do_first_audit(call);
	/* A CPU's own copy is known while that CPU watches. See also run.c. */
	if (account->binding->shared->percpu)
		hwbp_last_known_resume(account->last_known);
}

static void do_detach(struct call *call)
{
	hwbp_gap_end(call->account);
	hwbp_binding_detach(call->account->binding);
}

static bool has_sharer_on(const struct hwbp_binding *shared, unsigned int cpu)
{
	const struct hwbp_binding *sharer;

	hwbp_for_each_sharer(sharer, shared)
		if (is_attached(hwbp_account_of(sharer, cpu)))
			return true;
	return false;
}

static void remove_from(struct hwbp_binding *shared, unsigned int cpu)
{
	struct hwbp_account *account = hwbp_account_of(shared, cpu);
	const struct hwbp_cpu_binding *binding = account->binding;
	const unsigned int nr_own = has_sharer_on(shared, cpu) ? 0 : shared->nr_slots;
	unsigned int i;

	/* The watch stays attached as long as it can fire, and its events as long as it is. */
	if (is_attached(account)) {
		if (shared->percpu)
			hwbp_last_known_suspend(account->last_known);
		for (i = 0; i < nr_own; i++)
			hwbp_event_switch(binding->events[i], false);
	}
	call_on(shared, cpu, do_detach, NULL);
	for (i = 0; i < nr_own; i++)
		hwbp_slot_drop(&shared->slots[i], cpu);
}

static int add_to(struct hwbp_binding *shared, unsigned int cpu)
{
	struct hwbp_account *account = hwbp_account_of(shared, cpu);
	struct hwbp_cpu_binding *binding = account->binding;
	unsigned int i;
	int ret = 0;

	for (i = 0; i < shared->nr_slots; i++) {
		struct perf_event *event = hwbp_slot_fill(&shared->slots[i], cpu);

		if (IS_ERR(event)) {
			while (i--)
				hwbp_slot_drop(&shared->slots[i], cpu);
			return PTR_ERR(event);
		}
		binding->events[i] = event;
	}
	call_on(shared, cpu, do_attach, NULL);
	for (i = 0; i < binding->nr_events; i++)
		hwbp_event_switch(binding->events[i], true);
	if (call_on(shared, cpu, do_started, NULL) == HWBP_HEALTH_DEAD)
		ret = -EPERM;
	else if (shared->access != HWBP_ACCESS_X && shared->nr_slots &&
		 !hwbp_masks_work_on(cpu, binding->events[0]) && shared->masked)
		ret = -EMEDIUMTYPE;
	if (ret)
		remove_from(shared, cpu);
	return ret;
}

int hwbp_start_on_cpu(struct hwbp_binding *shared, unsigned int cpu)
{
	struct hwbp_account *account = hwbp_account_of(shared, cpu);
	int ret = is_attached(account) ? 0 : add_to(shared, cpu);

	if (ret && account->off == HWBP_ON)
		hwbp_gap_begin(account, HWBP_OFF_MISSING);
	return ret;
}

void hwbp_stop_on_cpu(struct hwbp_binding *shared, unsigned int cpu)
{
	if (is_attached(hwbp_account_of(shared, cpu)))
		call_on(shared, cpu, do_audit, NULL);
	remove_from(shared, cpu);
}

static void do_reset(struct call *call)
{
	struct hwbp_account *account = call->account;

	hwbp_binding_share_traps(account->binding);
	memset(&account->counts, 0, sizeof(account->counts));
	account->binding->beside = 0;
	account->binding->late_ns = 0;
	account->fold.call.sp = 0;
	hwbp_sites_clear(account->sites);
	hwbp_recent_clear(account->recent);
	hwbp_gap_cancel(account, HWBP_OFF_THROTTLED);
	hwbp_gap_restart(account);
	hwbp_throttle_reset(account);
	if (!is_attached(account))
		return;
	hwbp_throttle_start(account);
	do_first_audit(call);
}

static void do_renew_limit(struct call *call)
{
	hwbp_gap_cancel(call->account, HWBP_OFF_DONE);
}

void hwbp_reset_on_cpu(struct hwbp_binding *shared, unsigned int cpu, bool only_limit)
{
	call_owner(shared, cpu, only_limit ? do_renew_limit : do_reset, NULL);
}

static void do_read(struct call *call)
{
	struct hwbp_account *account = call->account;

	if (is_attached(account)) {
		/* What a trigger watches may have changed unseen. */
		hwbp_binding_trigger(account->binding);
		hwbp_bindings_follow();
		do_audit(call);
		hwbp_binding_share_traps(account->binding);
	}
	*call->reading = (struct hwbp_reading) {
		.counts = account->counts,
		.late_ns = account->binding->late_ns,
		.beside = account->binding->beside,
		.rate = account->bucket.rate,
		.off = call->health == HWBP_HEALTH_DEAD ? HWBP_OFF_MISSING : account->off,
	};
	call->reading->counts.gap_ns += hwbp_gap_open_ns(account);
}

void hwbp_read_on_cpu(struct hwbp_binding *shared, unsigned int cpu, struct hwbp_reading *reading)
{
	call_owner(shared, cpu, do_read, reading);
}
