// SPDX-License-Identifier: GPL-2.0
/* Reading a System.map as people save it, and checking it against the running kernel. */
#include <unit.h>

#include "scratch.h"
#include "userspace/hwbp/lib/colour.c"
#include "userspace/hwbp/lib/file.c"
#include "userspace/hwbp/lib/symtab.c"
#include "userspace/hwbp/lib/text.c"
#include "userspace/hwbp/lib/util.c"
#include "userspace/hwbp/symbols/match.c"

#define RUNNING	"ffffa00000010000 T _stext\n"		\
		"ffffa00000010000 T first\n"		\
		"ffffa000000100a0 t second\n"		\
		"ffff900000001000 t other\t[ext4]\n"

static struct symtab table_of(const char *text)
{
	struct symtab table;

	assert_int_equal(symtab_parse(&table, xstrdup(text)), 0);
	return table;
}

static void assert_reads_as_clean(const char *data, size_t size)
{
	char *text = file_read_text(scratch_file(data, size));
	struct symtab table;

	assert_non_null(text);
	assert_int_equal(symtab_parse(&table, text), 0);
	assert_int_equal(table.count, 2);
	assert_int_equal(symtab_find(&table, "_stext")->address, 0xffff80000001a000);
	assert_int_equal(symtab_find(&table, "Limit")->address, 0xffff800000abcdec);
	symtab_free(&table);
}

static void untidy_files_read_as_clean_ones(void **state)
{
	static const char * const files[] = {
		"ffff80000001a000 T _stext\nffff800000abcdec d Limit\n",
		"ffff80000001a000 T _stext\r\nffff800000abcdec d Limit\r\n",
		"ffff80000001a000 T _stext\rffff800000abcdec d Limit\r",
		"\357\273\277ffff80000001a000 T _stext\n\357\273\277ffff800000abcdec d Limit\n",
		"ffff80000001a000\tT\t_stext\t\n  ffff800000abcdec  d  Limit\t\n",
		"FFFF80000001A000 T _stext\n0xFFFF800000ABCDEC D Limit\n",
		"\n\nffff80000001a000 T _stext\n \t\r\nffff800000abcdec d Limit\n\n",
		"ffff800000abcdec d Limit\nffff80000001a000 T _stext",
		"# nm -n\n     U missing\nffff80000001a000 T _stext\nffff800000abcdec d Limit\n",
	};
	char wide[128] = "\xff\xfe";

	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		assert_reads_as_clean(files[i], strlen(files[i]));

	for (size_t i = 0; files[1][i]; i++)
		wide[2 + 2 * i] = files[1][i];
	assert_reads_as_clean(wide, 2 + 2 * strlen(files[1]));
}

static void a_bad_line_is_named(void **state)
{
	static const char * const lines[] = {
		"10 T", "1g T a", "-1 T a", "10 TT a", "10 T a b", "11112222333344445 T a",
	};

	for (size_t i = 0; i < ARRAY_SIZE(lines); i++) {
		struct symtab table;

		assert_int_equal(symtab_parse(&table, xasprintf("1 T a\r\n\r\n%s", lines[i])), 3);
		symtab_free(&table);
	}
	assert_null(file_read_text(scratch_file("\177ELF\0", 5)));
}

static void symbols_are_found_by_address(void **state)
{
	struct symtab table = table_of(RUNNING);

	assert_null(symtab_at(&table, 0xffff900000000fff));
	assert_string_equal(symtab_at(&table, 0xffff900000001000)->module, "ext4");
	assert_string_equal(symtab_at(&table, 0xffffa0000001009f)->name, "_stext");
	assert_int_equal(symtab_room(&table, symtab_find(&table, "first")), 0xa0);
	assert_int_equal(symtab_room(&table, symtab_find(&table, "second")), 0);
	symtab_free(&table);
}

static char *mismatch(const char *file_text, const char *running_text, uint64_t *slide)
{
	struct symtab file = table_of(file_text), running = table_of(running_text);
	char *problem = match_slide(&file, &running, slide) ?:
			match_symbols(&file, &running, *slide);

	symtab_free(&file);
	symtab_free(&running);
	return problem;
}

static void the_slide_is_found(void **state)
{
	uint64_t slide;

	assert_null(mismatch("ffff800000010000 T first\nffff800000010000 T _stext\n"
			     "ffff8000000100a0 t second\nffff800000020000 d data\n",
			     RUNNING, &slide));
	assert_int_equal(slide, 0x200000000000);
	/* The kernel may also be below its link address. */
	assert_null(mismatch("ffffb00000010000 T first\nffffb00000010000 T _stext\n"
			     "ffffb000000100a0 t second\n", RUNNING, &slide));
	assert_int_equal(0xffffb00000020000 + slide, 0xffffa00000020000);
}

static void another_kernel_is_noticed(void **state)
{
	uint64_t slide;

	assert_owned(mismatch("1000 T _stext\n1000 T first\n10a4 t second\n", RUNNING, &slide),
		     "second is at _stext+0xa0 in the kernel, and at _stext+0xa4 in the file");
	assert_owned(mismatch("1000 T _stext\n1000 T first\n", RUNNING, &slide),
		     "it lacks second and other symbols");
	/* A static function has not moved because the file has only another of its name. */
	assert_owned(mismatch("1000 T _stext\n1010 t twin\n",
			      "1000 T _stext\n1010 t twin\n1020 t twin\n", &slide),
		     "it lacks twin and other symbols");
	assert_owned(mismatch("", RUNNING, &slide), "it gives no address for _stext");
	assert_owned(mismatch("1000 T _stext\n", "0 T _stext\n", &slide),
		     "/proc/kallsyms hides addresses: see kernel.kptr_restrict");
}

static void the_build_id_is_found_among_notes(void **state)
{
	const struct {
		Elf32_Nhdr linux_note;
		char linux_name[8], linux_data[4];
		Elf32_Nhdr gnu_note;
		char gnu_name[4], id[4];
	} notes = {
		{ 6, 1, NT_GNU_BUILD_ID }, "Linux", "x",
		{ 4, 4, NT_GNU_BUILD_ID }, "GNU", { 1, 2, 0x7a, 0x3b },
	};

	assert_owned(build_id_in_notes(&notes, sizeof(notes)), "01027a3b");
	for (size_t size = 0; size < sizeof(notes); size++)
		assert_null(build_id_in_notes(&notes, size));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(untidy_files_read_as_clean_ones),
		cmocka_unit_test(a_bad_line_is_named),
		cmocka_unit_test(symbols_are_found_by_address),
		cmocka_unit_test(the_slide_is_found),
		cmocka_unit_test(another_kernel_is_noticed),
		cmocka_unit_test(the_build_id_is_found_among_notes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
