// SPDX-License-Identifier: GPL-2.0
/*
 * Hits hold addresses, and are given names when they are read. When a module's text goes, the
 * names that unread hits and sites still need are kept here.
 */
#include <linux/hashtable.h>
#include "kernel/alloc.h"
#include "kernel/locks.h"
#include "hit_text.h"

#define DEPARTED_MAX	8192
#define CACHE_WAYS	4

struct departed_frame {
	struct hlist_node node;
	struct list_head age;
	struct rcu_head rcu;
	unsigned long addr;	/* one less for a return address */
	u64 until;
	char text[];
};

/* Changed under the commands lock, and read under RCU. */
static DEFINE_HASHTABLE(departed, 8);
static LIST_HEAD(departed_by_age);
static unsigned int departed_count, modules_generation = 1;

/*
 * The names of code that is loaded. Looking one up costs more than the rest of a line, and in a
 * module far more. Names are wanted in any context, so whoever finds an entry busy does without it.
 */
static struct cached_frame {
	unsigned long addr;
	unsigned int generation;
	unsigned int busy;
	u8 back, len;
	char text[110];
} cache[512];

/* What was first to leave @addr after @time was there at @time. */
static struct departed_frame *frame_find_departed(unsigned long addr, u64 time)
{
	struct departed_frame *frame, *first = NULL;

	hash_for_each_possible_rcu(departed, frame, node, addr)
		if (frame->addr == addr && frame->until >= time &&
		    (!first || frame->until < first->until))
			first = frame;
	return first;
}

/* A call that does not return can be a function's last instruction: @back looks at the call. */
static noinline int frame_format(char *buf, size_t size, unsigned long addr, unsigned int back,
				 const char *end)
{
	char name[KSYM_SYMBOL_LEN];
	struct hwbp_symbol symbol;

	if (!hwbp_symbol_at(addr - back, name, &symbol))
		return scnprintf(buf, size, "0x%lx", addr);
	return scnprintf(buf, size, "%.160s+0x%lx%s%s", name, addr - symbol.addr, symbol.tag,
			 *symbol.tag ? end : "");
}

/* The entry that has this frame; or else an unused one, or one to replace. It may change. */
static struct cached_frame *frame_cache_find(unsigned long addr, unsigned int generation)
{
	const unsigned int first = hash_long(addr, ilog2(ARRAY_SIZE(cache)));
	unsigned int way;

	for (way = 0; way < CACHE_WAYS; way++) {
		struct cached_frame *cached = &cache[first ^ way];

		if (READ_ONCE(cached->addr) == addr || READ_ONCE(cached->generation) != generation)
			return cached;
	}
	return &cache[first];
}

static int frame_format_cached(char *buf, size_t size, unsigned long addr, unsigned int back)
{
	/* Pairs with hwbp_frames_invalidate(). */
	const unsigned int generation = smp_load_acquire(&modules_generation);
	struct cached_frame *cached = frame_cache_find(addr, generation);
	int len;

	if (size < sizeof(cached->text) || xchg_acquire(&cached->busy, 1))
		return frame_format(buf, size, addr, back, "]");
	if (cached->addr == addr && cached->back == back && cached->generation == generation) {
		len = cached->len;
		memcpy(buf, cached->text, len + 1);
	} else {
		len = frame_format(buf, size, addr, back, "]");
		/* BPF programs and trampolines come and go with no notice. */
		if (len < sizeof(cached->text) && strchr(buf, '+') && !strstr(buf, "[bpf]") &&
		    !strstr(buf, "[__builtin__")) {
			WRITE_ONCE(cached->addr, addr);
			WRITE_ONCE(cached->generation, generation);
			cached->back = back;
			cached->len = len;
			memcpy(cached->text, buf, len + 1);
		}
	}
	/* Pairs with the exchange above. */
	smp_store_release(&cached->busy, 0);
	return len;
}

static int frame_text(char *buf, size_t size, unsigned long addr, unsigned int back, u64 time)
{
	const struct departed_frame *frame;

	guard(rcu)();
	frame = frame_find_departed(addr - back, time);
	if (!frame)
		return frame_format_cached(buf, size, addr, back);
	return min_t(size_t, strscpy(buf, frame->text, size), size - 1);
}

int hwbp_frame_text(char *buf, size_t size, unsigned long addr, u64 time)
{
	return frame_text(buf, size, addr, 0, time);
}

/* The frame beyond an exception's entry is the instruction that was interrupted. */
static unsigned int frame_back(const unsigned long *stack, unsigned int index)
{
	return !index || !hwbp_arch_is_entry(stack[index - 1]);
}

int hwbp_caller_text(char *buf, size_t size, const unsigned long *stack, unsigned int index,
		     u64 time)
{
	return frame_text(buf, size, stack[index], frame_back(stack, index), time);
}

static char *frame_append(char *out, const char *lead, unsigned long addr, unsigned int back,
			  u64 time)
{
	while (*lead)
		*out++ = *lead++;
	return out + frame_text(out, HWBP_FRAME_TEXT_SIZE, addr, back, time);
}

static char *frame_append_stack(char *out, const char *key, const unsigned long *stack,
				unsigned int depth, u64 time)
{
	unsigned int i;

	for (i = 0; i < depth; i++)
		out = frame_append(out, i ? ";" : key, stack[i], frame_back(stack, i), time);
	return out;
}

int hwbp_story_frames_text(char *buf, const struct hwbp_story *story)
{
	char *out = frame_append_stack(buf, " allocated_by=", story->allocated_by.frames,
				       story->allocated_by.depth, story->since);

	return frame_append_stack(out, " freed_by=", story->freed_by.frames, story->freed_by.depth,
				  story->since) - buf;
}

int hwbp_bound_by_text(char *buf, const struct hwbp_hit *hit)
{
	*buf = '\0';
	if (!hwbp_hit_bound_by(hit))
		return 0;
	return frame_append(buf, " bound_by=", hit->bound_by, 1, hit->time) - buf;
}

int hwbp_frames_text(char *buf, const struct hwbp_hit *hit)
{
	char *out = frame_append(buf, " pc=", hit->info.pc, 0, hit->time);

	return frame_append_stack(out, " stack=", hit->stack, hit->depth, hit->time) - buf;
}

void hwbp_frames_invalidate(void)
{
	lockdep_assert_held(&hwbp_commands_mutex);
	/* Pairs with frame_format_cached(). */
	smp_store_release(&modules_generation, modules_generation + 1);
}

static void frame_forget(struct departed_frame *frame)
{
	hash_del_rcu(&frame->node);
	list_del(&frame->age);
	departed_count--;
	kfree_rcu(frame, rcu);
}

/* Nothing else has been at this address since, so one entry can serve both stays. */
static void frame_forget_same(const struct departed_frame *new)
{
	struct departed_frame *frame, *newest = NULL;

	hash_for_each_possible(departed, frame, node, new->addr)
		if (frame != new && frame->addr == new->addr &&
		    (!newest || frame->until > newest->until))
			newest = frame;
	if (newest && !strcmp(newest->text, new->text))
		frame_forget(newest);
}

static void frame_keep(unsigned long addr, unsigned int back, u64 time,
		       const struct hwbp_departure *departure)
{
	char text[HWBP_FRAME_TEXT_SIZE];
	struct departed_frame *frame;
	bool known;
	int len;

	if (departure->init_only ? !within_module_init(addr - back, departure->mod) :
				   !within_module(addr - back, departure->mod))
		return;
	scoped_guard(rcu)
		known = frame_find_departed(addr - back, time);
	if (known)
		return;
	len = frame_format(text, sizeof(text), addr, back,
			   departure->init_only ? "]" : ":unloaded]");
	frame = kmalloc(struct_size(frame, text, len + 1), HWBP_GFP);
	if (!frame)
		return;
	frame->addr = addr - back;
	frame->until = departure->time;
	memcpy(frame->text, text, len + 1);
	hash_add_rcu(departed, &frame->node, frame->addr);
	list_add_tail(&frame->age, &departed_by_age);
	departed_count++;
	frame_forget_same(frame);
	if (departed_count > DEPARTED_MAX)
		frame_forget(list_first_entry(&departed_by_age, struct departed_frame, age));
}

void hwbp_callers_keep(const unsigned long *stack, unsigned int depth, u64 time,
		       const struct hwbp_departure *departure)
{
	unsigned int i;

	lockdep_assert_held(&hwbp_commands_mutex);
	for (i = 0; i < depth; i++)
		frame_keep(stack[i], frame_back(stack, i), time, departure);
}

void hwbp_frames_keep(const struct hwbp_hit *hit, const struct hwbp_departure *departure)
{
	frame_keep(hit->info.pc, 0, hit->time, departure);
	if (hwbp_hit_bound_by(hit))
		frame_keep(hit->bound_by, 1, hit->time, departure);
	hwbp_callers_keep(hit->stack, hit->depth, hit->time, departure);
}

void hwbp_frames_exit(void)
{
	struct departed_frame *frame, *next;

	list_for_each_entry_safe(frame, next, &departed_by_age, age)
		frame_forget(frame);
}
