// SPDX-License-Identifier: GPL-2.0
/* From a name, in an option such as `ignore` or in a query, to the function and its clones. */
#include <linux/bits.h>
#include <linux/cred.h>
#include "check.h"

static bool is_function(const struct hwbp_symbol *symbol)
{
	return hwbp_is_text(symbol->addr) || hwbp_is_within(hwbp_sections.init_text, symbol->addr);
}

/* A name in an option. It lies in the spec, so it is ended by '+' or NUL. */
struct name {
	const char *text;
	unsigned int len;
	unsigned int module_len;	/* of the "MODULE:" before it, or 0 */
};

struct name_search {
	struct name name[HWBP_IGNORE_MAX];
	unsigned int count;
	unsigned int awaited;		/* a bit for each name whose module is not there */
	bool full;
	struct hwbp_text_set *functions;
};

static void split_names(const char *names, struct name_search *search)
{
	for (; *names && search->count < HWBP_IGNORE_MAX; names = hwbp_next_stem(names)) {
		const size_t len = strcspn(names, "+"), colon = strcspn(names, ":");
		const size_t skip = colon < len ? colon + 1 : 0;

		search->name[search->count++] = (struct name) { names + skip, len - skip, skip };
	}
}

/* @mod is NULL for vmlinux. */
static bool may_be_in(const struct name *name, const struct module *mod)
{
	const unsigned int len = name->module_len;
	char module[HWBP_MODULE_SIZE];

	if (!len)
		return true;
	snprintf(module, sizeof(module), "%.*s", len - 1, name->text - len);
	strreplace(module, '-', '_');
	return !strcmp(module, mod ? mod->name : "vmlinux");
}

static void note_module(struct name_search *search, const struct module *mod)
{
	unsigned int i;

	for (i = 0; i < search->count; i++)
		if (may_be_in(&search->name[i], mod))
			search->awaited &= ~BIT(i);
}

/* The compiler's parts and clones of f are f.cold, f.part.0, f.isra.0, f.constprop.0 and so on. */
static bool has_stem(const struct hwbp_symbol *symbol, const char *stem, size_t len)
{
	return !strncmp(symbol->name, stem, len) &&
	       (!symbol->name[len] || symbol->name[len] == '.');
}

static bool note_function(const struct hwbp_symbol *symbol, void *data)
{
	struct name_search *search = data;
	struct hwbp_text_set *functions = search->functions;
	unsigned int i, matches = 0;

	for (i = 0; i < search->count; i++) {
		const struct name *name = &search->name[i];

		if (has_stem(symbol, name->text, name->len) && may_be_in(name, symbol->module))
			matches |= BIT(i);
	}
	/* A variable of that name is no function. Nor is clang's f.name, a static variable in f. */
	if (!matches || !is_function(symbol))
		return false;
	functions->missing &= ~matches;
	search->full |= hwbp_text_set_add(functions, symbol->addr,
					  symbol->size ?: hwbp_symbol_size(symbol->addr));
	return false;
}

/* A name such as memcpy can be an alias, which not every kernel shows when asked for all names. */
static noinline_for_stack void find_aliases(struct name_search *search)
{
	char name[HWBP_SYMBOL_SIZE];
	struct hwbp_symbol symbol = { .name = name };
	unsigned int i;

	for (i = 0; i < search->count; i++) {
		if (!(search->functions->missing & BIT(i)))
			continue;
		snprintf(name, sizeof(name), "%.*s", search->name[i].len, search->name[i].text);
		symbol.addr = hwbp_kernel_symbol(name);
		if (symbol.addr)
			note_function(&symbol, search);
	}
}

int hwbp_functions_resolve(const char *names, unsigned int column,
			   struct hwbp_text_set *functions, struct hwbp_refusal *why)
{
	struct name_search search = { .functions = functions, .awaited = ~0U };
	const struct module *mod;
	unsigned int i;

	split_names(names, &search);
	memset(functions, 0, sizeof(*functions));
	functions->missing = BIT(search.count) - 1;
	if (!search.count)
		return 0;
	note_module(&search, NULL);
	hwbp_kernel_symbols_of_stems(names, note_function, &search);
	find_aliases(&search);
	scoped_guard(rcu)
		hwbp_for_each_module(mod) {
			note_module(&search, mod);
			hwbp_module_symbols_each(mod, NULL, note_function, &search);
		}
	if (search.full)
		return hwbp_refuse(why, -EINVAL, column,
				   "name fewer functions, or ones with less common names",
				   "more than %d functions have these names", HWBP_TEXT_SET_RANGES);
	for (i = 0; i < search.count; i++) {
		if (functions->missing & ~search.awaited & BIT(i))
			return hwbp_refuse(why, -ENOENT, column + (search.name[i].text - names),
					   "use the name that pc= shows in events; an inlined function goes by its caller's; to wait for a module, write MODULE:FUNCTION",
					   "no function %.*s in the kernel or a loaded module",
					   search.name[i].len, search.name[i].text);
	}
	return 0;
}

struct listing {
	const char *stem;
	struct hwbp_textbuf *out;
};

static bool list_symbol(const struct hwbp_symbol *symbol, void *data)
{
	const struct listing *listing = data;

	if (!has_stem(symbol, listing->stem, strlen(listing->stem)))
		return false;
	hwbp_textbuf_printf(listing->out, "%lx %c %s", symbol->addr,
			    is_function(symbol) ? 't' : 'd', symbol->name);
	if (symbol->module)
		hwbp_textbuf_printf(listing->out, " [%s]", symbol->module->name);
	hwbp_textbuf_printf(listing->out, "\n");
	return false;
}

void hwbp_whatis_symbol(const char *name, struct hwbp_textbuf *text)
{
	bool (*shows)(const struct cred *cred) = hwbp_kernel_function_once("kallsyms_show_value");
	struct listing listing = { name, text };
	const struct module *mod;

	if (!shows || !shows(current_cred()) || !hwbp_symbols_are_sorted())
		return;
	hwbp_kernel_symbols_of_stems(name, list_symbol, &listing);
	scoped_guard(rcu)
		hwbp_for_each_module(mod)
			hwbp_module_symbols_each(mod, NULL, list_symbol, &listing);
	hwbp_textbuf_printf(text, "# end\n");
}
