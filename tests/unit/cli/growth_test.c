// SPDX-License-Identifier: GPL-2.0
/*
 * `hwbp report LOG` on logs of two sizes. Nothing is timed: the compiler counts each block of code
 * that runs, a comparison that qsort() or tsearch() calls included, and ASan each allocation.
 */
/* unit-libs: -fsanitize-coverage=trace-pc -DHAVE_JSON_C -ljson-c */
#include <malloc.h>
#include <unit.h>

#include "logs.h"
#include "scratch.h"
#include "userspace/hwbp/cmd/report.c"
#include "userspace/hwbp/data/bugs.c"
#include "userspace/hwbp/data/counters.c"
#include "userspace/hwbp/lib/debugfs.c"
#include "userspace/hwbp/lib/json.c"
#include "userspace/hwbp/lib/suggest.c"
#include "userspace/hwbp/symbols/field.c"
#include "userspace/hwbp/view/balance.c"
#include "userspace/hwbp/view/bugs.c"
#include "userspace/hwbp/view/calltree.c"
#include "userspace/hwbp/view/event.c"
#include "userspace/hwbp/view/hit.c"
#include "userspace/hwbp/view/objects.c"
#include "userspace/hwbp/view/summary.c"

#define FEW	400
#define FACTOR	10

struct cost {
	uint64_t blocks;
	size_t bytes;		/* the most that were allocated at once */
};

static struct cost cost;
static ssize_t allocated;

__attribute__((no_sanitize_coverage)) void __sanitizer_cov_trace_pc(void)
{
	cost.blocks++;
}

void __sanitizer_malloc_hook(void *memory, size_t size)
{
	allocated += size;
	if (allocated > (ssize_t)cost.bytes)
		cost.bytes = allocated;
}

void __sanitizer_free_hook(void *memory)
{
	allocated -= malloc_usable_size(memory);
}

void image_forgo_sources(void) { }

int run_with_options(const struct usage *usage, int argc, char **argv,
		     int (*run)(const struct options *options, void *data), void *data)
{
	abort();
}

struct type heap_type(uint64_t size, const struct frame *allocator, const struct frame *accessor,
		      const struct frame *freer)
{
	return (struct type){};
}

/* Each has a caller of its own under one pc, and a net change that no other undoes. */
static void print_hits(FILE *out, unsigned int count, const char *more)
{
	for (unsigned int i = 0; i < count; i++) {
		fprintf(out, "1.%06u watch=w cpu=0 pid=1 comm=sh ctx=task access=w addr=0x1000", i);
		fprintf(out, " size=4 old=0x%x new=0x%x", i % 2 ? i : 0, i % 2 ? 0 : i);
		fprintf(out, " pc=memset+0x4 stack=f%u+0x8;b+0x4;c+0x4;d+0x4;e+0x4%s\n",
			i * 7919 % count, more);
	}
}

static struct cost cost_of(unsigned int count, const char *more, const struct options *options)
{
	char *log = PRINTED(print_hits(out, count, more));
	const char *path = scratch_file(log, strlen(log));
	FILE *real = stdout;
	struct cost spent;
	int status;

	tdestroy(known_frames, free);
	known_frames = NULL;
	stdout = fopen("/dev/null", "w");
	cost = (struct cost){};
	allocated = 0;
	status = report_log(path, NULL, 0, options);
	spent = cost;
	fclose(stdout);
	stdout = real;
	free(log);
	assert_int_equal(status, EXIT_SUCCESS);
	return spent;
}

/* Sorting adds up to 40%, and a buffer may just have doubled. Quadratic code adds 900%. */
static struct cost assert_linear(const char *more, struct options options)
{
	const struct cost few = cost_of(FEW, more, &options);
	const struct cost many = cost_of(FACTOR * FEW, more, &options);

	assert_in_range(many.blocks, few.blocks * FACTOR / 2, few.blocks * FACTOR * 7 / 5);
	assert_in_range(many.bytes, few.bytes * FACTOR / 2, few.bytes * FACTOR * 7 / 5);
	return many;
}

static void the_tree_and_its_json(void **state)
{
	const struct cost text = assert_linear("", (struct options){});
	const struct cost json = assert_linear("", (struct options){ .format = FORMAT_JSON });

	assert_in_range(json.bytes, 0, text.bytes);
}

static void the_balance_and_its_json(void **state)
{
	const struct options options = { .format = FORMAT_JSON, .balance = true };
	const struct cost text = assert_linear("", (struct options){ .balance = true });

	assert_in_range(assert_linear("", options).bytes, 0, text.bytes * 11 / 10);
}

static void folded_stacks(void **state)
{
	assert_linear("", (struct options){ .format = FORMAT_FOLDED });
}

static void distinct_bugs(void **state)
{
	assert_linear(" object=0x1000 offset=8 bug=past-end object_size=8 allocated_by=make+0x10",
		      (struct options){});
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_tree_and_its_json),
		cmocka_unit_test(the_balance_and_its_json),
		cmocka_unit_test(folded_stacks),
		cmocka_unit_test(distinct_bugs),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
