/* SPDX-License-Identifier: GPL-2.0 */
/* Performing a load or store in the handler, in the trapped code's stead. */
#ifndef HWBP_ARM64_EMULATE_H
#define HWBP_ARM64_EMULATE_H

#include "insn.h"

/* The accessed bytes in memory order, zero above the access's size. */
struct hwbp_emulated {
	u64 old[2], new[2];
	enum hwbp_access access;	/* a CAS that fails has only read */
};

/*
 * Perform the emulable @insn on @addr with its own ordering and atomicity, and retire it in @regs:
 * data registers, write-back, pc, BTYPE and SS. The caller has proved that @addr is normal
 * write-back memory that permits the access. If @want_old, a store also yields what it replaced.
 * Returns false, with nothing changed, if the access is unaligned, crosses a page or faults all
 * the same.
 */
bool hwbp_emulate(const struct hwbp_insn *insn, struct pt_regs *regs, unsigned long addr,
		  bool want_old, struct hwbp_emulated *result);

#endif
