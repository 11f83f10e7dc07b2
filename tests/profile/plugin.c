// SPDX-License-Identifier: GPL-2.0
/*
 * A QEMU plugin for a guest with one CPU. It lists each instruction that runs between the test
 * driver's two marks, in the file that its one argument names: trace=FILE.
 */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../vm/qemu-plugin.h"

#define MARK_START	0xd5032fdf	/* hint #0x7e */
#define MARK_STOP	0xd5032fff

const int qemu_plugin_version = 4;

struct instruction {
	uint64_t pc;
	uint32_t opcode;
	char *text;
};

static FILE *trace;
static bool between_marks;

static void on_execute(unsigned int cpu, void *data)
{
	const struct instruction *insn = data;

	if (insn->opcode == MARK_START || insn->opcode == MARK_STOP) {
		between_marks = insn->opcode == MARK_START;
		fputs(between_marks ? "start\n" : "stop\n", trace);
		fflush(trace);
	} else if (between_marks) {
		fprintf(trace, "%016" PRIx64 " %s\n", insn->pc, insn->text);
	}
}

/* QEMU does not say when it has done with an instruction, so each stays until the end. */
static void on_translate(uint64_t id, struct qemu_plugin_tb *tb)
{
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(tb); i++) {
		struct qemu_plugin_insn *source = qemu_plugin_tb_get_insn(tb, i);
		const uint64_t pc = qemu_plugin_insn_vaddr(source);
		struct instruction *insn = pc >> 63 ? calloc(1, sizeof(*insn)) : NULL;

		if (!insn)
			continue;
		insn->pc = pc;
		insn->text = qemu_plugin_insn_disas(source);
		qemu_plugin_insn_data(source, &insn->opcode, sizeof(insn->opcode));
		qemu_plugin_register_vcpu_insn_exec_cb(source, on_execute, 0, insn);
	}
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv)
{
	trace = argc == 1 && !strncmp(argv[0], "trace=", 6) ? fopen(argv[0] + 6, "w") : NULL;
	if (!trace)
		return -1;
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
	return 0;
}
