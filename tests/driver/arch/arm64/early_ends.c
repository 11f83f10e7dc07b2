// SPDX-License-Identifier: GPL-2.0
/* Arguments and frames that go before their call returns, and whose memory is then used again. */
#include <linux/ktime.h>
#include <linux/mempool.h>
#include <linux/skbuff.h>
#include <linux/slab.h>
#include <linux/smp.h>
#include <linux/vmalloc.h>
#include <linux/workqueue.h>

#include "compat.h"
#include "driver.h"

/* NAPI hands its buffers out again since Linux 5.12, which no header tells. Folios came later. */
#if defined(CONFIG_NET) && defined(folio_page)
#define HAS_NAPI_CACHE
#endif

#define NEXT_OWNER	U64_MAX
#define DEEP		40	/* more callers than a hit records */

/* As a work item is, @payload is passed by itself. A free object has its link there. */
struct parcel {
	u64 header[8];
	u64 payload[8];
};

enum way { BY_KFREE, BY_CACHE, IN_BULK, AS_PAGE, BY_VFREE, ALL_IN_BULK, BY_POOL };

static struct kmem_cache *cache;
static mempool_t *pool;
static u64 *lent;
static u32 reuses;

/* Once the pool is made its allocations fail, as when memory is short. */
static void *refill_pool(gfp_t flags, void *from)
{
	if (pool)
		return kmalloc(KMALLOC_MAX_SIZE + 1, flags | __GFP_NOWARN);
	return kmem_cache_alloc(from, flags);
}

static struct parcel *alloc_in_bulk(void)
{
	void *parcel;

	return kmem_cache_alloc_bulk(cache, GFP_KERNEL, 1, &parcel) ? parcel : NULL;
}

static __visible_frame struct parcel *parcel_alloc(enum way way)
{
	struct parcel *parcel;

	if (way == BY_POOL)
		parcel = mempool_alloc(pool, GFP_NOWAIT);
	else if (way == ALL_IN_BULK)
		parcel = alloc_in_bulk();
	else if (way == AS_PAGE)
		parcel = (void *)__get_free_page(GFP_KERNEL);
	else if (way == BY_VFREE)
		parcel = vmalloc(PAGE_SIZE);
	else if (way == BY_KFREE)
		parcel = kmalloc(sizeof(*parcel), GFP_KERNEL);
	else
		parcel = kmem_cache_alloc(cache, GFP_KERNEL);
	/* Memory that points at a task is none, wherever that pointer lies. */
	if (parcel && way == AS_PAGE)
		memset_p((void **)(parcel + 1), current->group_leader,
			 (PAGE_SIZE - sizeof(*parcel)) / sizeof(void *));
	if (parcel)
		WRITE_ONCE(parcel->payload[1], NEXT_OWNER);
	return parcel;
}

static void parcel_free(struct parcel *parcel, enum way way)
{
	if (!parcel)
		return;
	if (way == BY_POOL)
		mempool_free(parcel, pool);
	else if (way == BY_VFREE)
		vfree(parcel);
	else if (way == AS_PAGE)
		free_page((unsigned long)parcel);
	else if (way == BY_KFREE)
		kfree(parcel);
	else if (way == BY_CACHE)
		kmem_cache_free(cache, parcel);
	else
		kmem_cache_free_bulk(cache, 1, (void **)&parcel);
	/* vmalloc() uses an address again after a purge, and next only if it was purged alone. */
	if (way == BY_VFREE)
		vm_unmap_aliases();
}

static __visible_frame __used void hwbp_test_consume(u64 *payload, enum way way)
{
	struct parcel *parcel = container_of((void *)payload, struct parcel, payload), *next;

	WRITE_ONCE(payload[1], 1);
	parcel_free(parcel, way);
	next = parcel_alloc(way);
	reuses += next == parcel;
	parcel_free(next, way);
}

static int consume(const struct hwbp_test_batch *batch)
{
	u64 value;

	if (batch->offset > BY_POOL)
		return -EINVAL;
	for_each_value(value, batch) {
		struct parcel *parcel = parcel_alloc(batch->offset);

		if (!parcel)
			return -ENOMEM;
		hwbp_test_consume(parcel->payload, batch->offset);
	}
	return 0;
}

#ifdef HAS_NAPI_CACHE
static struct sk_buff *receive(void)
{
	const unsigned int size = SKB_DATA_ALIGN(sizeof(struct skb_shared_info)) + SMP_CACHE_BYTES;
	void *data = napi_alloc_frag(size);

	return data ? napi_build_skb(data, size) : NULL;
}

/* Each owner reads and writes the mark once. */
static __visible_frame __used void hwbp_test_forward(u32 *mark)
{
	struct sk_buff *skb = container_of(mark, struct sk_buff, mark), *next;

	WRITE_ONCE(*mark, READ_ONCE(*mark) + 1);
	napi_consume_skb(skb, 1);
	next = receive();
	reuses += next == skb;
	if (next)
		WRITE_ONCE(next->mark, READ_ONCE(next->mark) + 1);
	napi_consume_skb(next, 1);
	keep_frame();
}

static int forward(const struct hwbp_test_batch *batch)
{
	struct sk_buff *skb;
	u64 value;

	for_each_value(value, batch) {
		local_bh_disable();
		skb = receive();
		if (skb)
			hwbp_test_forward(&skb->mark);
		local_bh_enable();
		if (!skb)
			return -ENOMEM;
	}
	return 0;
}
#endif

static u64 *area;

/* In an interrupt vfree() puts the area on a list, by its first word. */
static __visible_frame __used void hwbp_test_discard(u64 *words)
{
	WRITE_ONCE(words[0], 1);
	vfree(words);
	keep_frame();
}

static void discard_area(struct irq_work *work)
{
	hwbp_test_discard(area);
}

static int discard(const struct hwbp_test_batch *batch)
{
	struct irq_work work = IRQ_WORK_INIT_HARD(discard_area);
	u64 value;

	for_each_value(value, batch) {
		area = vmalloc(PAGE_SIZE);
		if (!area)
			return -ENOMEM;
		irq_work_queue(&work);
		irq_work_sync(&work);
	}
	return 0;
}

static bool deaf;

static void turn_deaf(void *unused)
{
	const u64 end = ktime_get_ns() + 50 * NSEC_PER_MSEC;

	WRITE_ONCE(deaf, true);
	while (ktime_get_ns() < end)
		cpu_relax();
	WRITE_ONCE(deaf, false);
}

static int consume_deaf(const struct hwbp_test_batch *batch)
{
	int ret;

	if (raw_smp_processor_id())
		return -EINVAL;
	ret = smp_call_function_single(1, turn_deaf, NULL, 0);
	while (!ret && !READ_ONCE(deaf))
		cpu_relax();
	return ret ?: consume(batch);
}

static void fill_lent(struct work_struct *work)
{
	unsigned int i;

	for (i = 0; i < 32; i++)
		WRITE_ONCE(lent[i], NEXT_OWNER);
}

static DECLARE_WORK(fill_work, fill_lent);

/* Its array lies where the frame of hwbp_test_hand_over() was. It is global for the assembler. */
__visible_frame __used void hwbp_test_take_over(bool lend)
{
	u64 words[32] = {};

	if (!lend)
		return;
	lent = words;
	schedule_work(&fill_work);
	flush_work(&fill_work);
	lent = NULL;
}

/* It stores once in its frame, drops that, and ends in a tail call. */
void hwbp_test_hand_over(bool lend);
asm(".pushsection .text\n"
	".type hwbp_test_hand_over, %function\n"
	"hwbp_test_hand_over:\n"
	"	stp	x29, x30, [sp, #-128]!\n"
	"	mov	x29, sp\n"
	"	str	x0, [sp, #64]\n"
	"	ldp	x29, x30, [sp], #128\n"
	"	b	hwbp_test_take_over\n"
	".size hwbp_test_hand_over, . - hwbp_test_hand_over\n"
	".popsection");

static __visible_frame void hand_over_below(unsigned int depth, bool lend)
{
	if (depth)
		hand_over_below(depth - 1, lend);
	else
		hwbp_test_hand_over(lend);
	keep_frame();
}

static int hand_over(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch)
		hand_over_below(DEEP, batch->offset);
	return 0;
}

static int early_ends_init(struct dentry *dir)
{
	debugfs_create_u32("reuses", 0600, dir, &reuses);
	cache = kmem_cache_create("hwbp_test_parcel", sizeof(struct parcel), 0, 0, NULL);
	pool = cache ? mempool_create(1, refill_pool, mempool_free_slab, cache) : NULL;
	if (pool)
		return 0;
	kmem_cache_destroy(cache);
	return -ENOMEM;
}

static void early_ends_exit(void)
{
	mempool_destroy(pool);
	kmem_cache_destroy(cache);
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "consume", "free an argument and reallocate, in the way that OFFSET numbers", consume,
	  .sleeps = true },
	{ "consume-deaf", "the same on CPU 0, while CPU 1 takes no interrupt for 50 ms",
	  consume_deaf, .sleeps = true },
#ifdef HAS_NAPI_CACHE
	{ "forward", "give an argument to NAPI's cache, and take it out again", forward,
	  .sleeps = true },
#endif
	{ "discard", "store in an argument and vfree() it, in an interrupt", discard,
	  .sleeps = true },
	{ "hand-over", "make a tail call in a deep stack; with OFFSET 1 a worker fills its array",
	  hand_over, .sleeps = true },
	{}
};

HWBP_TEST_PART(.scenarios = scenarios, .init = early_ends_init, .exit = early_ends_exit);
