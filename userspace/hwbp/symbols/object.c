// SPDX-License-Identifier: GPL-2.0
/* The kernel's lists are read without their locks, so a walk may fail, and must have an end. */
#include <net/if.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../lib/file.h"
#include "../lib/kcore.h"
#include "../lib/suggest.h"
#include "../lib/text.h"
#include "../lib/util.h"
#include "locate.h"
#include "lookup.h"
#include "object.h"

#define PROC_PID_INIT_INO	0xEFFFFFFC
#define LIST_LENGTH_MAX		(1 << 22)	/* PID_MAX_LIMIT */

/* A list of @type, linked through @link, in which the entry with @key in @field is sought. */
struct search {
	const char *type, *link, *field;
	int key;
};

/* The functions here that return an int give 0, or -1 after saying why. */

static int add_offset(const char *type, const char *path, unsigned long *address)
{
	const struct type_list list = require_type(NULL, type);
	struct field field = {};
	const int err = list.count ? agree_on_field(&list, type, path, "", &field) : -1;

	free(list.types);
	*address += field.offset;
	return err;
}

/* From the @type at *@address to what its pointer @path points to. */
static int dereference(const char *type, const char *path, unsigned long *address)
{
	return add_offset(type, path, address) ?: kcore_read(*address, address, sizeof(*address));
}

/* From the head of a list at *@address to the entry. */
static int search_list(const struct search *search, unsigned long *address)
{
	unsigned long link = 0, field = 0, node = *address;
	int value;

	if (add_offset(search->type, search->link, &link) ||
	    add_offset(search->type, search->field, &field))
		return -1;
	for (unsigned int steps = 0; steps < LIST_LENGTH_MAX; steps++) {
		if (kcore_read(node, &node, sizeof(node)))
			return -1;
		if (node == *address)
			break;
		if (kcore_read(node - link + field, &value, sizeof(value)))
			return -1;
		if (value == search->key) {
			*address = node - link;
			return 0;
		}
	}
	print_error("the %s is not on the kernel's list: it may just have gone", search->type);
	return -1;
}

int require_kernel_pids(void)
{
	struct stat namespace;

	if (stat("/proc/self/ns/pid", &namespace) || namespace.st_ino == PROC_PID_INIT_INO)
		return 0;
	print_error("in this PID namespace, tasks have other numbers than in the kernel");
	print_hint("run hwbp outside the container");
	return -1;
}

static int find_thread(pid_t process, pid_t thread, unsigned long *task)
{
	const struct search leader = { "task_struct", ".tasks", ".pid", process };
	const struct search member = { "task_struct", ".thread_node", ".pid", thread };

	if (require_kernel_pids())
		return -1;
	*task = kernel_symbol_address("init_task");
	if (!*task) {
		print_error("the kernel does not show the address of init_task");
		print_hint("--system-map or --vmlinux gives it, unless kernel.kptr_restrict is 2");
		return -1;
	}
	return add_offset("task_struct", ".tasks", task) ?: search_list(&leader, task) ?:
	       dereference("task_struct", ".signal", task) ?:
	       add_offset("signal_struct", ".thread_head", task) ?: search_list(&member, task);
}

/* The process that @thread belongs to, or 0. */
static pid_t process_of(pid_t thread)
{
	char *path = xasprintf("/proc/%d/status", thread);
	char *status = file_read(path, NULL);
	char *cursor = status, *line;
	uint64_t process = 0;

	while (status && (line = text_next_line(&cursor))) {
		if (!strcmp(text_next_word(&line) ?: "", "Tgid:"))
			parse_u64(text_trim(line), 10, &process);
	}
	free(status);
	free(path);
	return (pid_t)process;
}

static int locate_task(const char *key, struct hwbp_spec *spec, unsigned long *address)
{
	uint64_t pid = 0;
	const pid_t process = parse_u64(key, 10, &pid) && pid <= INT_MAX ? process_of(pid) : 0;

	if (process)
		return find_thread(process, (pid_t)pid, address);
	print_error("no task has the number '%s'", key);
	return -1;
}

static void explain_unknown_netdev(const char *name)
{
	struct suggestions close = { .typed = name };
	struct if_nameindex *all = if_nameindex();

	print_error("no network device is called '%s'", name);
	if (!all)
		return;
	for (const struct if_nameindex *device = all; device->if_name; device++)
		suggest_offer(&close, device->if_name);
	suggest_print(&close);
	if_freenameindex(all);
}

/* In our own network namespace, as for `ip`. */
static int locate_netdev(const char *key, struct hwbp_spec *spec, unsigned long *address)
{
	const unsigned int index = if_nametoindex(key);
	const struct search device = { "net_device", ".dev_list", ".ifindex", (int)index };

	if (!index) {
		explain_unknown_netdev(key);
		return -1;
	}
	return find_thread(getpid(), getpid(), address) ?:
	       dereference("task_struct", ".nsproxy", address) ?:
	       dereference("nsproxy", ".net_ns", address) ?:
	       add_offset("net", ".dev_base_head", address) ?: search_list(&device, address);
}

/* By a symbol where that will do: such a watch waits for its module, and comes back with it. */
static int locate_module(const char *key, struct hwbp_spec *spec, unsigned long *address)
{
	static const char symbol[] = "__this_module";
	char module[HWBP_MODULE_SIZE] = {};

	if (!*key || strlen(key) >= sizeof(module)) {
		print_error("'%s' cannot be the name of a module", key);
		return -1;
	}
	for (size_t i = 0; key[i]; i++)
		module[i] = key[i] == '-' ? '_' : key[i];

	if (module_is_absent(module) || symbol_is_known(module, symbol)) {
		memcpy(spec->module, module, sizeof(module));
		memcpy(spec->symbol, symbol, sizeof(symbol));
		return 0;
	}
	*address = section_address(module, ".gnu.linkonce.this_module");
	if (*address)
		return 0;
	print_error("%s is built in, or kernel.kptr_restrict hides its address", module);
	return -1;
}

/* So that the watch does not stay on the memory when that is used for something else. */
static void end_with_object(struct hwbp_spec *spec, unsigned long address, const char *frees)
{
#ifdef __aarch64__
	if (!spec->until.name[0] && !spec->aliases && spec->access != HWBP_ACCESS_X)
		snprintf(spec->until.name, sizeof(spec->until.name), "%s", frees);
	if (spec->until.name[0]) {
		spec->object = address;
		return;
	}
#endif
	print_warning("this watch stays on the object's memory after the object has gone");
}

const char *object_locate(const char *text, struct hwbp_spec *spec)
{
	static const struct {
		const char *prefix, *type, *frees;
		int (*locate)(const char *key, struct hwbp_spec *spec, unsigned long *address);
	} kinds[] = {
		{ "task(", "task_struct", "free_task", locate_task },
		{ "netdev(", "net_device", "free_netdev", locate_netdev },
		{ "module(", "module", NULL, locate_module },
	};

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		const char *rest = text_after(text, kinds[i].prefix);
		unsigned long address = 0;
		char *key;
		int err;

		if (!rest)
			continue;
		key = xstrndup(rest, strcspn(rest, ")"));
		err = kinds[i].locate(key, spec, &address);
		free(key);
		if (!err && __builtin_add_overflow(spec->offset, address, &spec->offset)) {
			print_error("the offset from %s is too large", text);
			return NULL;
		}
		if (!err && kinds[i].frees)
			end_with_object(spec, address, kinds[i].frees);
		return err ? NULL : kinds[i].type;
	}
	print_error("hwbp cannot look up %s", text);
	print_hint("it knows task(PID), netdev(NAME) and module(NAME)");
	return NULL;
}
