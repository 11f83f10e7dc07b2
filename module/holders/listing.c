// SPDX-License-Identifier: GPL-2.0
/*
 * Two things are folded. Reservations that differ only in their CPU become one numbered line, and
 * CPUs with the same load, the same lines and the same registers become one row.
 */
#include <linux/smp.h>
#include <linux/sort.h>
#include "holders.h"

#define TYPICAL_LINE_SIZE	256

/* One type of slot on one CPU. It is compared with memcmp(), so it starts zeroed. */
struct row {
	bool online;
	unsigned int cpu_wide, per_task, unattributed;
	unsigned int holder_count;
	unsigned int holder_lines[HWBP_SLOTS_MAX];
	struct hwbp_span registers[HWBP_SLOTS_MAX];
	unsigned long percpu_registers;		/* a bit for each whose address is left out */
};

struct listing {
	struct hwbp_snapshot *snapshot;
	struct hwbp_reservation **order;	/* by their lines */
	unsigned int line_count;
	struct cpumask cpus, shown;		/* scratch space */
	struct row rows[];			/* for each type, for each of nr_cpu_ids */
};

static struct row *row_of(struct listing *listing, enum hwbp_slot_type type, unsigned int cpu)
{
	return &listing->rows[type * nr_cpu_ids + cpu];
}

static int compare(unsigned long a, unsigned long b)
{
	return (a > b) - (a < b);
}

/* Zero for two reservations that may share a line. */
static int compare_but_cpu(const struct hwbp_reservation *a, const struct hwbp_reservation *b)
{
	return compare(a->type, b->type) ?:
	       compare(a->holder.kind, b->holder.kind) ?:
	       compare(a->holder.owner.pid, b->holder.owner.pid) ?:
	       compare(a->holder.target.pid, b->holder.target.pid) ?:
	       compare(a->scope.task, b->scope.task) ?:
	       (b->scope.cpu == HWBP_ANY_CPU) - (a->scope.cpu == HWBP_ANY_CPU) ?:
	       memcmp(&a->holder, &b->holder, sizeof(a->holder)) ?:
	       (a->holder.percpu_slot ? 0 : compare(a->span.addr, b->span.addr)) ?:
	       compare(a->span.size, b->span.size) ?: compare(a->span.access, b->span.access);
}

static int compare_for_lines(const void *first, const void *second)
{
	const struct hwbp_reservation *const *a = first, *const *b = second;

	return compare_but_cpu(*a, *b) ?: (*a)->scope.cpu - (*b)->scope.cpu;
}

static int compare_lines(const void *first, const void *second)
{
	const struct hwbp_reservation *const *a = first, *const *b = second;

	return compare((*a)->line, (*b)->line);
}

/* A line is one slot on each of its CPUs, so equal reservations on one CPU get a line each. */
static void number_lines(struct listing *listing)
{
	struct hwbp_reservation **order = listing->order;
	const size_t count = listing->snapshot->count;
	unsigned int first = 0;
	size_t i;

	for (i = 0; i < count; i++)
		order[i] = &listing->snapshot->list[i];
	sort(order, count, sizeof(*order), compare_for_lines, NULL);
	for (i = 0; i < count; i++) {
		if (!i || compare_but_cpu(order[i - 1], order[i]))
			first = listing->line_count + 1;
		if (first <= listing->line_count && order[i]->scope.cpu == order[i - 1]->scope.cpu)
			order[i]->line = order[i - 1]->line + 1;
		else
			order[i]->line = first;
		listing->line_count = max(listing->line_count, order[i]->line);
	}
	sort(order, count, sizeof(*order), compare_lines, NULL);
}

static void read_registers(void *data)
{
	struct listing *listing = data;
	enum hwbp_slot_type type;
	unsigned int slot;

	for (type = 0; type < HWBP_SLOT_TYPES; type++) {
		struct row *row = row_of(listing, type, smp_processor_id());

		row->online = true;
		for (slot = 0; slot < hwbp_arch_slot_count(type); slot++) {
			const struct hwbp_span span = hwbp_arch_slot_read(type, slot);

			/* Not the padding. */
			memcpy(&row->registers[slot], &span, offsetofend(struct hwbp_span, access));
		}
	}
}

/* Or a watch on a per-CPU variable would give each CPU a row of its own. */
static void hide_percpu_address(struct row *row, unsigned long addr)
{
	unsigned int slot;

	for (slot = 0; slot < HWBP_SLOTS_MAX; slot++) {
		if (row->registers[slot].addr == addr) {
			row->registers[slot].addr = 0;
			__set_bit(slot, &row->percpu_registers);
		}
	}
}

static int compare_numbers(const void *a, const void *b)
{
	return *(const unsigned int *)a - *(const unsigned int *)b;
}

static void fill_row(struct listing *listing, enum hwbp_slot_type type, unsigned int cpu)
{
	const struct hwbp_reservation *holders[HWBP_SLOTS_MAX];
	const struct hwbp_load *load = &listing->snapshot->loads[cpu];
	struct row *row = row_of(listing, type, cpu);
	unsigned int i;

	row->cpu_wide = load->cpu_wide;
	row->per_task = load->per_task;
	row->holder_count = hwbp_snapshot_holders(listing->snapshot, type, cpu, holders);
	for (i = 0; i < row->holder_count; i++) {
		row->holder_lines[i] = holders[i]->line;
		row->unattributed += holders[i]->holder.kind == HWBP_HOLDER_UNATTRIBUTED;
		if (holders[i]->holder.percpu_slot)
			hide_percpu_address(row, holders[i]->span.addr);
	}
	sort(row->holder_lines, row->holder_count, sizeof(unsigned int), compare_numbers, NULL);
}

static void fill_rows(struct listing *listing)
{
	enum hwbp_slot_type type;
	unsigned int cpu;

	on_each_cpu(read_registers, listing, true);
	for (type = 0; type < HWBP_SLOT_TYPES; type++) {
		hwbp_snapshot_loads(listing->snapshot, type, HWBP_NO_TASK);
		for_each_possible_cpu(cpu)
			fill_row(listing, type, cpu);
	}
}

static void put_row(struct hwbp_textbuf *out, const struct row *row, const struct cpumask *cpus,
		    unsigned int capacity)
{
	const struct hwbp_load for_cpu = { row->cpu_wide, row->per_task };
	const struct hwbp_load for_new_task = { row->cpu_wide };
	unsigned int i;

	hwbp_put(out, "  cpus=%*pbl online=%s cpu_wide=%u per_task=%u unattributed=%u",
		 cpumask_pr_args(cpus), row->online ? "yes" : "no", row->cpu_wide,
		 row->per_task, row->unattributed);
	hwbp_put(out, " free_cpu_wide=%u free_per_task=%u",
		 hwbp_load_room(&for_cpu, capacity), hwbp_load_room(&for_new_task, capacity));
	for (i = 0; i < row->holder_count; i++)
		hwbp_put(out, "%s%u", i ? "," : " holders=", row->holder_lines[i]);
	hwbp_put(out, "\n");
	for (i = 0; i < capacity; i++) {
		if (!row->registers[i].size)
			continue;
		hwbp_put(out, "    register=%u", i);
		hwbp_put_span_keys(out, &row->registers[i], row->percpu_registers & BIT(i));
		hwbp_put(out, "\n");
	}
}

static void put_rows(struct hwbp_textbuf *out, struct listing *listing, enum hwbp_slot_type type)
{
	unsigned int cpu, other;

	cpumask_clear(&listing->shown);
	for_each_possible_cpu(cpu) {
		const struct row *row = row_of(listing, type, cpu);

		if (cpumask_test_cpu(cpu, &listing->shown))
			continue;
		cpumask_clear(&listing->cpus);
		for_each_possible_cpu(other) {
			if (!memcmp(row, row_of(listing, type, other), sizeof(*row)))
				cpumask_set_cpu(other, &listing->cpus);
		}
		cpumask_or(&listing->shown, &listing->shown, &listing->cpus);
		put_row(out, row, &listing->cpus, hwbp_arch_slot_count(type));
		cond_resched();
	}
}

static void put_line(struct hwbp_textbuf *out, const struct hwbp_reservation *res,
		     const struct cpumask *cpus)
{
	const struct hwbp_holder *holder = &res->holder;

	hwbp_put(out, "  reservation=%u", res->line);
	if (res->scope.cpu == HWBP_ANY_CPU)
		hwbp_put(out, " cpus=any");
	else
		hwbp_put(out, " cpus=%*pbl", cpumask_pr_args(cpus));
	hwbp_put_holder_keys(out, holder);
	if (holder->kind == HWBP_HOLDER_UNATTRIBUTED) {
		hwbp_put(out, res->scope.task == HWBP_NO_TASK ? " scope=cpu" : " scope=task");
	} else if (holder->kind != HWBP_HOLDER_STEP) {
		hwbp_put_span_keys(out, &res->span, holder->percpu_slot);
		hwbp_put_state_keys(out, holder);
	}
	hwbp_put(out, "\n");
}

static void put_lines(struct hwbp_textbuf *out, struct listing *listing, enum hwbp_slot_type type)
{
	const size_t count = listing->snapshot->count;
	size_t i;

	cpumask_clear(&listing->cpus);
	for (i = 0; i < count; i++) {
		const struct hwbp_reservation *res = listing->order[i];

		if (res->type != type)
			continue;
		if (res->scope.cpu != HWBP_ANY_CPU)
			cpumask_set_cpu(res->scope.cpu, &listing->cpus);
		if (i + 1 < count && listing->order[i + 1]->line == res->line)
			continue;
		put_line(out, res, &listing->cpus);
		cpumask_clear(&listing->cpus);
		cond_resched();
	}
}

static void put_listing(struct hwbp_textbuf *out, struct listing *listing)
{
	const struct hwbp_snapshot *snapshot = listing->snapshot;
	enum hwbp_slot_type type;

	hwbp_put(out, "checked=%s truncated=%s other_refusals=%s\n",
		 hwbp_check_name(snapshot->check), snapshot->truncated ? "yes" : "no",
		 hwbp_other_refusals_state());
	if (snapshot->check == HWBP_CHECK_NONE)
		hwbp_put(out, "# On this kernel only a probe shows unattributed reservations.\n");
	for (type = 0; type < HWBP_SLOT_TYPES; type++) {
		if (type == HWBP_SLOT_CODE && hwbp_slot_type_of(HWBP_ACCESS_X) != type)
			break;
		hwbp_put(out, "\ntype=%s capacity=%u\n", hwbp_slot_type_name(type),
			 hwbp_arch_slot_count(type));
		put_rows(out, listing, type);
		put_lines(out, listing, type);
	}
}

static char *render(struct listing *listing)
{
	size_t size = PAGE_SIZE + listing->line_count * TYPICAL_LINE_SIZE;

	for (;;) {
		struct hwbp_textbuf out = { .buf = kvmalloc(size, HWBP_GFP), .size = size };

		if (!out.buf)
			return ERR_PTR(-ENOMEM);
		put_listing(&out, listing);
		if (out.len < size)
			return out.buf;
		kvfree(out.buf);
		size = out.len + 1;
	}
}

char *hwbp_slots_listing(enum hwbp_check check)
{
	struct hwbp_snapshot *snapshot __free(hwbp_snapshot) = hwbp_snapshot_take(check);
	struct listing *listing __free(hwbp_memory) =
		kvzalloc(struct_size(listing, rows, HWBP_SLOT_TYPES * nr_cpu_ids), HWBP_GFP);
	struct hwbp_reservation **order __free(hwbp_memory) = NULL;

	if (IS_ERR(snapshot))
		return ERR_CAST(snapshot);
	order = kvmalloc_array(snapshot->count, sizeof(*order), HWBP_GFP);
	if (!listing || !order)
		return ERR_PTR(-ENOMEM);
	listing->snapshot = snapshot;
	listing->order = order;
	number_lines(listing);
	fill_rows(listing);
	return render(listing);
}
