// SPDX-License-Identifier: GPL-2.0
/*
 * A QEMU plugin for guests whose CPUs run in threads of their own. One that spins, for a lock or
 * for the answer to an IPI, offers the host's CPU to the others. Without this it spins through its
 * time slice while the thread that it waits for has no CPU, and a queued spinlock then changes
 * hands once in a slice. A short sleep in place of the yield does not help.
 */
#include <sched.h>

#include "qemu-plugin.h"

#define SPINS_PER_YIELD	16

const int qemu_plugin_version = 4;

static void on_spin(unsigned int cpu, void *data)
{
	static __thread unsigned int spins;

	if (++spins % SPINS_PER_YIELD == 0)
		sched_yield();
}

static void on_translate(uint64_t id, struct qemu_plugin_tb *tb)
{
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(tb); i++) {
		struct qemu_plugin_insn *insn = qemu_plugin_tb_get_insn(tb, i);
		uint32_t opcode = 0;

		qemu_plugin_insn_data(insn, &opcode, sizeof(opcode));
		switch (opcode) {
		case 0xd503203f:	/* arm64: yield */
		case 0xd503205f:	/* arm64: wfe */
		case 0xe320f002:	/* arm: wfe */
		case 0x7c210b78:	/* powerpc: or 1,1,1 */
		case 0x90f3:		/* x86: pause */
			qemu_plugin_register_vcpu_insn_exec_cb(insn, on_spin, 0, NULL);
		}
	}
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv)
{
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
	return 0;
}
