// SPDX-License-Identifier: GPL-2.0
/* hwbp doctor's verdicts, on the facts of machines that no guest can imitate. */
/* unit-libs: -I../../userspace/hwbp */
#include <unit.h>

#include "doctor/accounting_verdict.c"
#include "doctor/board.c"
#include "doctor/coresight_verdict.c"
#include "doctor/features_verdict.c"
#include "doctor/firing_verdict.c"
#include "doctor/livelock_verdict.c"
#include "doctor/setup_verdict.c"
#include "doctor/text_poke_verdict.c"
#include "doctor/tracepoint_verdict.c"
#include "doctor/verdict.c"
#include "lib/colour.c"
#include "lib/file.c"
#include "lib/symtab.c"
#include "lib/text.c"
#include "lib/util.c"

#define SET_COMM	0xc0100110
#define COMM_WRITE	0xc0100210
#define VFS_WRITE	0xc0100310
#define RODATA		0xc0200010
#define IN_MODULE	0xbf000010

static struct symtab symbols;
static struct board board;
static union facts facts;

static int reset(void **state)
{
	symtab_free(&symbols);
	symtab_parse(&symbols, xstrdup("bf000000 t probe\t[tracer]\n"
				       "c0100000 T _stext\n"
				       "c0100100 T __set_task_comm\n"
				       "c0100200 t comm_write.llvm.42\n"
				       "c0100300 T vfs_write\n"
				       "c0200000 T _etext\n"));
	board = (struct board){ .arch = architecture_of("aarch64"), .symbols = &symbols };
	cpus_parse("0-3", &board.online);
	memset(&facts, 0, sizeof(facts));
	return 0;
}

/* @words must be in the summary, or in a cause or remedy. Every fault must have both. */
static void expect(judge_t judge, enum outcome outcome, const char *words)
{
	struct verdict verdict = {};
	bool found, faulty = false;

	judge(&board, &facts, &verdict);
	found = strstr(verdict.summary, words);
	for (size_t i = 0; i < verdict.count; i++) {
		const struct finding *finding = &verdict.findings[i];

		assert_true(finding->cause[0] && finding->remedy[0]);
		found |= strstr(finding->cause, words) || strstr(finding->remedy, words);
		faulty |= finding->is_fault;
	}
	if (!found)
		fail_msg("no '%s' in '%s' or '%s'", words, verdict.summary,
			 verdict.findings[0].cause);
	assert_int_equal(verdict.outcome, outcome);
	assert_int_equal(faulty, outcome == OUTCOME_FAIL);
}

static void cpu_lists(void **state)
{
	static const char *const bad[] = { "", "1,", "3-1", "0-1024", "1x", "-1" };
	cpu_set_t cpus;
	char *text;

	assert_true(cpus_parse("0,2-3,4,1023\n", &cpus));
	text = cpus_format(&cpus);
	assert_string_equal(text, "0,2-4,1023");
	free(text);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_false(cpus_parse(bad[i], &cpus));
}

static void setup_options(void **state)
{
	memset(facts.setup.has, true, sizeof(facts.setup.has));
	expect(judge_setup, OUTCOME_PASS, "data symbols can be");
	facts.setup.has[OPTION_BTF] = false;
	expect(judge_setup, OUTCOME_PASS, "lacks CONFIG_DEBUG_INFO_BTF");
	facts.setup.debugfs_error = ENODEV;
	expect(judge_setup, OUTCOME_FAIL, "debugfs=on");
	facts.setup.debugfs_error = 0;
	facts.setup.has[OPTION_HW_BREAKPOINT] = false;
	expect(judge_setup, OUTCOME_FAIL, "lacks CONFIG_HAVE_HW_BREAKPOINT");
}

/* The options that @name lacks, with a space after each. */
static void assert_lacks(const char *name, const char *expected)
{
	struct verdict verdict = {};
	const struct feature *feature = verdict.features;
	char text[128] = "";

	judge_setup(&board, &facts, &verdict);
	while (strcmp(feature->name, name) != 0)
		assert_true(++feature < verdict.features + verdict.feature_count);
	for (const char *const *option = feature->lacks; *option; option++)
		strcat(strcat(text, *option), " ");
	assert_string_equal(text, expected);
}

static void setup_features(void **state)
{
	memset(facts.setup.has, true, sizeof(facts.setup.has));
	assert_lacks("slab:", "");
	facts.setup.has[OPTION_EVENT_TRACING] = false;
	facts.setup.has[OPTION_SLUB] = false;
	facts.setup.has[OPTION_DYNAMIC_FTRACE] = false;
	assert_lacks("slab:", "EVENT_TRACING SLUB ");
	assert_lacks("the guard for perf", "");
	facts.setup.has[OPTION_PERF_EVENTS] = false;
	assert_lacks("the guard for perf", "PERF_EVENTS ");
	board.arch = architecture_of("x86_64");
	assert_lacks("slab:", "ARM64 ");
}

static void setup_debug_monitor(void **state)
{
	memset(facts.setup.has, true, sizeof(facts.setup.has));
	strcpy(facts.setup.cmdline, "x=nodebugmon nodebugmonitor -- nodebugmon");
	expect(judge_setup, OUTCOME_PASS, "not loaded");
	strcpy(facts.setup.debug_enabled, "N");
	expect(judge_setup, OUTCOME_FAIL, "debug_enabled is N");
	strcpy(facts.setup.cmdline, "quiet  nodebugmon");
	expect(judge_setup, OUTCOME_FAIL, "nodebugmon is set");
	board.arch = architecture_of("x86_64");
	expect(judge_setup, OUTCOME_PASS, "not loaded");
}

static void fire_everywhere(void)
{
	for (int cpu = 0; cpu < 4; cpu++) {
		facts.firing.on[TRAP_WATCHPOINT][cpu].hits = 1;
		facts.firing.on[TRAP_BREAKPOINT][cpu].hits = 1;
	}
}

static void firing_on_some_cpus(void **state)
{
	struct trap_result *watchpoints = facts.firing.on[TRAP_WATCHPOINT];

	fire_everywhere();
	expect(judge_firing, OUTCOME_PASS, "fire on CPU 0-3");
	CPU_SET(1, &facts.firing.unreachable);
	expect(judge_firing, OUTCOME_SKIP, "may not run on CPU 1");
	watchpoints[0].error = ENOSPC;
	expect(judge_firing, OUTCOME_SKIP, "no slot is free for a watchpoint on CPU 0");
	watchpoints[2].hits = 0;
	watchpoints[3].hits = 0;
	expect(judge_firing, OUTCOME_FAIL, "a watchpoint on CPU 2-3 was accepted, and did not");
}

static void firing_without_progress(void **state)
{
	fire_everywhere();
	facts.firing.on[TRAP_BREAKPOINT][1].out_of_hits = true;
	expect(judge_firing, OUTCOME_FAIL, "a breakpoint on CPU 1 fired again and again");
}

static void firing_on_power(void **state)
{
	board.arch = architecture_of("ppc64le");
	fire_everywhere();
	facts.firing.on[TRAP_BREAKPOINT][0].hits = 0;
	expect(judge_firing, OUTCOME_PASS, "perf has no breakpoints here");
	facts.firing.on[TRAP_WATCHPOINT][0].error = ENODEV;
	expect(judge_firing, OUTCOME_FAIL, "dawr_enable_dangerous");
}

static void livelock_states(void **state)
{
	struct livelock_facts *livelock = &facts.livelock;

	expect(judge_livelock, OUTCOME_SKIP, "no kernel address");
	livelock->has_target = true;
	livelock->buffered.hits = 10;
	livelock->unbuffered.hits = 12;
	expect(judge_livelock, OUTCOME_PASS, "absent");
	livelock->guard = GUARD_ON;
	livelock->guard_hits = 12;
	expect(judge_livelock, OUTCOME_PASS, "cured");
	livelock->unbuffered.hits = 400;
	expect(judge_livelock, OUTCOME_FAIL, "guard is on, and did not prevent it");
	livelock->guard = GUARD_UNAVAILABLE;
	strcpy(livelock->guard_reason, "no step slot");
	expect(judge_livelock, OUTCOME_FAIL, "unavailable: no step slot");
	livelock->unbuffered.error = ETIME;
	expect(judge_livelock, OUTCOME_SKIP, "too busy");
}

/* POWER7: one slot, and a kernel that counted a task's event on CPU 0 against CPU 1. */
static void accounting_across_cpus(void **state)
{
	struct accounting_facts *accounting = &facts.accounting;

	*accounting = (struct accounting_facts){ .free_slots = 1, .admitted = 4 };
	expect(judge_accounting, OUTCOME_PASS, "each of 4 CPUs");
	accounting->admitted = 1;
	accounting->refused_cpu = 1;
	expect(judge_accounting, OUTCOME_SKIP, "someone else");
	accounting->fits_alone = true;
	expect(judge_accounting, OUTCOME_FAIL, "event on CPU 1 was refused");
}

static void accounting_without_limit(void **state)
{
	facts.accounting = (struct accounting_facts){ .free_slots = ACCOUNTING_SLOTS_MAX };
	expect(judge_accounting, OUTCOME_FAIL, "more watchpoints than");
	facts.accounting = (struct accounting_facts){ .free_slots = 4, .admitted = 4 };
	facts.accounting.overbooked = true;
	expect(judge_accounting, OUTCOME_FAIL, "more watchpoints than");
}

/* Returns the last sample, so that a fault put there is seen only if all are looked at. */
static struct sample *sound_samples(void)
{
	struct tracepoint_facts *tracepoint = &facts.tracepoint;

	tracepoint->max_stack = PERF_MAX_STACK_DEPTH;
	tracepoint->count = TRACEPOINT_SAMPLES;
	for (int i = 0; i < TRACEPOINT_SAMPLES; i++)
		tracepoint->samples[i] = (struct sample){
			.misc = PERF_RECORD_MISC_KERNEL | PERF_RECORD_MISC_EXACT_IP,
			.ip = SET_COMM,
			.depth = 5,
			.chain = { PERF_CONTEXT_KERNEL, IN_MODULE, SET_COMM, COMM_WRITE,
				   VFS_WRITE },
		};
	return &tracepoint->samples[TRACEPOINT_SAMPLES - 1];
}

/* 32-bit ARM: zeroed registers gave IP 0, and a status word that means user mode. */
static void sample_with_zeroed_registers(void **state)
{
	struct sample *sample = sound_samples();

	expect(judge_sample_ip, OUTCOME_PASS, "kernel text and mode");
	sample->misc = PERF_RECORD_MISC_USER;
	expect(judge_sample_ip, OUTCOME_FAIL, "marked as user mode");
	sample->misc = PERF_RECORD_MISC_KERNEL;
	sample->ip = 0;
	expect(judge_sample_ip, OUTCOME_FAIL, "IP 0x0,");
	sample->ip = RODATA;
	expect(judge_sample_ip, OUTCOME_FAIL, "IP 0xc0200010,");
	facts.tracepoint.count = 0;
	expect(judge_sample_ip, OUTCOME_FAIL, "gave 0 samples");
}

/* arm64: the whole chain was one 0. */
static void chain_of_zero(void **state)
{
	struct sample *sample = sound_samples();

	expect(judge_call_chain, OUTCOME_PASS, "all 4 frames resolve");
	sample->chain[1] = 0;
	sample->depth = 2;
	expect(judge_call_chain, OUTCOME_FAIL, "frame 0 of a call chain is 0x0,");
	sample->depth = 0;
	expect(judge_call_chain, OUTCOME_FAIL, "no kernel call chain");
}

static void chain_with_wrong_frames(void **state)
{
	struct sample *sample = sound_samples();

	sample->chain[3] = VFS_WRITE;
	expect(judge_call_chain, OUTCOME_FAIL, "lacks the caller comm_write");
	sample = sound_samples();
	sample->chain[4] = 0x5a00000000000000 | VFS_WRITE;	/* still signed */
	expect(judge_call_chain, OUTCOME_FAIL, "frame 3 of a call chain is 0x5a");
}

static void chain_on_power(void **state)
{
	struct sample *sample = sound_samples();

	board.arch = architecture_of("ppc64le");
	sample->chain[2] = 0;
	sample->chain[sample->depth++] = PERF_CONTEXT_KERNEL;
	sample->chain[sample->depth++] = 0x10000;
	expect(judge_call_chain, OUTCOME_PASS, "all 3 frames resolve");
}

static void text_poke_losses(void **state)
{
	struct text_poke_facts *text_poke = &facts.text_poke;

	text_poke->patches = 16;
	expect(judge_text_poke, OUTCOME_FAIL, "0 of 16 samples");
	text_poke->samples = 16;
	expect(judge_text_poke, OUTCOME_SKIP, "CONFIG_JUMP_LABEL");
	text_poke->has_jump_labels = true;
	expect(judge_text_poke, OUTCOME_PASS, "emits no text-poke records");
	text_poke->records = 1;
	expect(judge_text_poke, OUTCOME_PASS, "emits text-poke records");
	text_poke->error = EBUSY;
	expect(judge_text_poke, OUTCOME_FAIL, "beside a text-poke event");
	text_poke->text_poke_error = EINVAL;
	expect(judge_text_poke, OUTCOME_SKIP, "does not know");
}

static void coresight_decoding(void **state)
{
	struct tool_result *decode = &facts.coresight.decode;

	facts.coresight.has_pmu = true;
	expect(judge_coresight, OUTCOME_FAIL, "decodes to no samples");
	strcpy(decode->output, "bad data\n               0\n\n ffff8000");
	expect(judge_coresight, OUTCOME_FAIL, "decodes to no samples");
	decode->timed_out = true;
	expect(judge_coresight, OUTCOME_FAIL, "perf script did not finish");
	strcpy(decode->output, "a warning\n ffff800080010a04\n");
	expect(judge_coresight, OUTCOME_PASS, "decodes to samples");
	decode->timed_out = false;
	decode->status = 1 << 8;
	expect(judge_coresight, OUTCOME_FAIL, "perf script failed: a warning  ffff");
}

#define TEST(name) cmocka_unit_test_setup(name, reset)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(cpu_lists),
		TEST(setup_options),
		TEST(setup_features),
		TEST(setup_debug_monitor),
		TEST(firing_on_some_cpus),
		TEST(firing_without_progress),
		TEST(firing_on_power),
		TEST(livelock_states),
		TEST(accounting_across_cpus),
		TEST(accounting_without_limit),
		TEST(sample_with_zeroed_registers),
		TEST(chain_of_zero),
		TEST(chain_with_wrong_frames),
		TEST(chain_on_power),
		TEST(text_poke_losses),
		TEST(coresight_decoding),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
