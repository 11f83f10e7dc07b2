// SPDX-License-Identifier: GPL-2.0
/* Loads and stores: one function for each class of encodings in the Arm ARM. */
#include <linux/kernel.h>
#include "decode.h"

#define TAG_GRANULE	16

/* How an immediate applies. The values are those of the pair and tag encodings. */
enum indexing {
	INDEX_POST = 1,
	INDEX_OFFSET = 2,
	INDEX_PRE = 3,
};

static bool is_simd(u32 opcode)
{
	return a64_bit(opcode, 26);
}

static unsigned int size_field_width(u32 opcode)
{
	return 1U << a64_field(opcode, 31, 30);
}

static enum hwbp_insn_order ordering(bool acquire, bool release)
{
	if (acquire)
		return release ? HWBP_ORDER_ACQ_REL : HWBP_ORDER_ACQUIRE;
	return release ? HWBP_ORDER_RELEASE : HWBP_ORDER_RELAXED;
}

/* A prefetch neither faults nor fires a watchpoint. */
static bool set_prefetch(struct hwbp_insn *insn)
{
	insn->class = HWBP_INSN_PLAIN;
	insn->addressing = HWBP_ADDR_NONE;
	return true;
}

/* @count registers of @width bytes, from rt on, are loaded from or stored at rn. */
static void set_transfer(struct hwbp_insn *insn, enum hwbp_insn_form form, bool load,
			 unsigned int width, unsigned int count)
{
	insn->form = form;
	insn->op = load ? HWBP_OP_LOAD : HWBP_OP_STORE;
	insn->access = load ? HWBP_ACCESS_R : HWBP_ACCESS_W;
	insn->width = width;
	insn->size = width * count;
	insn->rt = a64_rt(insn->opcode);
	insn->emulable = form == HWBP_FORM_SINGLE || form == HWBP_FORM_PAIR;
	if (load && form != HWBP_FORM_SIMD)
		insn->writes = a64_data_mask(insn->rt);
}

static void set_second_register(struct hwbp_insn *insn)
{
	insn->rt2 = a64_rt2(insn->opcode);
	if (insn->op != HWBP_OP_LOAD)
		return;
	insn->unpredictable = insn->rt == insn->rt2;
	if (insn->form != HWBP_FORM_SIMD)
		insn->writes |= a64_data_mask(insn->rt2);
}

static u32 data_registers(const struct hwbp_insn *insn)
{
	if (insn->form == HWBP_FORM_SIMD)
		return 0;
	return a64_data_mask(insn->rt) | a64_data_mask(insn->rt2);
}

static void set_immediate(struct hwbp_insn *insn, enum indexing indexing, s32 immediate)
{
	if (indexing != INDEX_POST)
		insn->offset = immediate;
	if (indexing != INDEX_POST && indexing != INDEX_PRE)
		return;
	insn->writeback = (s16)immediate;
	insn->writes |= a64_base_mask(insn->rn);
	if (insn->form != HWBP_FORM_TAG && (data_registers(insn) & a64_base_mask(insn->rn)))
		insn->unpredictable = true;
	/* The return from an exception does not load SP from pt_regs. */
	if (insn->rn == HWBP_REG_SP)
		insn->emulable = false;
}

static bool is_prefetch(u32 opcode)
{
	return a64_matches(opcode, 0xc4c00000, 0xc0800000);
}

/* The size, V and opc fields, which all single-register encodings share. */
static bool set_single(struct hwbp_insn *insn, enum hwbp_insn_form form)
{
	unsigned int width = size_field_width(insn->opcode);
	unsigned int opc = a64_field(insn->opcode, 23, 22);

	if (is_simd(insn->opcode)) {
		set_transfer(insn, HWBP_FORM_SIMD, opc & 1, opc & 2 ? 16 : width, 1);
		return form == HWBP_FORM_SINGLE && (opc < 2 || width == 1);
	}
	set_transfer(insn, form, opc, width, 1);
	if (opc < 2)
		return true;
	insn->signed_to = opc == 2 ? 8 : 4;
	return width < insn->signed_to;
}

static bool decode_unsigned_offset(struct hwbp_insn *insn)
{
	if (is_prefetch(insn->opcode))
		return set_prefetch(insn);
	if (!set_single(insn, HWBP_FORM_SINGLE))
		return false;
	insn->offset = (s32)a64_field(insn->opcode, 21, 10) * insn->width;
	return true;
}

/* Unscaled, post-indexed, unprivileged and pre-indexed. */
static bool decode_signed_offset(struct hwbp_insn *insn)
{
	unsigned int kind = a64_field(insn->opcode, 11, 10);

	if (kind == 0 && is_prefetch(insn->opcode))
		return set_prefetch(insn);
	if (!set_single(insn, kind == 2 ? HWBP_FORM_UNPRIVILEGED : HWBP_FORM_SINGLE))
		return false;
	set_immediate(insn, kind ?: INDEX_OFFSET, a64_signed_field(insn->opcode, 20, 12));
	return true;
}

static bool decode_register_offset(struct hwbp_insn *insn)
{
	u32 opcode = insn->opcode;

	if (!a64_bit(opcode, 14))
		return false;
	if (is_prefetch(opcode))
		return set_prefetch(insn);
	if (!set_single(insn, HWBP_FORM_SINGLE))
		return false;
	if (a64_bit(opcode, 13))
		insn->addressing = HWBP_ADDR_INDEX;
	else if (a64_bit(opcode, 15))
		insn->addressing = HWBP_ADDR_INDEX_SXTW;
	else
		insn->addressing = HWBP_ADDR_INDEX_UXTW;
	insn->rs = a64_rs(opcode);
	insn->shift = a64_bit(opcode, 12) ? __builtin_ctz(insn->width) : 0;
	return true;
}

static bool decode_literal(struct hwbp_insn *insn)
{
	unsigned int opc = a64_field(insn->opcode, 31, 30);

	if (opc == 3)
		return !is_simd(insn->opcode) && set_prefetch(insn);
	if (is_simd(insn->opcode)) {
		set_transfer(insn, HWBP_FORM_SIMD, true, 4U << opc, 1);
	} else {
		set_transfer(insn, HWBP_FORM_SINGLE, true, opc == 1 ? 8 : 4, 1);
		insn->signed_to = opc == 2 ? 8 : 0;
	}
	insn->rn = HWBP_REG_PC;
	insn->offset = a64_signed_field(insn->opcode, 23, 5) * HWBP_INSN_SIZE;
	return true;
}

static bool decode_pair(struct hwbp_insn *insn)
{
	u32 opcode = insn->opcode;
	unsigned int opc = a64_field(opcode, 31, 30);
	unsigned int indexing = a64_field(opcode, 24, 23);	/* 0 is non-temporal */
	bool load = a64_bit(opcode, 22);
	s32 scale;

	if (opc == 3)
		return false;
	if (is_simd(opcode)) {
		set_transfer(insn, HWBP_FORM_SIMD, load, 4U << opc, 2);
	} else if (opc != 1) {
		set_transfer(insn, HWBP_FORM_PAIR, load, opc ? 8 : 4, 2);
	} else if (!indexing) {
		return false;
	} else if (load) {	/* LDPSW */
		set_transfer(insn, HWBP_FORM_PAIR, true, 4, 2);
		insn->signed_to = 8;
	} else {		/* STGP */
		set_transfer(insn, HWBP_FORM_TAG, false, 8, 2);
	}
	scale = insn->form == HWBP_FORM_TAG ? TAG_GRANULE : insn->width;
	set_second_register(insn);
	set_immediate(insn, indexing ?: INDEX_OFFSET, a64_signed_field(opcode, 21, 15) * scale);
	return true;
}

static bool decode_exclusive(struct hwbp_insn *insn)
{
	u32 opcode = insn->opcode;
	bool load = a64_bit(opcode, 22), pair = a64_bit(opcode, 21), ordered = a64_bit(opcode, 15);

	set_transfer(insn, HWBP_FORM_EXCLUSIVE, load, size_field_width(opcode), pair ? 2 : 1);
	insn->order = ordering(ordered && load, ordered && !load);
	if (pair)
		set_second_register(insn);
	if (load)
		return true;
	insn->rs = a64_rs(opcode);
	insn->writes = a64_data_mask(insn->rs);
	insn->unpredictable = insn->rs == insn->rt || (pair && insn->rs == insn->rt2) ||
			      (insn->writes & a64_base_mask(insn->rn));
	return true;
}

/* LDAR and STLR, and their kin for limited ordering regions, which are left to the CPU. */
static bool decode_ordered(struct hwbp_insn *insn)
{
	bool load = a64_bit(insn->opcode, 22);

	set_transfer(insn, HWBP_FORM_SINGLE, load, size_field_width(insn->opcode), 1);
	insn->order = ordering(load, !load);
	insn->emulable = a64_bit(insn->opcode, 15);
	insn->unpredictable = !a64_matches(insn->opcode, 0x001f7c00, 0x001f7c00);
	return true;
}

static bool decode_ldapr(struct hwbp_insn *insn)
{
	set_transfer(insn, HWBP_FORM_SINGLE, true, size_field_width(insn->opcode), 1);
	insn->order = HWBP_ORDER_ACQUIRE_PC;
	return true;
}

/* LDAPUR and STLUR. */
static bool decode_ordered_offset(struct hwbp_insn *insn)
{
	if (!set_single(insn, HWBP_FORM_SINGLE))
		return false;
	insn->order = insn->op == HWBP_OP_LOAD ? HWBP_ORDER_ACQUIRE_PC : HWBP_ORDER_RELEASE;
	insn->offset = a64_signed_field(insn->opcode, 20, 12);
	return true;
}

static void set_atomic(struct hwbp_insn *insn, enum hwbp_insn_op op, unsigned int width,
		       unsigned int count)
{
	insn->form = op == HWBP_OP_CAS ? HWBP_FORM_CAS : HWBP_FORM_ATOMIC;
	insn->op = op;
	insn->access = HWBP_ACCESS_RW;
	insn->width = width;
	insn->size = width * count;
	insn->rt = a64_rt(insn->opcode);
	insn->rs = a64_rs(insn->opcode);
	insn->emulable = true;
}

static bool decode_atomic(struct hwbp_insn *insn)
{
	u32 opcode = insn->opcode;
	unsigned int operation = a64_field(opcode, 15, 12);

	if (operation > HWBP_OP_SWP - HWBP_OP_ADD)
		return false;
	set_atomic(insn, HWBP_OP_ADD + operation, size_field_width(opcode), 1);
	/* A load into the zero register acquires nothing. */
	insn->order = ordering(a64_bit(opcode, 23) && insn->rt != HWBP_REG_ZR, a64_bit(opcode, 22));
	insn->writes = a64_data_mask(insn->rt);
	return true;
}

/* CAS and CASP. */
static bool decode_cas(struct hwbp_insn *insn)
{
	u32 opcode = insn->opcode;
	bool pair = !a64_bit(opcode, 23);

	set_atomic(insn, HWBP_OP_CAS, size_field_width(opcode) * (pair ? 4 : 1), pair ? 2 : 1);
	insn->order = ordering(a64_bit(opcode, 22), a64_bit(opcode, 15));
	insn->writes = a64_data_mask(insn->rs);
	if (!pair)
		return true;
	if (insn->rs % 2 || insn->rt % 2)
		return false;
	insn->rt2 = insn->rt + 1;
	insn->writes |= a64_data_mask(insn->rs + 1);
	return true;
}

/* A structure's base may be advanced by its size, or by a register. */
static bool set_structure_indexing(struct hwbp_insn *insn)
{
	if (!a64_bit(insn->opcode, 23))
		return a64_rs(insn->opcode) == 0;
	insn->rs = a64_rs(insn->opcode);
	set_immediate(insn, INDEX_POST, insn->rs == HWBP_REG_ZR ? insn->size : 0);
	return true;
}

/* LD1 to LD4 and ST1 to ST4 of whole registers. */
static bool decode_structures(struct hwbp_insn *insn)
{
	static const u8 registers[16] = {
		[0x0] = 4, [0x2] = 4, [0x4] = 3, [0x6] = 3, [0x7] = 1, [0x8] = 2, [0xa] = 2,
	};
	u32 opcode = insn->opcode;
	unsigned int layout = a64_field(opcode, 15, 12);
	unsigned int width = a64_bit(opcode, 30) ? 16 : 8;
	bool interleaved = layout % 4 == 0;

	if (!registers[layout] || (interleaved && width == 8 && a64_field(opcode, 11, 10) == 3))
		return false;
	set_transfer(insn, HWBP_FORM_SIMD, a64_bit(opcode, 22), width, registers[layout]);
	return set_structure_indexing(insn);
}

/* The bytes in one lane of a single structure, or 0 if the encoding is reserved. */
static unsigned int lane_width(u32 opcode)
{
	unsigned int size = a64_field(opcode, 11, 10);
	bool s = a64_bit(opcode, 12);

	switch (a64_field(opcode, 15, 14)) {
	case 0:
		return 1;
	case 1:
		return size % 2 ? 0 : 2;
	case 2:
		if (size == 0)
			return 4;
		return size == 1 && !s ? 8 : 0;
	default:	/* load and replicate */
		return a64_bit(opcode, 22) && !s ? 1U << size : 0;
	}
}

static bool decode_lanes(struct hwbp_insn *insn)
{
	u32 opcode = insn->opcode;
	unsigned int count = 2 * a64_field(opcode, 13, 13) + a64_field(opcode, 21, 21) + 1;

	set_transfer(insn, HWBP_FORM_SIMD, a64_bit(opcode, 22), lane_width(opcode), count);
	return insn->size && set_structure_indexing(insn);
}

/* STZG, STZ2G and STZGM. The instructions that touch only tags stay opaque. */
static bool decode_tags(struct hwbp_insn *insn)
{
	u32 opcode = insn->opcode;
	unsigned int indexing = a64_field(opcode, 11, 10);

	insn->form = HWBP_FORM_TAG;
	insn->op = HWBP_OP_ZERO;
	insn->access = HWBP_ACCESS_W;
	insn->rt = a64_rt(opcode);
	if (!indexing) {
		insn->addressing = HWBP_ADDR_BLOCK;
		return a64_matches(opcode, 0xfffffc00, 0xd9200000);
	}
	insn->size = a64_bit(opcode, 23) ? 2 * TAG_GRANULE : TAG_GRANULE;
	set_immediate(insn, indexing, a64_signed_field(opcode, 20, 12) * TAG_GRANULE);
	return a64_bit(opcode, 22);
}

static bool decode_mops(struct hwbp_insn *insn)
{
	u32 opcode = insn->opcode;

	insn->form = HWBP_FORM_MOPS;
	insn->addressing = HWBP_ADDR_MOPS;
	insn->rt = a64_rt(opcode);
	insn->rs = a64_rs(opcode);
	insn->writes = a64_data_mask(insn->rt) | a64_data_mask(insn->rn);
	if (a64_field(opcode, 23, 22) == 3) {
		insn->op = HWBP_OP_FILL;
		insn->access = HWBP_ACCESS_W;
		insn->stage = a64_field(opcode, 15, 14);
	} else {
		insn->op = a64_bit(opcode, 26) ? HWBP_OP_COPY : HWBP_OP_COPY_FORWARD;
		insn->access = HWBP_ACCESS_RW;
		insn->stage = a64_field(opcode, 23, 22);
		insn->writes |= a64_data_mask(insn->rs);
		if (insn->rs == HWBP_REG_ZR)
			return false;
	}
	insn->sets_flags = insn->stage == HWBP_MOPS_PROLOGUE;
	return insn->stage <= HWBP_MOPS_EPILOGUE &&
	       insn->rt != HWBP_REG_ZR && insn->rn != HWBP_REG_ZR &&
	       insn->rt != insn->rn && insn->rs != insn->rt && insn->rs != insn->rn;
}

struct memory_class {
	u32 mask, value;
	bool (*decode)(struct hwbp_insn *insn);
};

/* The first match counts. */
static const struct memory_class memory_classes[] = {
	{ 0x3b000000, 0x39000000, decode_unsigned_offset },
	{ 0x3a000000, 0x28000000, decode_pair },
	{ 0x3b200000, 0x38000000, decode_signed_offset },
	{ 0x3b200c00, 0x38200800, decode_register_offset },
	{ 0x3fa00000, 0x08000000, decode_exclusive },
	{ 0xbfa00000, 0x88200000, decode_exclusive },
	{ 0x3fa00000, 0x08800000, decode_ordered },
	{ 0x3fa07c00, 0x08a07c00, decode_cas },
	{ 0xbfa07c00, 0x08207c00, decode_cas },
	{ 0x3ffffc00, 0x38bfc000, decode_ldapr },
	{ 0x3f200c00, 0x38200000, decode_atomic },
	{ 0x3f200c00, 0x19000000, decode_ordered_offset },
	{ 0x3b000000, 0x18000000, decode_literal },
	{ 0xbf200000, 0x0c000000, decode_structures },
	{ 0xbf000000, 0x0d000000, decode_lanes },
	{ 0xff200000, 0xd9200000, decode_tags },
	{ 0xfb200c00, 0x19000400, decode_mops },
};

bool hwbp_decode_memory(struct hwbp_insn *insn)
{
	unsigned int i;

	insn->class = HWBP_INSN_MEMORY;
	insn->addressing = HWBP_ADDR_OFFSET;
	insn->rn = a64_rn(insn->opcode);
	for (i = 0; i < ARRAY_SIZE(memory_classes); i++) {
		const struct memory_class *class = &memory_classes[i];

		if (!a64_matches(insn->opcode, class->mask, class->value))
			continue;
		if (!class->decode(insn))
			return false;
		if (insn->unpredictable)
			insn->emulable = false;
		return true;
	}
	return false;
}
