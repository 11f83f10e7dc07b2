// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "../lib/symtab.h"
#include "../lib/text.h"
#include "../lib/util.h"
#include "function.h"
#include "guess.h"
#include "locate.h"
#include "lookup.h"
#include "running.h"

/* As arm64 passes arguments. A larger struct than fits a pair of registers goes by reference. */
#define REGISTER_SIZE	8
#define PAIR_SIZE	16

/* A copy that the compiler made for some callers, such as f.isra.0. f.cold is only a branch. */
static const char *find_copy(const struct hwbp_function *function)
{
	const char *module = symbol_module(function->module, function->name);
	const bool anywhere = !symbol_is_known(function->module, function->name) && !module;
	const struct symtab *table = kallsyms_of(function->name);

	for (size_t i = 0; i < table->count; i++) {
		const struct symbol *symbol = &table->symbols[i];
		const char *suffix = text_after(symbol->name, function->name);

		if (suffix && *suffix == '.' && symbol_is_text(symbol) &&
		    !strstr(suffix, ".cold") &&
		    (anywhere || !strcmp(symbol->module ?: "", module ?: "")))
			return symbol->name;
	}
	return NULL;
}

void function_warn_of_copies(const struct hwbp_function *function)
{
	const char *copy = function->name[0] ? find_copy(function) : NULL;

	if (copy && symbol_is_known(function->module, function->name))
		print_warning("some calls of %s may go to the compiler's copy %s, and pass unseen",
			      function->name, copy);
}

static struct type_list find_prototypes(const struct hwbp_function *function)
{
	return find_types(LOOKUP_FUNCTION, symbol_module(function->module, function->name),
			  function->name);
}

void function_suggest(const struct hwbp_function *function)
{
	const char *module = module_or_null(function->module), *copy;
	struct type_list prototypes;

	if (!function->name[0] || symbol_is_known(function->module, function->name))
		return;
	copy = find_copy(function);
	prototypes = find_prototypes(function);
	if (copy)
		print_hint("the compiler has made it into %s", copy);
	else if (prototypes.count)
		print_hint("the compiler has inlined it: name a function that calls it");
	else if (module && module_is_absent(module))
		guess_module(module);
	else
		guess_symbol(module, function->name);
	free(prototypes.types);
}

static int hint_cast(const struct hwbp_spec *spec)
{
	print_hint("if you know what the register holds, name the type: STRUCT@%s->FIELD",
		   spec->symbol);
	return -1;
}

static struct type_info describe(struct type type)
{
	return type.ops->describe(type);
}

static int refuse_argument(const struct hwbp_spec *spec, const struct member *parameters,
			   size_t count)
{
	if (spec->argument >= count)
		print_error("%s takes %zu argument%s", spec->function.name, count,
			    count == 1 ? "" : "s");
	else
		print_error("%s of %s is '%s', which is not a pointer", spec->symbol,
			    spec->function.name, parameters[spec->argument].name);
	for (size_t i = 0; i < count; i++) {
		if (describe(parameters[i].type).kind == TYPE_POINTER)
			print_hint("arg%zu is the pointer '%s'", i + 1, parameters[i].name);
	}
	return -1;
}

/* To the module, argN is the Nth register. That must be the Nth parameter too. */
static int pick_argument(const struct hwbp_spec *spec, const struct member *parameters,
			 size_t count, struct type *type)
{
	if (spec->argument >= count ||
	    describe(parameters[spec->argument].type).kind != TYPE_POINTER)
		return refuse_argument(spec, parameters, count);

	for (size_t i = 0; i < spec->argument; i++) {
		const uint64_t size = describe(parameters[i].type).size;

		if (size && (size <= REGISTER_SIZE || size > PAIR_SIZE))
			continue;
		print_error("'%s' is passed by value in %s registers, so %s of %s is not '%s'",
			    parameters[i].name, size ? "two" : "no", spec->symbol,
			    spec->function.name, parameters[spec->argument].name);
		print_hint("count the registers, and name the type: STRUCT@argN->FIELD");
		return -1;
	}
	*type = parameters[spec->argument].type;
	return 0;
}

static int pick_value(const struct hwbp_spec *spec, struct type prototype, struct type *type)
{
	struct member *parameters;
	size_t count;
	int err;

	if (spec->base == HWBP_BASE_RETVAL) {
		*type = describe(prototype).element;
		return 0;
	}
	parameters = prototype.ops->members(prototype, &count);
	err = pick_argument(spec, parameters, count, type);
	free(parameters);
	return err;
}

int function_value_type(const struct hwbp_spec *spec, struct type *type)
{
	const struct hwbp_function *function = &spec->function;
	const char *module = symbol_module(function->module, function->name);
	struct type_list prototypes;
	int err = -1;

	if (strchr(function->name, '.')) {
		print_error("%s is the compiler's copy, and may take other arguments",
			    function->name);
		return hint_cast(spec);
	}
	if (!symbol_is_known(function->module, function->name)) {
		print_error("no function %s: it is misspelt, inlined or not loaded",
			    function->name);
		function_suggest(function);
		return -1;
	}

	prototypes = find_prototypes(function);
	if (prototypes.count == 1) {
		err = pick_value(spec, prototypes.types[0], type);
	} else if (prototypes.count) {
		print_error("%zu functions are called %s", prototypes.count, function->name);
		hint_cast(spec);
	} else {
		print_error("neither BTF nor DWARF knows the type of %s", function->name);
		hint_cast(spec);
		explain_sources(module);
	}
	free(prototypes.types);
	return err;
}
