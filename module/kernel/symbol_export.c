// SPDX-License-Identifier: GPL-2.0
/*
 * Reading the tables of exported symbols.
 *
 * __symbol_get() refuses what is not exported for GPL modules only, and find_symbol() is static in
 * some kernels and changes its arguments in others. The tables have kept their layout.
 *
 * Those of vmlinux have no name without KALLSYMS_ALL. They lie side by side after .rodata and are
 * followed by their strings. So search from an exported constant for its own entry, and from there
 * take in the entries on both sides whose names are among the same strings.
 */
#include <linux/kernel.h>
#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/uaccess.h>
#include "kernel/compat/symbol.h"
#include "syntax/hex.h"
#include "locks.h"
#include "symbol.h"

#define ANCHOR		hex_asc
#define RODATA_MAX	SZ_128M
#define STRINGS_MAX	SZ_2M	/* several times what a distribution's kernel has */
#define CHUNK_SIZE	256

/* Searched for on first use, under the commands lock. */
static struct hwbp_export_table kernel_exports;

static const char *export_name(const struct hwbp_export *entry)
{
	return (const char *)hwbp_export_deref(&entry->name, entry->name);
}

/* The name of what may be an entry, or NULL if that cannot be read. */
static const char *probe_name(const struct hwbp_export *entry)
{
	struct hwbp_export_ref ref;

	if (copy_from_kernel_nofault(&ref, &entry->name, sizeof(ref)))
		return NULL;
	return (const char *)hwbp_export_deref(&entry->name, ref);
}

static bool is_near(const char *a, const char *b, unsigned long distance)
{
	return (unsigned long)a - (unsigned long)b + distance < 2 * distance;
}

static bool names_anchor(const struct hwbp_export *entry)
{
	const char *name = probe_name(entry);
	char copy[sizeof(__stringify(ANCHOR))];

	/* Anything else might be a device's address. */
	return is_near(name, (const char *)entry, STRINGS_MAX) &&
	       !copy_from_kernel_nofault(copy, name, sizeof(copy)) &&
	       !memcmp(copy, __stringify(ANCHOR), sizeof(copy));
}

static const struct hwbp_export *find_anchor_entry(void)
{
	struct hwbp_export_ref chunk[CHUNK_SIZE / sizeof(struct hwbp_export_ref)];
	unsigned long anchor = (unsigned long)ANCHOR, offset;
	size_t i;

	for (offset = 0; offset < RODATA_MAX; offset += CHUNK_SIZE) {
		const struct hwbp_export_ref *place = (void *)ALIGN(anchor + offset, CHUNK_SIZE);

		if (copy_from_kernel_nofault(chunk, place, CHUNK_SIZE))
			break;
		for (i = 0; i < ARRAY_SIZE(chunk); i++) {
			if (hwbp_export_deref(place + i, chunk[i]) == anchor &&
			    names_anchor((const void *)(place + i)))
				return (const void *)(place + i);
		}
		cond_resched();
	}
	return NULL;
}

/* To take in a little too much does no harm, as long as the names can be read. */
static bool is_entry(const struct hwbp_export *entry, const char *strings)
{
	const char *name = probe_name(entry);
	char first;

	return is_near(name, strings, STRINGS_MAX) && name > (const char *)entry &&
	       !copy_from_kernel_nofault(&first, name, 1) && first;
}

static struct hwbp_export_table find_kernel_exports(void)
{
	const struct hwbp_export *first = find_anchor_entry(), *last = first;
	const char *strings;

	if (!first) {
		pr_warn_once("cannot find the kernel's table of exported symbols\n");
		return (struct hwbp_export_table){};
	}
	strings = export_name(first);
	while (is_entry(first - 1, strings))
		first--;
	while (is_entry(last + 1, strings))
		last++;
	return (struct hwbp_export_table){ first, last - first + 1 };
}

static bool search_exports(struct hwbp_export_table table, const char *name, unsigned long *addr)
{
	size_t i;

	for (i = 0; i < table.count; i++) {
		const struct hwbp_export *entry = &table.entry[i];

		if (!strcmp(export_name(entry), name)) {
			*addr = hwbp_export_deref(&entry->value, entry->value);
			return true;
		}
	}
	return false;
}

bool hwbp_kernel_export(const char *name, unsigned long *addr)
{
	lockdep_assert_held(&hwbp_commands_mutex);
	if (!kernel_exports.count)
		kernel_exports = find_kernel_exports();
	return search_exports(kernel_exports, name, addr);
}

bool hwbp_module_export(const struct module *mod, const char *name, unsigned long *addr)
{
	const struct hwbp_export_table exports = { (const void *)mod->syms, mod->num_syms };

	return search_exports(exports, name, addr) ||
	       search_exports(hwbp_module_gpl_exports(mod), name, addr);
}
