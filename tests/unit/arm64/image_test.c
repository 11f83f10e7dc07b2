// SPDX-License-Identifier: GPL-2.0
/*
 * The decoder against a real kernel: HWBP_ARM64_IMAGE names an uncompressed arm64 Image, and
 * HWBP_ARM64_OBJDUMP binutils' objdump for it. "make test" sets both.
 */
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <unit.h>

#include "objdump.h"

#define IMAGE_MAGIC		0x644d5241	/* "ARM\x64", in word 14 */
#define A64_PACIASP		0xd503233f
#define PAGE_WORDS		1024
#define RANDOM_OPCODES		300000
#define REPORTS_MAX		20

static const char *objdump;
static bool *page_is_code;

/* An Image has no section table. In data, many words are no instruction and few are branches. */
static bool looks_like_code(const u32 *page)
{
	unsigned int known = 0, branches = 0, padding = 0;

	for (unsigned int i = 0; i < PAGE_WORDS; i++) {
		struct hwbp_insn insn = decoded(page[i]);

		padding += !page[i];
		known += insn.class != HWBP_INSN_OPAQUE || a64_is_branch_or_system(page[i]);
		branches += insn.op == HWBP_OP_RET ||
			    (insn.op == HWBP_OP_B_COND && !a64_bit(page[i], 4));
	}
	return branches && known >= (PAGE_WORDS - padding) * 98 / 100;
}

static bool is_code(size_t index)
{
	return index < text_words && page_is_code[index / PAGE_WORDS];
}

static int map_image(void **state)
{
	const char *path = getenv("HWBP_ARM64_IMAGE");
	struct stat status;
	int fd;

	objdump = getenv("HWBP_ARM64_OBJDUMP");
	if (!path)
		return 0;

	fd = open(path, O_RDONLY);
	if (fd < 0 || fstat(fd, &status))
		return -1;
	text = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	close(fd);
	text_words = status.st_size / sizeof(*text) / PAGE_WORDS * PAGE_WORDS;
	if (text == MAP_FAILED || !text_words || text[14] != IMAGE_MAGIC)
		return -1;

	page_is_code = calloc(text_words / PAGE_WORDS, sizeof(*page_is_code));
	for (size_t page = 0; page < text_words / PAGE_WORDS; page++)
		page_is_code[page] = looks_like_code(&text[page * PAGE_WORDS]);
	return 0;
}

static void need_image(void)
{
	if (!text || !objdump) {
		print_message("HWBP_ARM64_IMAGE and HWBP_ARM64_OBJDUMP are not set\n");
		skip();
	}
}

static FILE *disassemble(const u32 *opcodes, size_t count)
{
	int fd = memfd_create("opcodes", 0);
	char command[1024];
	FILE *listing;

	assert_int_equal(write(fd, opcodes, count * sizeof(*opcodes)), count * sizeof(*opcodes));
	snprintf(command, sizeof(command),
		 "\"$HWBP_ARM64_OBJDUMP\" -Dz -b binary -m aarch64 --no-show-raw-insn /dev/fd/%d",
		 fd);
	listing = popen(command, "r");	/* NOLINT(cert-env33-c) */
	assert_non_null(listing);
	close(fd);
	return listing;
}

static void compare_with_objdump(const u32 *opcodes, size_t count)
{
	size_t lines = 0, differences = 0, classes[HWBP_INSN_MEMORY + 1] = {};
	FILE *listing = disassemble(opcodes, count);
	struct pt_regs regs = { .sp = unit_random() };
	struct line line = { .regs = &regs };
	char words[256], original[256];

	for (size_t i = 0; i < ARRAY_SIZE(regs.regs); i++)
		regs.regs[i] = unit_random();

	while (fgets(words, sizeof(words), listing)) {
		char *rest = strstr(words, ":\t");
		struct hwbp_insn insn;

		if (!rest)
			continue;
		regs.pc = strtoull(words, NULL, 16);
		assert_int_equal(regs.pc, lines * HWBP_INSN_SIZE);
		insn = decoded(opcodes[lines++]);
		classes[insn.class]++;

		memcpy(original, words, sizeof(original));
		split_line(rest + 2, &line);
		check_line(&line, &insn);
		if (difference && differences++ < REPORTS_MAX)
			print_message("%08x: %s: %s", insn.opcode, difference, original);
	}

	assert_int_equal(pclose(listing), 0);
	print_message("%zu opcodes: %zu loads and stores, %zu branches, %zu opaque\n", lines,
		      classes[HWBP_INSN_MEMORY], classes[HWBP_INSN_BRANCH],
		      classes[HWBP_INSN_OPAQUE]);
	assert_int_equal(lines, count);
	assert_int_equal(differences, 0);
}

static void every_opcode_agrees_with_objdump(void **state)
{
	size_t count = 0, bitmap_size = 1UL << 29;
	u32 *opcodes;
	u8 *seen;

	need_image();
	opcodes = malloc(text_words * sizeof(*opcodes));
	seen = mmap(NULL, bitmap_size, PROT_READ | PROT_WRITE,
		    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	assert_ptr_not_equal(seen, MAP_FAILED);

	for (size_t i = 0; i < text_words; i++) {
		u32 opcode = text[i];

		/* Pages next to code are taken too, so that no end of a section is missed. */
		if (!is_code(i) && !is_code(i - PAGE_WORDS) && !is_code(i + PAGE_WORDS))
			continue;
		if (!(seen[opcode / 8] & 1 << opcode % 8))
			opcodes[count++] = opcode;
		seen[opcode / 8] |= 1 << opcode % 8;
	}
	munmap(seen, bitmap_size);

	assert_true(count > 100000);
	compare_with_objdump(opcodes, count);
	free(opcodes);
}

/* Most of the rare encodings need a field of all ones or all zeros. */
static u32 random_opcode(void)
{
	static const u32 fields[] = { 0x1f, 0x1f << 5, 0x1f << 10, 0x1f << 16 };
	u64 random = unit_random();
	u32 opcode = (u32)random;

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		unsigned int choice = random >> (32 + 3 * i) & 7;

		if (choice < 2)
			opcode |= fields[i];
		else if (choice == 2)
			opcode &= ~fields[i];
	}

	switch (random >> 60) {
	case 0 ... 9:	/* loads and stores */
		return (opcode & ~0x02000000U) | 0x08000000;
	case 10:	/* hints, barriers and system registers */
		return (opcode & 0x003fffff) | 0xd5000000;
	default:
		return opcode;
	}
}

static void random_opcodes_agree_with_objdump(void **state)
{
	static u32 opcodes[RANDOM_OPCODES];

	need_image();
	for (size_t i = 0; i < ARRAY_SIZE(opcodes); i++)
		opcodes[i] = random_opcode();
	compare_with_objdump(opcodes, ARRAY_SIZE(opcodes));
}

/* Returns whether the sequence that ends in the store at @index is proved from each of its pcs. */
static bool is_proved_throughout(size_t index, struct hwbp_sequence *sequence)
{
	struct hwbp_sequence other;

	if (hwbp_sequence_find(pc_of(index), fetch_text, sequence) != HWBP_SEQUENCE_PROVED)
		return false;

	while (text[index--] != sequence->load.opcode) {
		assert_int_equal(hwbp_sequence_find(pc_of(index), fetch_text, &other),
				 HWBP_SEQUENCE_PROVED);
		assert_int_equal(other.start, sequence->start);
		assert_int_equal(other.end, sequence->end);
	}
	return true;
}

static void exclusive_sequences_are_proved(void **state)
{
	size_t proved = 0, unproved = 0, exact = 0, waits = 0;
	struct hwbp_sequence sequence;

	need_image();
	for (size_t i = 0; i < text_words; i++) {
		if (!is_code(i) || !is_exclusive(text[i]))
			continue;

		if (exclusive_loads(text[i])) {
			waits += hwbp_sequence_find(pc_of(i), fetch_text, &sequence) ==
				 HWBP_SEQUENCE_NONE;
		} else if (is_proved_throughout(i, &sequence)) {
			proved++;
			exact += sequence.tells_old && sequence.tells_new && sequence.tells_stored;
		} else if (unproved++ < REPORTS_MAX) {
			print_message("not proved: the store at offset %#zx\n", i * HWBP_INSN_SIZE);
		}
	}

	print_message("%zu sequences proved (%zu with exact values), %zu not; %zu lone loads\n",
		      proved, exact, unproved, waits);
	assert_true(proved > 1000);
	/* In 7.3, KVM has one store-exclusive that is tried only once. */
	assert_in_range(unproved, 0, 1);
}

/*
 * The truth about frames comes from the other direction: from each function's entry, where the
 * caller is in x30, the state is carried along every path.
 */
enum truth {
	UNREACHED,
	BEFORE_LINK = 1,
	AFTER_LINK = 2,
	AMBIGUOUS = BEFORE_LINK | AFTER_LINK,	/* a path has run on from a noreturn call */
};

static u8 *truth;
static bool *never_returns;

static size_t target_of(size_t index)
{
	return index + decoded(text[index]).offset / HWBP_INSN_SIZE;
}

static bool is_call(size_t index)
{
	return is_code(index) && a64_matches(text[index], 0xfc000000, 0x94000000) &&
	       is_code(target_of(index));
}

/* A function starts with ftrace's NOPs or with PACIASP. A false match only checks less. */
static bool ends_function(size_t index)
{
	return text[index + 1] == A64_PACIASP ||
	       (text[index + 1] == A64_NOP && text[index + 2] == A64_NOP);
}

static void carry_truth(size_t index, enum truth state)
{
	while (is_code(index) && !(truth[index] & state)) {
		struct hwbp_insn insn = decoded(text[index]);

		truth[index] |= state;
		if (a64_matches(insn.opcode, 0xffc003ff, 0x910003fd))
			state = AFTER_LINK;
		else if (insn.op == HWBP_OP_LOAD && insn.form == HWBP_FORM_PAIR &&
			 insn.rt == HWBP_REG_FP && insn.rt2 == HWBP_REG_LR)
			state = BEFORE_LINK;

		if (hwbp_branch_is_conditional(&insn))
			carry_truth(target_of(index), state);
		if (insn.op == HWBP_OP_BR || insn.op == HWBP_OP_RET ||
		    (insn.class == HWBP_INSN_OPAQUE &&
		     !a64_matches(insn.opcode, 0xffc00000, 0xd5000000)))	/* system */
			return;
		if (is_call(index) && (state == BEFORE_LINK || never_returns[target_of(index)]))
			return;
		index = insn.op == HWBP_OP_B ? target_of(index) : index + 1;
	}
}

static void frames_agree_with_the_paths_from_entry(void **state)
{
	size_t right = 0, wrong = 0, unknown = 0;

	need_image();
	truth = calloc(text_words, sizeof(*truth));
	never_returns = calloc(text_words, sizeof(*never_returns));
	for (size_t i = 0; i < text_words; i++)
		if (is_call(i) && ends_function(i))
			never_returns[target_of(i)] = true;
	for (size_t i = 0; i < text_words; i++)
		if (is_call(i))
			carry_truth(target_of(i), BEFORE_LINK);

	for (size_t i = 0; i < text_words; i++) {
		enum hwbp_frame_state found;

		if (truth[i] == UNREACHED || truth[i] == AMBIGUOUS ||
		    decoded(text[i]).class != HWBP_INSN_MEMORY)
			continue;

		found = hwbp_frame_state(pc_of(i), fetch_text);
		if (found == HWBP_FRAME_UNKNOWN)
			unknown++;
		else if ((found == HWBP_FRAME_LINKED) == (truth[i] == AFTER_LINK))
			right++;
		else
			wrong++;
	}
	free(never_returns);
	free(truth);

	print_message("frames at loads and stores: %zu agree, %zu differ, %zu unknown\n", right,
		      wrong, unknown);
	assert_true(right > 100000);
	/* Hand-written assembly, mostly the hypervisor's vectors, keeps to no convention. */
	assert_in_range(wrong, 0, right / 2000);
	assert_in_range(unknown, 0, right / 500);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_opcode_agrees_with_objdump),
		cmocka_unit_test(random_opcodes_agree_with_objdump),
		cmocka_unit_test(exclusive_sequences_are_proved),
		cmocka_unit_test(frames_agree_with_the_paths_from_entry),
	};

	return cmocka_run_group_tests(tests, map_image, NULL);
}
