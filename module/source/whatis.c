// SPDX-License-Identifier: GPL-2.0
/*
 * The address is anybody's guess, and what is there may be freed meanwhile. So all that it leads to
 * is read with hwbp_arch_peek(), which neither faults nor reads a device.
 */
#include <linux/ctype.h>
#include <linux/memory_hotplug.h>
#include <linux/vmalloc.h>
#include "heap/arena.h"
#include "kernel/compat/slab.h"
#include "kernel/compat/symbol.h"
#include "kernel/places.h"
#include "record/hit_text.h"
#include "check.h"

#define MAPPINGS_MAX	32
#define CACHE_NAME_MAX	128

struct question {
	struct hwbp_span byte;
	struct hwbp_textbuf *text;
	bool is_mapped, is_ram;
	phys_addr_t phys;
	struct vm_struct area;		/* all zeros if it is in none */
	unsigned int mappings;
};

#define say(q, fmt, ...) hwbp_textbuf_printf((q)->text, fmt "\n", ##__VA_ARGS__)

static bool whatis_peek(void *to, const void *from, size_t size)
{
	const unsigned long addr = hwbp_arch_untag((unsigned long)from);
	u64 byte = 0;
	size_t i;

	guard(hwbp_exceptions)();
	for (i = 0; i < size && byte != U64_MAX; i++) {
		byte = hwbp_peek(addr + i, 1, U64_MAX);
		((u8 *)to)[i] = byte;
	}
	return byte != U64_MAX;
}

/* kallsyms gives the last name before any address, however far that is past its end. */
static noinline void say_symbol(struct question *q, unsigned long addr)
{
	char name[KSYM_SYMBOL_LEN];
	struct hwbp_symbol symbol;

	if (!hwbp_symbol_at(addr, name, &symbol) || addr - symbol.addr >= symbol.size)
		return;
	say(q, "symbol: %s\noffset: %lu", name, addr - symbol.addr);
	/* A module's last variable is said to end where the module's text does. */
	if ((long)symbol.size > 0)
		say(q, "size: %lu", symbol.size);
}

static bool is_bad_pointer(struct question *q, unsigned long as_given)
{
	const char *what = as_given ? hwbp_bad_pointer(as_given) : "is NULL";

	if (what)
		say(q, "kind: poison\nwhat: %s", what + strlen("is "));
	return what;
}

static bool is_stack_of(const struct hwbp_span *byte, struct task_struct *task)
{
	struct question *q = container_of((struct hwbp_span *)byte, struct question, byte);
	const unsigned long base = hwbp_arch_untag((unsigned long)READ_ONCE(task->stack));
	char comm[HWBP_COMM_TEXT_SIZE];

	/* The first task is asked twice, as it is also an idle task. */
	if (byte->addr - base >= THREAD_SIZE || q->text->len)
		return false;
	hwbp_comm_text(comm, sizeof(comm), task->comm);
	say(q, "kind: stack\npid: %d\ncomm: %s\noffset: %lu\nsize: %lu", task->pid, comm,
	    byte->addr - base, (unsigned long)THREAD_SIZE);
	return true;
}

static void say_percpu_variable(struct question *q, unsigned long pointer)
{
	const struct module *mod;
	unsigned long start, size;

	if (pointer - hwbp_kernel_percpu.addr < hwbp_kernel_percpu.size)
		return say_symbol(q, pointer);
	guard(rcu)();
	hwbp_for_each_module(mod) {
		size = hwbp_module_percpu(mod, &start);
		if (pointer - start < size)
			say(q, "module: %s", mod->name);
	}
}

static bool find_area(unsigned long addr, struct vm_struct *area)
{
	typeof(find_vm_area) *find = hwbp_kernel_function_once("find_vm_area");

	if (find && whatis_peek(area, find((void *)addr), sizeof(*area)))
		return true;
	*area = (struct vm_struct) {};
	return false;
}

/* The first chunk starts with the kernel's variables. */
static bool is_in_first_chunk(unsigned long pointer)
{
	return pointer - hwbp_kernel_percpu.addr <
	       PAGE_ALIGN(hwbp_kernel_percpu.size + PERCPU_MODULE_RESERVE + PERCPU_DYNAMIC_RESERVE);
}

/* Each CPU's part of a later chunk is an area. */
static bool is_later_chunk(const struct vm_struct *area)
{
	return area->caller &&
	       (unsigned long)area->caller == hwbp_kernel_symbol_once("pcpu_get_vm_areas");
}

static bool is_percpu(struct question *q)
{
	const bool in_chunk = is_later_chunk(&q->area);
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		const unsigned long pointer = q->byte.addr - hwbp_copy_on_cpu(0, cpu);

		if (is_in_first_chunk(pointer)) {
			say(q, "kind: percpu\ncpu: %u", cpu);
			say_percpu_variable(q, pointer);
			return true;
		}
	}
	if (in_chunk)
		say(q, "kind: percpu");
	return in_chunk;
}

/*
 * What alloc_percpu() returns is an offset, which may look like any address, and may even be that
 * of something else. So this is said beside the kind.
 */
static bool say_first_copy(struct question *q, unsigned long pointer, const char *before)
{
	const unsigned long copy = hwbp_copy_on_cpu(pointer, cpumask_first(cpu_possible_mask));
	struct vm_struct area;
	phys_addr_t phys;

	if (!hwbp_phys_of(copy, &phys) ||
	    !(is_in_first_chunk(pointer) || (find_area(copy, &area) && is_later_chunk(&area))))
		return false;
	say(q, "%sfirst_copy: 0x%lx", before, copy);
	return true;
}

static bool is_percpu_pointer(struct question *q, unsigned long pointer)
{
	if (q->is_mapped || !say_first_copy(q, pointer, "kind: percpu-pointer\n"))
		return false;
	say_percpu_variable(q, pointer);
	return true;
}

static bool is_module(struct question *q)
{
	const struct module *mod;

	guard(rcu)();
	hwbp_for_each_module(mod) {
		if (!within_module(q->byte.addr, mod))
			continue;
		say(q, "kind: module\nmodule: %s", mod->name);
		say_symbol(q, q->byte.addr);
		return true;
	}
	return false;
}

/* Without KALLSYMS_ALL its bounds have no names. But all of it is mapped at one offset. */
static bool is_image(struct question *q)
{
	const unsigned long offset = (unsigned long)&init_task - __pa_symbol(&init_task);

	if (!q->is_mapped || q->byte.addr - q->phys != offset || q->area.flags & VM_ALLOC)
		return false;
	say(q, "kind: kernel");
	say_symbol(q, q->byte.addr);
	return true;
}

static bool is_area(struct question *q)
{
	const unsigned long start = hwbp_arch_untag((unsigned long)q->area.addr);
	char creator[HWBP_FRAME_TEXT_SIZE];

	if (!q->area.size)
		return false;
	hwbp_frame_text(creator, sizeof(creator), (unsigned long)q->area.caller, U64_MAX);
	say(q, "kind: %s\noffset: %lu\nsize: %zu\ncreator: %s",
	    q->is_mapped && !q->is_ram ? "device" : "vmalloc", q->byte.addr - start,
	    get_vm_area_size(&q->area), creator);
	return true;
}

static void say_caller(struct question *q, const char *key, const struct hwbp_arena *arena, u16 id)
{
	char text[HWBP_FRAME_TEXT_SIZE];

	if (!id)
		return;
	hwbp_caller_text(text, sizeof(text), hwbp_stacks_get(arena->stacks, id)->frames, 0,
			 arena->created_at);
	say(q, "%s: %s", key, text);
}

/* The offset is outside the object for a byte of its red zone. */
static bool is_heap_object(struct question *q)
{
	struct hwbp_arena *arena = hwbp_arenas_find(q->byte.addr);
	struct hwbp_heap_object object;
	struct hwbp_heap_place place;
	struct hwbp_shape shape;

	if (!arena)
		return false;
	scoped_guard(hwbp_arena, arena) {
		if (!hwbp_arena_nearest(arena, q->byte.addr, &place))
			return false;
		object = *place.object;
		shape = place.slab->shape;
	}
	place.addr += shape.header;
	say(q, "kind: heap\nobject: 0x%lx\noffset: %ld\nsize: %u\nuse: %s", place.addr,
	    (long)(q->byte.addr - place.addr), shape.layout.size - shape.header,
	    object.state == HWBP_HEAP_FREED ? "free" : "allocated");
	say_caller(q, "allocator", arena, object.allocated_by);
	say_caller(q, "freer", arena, object.state == HWBP_HEAP_FREED ? object.freed_by : 0);
	return true;
}

/* The cache's sizes and its other names are in sysfs. */
static void say_slab(struct question *q, struct page *head)
{
	char name[CACHE_NAME_MAX] = "";
	const struct kmem_cache *cache;
	const char *from;
	unsigned int i;

	say(q, "kind: slab");
	if (!hwbp_is_kfence(q->byte.addr))
		say(q, "slab_offset: %llu", q->phys - PFN_PHYS(page_to_pfn(head)));
	if (hwbp_slab_survey_layout())
		return;
	cache = READ_ONCE(((void **)head)[hwbp_slab_cache_word]);
	if (!whatis_peek(&from, &hwbp_slab_kobject(cache)->name, sizeof(from)))
		return;
	for (i = 0; i < sizeof(name) && whatis_peek(&name[i], from + i, 1) && isgraph(name[i]); i++)
		;
	if (i && i < sizeof(name) && !name[i])
		say(q, "cache: %s", name);
}

/* Pages on a CPU's free list have no count, and neither have the later ones of an allocation. */
static const char *page_use(struct page *page, struct page *head)
{
	typeof(is_free_buddy_page) *is_free = hwbp_kernel_function_once("is_free_buddy_page");

	if (PageReserved(head))
		return "reserved";
	if (page_ref_count(head))
		return PageLRU(head) ? "user" : "allocated";
	return is_free && is_free(page) ? "free" : "unknown";
}

static bool is_page(struct question *q)
{
	struct page *page, *head;

	if (!q->is_ram || !virt_addr_valid((void *)q->byte.addr))
		return false;
	page = pfn_to_online_page(PHYS_PFN(q->phys));
	head = page ? compound_head(page) : NULL;
	if (head && PageSlab(head))
		say_slab(q, head);
	else
		say(q, "kind: page\nuse: %s", head ? page_use(page, head) : "offline");
	return true;
}

static bool is_ram(phys_addr_t phys)
{
	return !(phys >> PHYS_MASK_SHIFT) && page_is_ram(PHYS_PFN(phys));
}

/* vfree() leaves no record of the area, but it unmaps it. */
static bool is_freed_area(struct question *q)
{
	if (q->is_mapped || !is_vmalloc_addr((void *)q->byte.addr))
		return false;
	say(q, "kind: vmalloc\nuse: free");
	return true;
}

static void whatis_virtual(struct question *q, unsigned long as_given)
{
	const unsigned long addr = q->byte.addr;

	if ((hwbp_is_user_address(addr) || addr != as_given) && is_bad_pointer(q, as_given))
		return;
	q->is_mapped = hwbp_phys_of(addr, &q->phys);
	if (is_percpu_pointer(q, as_given))
		return;
	if (hwbp_is_user_address(addr))
		return say(q, "kind: none");
	q->is_ram = q->is_mapped && is_ram(q->phys);
	find_area(addr, &q->area);
	if (!hwbp_any_task(&q->byte, is_stack_of) && !is_percpu(q) && !is_module(q) &&
	    !is_heap_object(q) && !is_page(q) && !is_image(q) && !is_area(q) &&
	    (q->is_mapped || !is_bad_pointer(q, as_given)) && !is_freed_area(q))
		say(q, "kind: %s", !q->is_mapped ? "none" : q->is_ram ? "other" : "device");
	if (!q->is_mapped)
		return;
	say(q, "phys: 0x%llx\ncode: %s", q->phys, hwbp_is_text(addr) ? "yes" : "no");
	say_first_copy(q, as_given, "");
}

static void say_mapping(unsigned long addr, phys_addr_t phys, size_t size, void *data)
{
	struct question *q = data;

	if (q->phys - phys < size && q->mappings++ < MAPPINGS_MAX)
		say(q, "mapping: 0x%llx", addr + (q->phys - phys));
}

static void whatis_physical(struct question *q)
{
	const bool ram = is_ram(q->phys);

	say(q, "ram: %s", ram ? "yes" : "no");
	if (ram && hwbp_arch_is_mapped((unsigned long)__va(q->phys)))
		say_mapping((unsigned long)__va(q->phys), q->phys, 1, q);
	hwbp_arch_each_mapping(say_mapping, q);
	say(q, "mappings: %u", q->mappings);
}

void hwbp_whatis(unsigned long addr, bool is_physical, struct hwbp_textbuf *text)
{
	struct question q = { .byte = { hwbp_arch_untag(addr), 1 }, .text = text, .phys = addr };

	if (is_physical)
		whatis_physical(&q);
	else
		whatis_virtual(&q, addr);
}
