// SPDX-License-Identifier: GPL-2.0
/*
 * A hit's way from the port to the record: the filters, the limit, the ring and the sites, the
 * trace event, the action. The interrupted code may hold any lock, so there are no locks,
 * allocations, printk or wake-ups here, and nothing of another CPU's is written.
 */
#include "record/sites.h"
#include "deliver.h"

#define FOLD_PAUSE_NS	(10 * NSEC_PER_MSEC)

/* Returns false if the limit was reached before this hit, which then does not exist. */
static bool deliver_within_limit(struct hwbp_account *account)
{
	struct hwbp_rule *rule = account->rule;
	const u64 limit = rule->spec->limit;
	u64 kept = atomic64_inc_return(&rule->kept);

	if (kept >= limit)
		hwbp_gap_park(account, HWBP_OFF_DONE);
	if (kept == limit)
		irq_work_queue(rule->limit_reached);
	return kept <= limit;
}

static __always_inline void deliver_describe(struct hwbp_hit *hit, const struct hwbp_spec *spec,
					     const struct hwbp_hit_info *info)
{
	__builtin_memcpy(hit->watch, spec->name, sizeof(hit->watch));
	__builtin_memcpy(hit->comm, current->comm, sizeof(hit->comm));
	hit->pid = current->pid;
	hit->cpu = smp_processor_id();
	hit->context = hwbp_hit_context();
	hit->depth = 0;
	hit->info = *info;
}

static noinline void deliver_regs(struct hwbp_saved_regs *saved, const struct hwbp_hit_info *info,
				  const struct pt_regs *regs)
{
	struct hwbp_value value;
	unsigned int i;

	memcpy(saved->regs, regs, sizeof(saved->regs));
	saved->insn = hwbp_peek(info->pc, sizeof(u32), 0);
	saved->around_addr = round_down(info->addr, HWBP_AROUND_PIECE) - HWBP_AROUND_PIECE;
	for (i = 0; i < HWBP_AROUND_PIECES; i++) {
		saved->has_around[i] =
			hwbp_arch_peek(saved->around_addr + i * HWBP_AROUND_PIECE,
				       HWBP_AROUND_PIECE, &value);
		if (saved->has_around[i])
			memcpy(saved->around[i], value.word, HWBP_AROUND_PIECE);
	}
}

/* Returns the size of the hit's entry. */
static noinline size_t deliver_unwind(struct hwbp_hit *hit, enum hwbp_record record,
				      const struct pt_regs *regs)
{
	hit->depth = hwbp_unwind(regs, hit->info.pc, hit->stack, HWBP_STACK_MAX);
	if (record != HWBP_RECORD_REGS)
		return hwbp_entry_size(hwbp_hit_size(hit->depth));
	deliver_regs((struct hwbp_saved_regs *)&hit->stack[hit->depth], &hit->info, regs);
	return hwbp_entry_size(hwbp_hit_size(hit->depth) + sizeof(struct hwbp_saved_regs));
}

static noinline void deliver_trace(const struct hwbp_hit *hit, const struct hwbp_story *story,
				   const struct pt_regs *regs)
{
	struct hwbp_origin origin;

	/* Tracers may look at any register. */
	origin.regs = *regs;
	hwbp_arch_origin(&origin, regs, hit->info.pc);
	hwbp_trace_hit(hit, story, &origin.regs);
}

/*
 * One memset() over a range is thousands of hits. Only its first gets an event, and the rest are
 * added to that one's site. The next call is told by its destination, by starting at the same byte
 * again, or by the pause before it.
 */
static noinline bool deliver_fold(struct hwbp_account *account, const struct hwbp_hit_info *info,
				  const struct hwbp_bulk_call *call)
{
	struct hwbp_fold *fold = &account->fold;
	u64 now = local_clock(), pause = now - fold->last_at;

	fold->last_at = now;
	if (pause > FOLD_PAUSE_NS || info->addr == fold->first_addr ||
	    memcmp(call, &fold->call, sizeof(*call))) {
		fold->call = *call;
		fold->first_addr = info->addr;
		return false;
	}
	account->counts.folded++;
	if (account->sites)
		hwbp_sites_add_again(account->sites, fold->site);
	return true;
}

/* Say where in its object @hit is. Returns its story, if it has one. */
static noinline const struct hwbp_story *deliver_place(const struct hwbp_account *account,
						       struct hwbp_hit *hit)
{
	const struct hwbp_binding *shared = account->binding->shared;
	const struct hwbp_finding *finding;

	if (!shared->finding) {
		hit->info.offset += hit->info.addr - account->binding->addr;
		hit->bound_by = READ_ONCE(shared->bound_by);
		return NULL;
	}
	finding = this_cpu_ptr(shared->finding);
	hit->info.offset = hit->info.addr - finding->object;
	hit->bound_by = finding->bound_by;
	return finding->story.bug ? &finding->story : NULL;
}

/* Returns the number of the hit's site, if it has one. */
static __always_inline int deliver_record(struct hwbp_account *account, enum hwbp_pass pass,
					  const struct hwbp_hit_info *info,
					  const struct pt_regs *regs)
{
	const struct hwbp_rule *rule = account->rule;
	const struct hwbp_spec *spec = rule->spec;
	struct hwbp_ring *ring = this_cpu_ptr(hwbp_rings);
	struct hwbp_recent_ring *own = account->recent;
	size_t size = hwbp_entry_size(hwbp_hit_size(0));
	const struct hwbp_story *story = NULL;
	struct hwbp_entry *entry;
	struct hwbp_hit *hit;
	int site = -ENOENT;

	if (own) {
		const u64 time = hwbp_ring_begin(ring);

		entry = hwbp_recent_next(own);
		entry->body[0] = time;
	} else {
		entry = (struct hwbp_entry *)ring->spare;
		entry->body[0] = local_clock();
	}
	hwbp_throttle_note(account);
	hit = (struct hwbp_hit *)entry->body;
	deliver_describe(hit, spec, info);
	hit->info.offset = rule->offset;
	if (unlikely(rule->offset != HWBP_NO_OBJECT))
		story = deliver_place(account, hit);
	if (own) {
		if (spec->record != HWBP_RECORD_VALUES)
			size = deliver_unwind(hit, spec->record, regs);
		if (unlikely(story)) {
			memcpy((void *)entry + size, story, sizeof(*story));
			size += sizeof(*story);
		}
		hwbp_recent_commit(own, entry, HWBP_ENTRY_HIT, size);
		if (!READ_ONCE(own->is_private) &&
		    !hwbp_ring_put(ring, entry, HWBP_ENTRY_HIT, size))
			account->counts.lost++;
		hwbp_ring_end(ring);
		site = hwbp_sites_add(account->sites, hit);
		/* A deferred access has yet to run. The end of its gap, if any, wakes readers. */
		if (pass != HWBP_PASS_DEFERRED || account->off == HWBP_OFF_DONE)
			hwbp_wake(&ring->waker);
	}
	if (hwbp_trace_enabled())
		deliver_trace(hit, story, regs);
	if (unlikely(spec->action != HWBP_ACTION_NONE))
		hwbp_action_run(spec->action, hit, story, regs);
	hwbp_deliver_count(account, pass);
	return site;
}

static noinline void deliver_in_range(struct hwbp_account *account, enum hwbp_pass pass,
				      const struct hwbp_hit_info *info, const struct pt_regs *regs)
{
	struct hwbp_bulk_call call;
	bool in_bulk = hwbp_arch_bulk_call(info->pc, info->addr, regs, &call);
	int site;

	if (in_bulk && deliver_fold(account, info, &call))
		return hwbp_deliver_count(account, pass);
	site = deliver_record(account, pass, info, regs);
	if (in_bulk)
		account->fold.site = site;
}

void hwbp_deliver_kept(struct hwbp_account *account, enum hwbp_pass pass,
		       const struct hwbp_hit_info *info, const struct pt_regs *regs)
{
	if (unlikely(account->rule->spec->limit) && !deliver_within_limit(account))
		return;
	if (HWBP_HAS_MASKS && unlikely(account->rule->offset != HWBP_NO_OBJECT) &&
	    account->binding->len > HWBP_VALUE_MAX)
		deliver_in_range(account, pass, info, regs);
	else
		deliver_record(account, pass, info, regs);
}

/* The port took the whole binding for the watched bytes. Filters and records get the finding's. */
static noinline void deliver_narrowed(struct hwbp_account *account, enum hwbp_pass pass,
				      const struct hwbp_hit_info *whole, const struct pt_regs *regs)
{
	const struct hwbp_finding *finding = this_cpu_ptr(account->binding->shared->finding);
	const unsigned long skip = finding->addr - whole->addr;
	struct hwbp_hit_info info = *whole;

	info.addr = finding->addr;
	info.size = min_t(unsigned long, finding->size, HWBP_VALUE_MAX);
	if (skip < whole->size && skip + info.size <= whole->size) {
		hwbp_value_extract(&info.old, whole->old.word, skip, info.size);
		hwbp_value_extract(&info.new, whole->new.word, skip, info.size);
	} else {
		info.has_old = false;
		info.has_new = false;
	}
	hwbp_deliver_filtered(account, pass, &info, regs);
}

void hwbp_deliver_by_source(struct hwbp_account *account, enum hwbp_pass pass,
			    const struct hwbp_hit_info *info, const struct pt_regs *regs)
{
	struct hwbp_cpu_binding *binding = account->binding;

	if (binding->shared->finding)
		return deliver_narrowed(account, pass, info, regs);
	if (!binding->is_trigger) {
		hwbp_shadow_note_hit(account->rule->shadow, binding, info);
		return hwbp_deliver_filtered(account, pass, info, regs);
	}
	if (HWBP_FOLLOWS_OBJECTS && binding->shared == account->rule->lock_trigger)
		hwbp_lock_note_store(account, info);
	else
		hwbp_binding_trigger(binding);
	hwbp_throttle_charge(account);
}

void hwbp_deliver_deferred(struct hwbp_account *account, const struct hwbp_hit_info *info,
			   const struct pt_regs *regs)
{
	if (info && !hwbp_rearm_is_repeat(account, regs))
		hwbp_deliver(account, HWBP_PASS_DEFERRED, info, regs);
	else
		hwbp_throttle_charge(account);
	hwbp_rearm_defer(account, regs);
}
