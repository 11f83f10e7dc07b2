// SPDX-License-Identifier: GPL-2.0
/* What a number that is given as an address really is, and the refusal that says so. */
#include <linux/ioport.h>
#include <linux/mm.h>
#include <linux/poison.h>
#include <linux/sizes.h>

#include "kernel/percpu.h"
#include "check.h"

#define UNHASH		"print kernel pointers with %px; for user space, use perf or gdb"
#define AVOID_INIT	"watch something that is not marked __init or __initdata"

bool hwbp_is_text(unsigned long addr)
{
	bool (*in_module)(unsigned long addr) = hwbp_kernel_function_once("is_module_text_address");

	return (in_module && in_module(addr)) ||
	       hwbp_is_within(hwbp_section("_stext", "_etext"), addr);
}

/* One CPU is not enough: shifted by its offset, other data can land in another CPU's area. */
bool hwbp_is_kernel_percpu_pointer(unsigned long addr)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		const struct hwbp_span copy = { hwbp_copy_on_cpu(addr, cpu), 1 };

		if (!hwbp_covers_kernel_percpu(&copy))
			return false;
	}
	return true;
}

/* The allocator's first chunk follows the kernel's own variables. The rest is in vmalloc space. */
bool hwbp_is_percpu_offset(unsigned long addr)
{
	unsigned long back, copy;
	unsigned int cpu;

	if (!IS_ENABLED(CONFIG_SMP))
		return false;
	for (back = 0; back <= PERCPU_MODULE_RESERVE + PERCPU_DYNAMIC_RESERVE + PAGE_SIZE;
	     back += SZ_4K) {
		if (hwbp_is_kernel_percpu_pointer(addr - back))
			return true;
	}
	for_each_possible_cpu(cpu) {
		copy = hwbp_copy_on_cpu(addr, cpu);
		if (!is_vmalloc_addr((void *)copy) || !hwbp_arch_is_mapped(copy))
			return false;
	}
	return true;
}

int hwbp_refuse_target(const struct hwbp_candidate *c, const char *remedy, const char *what)
{
	/* What looks like a pointer's tag may be the very bits that the user would recognise. */
	unsigned long shown = c->spec->symbol[0] ? c->bytes.addr : c->spec->offset;

	return hwbp_refuse(c->why, -EINVAL, c->spec->column.target, remedy, "0x%lx %s", shown,
			   what);
}

int hwbp_refuse_percpu_offset(const struct hwbp_candidate *c, const char *what)
{
	char remedy[96], cause[128];

	snprintf(cause, sizeof(cause),
		 "%s a per-CPU pointer, as from alloc_percpu(): an offset into each CPU's area",
		 what);
	snprintf(remedy, sizeof(remedy), "watch one CPU's copy, as in 0x%lx for this CPU",
		 hwbp_copy_on_cpu(c->spec->offset, raw_smp_processor_id()));
	return hwbp_refuse_target(c, remedy, cause);
}

static int check_not_physical(const struct hwbp_candidate *c)
{
	unsigned long addr = c->spec->offset;
	const char *what, *remedy;
	char linear[128];

	if (page_is_ram(PHYS_PFN(addr))) {
		what = "a physical address in RAM";
		snprintf(linear, sizeof(linear),
			 "watch it in the linear map, as in 0x%lx; print pointers with %%px",
			 (unsigned long)__va(addr));
		remedy = virt_addr_valid(__va(addr)) ? linear :
			 "the linear map lacks this page: watch an address that maps it";
	} else if (region_intersects(addr, 1, IORESOURCE_MEM, IORES_DESC_NONE) != REGION_DISJOINT) {
		what = "the physical address of a device";
		remedy = "watch its mapping, which /proc/vmallocinfo shows beside phys=";
	} else {
		return 0;
	}
	if (IS_ENABLED(CONFIG_ARM64)) {
		snprintf(linear, sizeof(linear),
			 "watch all its mappings, as in phys:0x%lx; print pointers with %%px",
			 addr);
		remedy = linear;
	}
	return hwbp_refuse(c->why, -EINVAL, c->spec->column.target, remedy, "0x%lx is %s%s", addr,
			   what, addr > U32_MAX ? "" :
			   ", unless it is a hashed %p pointer or in user space");
}

const char *hwbp_bad_pointer(unsigned long addr)
{
	static const struct {
		unsigned long first, size;
		const char *what;
	} bad_pointers[] = {
		/* Without a delta, LIST_POISON1 and LIST_POISON2 are small numbers. */
		{ POISON_POINTER_DELTA ? POISON_POINTER_DELTA - SZ_4K : 0x100,
		  POISON_POINTER_DELTA ? SZ_8K : 0x30,
		  "is list poison or the like, read from an entry that was removed" },
		{ REPEAT_BYTE(POISON_FREE) - SZ_4K, SZ_8K,
		  "is poison, read from a freed slab object" },
		{ REPEAT_BYTE(POISON_INUSE) - SZ_4K, SZ_8K,
		  "is poison, read from a slab object that was not initialised" },
		{ -MAX_ERRNO, MAX_ERRNO, "is an error code from ERR_PTR()" },
		{ 1, SZ_4K - 1, "is a small offset from NULL" },
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(bad_pointers); i++)
		if (addr - bad_pointers[i].first < bad_pointers[i].size)
			return bad_pointers[i].what;
	return NULL;
}

/* The user gave a number that is not the address of anything. Say what it is, if that is known. */
static int check_known_mistakes(const struct hwbp_candidate *c)
{
	unsigned long addr = c->spec->offset;
	const char *what = hwbp_bad_pointer(addr);

	if (!addr)
		return hwbp_refuse_target(c,
					  "read /proc/kallsyms as root, with kernel.kptr_restrict below 2",
					  "is NULL, which is what the kernel shows for a hidden address");
	if (what)
		return hwbp_refuse_target(c, "watch the pointer that held this value", what);
	if (hwbp_is_percpu_offset(addr))
		return hwbp_refuse_percpu_offset(c, "is");
	return check_not_physical(c);
}

bool hwbp_any_module(unsigned long addr, bool (*test)(unsigned long addr, const struct module *mod))
{
	const struct module *mod;
	bool found = false;

	rcu_read_lock();
	hwbp_for_each_module(mod)
		found |= test(addr, mod);
	rcu_read_unlock();
	return found;
}

static bool in_kernel_init(unsigned long addr)
{
	return hwbp_is_within(hwbp_section("_sinittext", "_einittext"), addr) ||
	       (IS_ENABLED(CONFIG_KALLSYMS_ALL) &&
		hwbp_is_within(hwbp_section("__init_begin", "__init_end"), addr));
}

int hwbp_check_address(const struct hwbp_candidate *c)
{
	const unsigned long first = c->bytes.addr, last = first + c->bytes.size - 1;
	const bool is_user = hwbp_is_user_address(first), is_named = c->spec->symbol[0];
	const bool mapped = hwbp_is_kernel_memory(first, c->bytes.size);

	if (!is_named && (is_user || !hwbp_arch_is_mapped(first)) && check_known_mistakes(c))
		return c->why->err;
	if (last < first)
		return hwbp_refuse_target(c, "use a shorter length", "and its length wrap around");
	if (is_user && first <= U32_MAX)
		return hwbp_refuse_target(c, UNHASH,
					  "is not a kernel address: it is a hashed %p pointer, or in user space");
	if (is_user)
		return hwbp_refuse_target(c,
					  "hwbp watches the kernel only; for user space use perf or gdb",
					  "is in user space");

	/* Where init memory stays mapped it is used again, so a bare address in it is good. */
	if (((is_named && !c->target->module[0]) || !mapped) && !c->target->percpu &&
	    in_kernel_init(first))
		return hwbp_refuse_target(c, AVOID_INIT,
					  "is in init memory, which was freed at the end of boot");
	if (hwbp_any_module(first, within_module_init))
		return hwbp_refuse_target(c, AVOID_INIT,
					  "is in a module's init memory, which is freed when its init returns");
	if (!mapped)
		return hwbp_refuse_target(c,
					  "take the address from this boot, since KASLR moves it, and check that its object still exists",
					  "is not mapped for the whole length of the watch");
	return 0;
}
