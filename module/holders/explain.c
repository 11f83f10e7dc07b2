// SPDX-License-Identifier: GPL-2.0
#include "holders.h"

#define EVICTIONS_MAX	6	/* that one remedy lists */

struct explanation {
	const struct hwbp_need *request;
	enum hwbp_slot_type type;
	unsigned int capacity;
	struct hwbp_snapshot *snapshot;

	/* These follow from the snapshot: see apply_rule(). */
	unsigned int room, fullest;
	unsigned int holder_count;
	const struct hwbp_reservation *holders[HWBP_SLOTS_MAX];		/* on the fullest CPU */

	struct cpumask cpus, roomy;	/* a CPU-wide request is made only where a CPU is online */
	struct hwbp_reservation evicted[EVICTIONS_MAX];
	/* Larger than a refusal's, so that hwbp_refuse() sees, and marks, text that is too long. */
	char cause[sizeof_field(struct hwbp_refusal, cause) + 1];
	char remedy[sizeof_field(struct hwbp_refusal, remedy) + 1];
};

static void apply_rule(struct explanation *ex)
{
	hwbp_snapshot_loads(ex->snapshot, ex->type, ex->request->task);
	ex->room = hwbp_loads_room(ex->snapshot->loads, &ex->cpus, ex->capacity, &ex->fullest);
	ex->holder_count = hwbp_snapshot_holders(ex->snapshot, ex->type, ex->fullest, ex->holders);
}

static void put_cause(struct hwbp_textbuf *out, const struct explanation *ex)
{
	const struct hwbp_load *load = &ex->snapshot->loads[ex->fullest];
	const unsigned int needed = ex->request->needed;
	unsigned int i;

	if (ex->request->preface)
		hwbp_put(out, "%s\n", ex->request->preface);
	hwbp_put(out, "CPU %u has %u %s slot%s: %u CPU-wide + %u per-task + %u needed = %u",
		 ex->fullest, ex->capacity, hwbp_slot_type_name(ex->type),
		 ex->capacity == 1 ? "" : "s", load->cpu_wide, load->per_task, needed,
		 load->cpu_wide + load->per_task + needed);
	if (ex->room >= needed)
		hwbp_put(out, "\nso the rest were unattributed, or have been released since");
	for (i = 0; i < ex->holder_count; i++) {
		hwbp_put(out, "\nheld by ");
		hwbp_put_reservation(out, ex->holders[i]);
	}
}

/* The process whose end would free @holder's slot, or 0. A debuggee outlasts its debugger. */
static pid_t keeper(const struct hwbp_holder *holder)
{
	return holder->kind == HWBP_HOLDER_PTRACE ? holder->target_process : holder->owner.pid;
}

/* Would one step free both? Never so for what cannot be freed, not even with itself. */
static bool go_together(const struct hwbp_holder *a, const struct hwbp_holder *b)
{
	if (a->kind == HWBP_HOLDER_WATCH)
		return b->kind == a->kind && !strcmp(a->name, b->name);
	if (a->kind == HWBP_HOLDER_KERNEL)
		return b->kind == a->kind && a->handler == b->handler;
	return keeper(a) && keeper(a) == keeper(b);
}

/* The holder whose going frees most on the fullest CPU, or NULL. */
static const struct hwbp_reservation *choose_eviction(const struct explanation *ex)
{
	const struct hwbp_reservation *best = NULL;
	unsigned int most = 0, i, j;

	for (i = 0; i < ex->holder_count; i++) {
		unsigned int freed = 0;

		for (j = 0; j < ex->holder_count; j++)
			freed += go_together(&ex->holders[i]->holder, &ex->holders[j]->holder);
		if (freed > most) {
			most = freed;
			best = ex->holders[i];
		}
	}
	return best;
}

static void evict(struct hwbp_snapshot *snapshot, const struct hwbp_holder *holder)
{
	size_t kept = 0, i;

	for (i = 0; i < snapshot->count; i++) {
		if (!go_together(holder, &snapshot->list[i].holder))
			snapshot->list[kept++] = snapshot->list[i];
	}
	snapshot->count = kept;
}

static void put_eviction(struct hwbp_textbuf *out, const struct hwbp_reservation *res,
			 const struct hwbp_need *request)
{
	const struct hwbp_holder *holder = &res->holder;
	struct hwbp_task_name debuggee = holder->target;

	if (holder->kind == HWBP_HOLDER_WATCH) {
		hwbp_put(out, "del %s", holder->name);
		if (holder->sharers)
			hwbp_put(out, " with the %u in its slot", holder->sharers);
	} else if (holder->kind == HWBP_HOLDER_KERNEL) {
		hwbp_put(out, "unload or turn off the user of ");
		hwbp_put_address(out, holder->handler);
	} else if (request->asker && holder->owner.pid == request->asker) {
		hwbp_put(out, "ask for fewer breakpoints in ");
		hwbp_put_task(out, &holder->owner);
	} else if (holder->kind == HWBP_HOLDER_PTRACE) {
		debuggee.pid = holder->target_process;
		hwbp_put(out, "end the debuggee ");
		hwbp_put_task(out, &debuggee);
	} else {
		hwbp_put(out, "end ");
		hwbp_put_task(out, &holder->owner);
	}
}

#define put_option(out, fmt, ...) hwbp_put(out, "%s" fmt, (out)->len ? "; or " : "", ##__VA_ARGS__)

/*
 * Freeing the fullest CPU may only uncover the next task or CPU, so take holders out of the
 * snapshot until the rule admits the request.
 */
static void put_evictions(struct hwbp_textbuf *out, struct explanation *ex)
{
	unsigned int count, i;

	for (count = 0; ex->room < ex->request->needed && count < EVICTIONS_MAX; count++) {
		const struct hwbp_reservation *chosen = choose_eviction(ex);

		if (!chosen)
			return;
		ex->evicted[count] = *chosen;
		evict(ex->snapshot, &ex->evicted[count].holder);
		apply_rule(ex);
	}
	for (i = 0; i < count; i++) {
		hwbp_put(out, "%s", i ? " and " : out->len ? "; or " : "");
		put_eviction(out, &ex->evicted[i], ex->request);
	}
	if (ex->room < ex->request->needed)
		hwbp_put(out, " and more that `slots` lists");
}

static void put_shorter_length(struct hwbp_textbuf *out, const struct explanation *ex)
{
	const struct hwbp_span *span = &ex->request->span;
	struct hwbp_span pieces[HWBP_ARCH_PIECES_MAX];
	unsigned int len;

	if (!ex->room || span->access == HWBP_ACCESS_X)
		return;
	for (len = min_t(unsigned long, span->size - 1, HWBP_VALUE_MAX); len; len--) {
		if (hwbp_arch_split(&(struct hwbp_span) { span->addr, len, span->access }, pieces) +
		    ex->request->pointers <= ex->room) {
			put_option(out, "shorten it to /%u", len);
			return;
		}
	}
}

static void put_fewer_objects(struct hwbp_textbuf *out, const struct explanation *ex)
{
	const struct hwbp_need *request = ex->request;
	unsigned int each = 1, excess;

	if (request->objects && request->span.access != HWBP_ACCESS_X)
		each = request->needed / request->objects;
	excess = DIV_ROUND_UP(request->needed - ex->room, each);
	if (excess < request->objects)
		put_option(out, "lower it to objects=%u", request->objects - excess);
}

static void put_fewer_cpus(struct hwbp_textbuf *out, struct explanation *ex)
{
	unsigned int cpu;

	for_each_cpu_and(cpu, ex->request->cpus, cpu_online_mask) {
		if (hwbp_load_room(&ex->snapshot->loads[cpu], ex->capacity) >= ex->request->needed)
			cpumask_set_cpu(cpu, &ex->roomy);
	}
	if (!cpumask_empty(&ex->roomy))
		put_option(out, "use cpus=%*pbl", cpumask_pr_args(&ex->roomy));
}

/* What hwbp's own watches can do to make room for another. */
static void put_sharing(struct hwbp_textbuf *out, const struct explanation *ex)
{
	const struct hwbp_holder *holder = NULL;
	unsigned int i;

	for (i = 0; i < ex->holder_count; i++)
		if (ex->holders[i]->holder.kind == HWBP_HOLDER_WATCH &&
		    !ex->holders[i]->holder.sharers)
			holder = &ex->holders[i]->holder;
	if (!holder || ex->request->task != HWBP_NO_TASK || ex->request->needed > ex->capacity)
		return;
	if (hwbp_masks_are_usable() && ex->type == HWBP_SLOT_DATA)
		put_option(out, "watch neighbours as one range");
	put_option(out, "take turns, with share=yes on this watch and on %s", holder->name);
}

/* It uses up the snapshot. */
static void put_remedy(struct hwbp_textbuf *out, struct explanation *ex)
{
	if (ex->room >= ex->request->needed) {
		hwbp_put(out, "try again, and look for hidden holders with `hwbp slots --probe`");
		return;
	}
	if (ex->request->is_watch) {
		put_shorter_length(out, ex);
		if (!ex->request->pointers)
			put_fewer_cpus(out, ex);
		else if (ex->request->needed - ex->request->pointers <= ex->room)
			put_option(out, "add follow=once, as each -> takes a slot");
		put_sharing(out, ex);
	}
	put_fewer_objects(out, ex);
	put_evictions(out, ex);
	if (out->len)
		return;
	if (ex->request->needed > ex->capacity)
		hwbp_put(out, "none: this machine has too few such slots");
	else
		hwbp_put(out, "look for leaked events: ls -l /proc/*/fd | grep perf_event");
}

int hwbp_need_explain(const struct hwbp_need *request, struct hwbp_room *room,
		      struct hwbp_refusal *why)
{
	struct hwbp_snapshot *snapshot __free(hwbp_snapshot) =
		hwbp_snapshot_take(HWBP_CHECK_COUNTERS);
	struct explanation *ex __free(hwbp_memory) = kzalloc(sizeof(*ex), HWBP_GFP);
	const int err = ex ? PTR_ERR_OR_ZERO(snapshot) : -ENOMEM;

	if (err && why)
		hwbp_refuse(why, -ENOSPC, request->column, "read `slots` to see who holds them",
			    "%s%stoo few slots are free; listing their holders failed with error %d",
			    request->preface ?: "", request->preface ? "\n" : "", err);
	if (err)
		return err;
	ex->request = request;
	ex->type = hwbp_slot_type_of(request->span.access);
	ex->capacity = hwbp_arch_slot_count(ex->type);
	ex->snapshot = snapshot;
	if (request->task != HWBP_NO_TASK ||
	    !cpumask_and(&ex->cpus, request->cpus, cpu_online_mask))
		cpumask_copy(&ex->cpus, request->cpus);
	apply_rule(ex);
	if (room)
		*room = (struct hwbp_room){ .slots = ex->room, .check = snapshot->check };
	if (!why)
		return 0;
	put_cause(&(struct hwbp_textbuf) { ex->cause, sizeof(ex->cause) }, ex);
	put_remedy(&(struct hwbp_textbuf) { ex->remedy, sizeof(ex->remedy) }, ex);
	hwbp_refuse(why, -ENOSPC, request->column, ex->remedy, "%s", ex->cause);
	return 0;
}

unsigned int hwbp_slots_free(enum hwbp_access access)
{
	const struct hwbp_need request = { .span.access = access, .cpus = cpu_online_mask };
	struct hwbp_room room = {};

	hwbp_need_explain(&request, &room, NULL);
	return room.slots;
}
