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
#include "userspace/hwbp/lib/kcore.c"
#include "userspace/hwbp/lib/suggest.c"
#include "userspace/hwbp/lib/text.c"
#include "userspace/hwbp/lib/util.c"
#include "userspace/hwbp/symbols/btf.c"
#include "userspace/hwbp/symbols/debuginfo.c"
#include "userspace/hwbp/symbols/dwarf_types.c"
#include "userspace/hwbp/symbols/expression.c"
#include "userspace/hwbp/symbols/field.c"
#include "userspace/hwbp/symbols/function.c"
#include "userspace/hwbp/symbols/guess.c"
#include "userspace/hwbp/symbols/locate.c"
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

const struct symtab *kallsyms_of(const char *name)
{
	return kallsyms();
}

void image_find(enum type_lookup what, const char *module, const char *name,
		struct type_list *found)
{
	debuginfo_find(self, what, name, found);
}

const struct symtab *image_symbols(uint64_t *slide)
{
	*slide = 0;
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
		"slab:kmalloc-256+0x8/8:w,while=free,by=f+g",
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

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(names_become_numbers),
		cmocka_unit_test(numbers_pass_untouched),
		cmocka_unit_test(a_wrong_spelling_gets_the_right_one),
		cmocka_unit_test(doubtful_memory_is_never_watched_in_silence),
	};
	const char *why;

	self = debuginfo_open("/proc/self/exe", &why);
	return self ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_FAILURE;
}
