// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

#include "board.h"
#include "lib/util.h"

/* kallsyms does not say where a module's last function ends. */
#define MODULE_FUNCTION_MAX	(1 << 20)

/* The kernel's architecture, which a 32-bit program on a 64-bit kernel does not share. */
const struct architecture *architecture_of(const char *machine)
{
	static const struct architecture known[] = {
		{ "aarch64", .breakpoint_len = 4, .is_arm64 = true },
		{ "armv8", .breakpoint_len = 4, .is_arm64 = true },
		{ "arm", .breakpoint_len = 4, .user_only = true,
		  .if_disabled = "have the boot firmware enable monitor debug mode (DBGEN)" },
		{ "x86_64", .breakpoint_len = 8 },
		{ "ppc", .blank_frames = true,
		  .if_disabled = "on POWER9, write Y to powerpc/dawr_enable_dangerous in debugfs" },
		{ "", .breakpoint_len = sizeof(long) },
	};
	const struct architecture *arch = known;

	while (strncmp(machine, arch->machine, strlen(arch->machine)) != 0)
		arch++;
	return arch;
}

uint64_t board_address(const struct board *board, const char *name)
{
	const struct symbol *symbol = symtab_find(board->symbols, name);

	return symbol ? symbol->address : 0;
}

const struct symbol *board_function(const struct board *board, uint64_t address)
{
	const struct symbol *symbol = symtab_at(board->symbols, address);

	if (!symbol || !symbol_is_text(symbol))
		return NULL;
	if (symbol->module)
		return address - symbol->address < MODULE_FUNCTION_MAX ? symbol : NULL;
	if (address < board_address(board, "_stext") || address >= board_address(board, "_etext"))
		return NULL;
	return symbol;
}

bool cpus_parse(const char *text, cpu_set_t *cpus)
{
	char *end;

	CPU_ZERO(cpus);
	do {
		unsigned long first = strtoul(text, &end, 10), last = first;

		if (end == text)
			return false;
		if (*end == '-')
			last = strtoul(end + 1, &end, 10);
		if (last < first || last >= CPUS_MAX)
			return false;
		while (first <= last)
			CPU_SET(first++, cpus);
		text = end + 1;
	} while (*end == ',');

	return !*end || *end == '\n';
}

char *cpus_format(const cpu_set_t *cpus)
{
	const char *separator = "";
	size_t size;
	char *text;
	FILE *out = must(open_memstream(&text, &size));

	for (int cpu = 0; cpu < CPUS_MAX; cpu++) {
		int first = cpu;

		if (!CPU_ISSET(cpu, cpus))
			continue;
		while (cpu + 1 < CPUS_MAX && CPU_ISSET(cpu + 1, cpus))
			cpu++;
		fprintf(out, "%s%d", separator, first);
		if (cpu > first)
			fprintf(out, "-%d", cpu);
		separator = ",";
	}
	fclose(out);
	return text;
}
