// SPDX-License-Identifier: GPL-2.0
/* The ways in which the driver gets its requests, and gets rid of them. */
#include <linux/device.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "acme.h"
#include "bystander.h"

#define LARGE_SIZE	(KMALLOC_MAX_CACHE_SIZE + 10)

/* devres rounds a request up to a size class. This one leaves nothing to round. */
#define DEVM_SIZE	(512 - 128)

static struct kmem_cache *plain_cache, *ctor_cache;
static struct device *device;
static const struct acme_req pattern = { .length = 7 };

/* Or link-time optimisation would rename it, for the sake of the tables below. */
#define __named_frame	__visible_frame __used

#define ACME_NEW(name, expression)					\
	static __named_frame struct acme_req *acme_##name(void)	\
	{								\
		struct acme_req *req = (expression);			\
									\
		keep_frame();						\
		return req;						\
	}

#define ACME_FREE(name, statement)					\
	static __named_frame void acme_##name(struct acme_req *req)	\
	{								\
		statement;						\
		keep_frame();						\
	}

ACME_NEW(req_new, kzalloc(ACME_REQ_SIZE, GFP_KERNEL))
ACME_NEW(new_array, kmalloc_array(ACME_REQ_SIZE / 2, 2, GFP_KERNEL))
ACME_NEW(new_node, kmalloc_node(ACME_REQ_SIZE, GFP_KERNEL, numa_node_id()))
ACME_NEW(new_copy, kmemdup(&pattern, ACME_REQ_SIZE, GFP_KERNEL))
ACME_NEW(new_text, (void *)kasprintf(GFP_KERNEL, "%*s", (int)ACME_REQ_SIZE - 1, ""))
ACME_NEW(new_grown, krealloc(kzalloc(ACME_REQ_SIZE - 2, GFP_KERNEL), ACME_REQ_SIZE, GFP_KERNEL))
ACME_NEW(new_shrunk, krealloc(kzalloc(ACME_REQ_SIZE + 20, GFP_KERNEL), ACME_REQ_SIZE, GFP_KERNEL))
ACME_NEW(new_kv, kvmalloc(ACME_REQ_SIZE, GFP_KERNEL))
ACME_NEW(new_devm, devm_kzalloc(device, DEVM_SIZE, GFP_KERNEL))
ACME_NEW(new_cached, kmem_cache_alloc(plain_cache, GFP_KERNEL))
ACME_NEW(new_large, kmalloc(LARGE_SIZE, GFP_KERNEL))
ACME_NEW(new_dma, kmalloc(ACME_REQ_SIZE, GFP_KERNEL | GFP_DMA))
ACME_NEW(new_huge, kvmalloc(KMALLOC_MAX_SIZE + 1, GFP_KERNEL))
ACME_NEW(new_page, (void *)__get_free_page(GFP_KERNEL))

/* It is not in its own object's stack. */
static __named_frame struct acme_req *acme_new_by_tail_call(void)
{
	return kmalloc(ACME_REQ_SIZE, GFP_KERNEL);
}

ACME_NEW(new_tail, acme_new_by_tail_call())

static void acme_construct(void *object)
{
	INIT_LIST_HEAD(&((struct acme_req *)object)->node);
}

/* A copy of the first object would point at that one. */
static __named_frame struct acme_req *acme_new_constructed(void)
{
	struct acme_req *req = kmem_cache_alloc(ctor_cache, GFP_KERNEL);

	WARN_ON(req && !list_empty(&req->node));
	return req;
}

static __named_frame struct acme_req *acme_new_in_bulk(void)
{
	void *req;

	return kmem_cache_alloc_bulk(plain_cache, GFP_KERNEL, 1, &req) ? req : NULL;
}

ACME_FREE(req_free, kfree(req))
ACME_FREE(free_kv, kvfree(req))
ACME_FREE(free_devm, devm_kfree(device, req))
ACME_FREE(free_cached, kmem_cache_free(plain_cache, req))
ACME_FREE(free_constructed, kmem_cache_free(ctor_cache, req))
ACME_FREE(free_page, free_page((unsigned long)req))
ACME_FREE(free_rcu, kfree_rcu(req, rcu))
ACME_FREE(free_bulk, kfree_bulk(1, (void **)&req))
ACME_FREE(free_cached_bulk, kmem_cache_free_bulk(plain_cache, 1, (void **)&req))
ACME_FREE(free_sensitive, kfree_sensitive(req))
ACME_FREE(free_shrunk, kfree(krealloc(req, sizeof(long), GFP_KERNEL)))
ACME_FREE(free_elsewhere, hwbp_test_kfree(req))

const struct acme_allocator acme_allocators[] = {
	{ "kzalloc", acme_req_new, acme_req_free, ACME_REQ_SIZE },
	{ "array", acme_new_array, acme_req_free, ACME_REQ_SIZE },
	{ "node", acme_new_node, acme_req_free, ACME_REQ_SIZE },
	{ "kmemdup", acme_new_copy, acme_req_free, ACME_REQ_SIZE },
	{ "kasprintf", acme_new_text, acme_req_free, ACME_REQ_SIZE },
	{ "krealloc", acme_new_grown, acme_req_free, ACME_REQ_SIZE },
	{ "shrunk", acme_new_shrunk, acme_req_free, ACME_REQ_SIZE },
	{ "kvmalloc", acme_new_kv, acme_free_kv, ACME_REQ_SIZE },
	{ "devm", acme_new_devm, acme_free_devm, DEVM_SIZE },
	{ "cache", acme_new_cached, acme_free_cached, sizeof(struct acme_req) },
	{ "ctor", acme_new_constructed, acme_free_constructed, sizeof(struct acme_req) },
	{ "large", acme_new_large, acme_req_free, LARGE_SIZE },
	{ "tail", acme_new_tail, acme_req_free, ACME_REQ_SIZE },
	{ "dma", acme_new_dma, acme_req_free, ACME_REQ_SIZE },
	{ "huge", acme_new_huge, acme_free_kv, KMALLOC_MAX_SIZE + 1 },
	{ "page", acme_new_page, acme_free_page, PAGE_SIZE },
	{ "bulk", acme_new_in_bulk, acme_free_cached, sizeof(struct acme_req) },
	{}
};

const struct acme_freer acme_freers[] = {
	{ "usual", NULL },
	{ "rcu", acme_free_rcu },
	{ "bulk", acme_free_bulk },
	{ "cache-bulk", acme_free_cached_bulk },
	{ "sensitive", acme_free_sensitive },
	{ "shrink", acme_free_shrunk },
	{ "elsewhere", acme_free_elsewhere },
	{}
};

int acme_allocators_init(void)
{
	device = root_device_register(KBUILD_MODNAME);
	if (IS_ERR(device))
		return PTR_ERR(device);
	plain_cache = KMEM_CACHE(acme_req, 0);
	ctor_cache = kmem_cache_create("acme_ctor", sizeof(struct acme_req), 0, 0, acme_construct);
	if (plain_cache && ctor_cache)
		return 0;
	acme_allocators_exit();
	return -ENOMEM;
}

void acme_allocators_exit(void)
{
	kmem_cache_destroy(ctor_cache);
	kmem_cache_destroy(plain_cache);
	root_device_unregister(device);
}
