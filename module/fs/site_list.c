// SPDX-License-Identifier: GPL-2.0
/* The `sites` file. The first read takes a copy: a slow reader sees one moment, and delays none. */
#include <linux/sort.h>
#include "kernel/alloc.h"
#include "record/sites.h"
#include "watch/watch.h"
#include "files.h"

struct site_list {
	unsigned long unplaced;
	bool full;
	unsigned int count;
	struct hwbp_site sites[];
};

static struct site_list *site_list_gather(const struct hwbp_watch *watch)
{
	unsigned int cpu, i, room = 0;
	struct site_list *list;

	guard(hwbp_watches)();
	/* For all that could be there: sites arrive while we copy. */
	for_each_possible_cpu(cpu)
		if (hwbp_watch_account(watch, cpu)->sites)
			room += HWBP_SITES_MAX;
	list = kvmalloc(struct_size(list, sites, room), HWBP_GFP);
	if (!list)
		return NULL;
	memset(list, 0, sizeof(*list));
	for_each_possible_cpu(cpu) {
		const struct hwbp_sites *table = hwbp_watch_account(watch, cpu)->sites;
		unsigned int count;

		if (!table)
			continue;
		count = hwbp_sites_count(table);
		for (i = 0; i < count; i++)
			hwbp_sites_copy(table, i, &list->sites[list->count++]);
		list->unplaced += READ_ONCE(table->unplaced);
		list->full |= count == HWBP_SITES_MAX;
		cond_resched();
	}
	return list;
}

static int site_list_by_stack(const void *left, const void *right)
{
	const struct hwbp_hit *a = hwbp_site_last(left), *b = hwbp_site_last(right);

	if (a->info.pc != b->info.pc)
		return a->info.pc < b->info.pc ? -1 : 1;
	return a->depth - b->depth ?: memcmp(a->stack, b->stack, a->depth * sizeof(*a->stack));
}

static int site_list_by_hits(const void *left, const void *right)
{
	const struct hwbp_site *a = left, *b = right;

	if (a->hits != b->hits)
		return a->hits > b->hits ? -1 : 1;
	return site_list_by_stack(a, b);
}

/* Make one site of what several CPUs have seen, and put the most frequent first. */
static void site_list_merge(struct site_list *list)
{
	unsigned int i, merged = 0;

	sort(list->sites, list->count, sizeof(*list->sites), site_list_by_stack, NULL);
	for (i = 0; i < list->count; i++) {
		const struct hwbp_site *site = &list->sites[i];
		struct hwbp_site *same = merged ? &list->sites[merged - 1] : NULL;

		if (!same || site_list_by_stack(same, site)) {
			memmove(&list->sites[merged++], site, sizeof(*site));
			continue;
		}
		same->hits += site->hits;
		same->net += site->net;
		same->unknown += site->unknown;
		if (hwbp_site_last(site)->time > hwbp_site_last(same)->time)
			memcpy(same->last, site->last, sizeof(same->last));
	}
	list->count = merged;
	sort(list->sites, list->count, sizeof(*list->sites), site_list_by_hits, NULL);
}

/* An int that goes below 0 has wrapped around, in the unsigned words that were added up. */
static void site_list_show_net(struct seq_file *m, const struct hwbp_site *site)
{
	const struct hwbp_hit_info *info = &hwbp_site_last(site)->info;

	if (!(info->access & HWBP_ACCESS_W))
		return;
	if (site->unknown || info->size > sizeof(u64))
		seq_puts(m, " net=?");
	else
		seq_printf(m, " net=%lld",
			   info->size == sizeof(u32) ? (s32)site->net : (s64)site->net);
}

static void site_list_show_one(struct seq_file *m, const struct hwbp_site *site)
{
	char text[HWBP_DETAILS_TEXT_SIZE];
	const struct hwbp_hit *hit = hwbp_site_last(site);
	unsigned int i;

	hwbp_time_text(text, sizeof(text), hit->time);
	seq_printf(m, "\nhits=%llu time=%s ", site->hits, text);
	hwbp_details_text(text, sizeof(text), hit);
	seq_puts(m, text);
	hwbp_extra_text(text, sizeof(text), &hit->info, NULL);
	seq_puts(m, text);
	BUILD_BUG_ON(sizeof(text) < sizeof(" bound_by=") + HWBP_FRAME_TEXT_SIZE);
	hwbp_bound_by_text(text, hit);
	seq_puts(m, text);
	site_list_show_net(m, site);
	seq_putc(m, '\n');
	hwbp_frame_text(text, sizeof(text), hit->info.pc, hit->time);
	seq_printf(m, "  0x%lx %s\n", hit->info.pc, text);
	for (i = 0; i < hit->depth; i++) {
		hwbp_caller_text(text, sizeof(text), hit->stack, i, hit->time);
		seq_printf(m, "  0x%lx %s\n", hit->stack[i], text);
	}
}

static int site_list_show(struct seq_file *m, void *unused)
{
	struct site_list *list __free(hwbp_memory) = site_list_gather(m->private);
	unsigned int i;

	if (!list)
		return -ENOMEM;
	site_list_merge(list);
	seq_printf(m, "sites: %u\nfull: %s\nunplaced: %lu\n", list->count,
		   list->full ? "yes" : "no", list->unplaced);
	for (i = 0; i < list->count && !seq_has_overflowed(m); i++, cond_resched())
		site_list_show_one(m, &list->sites[i]);
	return 0;
}

/* If the buffer proves too small, seq_file doubles it and has all the work done again. */
static int site_list_open(struct inode *inode, struct file *file)
{
	struct hwbp_watch *watch = inode->i_private;
	size_t size = PAGE_SIZE;
	unsigned int cpu;

	scoped_guard(hwbp_watches)
		for_each_possible_cpu(cpu) {
			const struct hwbp_sites *table = hwbp_watch_account(watch, cpu)->sites;

			size += table ? SZ_2K * hwbp_sites_count(table) : 0;
		}
	return single_open_size(file, site_list_show, watch, size);
}

const struct file_operations hwbp_site_list_fops = HWBP_SEQ_FOPS(site_list_open, NULL);
