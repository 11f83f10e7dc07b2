/* SPDX-License-Identifier: GPL-2.0 */
/* An A64 instruction as an assembler spells it. */
#ifndef HWBP_VIEW_INSN_H
#define HWBP_VIEW_INSN_H

#include <stdint.h>

/* To be freed. All but the integer loads, stores and atomics are ".inst 0xOPCODE". */
char *insn_text(uint32_t opcode);

#endif
