// SPDX-License-Identifier: GPL-2.0
/* Hints, barriers, system registers and cache operations. Only the harmless ones are named. */
#include "decode.h"

/* The operands of MRS, MSR and SYS, as in bits 20 to 5 of the opcode. */
#define SYSTEM(op0, op1, crn, crm, op2) \
	((op0) << 14 | (op1) << 11 | (crn) << 7 | (crm) << 3 | (op2))

static bool decode_hint(struct hwbp_insn *insn)
{
	insn->class = HWBP_INSN_PLAIN;
	switch (a64_field(insn->opcode, 11, 5)) {
	case 0:			/* NOP */
	case 32:		/* BTI */
	case 34:
	case 36:
	case 38:
		insn->class = HWBP_INSN_NOP;
		return true;
	case 1:			/* YIELD */
	case 4 ... 6:		/* SEV, SEVL, DGH */
	case 16 ... 20:		/* ESB, PSB, TSB, GCSB, CSDB */
	case 22:		/* CLRBHB */
		return true;
	case 8:			/* PAC and AUT of x17 */
	case 10:
	case 12:
	case 14:
		insn->writes = a64_data_mask(17);
		return true;
	case 7:			/* XPACLRI */
	case 24 ... 31:		/* PAC and AUT of x30; a failing AUT is fatal with or without us */
		insn->writes = a64_data_mask(HWBP_REG_LR);
		return true;
	default:		/* WFE and WFI among them */
		return false;
	}
}

static bool is_barrier(u32 opcode)
{
	return a64_matches(opcode, 0xfffff0ff, 0xd503305f) ||	/* CLREX */
	       a64_matches(opcode, 0xfffff09f, 0xd503309f) ||	/* DSB, DMB, ISB, SB */
	       a64_matches(opcode, 0xfffff3ff, 0xd503323f);	/* DSB nXS */
}

static bool sets_harmless_pstate(u32 opcode)
{
	switch (opcode & ~0x100U) {	/* the value */
	case 0xd500407f:		/* UAO */
	case 0xd500409f:		/* PAN */
	case 0xd503403f:		/* SSBS */
	case 0xd503405f:		/* DIT */
	case 0xd503409f:		/* TCO */
		return true;
	default:
		return false;
	}
}

static bool reads_harmless_register(u32 opcode)
{
	if (!a64_bit(opcode, 21))
		return false;
	switch (a64_field(opcode, 20, 5)) {
	case SYSTEM(3, 0, 0, 0, 0):	/* MIDR_EL1 */
	case SYSTEM(3, 0, 0, 0, 5):	/* MPIDR_EL1 */
	case SYSTEM(3, 0, 4, 1, 0):	/* SP_EL0, which is current */
	case SYSTEM(3, 0, 4, 2, 2):	/* CurrentEL */
	case SYSTEM(3, 0, 13, 0, 4):	/* TPIDR_EL1, the per-CPU offset */
	case SYSTEM(3, 4, 13, 0, 2):	/* TPIDR_EL2, the same under VHE */
	case SYSTEM(3, 3, 0, 0, 1):	/* CTR_EL0 */
	case SYSTEM(3, 3, 0, 0, 7):	/* DCZID_EL0 */
	case SYSTEM(3, 3, 4, 2, 0):	/* NZCV */
	case SYSTEM(3, 3, 13, 0, 2):	/* TPIDR_EL0 */
	case SYSTEM(3, 3, 13, 0, 3):	/* TPIDRRO_EL0 */
	case SYSTEM(3, 3, 14, 0, 0):	/* CNTFRQ_EL0 */
	case SYSTEM(3, 3, 14, 0, 2):	/* CNTVCT_EL0 */
	case SYSTEM(3, 3, 14, 0, 6):	/* CNTVCTSS_EL0 */
		return true;
	default:
		return false;
	}
}

/* Cleaning a line changes no data and fires no watchpoint, but may fault: it stays opaque. */
static bool decode_cache(struct hwbp_insn *insn)
{
	if (a64_bit(insn->opcode, 21))
		return false;
	switch (a64_field(insn->opcode, 20, 5)) {
	case SYSTEM(1, 3, 7, 4, 1):	/* DC ZVA */
	case SYSTEM(1, 3, 7, 4, 4):	/* DC GZVA */
		insn->op = HWBP_OP_ZERO;
		break;
	case SYSTEM(1, 0, 7, 6, 1):	/* DC IVAC */
	case SYSTEM(1, 0, 7, 6, 3):	/* DC IGVAC */
	case SYSTEM(1, 0, 7, 6, 5):	/* DC IGDVAC */
		insn->op = HWBP_OP_INVALIDATE;
		break;
	default:
		return false;
	}
	insn->class = HWBP_INSN_MEMORY;
	insn->form = HWBP_FORM_CACHE;
	insn->access = HWBP_ACCESS_W;
	insn->addressing = HWBP_ADDR_BLOCK;
	insn->rn = a64_rt(insn->opcode);
	/* Here 31 is the zero register, which no base can express. */
	return insn->rn != HWBP_REG_ZR;
}

bool hwbp_decode_system(struct hwbp_insn *insn)
{
	u32 opcode = insn->opcode;

	if (a64_matches(opcode, 0xfffff01f, 0xd503201f))
		return decode_hint(insn);
	if (reads_harmless_register(opcode))
		insn->writes = a64_data_mask(a64_rt(opcode));
	else if (!is_barrier(opcode) && !sets_harmless_pstate(opcode))
		return decode_cache(insn);
	insn->class = HWBP_INSN_PLAIN;
	return true;
}
