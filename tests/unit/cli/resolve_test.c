// SPDX-License-Identifier: GPL-2.0
/* From names to numbers, with this program in the place of the kernel. */
/* unit-libs: -DHAVE_LIBDW -ldw -lelf */
#include <unit.h>

#include "../parser.h"
#include "scratch.h"

#define kallsyms host_kallsyms
#include "userspace/hwbp/lib/symtab.c"
#undef kallsyms
const struct symtab *kallsyms(void);

#include "userspace/hwbp/lib/colour.c"
#include "userspace/hwbp/lib/file.c"
#include "userspace/hwbp/lib/suggest.c"
#include "userspace/hwbp/lib/text.c"
#include "userspace/hwbp/lib/util.c"
#include "userspace/hwbp/symbols/array.c"
#include "userspace/hwbp/symbols/btf.c"
#include "userspace/hwbp/symbols/debuginfo.c"
#include "userspace/hwbp/symbols/dwarf_types.c"
#include "userspace/hwbp/symbols/expression.c"
#include "userspace/hwbp/symbols/field.c"
#include "userspace/hwbp/symbols/function.c"
#include "userspace/hwbp/symbols/guess.c"
#include "userspace/hwbp/symbols/locate.c"
#include "userspace/hwbp/symbols/lock.c"
#include "userspace/hwbp/symbols/lookup.c"
#include "userspace/hwbp/symbols/object.c"
#include "userspace/hwbp/symbols/iomem.c"
#include "userspace/hwbp/symbols/resolve.c"
#include "userspace/hwbp/symbols/route.c"

static struct debuginfo *self;

const struct symtab *kallsyms(void)
{
	return debuginfo_symbols(self);
}

/* The addresses in this program's file are not those at which it runs. */
static unsigned long slide;

int kcore_read(unsigned long address, void *buffer, size_t size)
{
	memcpy(buffer, (void *)(address < slide ? address + slide : address), size);
	return 0;
}

const struct symtab *kallsyms_of(const char *name)
{
	return kallsyms();
}

void image_find(enum type_lookup what, const char *module, const char *name,
		struct type_list *found)
{
	debuginfo_find(self, what, name, found);
}

const struct symtab *image_symbols(uint64_t *image_slide)
{
	*image_slide = 0;
	return NULL;
}

struct debuginfo *image_dwarf(const char *module) { return self; }
struct debuginfo *image_module(const char *module) { return NULL; }
bool image_module_is_running(const char *module) { return false; }
const char *image_module_with(const char *symbol, const char *previous) { return NULL; }

struct ring {
	uint64_t before;
	uint32_t head, up:1, mode:3;
	struct ring *next;
};

struct acme {
	uint64_t flags[2];
	struct ring *ring;
	void *cookie;
	struct ring own;
};

struct two_words {
	uint64_t words[2];
};

struct packet {
	uint32_t len;
	uint8_t data[];
};

struct spinlock { int word; };
struct raw_spinlock { int word; };
struct mutex { long owner; };
struct rw_semaphore { long count, owner; };

struct port {
	uint64_t id;
	uint32_t speed;
	const struct spinlock lock;
	struct mutex config, *shared;
	struct {
		uint64_t rx;
		struct raw_spinlock lock;
	} stats;
};

struct hub {
	struct rw_semaphore sem;
	struct port *ports[8], **more;
	struct port own[2];
};

static __attribute__((used)) struct port *ports[200], *too_many[1025], port0;
static __attribute__((used)) struct hub hub0, *hub = &hub0, *no_hub;
static __attribute__((used)) struct mutex big_lock;
static __attribute__((used)) void *cookies[4];

#define __kept	__attribute__((used, noipa))

static __attribute__((used)) struct acme acme0, *priv;
static __attribute__((used)) struct packet *packet0;

static __kept struct ring *xmit(int queue, struct acme *acme) { return NULL; }
static __kept void by_value(struct ring *early, struct two_words pair, struct ring *late) { }
static __kept void by_reference(struct acme copy, struct ring *late) { }
static __kept void only_copy(struct ring *ring) __asm__("cloned.isra.0");
static void only_copy(struct ring *ring) { }
static __kept void copy_too(struct ring *ring) __asm__("by_reference.constprop.0");
static void copy_too(struct ring *ring) { }

static inline __attribute__((always_inline)) void gone(struct ring *ring)
{
	ring->head++;
}

static __kept void caller(struct ring *ring)
{
	gone(ring);
}

/* What is said about @watch, and then what it becomes. */
static char *outcome(const char *watch)
{
	char *resolved, *said = COMPLAINT(resolved = resolve_watch(watch));
	char *all = xasprintf("%s%s", said, resolved ?: "");

	free(resolved);
	free(said);
	return all;
}

static void assert_outcomes(const char * const cases[][2], size_t count)
{
	for (size_t i = 0; i < count; i++)
		assert_owned(outcome(cases[i][0]), cases[i][1]);
}

static void names_become_numbers(void **state)
{
	static const char * const cases[][2] = {
		{ "priv->ring->head:w", "priv->16->8/4:w" },
		{ "priv->own.next->head/2,follow=once", "priv->48->8/2:rw,follow=once" },
		{ "priv->cookie/32", "priv->24/32:rw" },
		{ "priv->cookie->0/64K", "priv->24->0/64K:rw" },
		{ "packet0->data/256", "packet0->4/256:rw" },
		{ "ring@0x1000/96", "0x1000/96:rw" },
		{ "priv->flags[1]", "priv->8/8:rw" },
		{ "acme0.ring->head", "acme0+0x10->8/4:rw" },
		{ "acme0.cookie->4", "acme0+0x18->4:rw" },
		{ "priv->cookie->4/2", "priv->24->4/2:rw" },
		{ "acme.ring@0x1000->head", "0x1010->8/4:rw" },
		{ "ring@acme0.cookie->head", "acme0+0x18->8/4:rw" },
		{ "arg2->own.head,during=xmit", "arg2+0x28/4:rw,during=xmit" },
		{ "arg2->ring->head,during=xmit,follow=once",
		  "arg2+0x10->8/4:rw,during=xmit,follow=once" },
		{ "retval->head,from=xmit", "retval+0x8/4:rw,from=xmit" },
		{ "arg1->head,during=by_value", "arg1+0x8/4:rw,during=by_value" },
		{ "ring@arg4->head,during=by_value", "arg4+0x8/4:rw,during=by_value" },
		{ "slab:acme.own.head,while=live", "slab:acme+0x28/4:rw,while=live" },
		{ "ring.head@slab:acme-64+8,while=free", "slab:acme-64+0x10/4:rw,while=free" },
		{ "ring.head@heap:acme:w", "heap:acme+0x8/4:w,while=live,size=24" },
		{ "packet.len@heap:acme,by=f", "heap:acme/4:rw,while=live,by=f" },
		{ "heap:acme", "heap:acme:rw" },
		{ "ring.head@sp+16,during=xmit", "sp+0x18/4:rw,during=xmit" },
	};

	assert_outcomes(cases, ARRAY_SIZE(cases));
}

static void numbers_pass_untouched(void **state)
{
	static const char * const cases[] = {
		"priv->16->8:w", "0x1000->0/4:w,follow=once", "canary:w,during=xmit,cpus=caller",
		"slab:kmalloc-256+0x8/8:w,while=free,by=f+g", "percpu:0x1000/4:w",
		"f:x,if=arg2==7", "a:w,unlocked=mutex:m:b+8,poll=1ms",
		"arg1+0x8->0:rw,from=absent:f,until=g,objects=2,hold=5ms,follow=once",
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_owned(outcome(cases[i]), cases[i]);
}

static void a_wrong_spelling_gets_the_right_one(void **state)
{
	static const char * const cases[][2] = {
		{ "priv->ring->haed",
		  "hwbp: priv->ring has no field 'haed'\n  did you mean head?\n" },
		{ "priv.ring", "hwbp: priv is a pointer\n  write priv->ring\n" },
		{ "priv->ring.head", "hwbp: priv->ring is a pointer\n  write priv->ring->head\n" },
		{ "arg2.ring,during=xmit", "hwbp: arg2 is a pointer\n  write arg2->ring\n" },
		{ "acme.ring.head@0x10",
		  "hwbp: acme.ring is a pointer\n  write acme.ring@0x10->head\n" },
		{ "slab:rings.head,while=live",
		  "hwbp: no struct is called rings, as the cache is\n"
		  "  name its type: STRUCT.head@slab:rings\n"
		  "  BTF needs libbpf, and this hwbp was built without it\n" },
		{ "priv->cookie/64K:w",
		  "hwbp: the length runs past the end of the object: there are only 32 bytes from priv->cookie on\n"
		  "  that is a pointer; for what it points to, write priv->cookie->0/64K:w\n" },
		{ "arg2->cookie/33,during=xmit",
		  "hwbp: the length runs past the end of the object: there are only 32 bytes from arg2->cookie on\n"
		  "  that is a pointer; for what it points to, write arg2->cookie->0/33:rw,during=xmit,follow=once\n"
		},
		{ "ring.head@0x1000/17",
		  "hwbp: the length runs past the end of the object: there are only 16 bytes from ring.head on\n"
		  "  leave the length out, or give an offset in place of the field\n" },
		{ "acme0->ring", "hwbp: acme0 is not a pointer\n  write acme0.ring\n" },
		{ "priv->own->head", "hwbp: priv->own is not a pointer\n  write priv->own.head\n" },
	};

	assert_outcomes(cases, ARRAY_SIZE(cases));
}

static void doubtful_memory_is_never_watched_in_silence(void **state)
{
	static const char * const cases[][2] = {
		{ "priv->cookie->head", "priv->cookie does not point to a struct" },
		{ "priv->ring->head->0", "priv->ring->head is not a pointer" },
		{ "priv->ring->mode", "its mask in the values is 0xe\npriv->16->12/1:rw" },
		{ "priv+8->ring", "priv+0x8 has no type" },
		{ "packet.len@heap:acme", "does not tell it from the other objects" },
		{ "priv->16->head", "expected an offset" },
		{ "acme->ring@priv", "a -> belongs after the target" },
		{ "acme@0x1000->ring", "is the acme at that address, or a pointer to it?" },
		{ "acme@acme0->ring", "acme0 is the acme itself" },
		{ "acme@acme0.own->ring", "acme0.own is not a pointer" },
		{ "arg1->head,during=xmit", "arg1 of xmit is 'queue', which is not a pointer" },
		{ "arg3->head,during=xmit", "xmit takes 2 arguments" },
		{ "arg2->ring->head,during=xmit", "add follow=once" },
		{ "arg3->head,during=by_value", "'pair' is passed by value in two registers" },
		{ "arg2->head,during=by_reference",
		  "copy by_reference.constprop.0, and pass unseen\narg2+0x8/4:rw" },
		{ "arg1->head,during=cloned", "the compiler has made it into cloned.isra.0" },
		{ "arg1->head,during=cloned.isra.0", "may take other arguments" },
		{ "arg1->head,during=gone", "the compiler has inlined it" },
		{ "priv->ring->next->next->next->next->next->next->head", "->16->16->8/4:rw" },
		{ "priv->ring->next->next->next->next->next->next->next->head", "more than 8" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char *text = outcome(cases[i][0]);

		/* Only where a watch is expected may there be one. */
		if (!strstr(text, cases[i][1]) ||
		    !strstr(text, ":rw") != !strstr(cases[i][1], ":rw"))
			fail_msg("%s gave %s", cases[i][0], text);
		free(text);
	}
}

static void arrays_of_pointers(void **state)
{
	static const char * const cases[][2] = {
		{ "ports[*]->speed:w", "ports[*200]->8/4:w" },
		{ "ports[*50]->stats.rx,objects=2", "ports[*50]->32/8:rw,objects=2" },
		{ "ports[*]->8/4,follow=once", "ports[*200]->8/4:rw,follow=once" },
		{ "hub0.ports[*]->speed", "hub0+0x10[*8]->8/4:rw" },
		{ "hub.ports@0x1000[*]->speed", "0x1010[*8]->8/4:rw" },
		{ "port@cookies[*]->speed", "cookies[*4]->8/4:rw" },
		{ "port@0x1000[3]->speed", "0x1000[*3]->8/4:rw" },
		{ "ports[*201]->speed", "hwbp: ports has only 200 elements\n" },
		{ "too_many[*]->speed",
		  "hwbp: too_many has 1025 elements, and a watch takes at most 1024\n"
		  "  give the count, as in too_many[*64]\n" },
		{ "hub0.more[*]->speed", "hwbp: no type tells how many elements hub0.more has\n"
					 "  give the count, as in hub0.more[*64]\n" },
		{ "hub0.own[*]->speed", "hwbp: hub0.own is not an array of pointers\n" },
		{ "hub[*2]->sem", "hwbp: hub is not an array of pointers\n" },
		{ "0x1000[*4]->speed",
		  "hwbp: neither BTF nor DWARF knows what 0x1000[*] points to\n"
		  "  name that: STRUCT@ARRAY[*4]->speed\n" },
		{ "no_hub->ports[*]->speed",
		  "hwbp: a pointer on the way to no_hub->ports is NULL just now\n" },
	};

	assert_outcomes(cases, ARRAY_SIZE(cases));
}

static void a_number_is_an_index_wherever_it_can_be_one(void **state)
{
	static const char * const cases[][2] = {
		{ "ports[3]->speed", "ports+0x18->8/4:rw" },
		{ "ports[0]->8/4", "ports->8/4:rw" },
		{ "ports[3]->24->0", "ports+0x18->24->0:rw" },
		{ "hub0.ports[3]->8/4", "hub0+0x28->8/4:rw" },
		{ "ports[3]->8/4",
		  "hwbp: warning: ports[3] is that one element; for the first 3, write ports[*3]\n"
		  "ports+0x18->8/4:rw" },
		{ "ports[200]->speed", "hwbp: ports has 200 elements\n  the last is ports.199\n" },
		{ "ports[200]->8/4,objects=2", "ports[*200]->8/4:rw,objects=2" },
		{ "untyped[3]->8/4", "untyped[*3]->8/4:rw" },
		{ "hub0+16[8]->8/4", "hub0+0x10[*8]->8/4:rw" },
		{ "ports[*3]->8/4", "ports[*3]->8/4:rw" },
	};

	assert_outcomes(cases, ARRAY_SIZE(cases));
}

static void assert_array_at(const char *watch, const char *name, void *array, int count)
{
	static const char stays[] = "the watch stays there if it is replaced";
	char *expected = xasprintf("hwbp: warning: %s is at %p now, and %s\n%p[*%d]->8/4:rw", name,
				   array, stays, array, count);

	assert_owned(outcome(watch), expected);
	free(expected);
}

static void the_way_to_an_array_is_read_once(void **state)
{
	hub0.more = ports;
	assert_array_at("hub->ports[*]->speed", "hub->ports", hub0.ports, 8);
	assert_array_at("hub->more[*20]->speed", "hub->more", ports, 20);
	assert_array_at("hub0.more[*20]->8/4", "hub0.more", ports, 20);
}

static void the_type_tells_the_kind_of_lock(void **state)
{
	static const char * const cases[][2] = {
		{ "ports[*]->speed,unlocked=.lock",
		  "ports[*200]->8/4:rw,unlocked=spinlock:object+12" },
		{ "ports[1]->stats.rx,unlocked=.config",
		  "ports+0x8->32/8:rw,unlocked=mutex:object+16" },
		{ "port0.stats.rx,unlocked=.stats.lock",
		  "port0+0x20/8:rw,unlocked=raw_spinlock:port0+40" },
		{ "hub0.own[1].speed,unlocked=.lock", "hub0+0x90/4:rw,unlocked=spinlock:hub0+148" },
		{ "hub0.own[1].speed,unlocked=.sem", "hub0+0x90/4:rw,unlocked=rwsem:hub0" },
		{ "port@0x1000,unlocked=.lock", "0x1000/48:rw,unlocked=spinlock:0x100c" },
		{ "port.speed@arg1+8,during=xmit,unlocked=.lock",
		  "arg1+0x10/4:rw,during=xmit,unlocked=spinlock:object+20" },
		{ "port.speed@heap:acme,unlocked=.lock",
		  "heap:acme+0x8/4:rw,while=live,size=48,unlocked=spinlock:object+12" },
		{ "count,unlocked=big_lock", "count:rw,unlocked=mutex:big_lock" },
		{ "count,unlocked=hub0.own[0].lock", "count:rw,unlocked=spinlock:hub0+100" },
		{ "port0.speed,unlocked=spinlock:object+12",
		  "port0+0x8/4:rw,unlocked=spinlock:port0+12" },
		{ "port.speed@0x1000,unlocked=spinlock:object+12",
		  "0x1008/4:rw,unlocked=spinlock:0x100c" },
	};

	assert_outcomes(cases, ARRAY_SIZE(cases));
}

static void a_doubtful_lock_is_refused(void **state)
{
	static const char * const cases[][2] = {
		{ "port0.stats.rx,unlocked=.lock", "both .lock and .stats.lock may be the lock" },
		{ "port0.speed,unlocked=.lokc", "port has no field 'lokc'\n  did you mean lock?" },
		{ "port0.speed,unlocked=.id", ".id is not a spinlock" },
		{ "port0.speed,unlocked=.shared", "it is a pointer" },
		{ "count,unlocked=.lock", "no type is known of the object" },
		{ "port0.shared->0,unlocked=.lock", "no type is known of the object" },
		{ "count,unlocked=untyped", "as in unlocked=spinlock:untyped" },
		{ "count,unlocked=0x1000", "not the name of a lock" },
		{ "count,unlocked=hub->sem", "not the name of a lock" },
		{ "count,unlocked=big_lock,unlocked=mutex:big_lock", "given twice" },
		{ "port.speed@percpu:0x1000,unlocked=.lock", "no object that could have a lock" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char *resolved, *said = COMPLAINT(resolved = resolve_watch(cases[i][0]));

		if (resolved || !strstr(said, cases[i][1]))
			fail_msg("%s gave %s%s", cases[i][0], said, resolved ?: "");
		free(said);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(names_become_numbers),
		cmocka_unit_test(numbers_pass_untouched),
		cmocka_unit_test(a_wrong_spelling_gets_the_right_one),
		cmocka_unit_test(doubtful_memory_is_never_watched_in_silence),
		cmocka_unit_test(the_way_to_an_array_is_read_once),
		cmocka_unit_test(arrays_of_pointers),
		cmocka_unit_test(a_number_is_an_index_wherever_it_can_be_one),
		cmocka_unit_test(the_type_tells_the_kind_of_lock),
		cmocka_unit_test(a_doubtful_lock_is_refused),
	};
	const char *why;

	self = debuginfo_open("/proc/self/exe", &why);
	if (!self)
		return EXIT_FAILURE;
	slide = (unsigned long)&hub0 - symtab_find(kallsyms(), "hub0")->address;
	return cmocka_run_group_tests(tests, NULL, NULL);
}
