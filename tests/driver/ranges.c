// SPDX-License-Identifier: GPL-2.0
/* A large buffer, aligned to its size: for ranges and for shared slots. */
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/mm.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "driver.h"

#define ARENA_SIZE	SZ_256K

static u8 *arena;

static __visible_frame int hwbp_test_arena_store(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch) {
		if (batch->size == sizeof(u32))
			WRITE_ONCE(*(u32 *)&arena[batch->offset], value);
		else
			WRITE_ONCE(arena[batch->offset], value);
	}
	return 0;
}

static __visible_frame int hwbp_test_arena_load(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch)
		READ_ONCE(arena[batch->offset]);
	return 0;
}

static __visible_frame int hwbp_test_arena_add(const struct hwbp_test_batch *batch)
{
	u64 value;

	if (batch->offset % sizeof(atomic_t))
		return -EINVAL;
	for_each_value(value, batch)
		atomic_inc((atomic_t *)&arena[batch->offset]);
	return 0;
}

static __visible_frame int hwbp_test_arena_memset(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch)
		memset(arena + batch->offset, value, batch->size);
	return 0;
}

static __visible_frame int hwbp_test_arena_memcpy(const struct hwbp_test_batch *batch)
{
	u64 value;

	if (batch->offset < batch->size)
		return -EINVAL;
	for_each_value(value, batch)
		memcpy(arena + batch->offset, arena, batch->size);
	return 0;
}

static __visible_frame int hwbp_test_arena_alias(const struct hwbp_test_batch *batch)
{
	struct page *page = virt_to_page(arena + batch->offset);
	u8 *alias = vmap(&page, 1, VM_MAP, PAGE_KERNEL);

	if (!alias)
		return -ENOMEM;
	alias[offset_in_page(batch->offset)]++;
	vunmap(alias);
	return 0;
}

/* From a 9P share, the virtio device itself stores what is over 1 KiB. */
static int hwbp_test_arena_read(const struct hwbp_test_batch *batch)
{
	struct file *file = fget(0);
	loff_t pos = 0;
	ssize_t len;

	if (!file)
		return -EBADF;
	len = kernel_read(file, arena + batch->offset, batch->size, &pos);
	fput(file);
	return len == batch->size ? 0 : -EIO;
}

static int arena_show(struct seq_file *m, void *unused)
{
	seq_printf(m, "0x%lx\n", (unsigned long)arena);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(arena);

static int ranges_init(struct dentry *dir)
{
	arena = (u8 *)__get_free_pages(GFP_KERNEL | __GFP_ZERO, get_order(ARENA_SIZE));
	if (!arena)
		return -ENOMEM;
	debugfs_create_file("arena", 0400, dir, NULL, &arena_fops);
	return 0;
}

static void ranges_exit(void)
{
	free_pages((unsigned long)arena, get_order(ARENA_SIZE));
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "arena-store", "store a byte, or with SIZE 4 a word, at OFFSET in the arena",
	  hwbp_test_arena_store, .reach = ARENA_SIZE },
	{ "arena-load", "load a byte there", hwbp_test_arena_load, .reach = ARENA_SIZE },
	{ "arena-add", "increment an atomic_t there", hwbp_test_arena_add, .reach = ARENA_SIZE },
	{ "arena-memset", "memset() SIZE bytes there", hwbp_test_arena_memset,
	  .reach = ARENA_SIZE },
	{ "arena-memcpy", "memcpy() SIZE bytes there, from the arena's start",
	  hwbp_test_arena_memcpy, .reach = ARENA_SIZE },
	{ "arena-alias", "change the byte there through a vmap()", hwbp_test_arena_alias,
	  .sleeps = true, .reach = ARENA_SIZE },
	{ "arena-read", "read SIZE bytes of the caller's standard input to there",
	  hwbp_test_arena_read, .sleeps = true, .reach = ARENA_SIZE },
	{}
};

HWBP_TEST_PART(.scenarios = scenarios, .init = ranges_init, .exit = ranges_exit);
