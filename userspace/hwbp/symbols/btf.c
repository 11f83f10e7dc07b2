// SPDX-License-Identifier: GPL-2.0
#include "../lib/util.h"
#include "btf.h"

#ifdef HAVE_LIBBPF

#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <dirent.h>
#include <string.h>
#include <unistd.h>

#ifndef BTF_DIR
#define BTF_DIR	"/sys/kernel/btf"
#endif

struct btf_source {
	char *module;
	struct btf *btf;	/* NULL if it cannot be read */
};

static struct btf_source *btf_sources;
static size_t btf_source_count;
static const struct type_ops btf_ops;

static struct type btf_handle(struct btf *btf, uint32_t id)
{
	return (struct type){ .ops = &btf_ops, .owner = btf, .id = id };
}

/* btf__resolve_type() would lose the name of a struct that is only declared. */
static const struct btf_type *btf_resolved(struct type type)
{
	const struct btf_type *t = btf__type_by_id(type.owner, type.id);

	while (t && (btf_is_mod(t) || btf_is_typedef(t)))
		t = btf__type_by_id(type.owner, t->type);
	return t ?: btf__type_by_id(type.owner, 0);
}

static struct type_info btf_describe(struct type type)
{
	const struct btf_type *t = btf_resolved(type);
	const int64_t size = btf__resolve_size(type.owner, type.id);
	struct type_info info = {
		.name = btf__name_by_offset(type.owner, t->name_off) ?: "",
		.size = size < 0 ? 0 : size,
	};

	if (btf_is_ptr(t)) {
		info.kind = TYPE_POINTER;
		info.element = btf_handle(type.owner, t->type);
	} else if (btf_is_array(t)) {
		info.kind = TYPE_ARRAY;
		info.element = btf_handle(type.owner, btf_array(t)->type);
		info.count = btf_array(t)->nelems;
	} else if (btf_is_composite(t)) {
		info.kind = btf_is_union(t) ? TYPE_UNION : TYPE_STRUCT;
	} else if (btf_is_fwd(t)) {
		info.kind = btf_kflag(t) ? TYPE_UNION : TYPE_STRUCT;
	} else if (btf_is_func_proto(t)) {
		info.kind = TYPE_FUNCTION;
		info.element = btf_handle(type.owner, t->type);
	}
	return info;
}

static struct member *btf_list_parameters(struct btf *btf, const struct btf_type *t, size_t *count)
{
	const struct btf_param *parameter = btf_params(t);
	struct member *members = NULL;

	*count = 0;
	/* A last one without a type stands for "...". */
	for (; *count < btf_vlen(t) && parameter->type; parameter++) {
		*APPEND(members, *count) = (struct member){
			.name = btf__name_by_offset(btf, parameter->name_off) ?: "",
			.type = btf_handle(btf, parameter->type),
		};
	}
	return members;
}

static struct member *btf_list_members(struct type type, size_t *count)
{
	const struct btf_type *t = btf_resolved(type);
	struct member *members;

	if (btf_is_func_proto(t))
		return btf_list_parameters(type.owner, t, count);
	*count = btf_is_composite(t) ? btf_vlen(t) : 0;
	members = xcalloc(*count, sizeof(*members));
	for (size_t i = 0; i < *count; i++) {
		members[i] = (struct member){
			.name = btf__name_by_offset(type.owner, btf_members(t)[i].name_off) ?: "",
			.bit_offset = btf_member_bit_offset(t, i),
			.bit_size = btf_member_bitfield_size(t, i),
			.type = btf_handle(type.owner, btf_members(t)[i].type),
		};
	}
	return members;
}

static const struct type_ops btf_ops = {
	.describe = btf_describe,
	.members = btf_list_members,
};

static struct btf *btf_load(const char *module, struct btf *base)
{
	struct btf *btf;
	char *path;

	for (size_t i = 0; i < btf_source_count; i++) {
		if (!strcmp(btf_sources[i].module, module))
			return btf_sources[i].btf;
	}

	libbpf_set_print(NULL);
	path = xasprintf(BTF_DIR "/%s", module);
	btf = btf__parse_split(path, base);
	free(path);
	/* Before 1.0, libbpf returned errors as pointers. */
	if (libbpf_get_error(btf))
		btf = NULL;
	*APPEND(btf_sources, btf_source_count) = (struct btf_source){ xstrdup(module), btf };
	return btf;
}

static struct btf *btf_of_kernel(void)
{
	return btf_load("vmlinux", NULL);
}

static void btf_load_modules(void)
{
	DIR *dir = opendir(BTF_DIR);
	const struct dirent *entry;

	if (!dir)
		return;
	while ((entry = readdir(dir))) {
		if (entry->d_name[0] != '.')
			btf_load(entry->d_name, btf_of_kernel());
	}
	closedir(dir);
}

const char *kernel_btf_missing(void)
{
	if (btf_of_kernel())
		return NULL;
	if (access(BTF_DIR "/vmlinux", F_OK))
		return "this kernel has no BTF (CONFIG_DEBUG_INFO_BTF)";
	return "libbpf cannot read this kernel's BTF: it may be too old for it";
}

/* A module's types are numbered on from the kernel's. */
static uint32_t btf_first_id(const struct btf *btf)
{
	return btf == btf_of_kernel() ? 1 : btf__type_cnt(btf_of_kernel());
}

static bool btf_defines(const struct btf_type *t, enum type_lookup what)
{
	if (what == LOOKUP_TYPE)
		return btf_is_composite(t) || btf_is_typedef(t);
	return what == LOOKUP_VARIABLE ? btf_is_var(t) : btf_is_func(t);
}

static void btf_search(struct btf *btf, enum type_lookup what, const char *name,
		       struct type_list *found)
{
	if (!btf)
		return;
	for (uint32_t id = btf_first_id(btf), end = btf__type_cnt(btf); id < end; id++) {
		const struct btf_type *t = btf__type_by_id(btf, id);

		if (!btf_defines(t, what))
			continue;
		if (!strcmp(btf__name_by_offset(btf, t->name_off) ?: "", name))
			*APPEND(found->types, found->count) =
				btf_handle(btf, what == LOOKUP_TYPE ? id : t->type);
	}
}

void kernel_btf_find(enum type_lookup what, const char *module, const char *name,
		     struct type_list *found)
{
	if (!btf_of_kernel())
		return;
	if (module)
		btf_search(btf_load(module, btf_of_kernel()), what, name, found);
	/* A module shares the kernel's types, but a variable of that name is another one. */
	if (!found->count && (!module || what == LOOKUP_TYPE))
		btf_search(btf_of_kernel(), what, name, found);
	if (found->count || module)
		return;

	btf_load_modules();
	for (size_t i = 0; i < btf_source_count; i++) {
		if (btf_sources[i].btf != btf_of_kernel())
			btf_search(btf_sources[i].btf, what, name, found);
	}
}

void kernel_btf_each_struct(void (*visit)(struct type type, const char *name, void *data),
			    void *data)
{
	if (!btf_of_kernel())
		return;
	btf_load_modules();
	for (size_t i = 0; i < btf_source_count; i++) {
		struct btf *btf = btf_sources[i].btf;

		if (!btf)
			continue;
		for (uint32_t id = btf_first_id(btf), end = btf__type_cnt(btf); id < end; id++) {
			const struct btf_type *t = btf__type_by_id(btf, id);
			const char *name = btf__name_by_offset(btf, t->name_off);

			if (btf_is_composite(t) && name && *name)
				visit(btf_handle(btf, id), name, data);
		}
	}
}

#else

const char *kernel_btf_missing(void)
{
	return "BTF needs libbpf, and this hwbp was built without it";
}

void kernel_btf_find(enum type_lookup what, const char *module, const char *name,
		     struct type_list *found)
{
}

void kernel_btf_each_struct(void (*visit)(struct type type, const char *name, void *data),
			    void *data)
{
}

#endif
