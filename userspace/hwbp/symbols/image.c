// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "../lib/file.h"
#include "../lib/text.h"
#include "../lib/util.h"
#include "image.h"
#include "match.h"

#define DEBUG_DIR	"/usr/lib/debug"

/* The kernel's release goes between the two. */
struct place {
	const char *before, *after;
};

static const struct place vmlinux_places[] = {
	{ DEBUG_DIR "/boot/vmlinux-", "" },
	{ DEBUG_DIR "/lib/modules/", "/vmlinux" },
	{ DEBUG_DIR "/vmlinux-", "" },
	{ "/boot/vmlinux-", "" },
	{ "/lib/modules/", "/build/vmlinux" },
	{ "/lib/modules/", "/vmlinux" },
};

static const struct place map_places[] = {
	{ "/boot/System.map-", "" },
	{ DEBUG_DIR "/boot/System.map-", "" },
	{ "/lib/modules/", "/build/System.map" },
	{ "/lib/modules/", "/System.map" },
};

struct module_file {
	char *name;
	struct debuginfo *file;		/* NULL if none was found */
	bool named;			/* by the user */
};

static struct {
	struct debuginfo *vmlinux;
	struct symtab map;
	uint64_t vmlinux_slide, map_slide;
	bool sought_vmlinux, sought_map;
	struct module_file *modules;
	size_t module_count;
	bool no_sources;
} image;

static const char *release(void)
{
	static struct utsname names;

	uname(&names);
	return names.release;
}

/* NULL if it is not known, as for a module that is not loaded. */
static char *running_build_id(const char *module)
{
	char *path = module ? xasprintf("/sys/module/%s/notes/.note.gnu.build-id", module) :
			      xstrdup("/sys/kernel/notes");
	size_t size;
	char *notes = file_read(path, &size);
	char *id = notes ? build_id_in_notes(notes, size) : NULL;

	free(notes);
	free(path);
	return id;
}

/* Returns NULL, or why @file is the wrong one. *@proved tells whether there were IDs to compare. */
static char *compare_build_ids(struct debuginfo *file, const char *module, bool *proved)
{
	const unsigned char *bytes;
	const size_t len = debuginfo_build_id(file, &bytes);
	char *running = running_build_id(module);
	char *problem = NULL;

	*proved = len && running;
	if (*proved) {
		char *own = build_id_text(bytes, len);

		if (strcmp(own, running) != 0)
			problem = xasprintf("its build ID is %s, and that of the running %s is %s",
					    own, module ?: "kernel", running);
		free(own);
	}
	free(running);
	return problem;
}

static char *check_vmlinux(struct debuginfo *file)
{
	bool proved;
	char *problem = compare_build_ids(file, NULL, &proved);

	if (!problem)
		problem = match_slide(debuginfo_symbols(file), kallsyms(), &image.vmlinux_slide);
	if (!problem && !proved)
		problem = match_symbols(debuginfo_symbols(file), kallsyms(), image.vmlinux_slide);
	return problem;
}

static char *check_map(size_t bad_line)
{
	char *problem;

	if (bad_line)
		return xasprintf("line %zu is not 'ADDRESS TYPE NAME'", bad_line);
	problem = match_slide(&image.map, kallsyms(), &image.map_slide);
	return problem ?: match_symbols(&image.map, kallsyms(), image.map_slide);
}

/* Frees @problem. A file that the user did not name is only passed over. */
static int reject(const char *path, char *problem, bool named)
{
	if (named)
		print_error("cannot use %s: %s", path, problem);
	else
		print_warning("not using %s: %s", path, problem);
	free(problem);
	return -1;
}

static int open_vmlinux(const char *path, bool named)
{
	const char *why;
	struct debuginfo *file = debuginfo_open(path, &why);
	char *problem;

	if (!file)
		return named ? reject(path, xstrdup(why), named) : -1;
	/* POWER boots a stripped /boot/vmlinux. */
	if (!named && !debuginfo_symbols(file)->count) {
		debuginfo_close(file);
		return -1;
	}
	problem = check_vmlinux(file);
	if (problem) {
		debuginfo_close(file);
		return reject(path, problem, named);
	}
	image.vmlinux = file;
	return 0;
}

static int open_map(const char *path, bool named)
{
	char *text = file_read_text(path);
	char *problem;

	if (!text)
		return -1;
	if (symtab_is_stub(text)) {
		free(text);
		if (named)
			print_error("%s is a stub: the real one is in the -dbg package", path);
		return -1;
	}
	symtab_free(&image.map);
	problem = check_map(symtab_parse(&image.map, text));
	if (problem) {
		symtab_free(&image.map);
		return reject(path, problem, named);
	}
	return 0;
}

static bool search(const struct place *places, size_t count, int (*use)(const char *, bool))
{
	bool found = false;

	for (size_t i = 0; i < count && !found; i++) {
		char *path = xasprintf("%s%s%s", places[i].before, release(), places[i].after);

		found = !access(path, R_OK) && !use(path, false);
		free(path);
	}
	return found;
}

static char *build_id_path(const char *module)
{
	char *id = running_build_id(module);
	char *path = id ? xasprintf(DEBUG_DIR "/.build-id/%.2s/%s.debug", id, id + 2) : NULL;

	free(id);
	return path;
}

static struct debuginfo *vmlinux(void)
{
	if (!image.sought_vmlinux) {
		char *path = build_id_path(NULL);

		if (!path || open_vmlinux(path, false))
			search(vmlinux_places, ARRAY_SIZE(vmlinux_places), open_vmlinux);
		free(path);
		image.sought_vmlinux = true;
	}
	return image.vmlinux;
}

int image_use_vmlinux(const char *path)
{
	image.sought_vmlinux = true;
	return open_vmlinux(path, true);
}

int image_use_map(const char *path)
{
	image.sought_map = true;
	return open_map(path, true);
}

const struct symtab *image_symbols(uint64_t *slide)
{
	if (!image.map.count && vmlinux()) {
		*slide = image.vmlinux_slide;
		return debuginfo_symbols(image.vmlinux);
	}
	if (!image.sought_map)
		search(map_places, ARRAY_SIZE(map_places), open_map);
	image.sought_map = true;
	*slide = image.map_slide;
	return image.map.count ? &image.map : NULL;
}

static char *module_name(const char *path)
{
	const char *base = basename(path);
	char *name = xstrndup(base, strcspn(base, "."));

	for (char *dash = strchr(name, '-'); dash; dash = strchr(dash, '-'))
		*dash = '_';
	return name;
}

/* Takes over @path, which may be NULL. */
static struct debuginfo *open_module(const char *name, char *path, bool named)
{
	const char *why = NULL;
	struct debuginfo *file = path ? debuginfo_open(path, &why) : NULL;
	char *problem = NULL;
	bool proved;

	if (file && !debuginfo_symbols(file)->count)
		why = "it has no symbols";
	else if (file)
		problem = compare_build_ids(file, name, &proved);
	if (why && named)
		problem = xstrdup(why);

	if (file && (why || problem)) {
		debuginfo_close(file);
		file = NULL;
	}
	if (problem)
		reject(path, problem, named);
	free(path);
	return file;
}

int image_use_module(const char *path)
{
	struct module_file *module = APPEND(image.modules, image.module_count);

	module->name = module_name(path);
	module->named = true;
	module->file = open_module(module->name, xstrdup(path), true);
	return module->file ? 0 : -1;
}

/* Where modprobe finds the module, to be freed, or NULL. */
static char *installed_path(const char *name)
{
	char *path = xasprintf("/lib/modules/%s/modules.dep", release());
	char *list = file_read(path, NULL);
	char *cursor = list, *line;

	free(path);
	path = NULL;
	while (list && !path && (line = text_next_line(&cursor))) {
		char *listed;

		line[strcspn(line, ":")] = '\0';
		listed = module_name(line);
		if (!strcmp(listed, name))
			path = xasprintf("/lib/modules/%s/%s", release(), line);
		free(listed);
	}
	free(list);
	return path;
}

static struct debuginfo *search_module(const char *name)
{
	struct debuginfo *file = open_module(name, build_id_path(name), false);
	char *installed = file ? NULL : installed_path(name);
	const char *suffix = installed ? strstr(basename(installed), ".ko") : NULL;
	int len;

	if (!suffix) {
		free(installed);
		return file;
	}
	/* The debug file is not compressed, even if the module is. */
	len = (int)(suffix - installed);
	file = open_module(name, xasprintf(DEBUG_DIR "%.*s.ko", len, installed), false) ?:
	       open_module(name, xasprintf(DEBUG_DIR "%.*s.ko.debug", len, installed), false) ?:
	       open_module(name, xstrdup(installed), false);
	free(installed);
	return file;
}

struct debuginfo *image_module(const char *module)
{
	struct module_file *entry;

	for (size_t i = 0; i < image.module_count; i++) {
		if (!strcmp(image.modules[i].name, module))
			return image.modules[i].file;
	}
	entry = APPEND(image.modules, image.module_count);
	entry->name = xstrdup(module);
	entry->file = search_module(module);
	return entry->file;
}

struct debuginfo *image_dwarf(const char *module)
{
	struct debuginfo *file = module ? image_module(module) : vmlinux();

	return file && debuginfo_has_dwarf(file) ? file : NULL;
}

const char *image_module_with(const char *symbol, const char *previous)
{
	bool passed = !previous;

	for (size_t i = 0; i < image.module_count; i++) {
		const struct module_file *module = &image.modules[i];

		if (passed && module->named && symtab_find(debuginfo_symbols(module->file), symbol))
			return module->name;
		passed |= module->name == previous;
	}
	return NULL;
}

bool image_module_is_running(const char *module)
{
	bool proved;

	/* If the IDs differed, the file would not be open. */
	free(compare_build_ids(image_module(module), module, &proved));
	return proved;
}

/* Opening every loaded module's DWARF would take too long, but "ext4_foo" is likely in ext4. */
static void open_namesakes(const char *name)
{
	char *modules = file_read("/proc/modules", NULL);
	char *cursor = modules, *line;

	while (modules && (line = text_next_line(&cursor))) {
		const char *module = text_next_word(&line);

		if (module && text_after(name, module))
			image_dwarf(module);
	}
	free(modules);
}

void image_find(enum type_lookup what, const char *module, const char *name,
		struct type_list *found)
{
	if (module && image_dwarf(module))
		debuginfo_find(image_dwarf(module), what, name, found);
	if (!found->count && (!module || what == LOOKUP_TYPE) && image_dwarf(NULL))
		debuginfo_find(image_dwarf(NULL), what, name, found);
	if (found->count || module)
		return;

	open_namesakes(name);
	for (size_t i = 0; i < image.module_count; i++) {
		if (image.modules[i].file)
			debuginfo_find(image.modules[i].file, what, name, found);
	}
}

void image_forgo_sources(void)
{
	image.no_sources = true;
}

bool image_kernel_source(uint64_t address, struct source *source)
{
	struct debuginfo *file = image.no_sources ? NULL : image_dwarf(NULL);

	return file && debuginfo_source(file, address - image.vmlinux_slide, source);
}

bool image_module_source(const char *module, const char *function, int64_t offset,
			 struct source *source)
{
	struct debuginfo *file = image.no_sources ? NULL : image_dwarf(module);
	const struct symbol *symbol = file ? symtab_find(debuginfo_symbols(file), function) : NULL;

	/* Of two static functions with one name, we cannot tell which is meant. */
	if (!symbol || symtab_find_next(debuginfo_symbols(file), function, symbol))
		return false;
	return debuginfo_source(file, symbol->address + offset, source);
}
