// SPDX-License-Identifier: GPL-2.0
/*
 * Runs the test driver's instruction forms on seeded random operands, first unwatched and then
 * watched. Both runs must leave the same registers and memory, and the events must be those that
 * the first run predicts. SEED in the environment picks other operands.
 *
 *   forms data REARM ROUNDS OFFSET/LEN:ACCESS...	every access, on and around these watches
 *   forms code REARM ROUNDS				an execution breakpoint on every site
 *   forms once REARM stack|literal|crossing		prints the watch's stats and events
 *   forms copy REARM to|from absent|denied		the same, for a user copy that faults
 */
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "../../../../driver/arch/arm64/forms.h"

#define HWBP		"/sys/kernel/debug/hwbp/"
#define FORMS_MAX	1024
#define WATCHES_MAX	4
#define FAILURES_MAX	12
#define GAP_WAIT_MS	60000
#define ACCESS_MAX	64
#define FIXED_PLACE	(FORM_STACK | FORM_LITERAL | FORM_CROSSING)

#ifndef HWCAP2_MOPS
#define HWCAP2_MOPS	(1UL << 43)
#endif

struct watch {
	char name[8];
	unsigned int offset, len;
	unsigned int access;		/* FORM_READS and FORM_WRITES */
	unsigned long hits, emulated;	/* expected so far */
	unsigned long gaps;		/* seen so far */
};

struct trial {
	const struct forms_description *form;
	struct forms_run before, after;
};

static const char *const access_names[] = { "", "r", "w", "rw" };

static struct forms_description forms[FORMS_MAX];
static struct forms_layout layout;
static struct watch watches[WATCHES_MAX];
static unsigned int nr_forms, nr_watches, failures;
static int driver_fd, events_fd;
static const char *rearm;
static char events[1 << 16];

static bool cpu_can_run(unsigned int flags)
{
	unsigned long hwcap = getauxval(AT_HWCAP), dczid;

	asm("mrs %0, dczid_el0" : "=r" (dczid));
	return (!(flags & FORM_LSE) || (hwcap & HWCAP_ATOMICS)) &&
	       (!(flags & FORM_RCPC) || (hwcap & HWCAP_LRCPC)) &&
	       (!(flags & FORM_RCPC2) || (hwcap & HWCAP_ILRCPC)) &&
	       (!(flags & FORM_PAUTH) || (hwcap & HWCAP_PACA)) &&
	       (!(flags & FORM_MOPS) || (getauxval(AT_HWCAP2) & HWCAP2_MOPS)) &&
	       (!(flags & FORM_ZVA) || 4UL << dczid == ACCESS_MAX);
}

static int open_file(const char *path, int flags)
{
	int fd = open(path, flags);

	if (fd < 0)
		err(1, "%s", path);
	return fd;
}

static void open_driver(void)
{
	driver_fd = open_file("/sys/kernel/debug/hwbp_test/forms", O_RDWR);
	events_fd = open_file(HWBP "events", O_RDONLY | O_NONBLOCK);
	if (ioctl(driver_fd, FORMS_LAYOUT, &layout))
		err(1, "layout");

	for (unsigned int index = 0; nr_forms < FORMS_MAX; index++) {
		forms[nr_forms].index = index;
		if (ioctl(driver_fd, FORMS_DESCRIBE, &forms[nr_forms]))
			break;
		nr_forms += cpu_can_run(forms[nr_forms].flags);
	}
	if (errno != ENOENT)
		err(1, "cannot list the forms");
}

static void __attribute__((format(printf, 1, 2))) control(const char *format, ...)
{
	int fd = open_file(HWBP "control", O_WRONLY);
	va_list args;

	va_start(args, format);
	if (vdprintf(fd, format, args) < 0)
		err(1, "control: %s", format);
	va_end(args);
	close(fd);
}

static const char *read_stats(const struct watch *watch)
{
	static char text[4096];
	char path[64];
	ssize_t len;
	int fd;

	snprintf(path, sizeof(path), HWBP "watches/%s/stats", watch->name);
	fd = open_file(path, O_RDONLY);
	len = read(fd, text, sizeof(text) - 1);
	if (len < 0)
		err(1, "%s", path);
	text[len] = '\0';
	close(fd);
	return text;
}

static unsigned long stat_of(const struct watch *watch, const char *key)
{
	const char *line;
	char start[32];

	snprintf(start, sizeof(start), "\n%s:", key);
	line = strstr(read_stats(watch), start);
	if (!line)
		errx(1, "no %s in the stats", key);
	return strtoul(line + strlen(start), NULL, 10);
}

/* Appends what is there now. */
static void read_events(void)
{
	size_t used = strlen(events);
	ssize_t len;

	while ((len = read(events_fd, events + used, sizeof(events) - 1 - used)) > 0)
		used += len;
	if (len < 0 && errno != EAGAIN)
		err(1, "events");
	events[used] = '\0';
}

static unsigned long count_gap_lines(void)
{
	unsigned long count = 0;

	for (const char *at = events; (at = strstr(at, " gap=")); at++)
		count++;
	return count;
}

/* After a deferred hit the watch is off, until the line that reports its gap. */
static void wait_until_rearmed(struct watch *watch)
{
	struct pollfd readable = { .fd = events_fd, .events = POLLIN };
	unsigned long gaps = stat_of(watch, "gaps");

	while (count_gap_lines() < gaps - watch->gaps) {
		if (poll(&readable, 1, GAP_WAIT_MS) != 1)
			errx(1, "%s was never re-armed:\n%s", watch->name, events);
		read_events();
	}
	watch->gaps = gaps;
}

static void __attribute__((format(printf, 2, 3)))
fail(const struct trial *trial, const char *format, ...)
{
	va_list args;

	fprintf(stderr, "'%s' at offset %u: ", trial->form->name, trial->before.offset);
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fprintf(stderr, "\n%s", events);
	if (++failures == FAILURES_MAX)
		exit(1);
}

static void fill_randomly(void *buffer, size_t size)
{
	for (size_t i = 0; i < size; i += sizeof(int)) {
		int word = (int)mrand48();

		memcpy((char *)buffer + i, &word, sizeof(word));
	}
}

static unsigned int register_width(const struct forms_description *form)
{
	return form->flags & FORM_PAIR ? form->size / 2 : form->size;
}

static unsigned int compared_registers(const struct forms_description *form)
{
	if (!(form->flags & FORM_COMPARES))
		return 0;
	return form->flags & FORM_PAIR ? 2 : 1;
}

/* Makes up operands, and finds out what the instruction does with them while nothing watches. */
static void prepare(struct trial *trial, const struct forms_description *form, unsigned int offset)
{
	struct forms_run *run = &trial->before;
	unsigned int width = register_width(form);

	trial->form = form;
	run->index = form->index;
	run->offset = offset;
	fill_randomly(&run->registers, sizeof(run->registers));
	fill_randomly(run->window, sizeof(run->window));

	/* Each register matches more often than not, so pairs also differ in one half only. */
	for (size_t i = 0; i < compared_registers(form); i++)
		if (lrand48() % 3)
			memcpy(&run->registers.x[4 + i], &run->window[offset + i * width], width);

	trial->after = *run;
	if (ioctl(driver_fd, FORMS_RUN, &trial->after))
		err(1, "%s", form->name);
}

static void run_watched(const struct trial *trial)
{
	struct forms_run run = trial->before;

	events[0] = '\0';
	if (ioctl(driver_fd, FORMS_RUN, &run))
		err(1, "%s", trial->form->name);
	read_events();
	if (trial->form->flags & (FORM_OPAQUE | FORM_CROSSING))
		wait_until_rearmed(&watches[0]);

	for (unsigned int i = 0; i < 16; i++)
		if (run.registers.x[i] != trial->after.registers.x[i])
			fail(trial, "x%u is %#llx, not %#llx", i, run.registers.x[i],
			     trial->after.registers.x[i]);
	if (run.registers.nzcv != trial->after.registers.nzcv ||
	    memcmp(run.registers.v, trial->after.registers.v, sizeof(run.registers.v)) != 0)
		fail(trial, "the flags or the vector registers differ");
	if (memcmp(run.window, trial->after.window, sizeof(run.window)) != 0)
		fail(trial, "memory differs");
}

/* Returns how many hits of @watch have been read, and copies the last to @line. */
static unsigned int find_hits(const struct watch *watch, char *line, size_t size)
{
	unsigned int count = 0;
	char key[32];

	snprintf(key, sizeof(key), " watch=%s ", watch->name);
	for (const char *at = events; (at = strstr(at, key)); at++) {
		int len = (int)strcspn(at, "\n");

		if (memmem(at, len, " gap=", 5))
			continue;
		snprintf(line, size, "%.*s ", len, at);
		count++;
	}
	return count;
}

static void __attribute__((format(printf, 3, 4)))
expect_text(const struct trial *trial, const char *line, const char *format, ...)
{
	char text[256];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	if (!strstr(line, text))
		fail(trial, "expected '%s'", text);
}

static void expect_value(const struct trial *trial, const char *line, const char *key,
			 const __u8 *bytes, unsigned int size)
{
	char digits[2 * ACCESS_MAX + 1] = "";
	size_t len = 0;

	while (size > 1 && !bytes[size - 1])
		size--;
	while (size--)
		len += sprintf(digits + len, len ? "%02x" : "%x", bytes[size]);
	expect_text(trial, line, " %s=0x%s ", key, digits);
}

static void expect_pc(const struct trial *trial, const char *line, bool exactly)
{
	static const char key[] = " pc=hwbp_test_forms+";
	const struct forms_description *form = trial->form;
	const char *at = strstr(line, key);
	unsigned long pc = at ? strtoul(at + strlen(key), NULL, 16) : 0;

	if (exactly ? pc != form->pc : pc <= form->start || pc >= form->end)
		fail(trial, "expected pc=hwbp_test_forms+%#x", form->pc);
}

static unsigned int access_made(const struct trial *trial)
{
	const struct forms_description *form = trial->form;
	const struct forms_run *run = &trial->before;
	unsigned int width = register_width(form);
	const __u8 *memory = &run->window[run->offset];

	for (size_t i = 0; i < compared_registers(form); i++)
		if (memcmp(&run->registers.x[4 + i], memory + i * width, width) != 0)
			return FORM_READS;
	return form->flags & (FORM_READS | FORM_WRITES);
}

static void check_data_hit(const struct trial *trial, struct watch *watch)
{
	const struct forms_description *form = trial->form;
	unsigned int offset = trial->before.offset, access = access_made(trial);
	unsigned int first = MAX(form->flags & FORM_LONG ? 0 : offset, watch->offset);
	unsigned int end = MIN(offset + form->size, watch->offset + watch->len);
	bool hit = first < end && (access & watch->access);
	char line[1024];

	if (find_hits(watch, line, sizeof(line)) != hit) {
		fail(trial, "expected %s hit of %s", hit ? "one" : "no", watch->name);
		return;
	}
	if (!hit)
		return;

	watch->hits++;
	watch->emulated += (form->flags & FORM_EMULATED) && !strcmp(rearm, "auto") &&
			   offset % register_width(form) == 0;

	expect_pc(trial, line, !(form->flags & FORM_LOOP));
	expect_text(trial, line, " access=%s addr=%#llx size=%u ", access_names[access],
		    layout.window + first, end - first);
	expect_value(trial, line, "old", &trial->before.window[first], end - first);
	expect_value(trial, line, "new", &trial->after.window[first], end - first);
	if (form->flags & FORM_MOPS)
		return;

	if (end - first < form->size)
		expect_text(trial, line, " span=%#llx/%u ", layout.window + offset, form->size);
	else if (strstr(line, " span="))
		fail(trial, "expected no span");
}

static void expect_stat(const struct watch *watch, const char *key, unsigned long expected)
{
	if (stat_of(watch, key) == expected)
		return;

	warnx("expected %s: %lu\n%s", key, expected, read_stats(watch));
	failures++;
}

static struct watch *new_watch(void)
{
	struct watch *watch = &watches[nr_watches];

	if (nr_watches == WATCHES_MAX)
		errx(2, "at most %d watches", WATCHES_MAX);
	*watch = (struct watch) { .name = { 'w', (char)('0' + nr_watches++) } };
	return watch;
}

static void parse_watch(const char *text)
{
	struct watch *watch = new_watch();
	char *rest;

	watch->offset = strtoul(text, &rest, 10);
	watch->len = *rest == '/' ? strtoul(rest + 1, &rest, 10) : 0;
	watch->access = (strchr(rest, 'r') ? FORM_READS : 0) |
			(strchr(rest, 'w') ? FORM_WRITES : 0);
	/* MOPS copies use the window's start as their other side. */
	if (!watch->len || !watch->access || watch->offset < 2 * ACCESS_MAX - 16 ||
	    watch->offset + watch->len > FORMS_WINDOW_SIZE - ACCESS_MAX)
		errx(2, "bad watch: %s", text);
}

static void add_watch(const struct watch *watch, __u64 address)
{
	control("add %#llx/%u:%s,name=%s,rearm=%s,record=values,rate=off\n", address, watch->len,
		access_names[watch->access], watch->name, rearm);
}

/* Round 0 is an aligned hit, rounds 1 and 2 are the neighbours, and the rest fall at random. */
static unsigned int pick_offset(const struct forms_description *form, unsigned int round)
{
	const struct watch *last = &watches[nr_watches - 1];
	unsigned int below = watches[0].offset - form->size, above = last->offset + last->len;
	unsigned int width = register_width(form), alignment = 1, offset;

	if (form->flags & FORM_ALIGNED)
		alignment = form->size;
	else if (round % 2 == 0 && round != 2)
		alignment = MIN(width & -width, 8);

	if (round == 0)
		offset = watches[0].offset;
	else if (round == 1)
		offset = below;
	else if (round == 2)
		offset = above + alignment - 1;
	else
		offset = below + 1 + lrand48() % (above - below - 1);
	return offset / alignment * alignment;
}

static void test_data(unsigned int rounds)
{
	struct trial *trials = calloc((size_t)nr_forms * rounds, sizeof(*trials));
	unsigned int count = 0, mops = 0;

	if (!trials)
		err(1, "calloc");
	for (unsigned int i = 0; i < nr_forms; i++)
		for (unsigned int round = 0; round < rounds; round++)
			if (forms[i].size && !(forms[i].flags & FIXED_PLACE))
				prepare(&trials[count++], &forms[i], pick_offset(&forms[i], round));

	for (unsigned int i = 0; i < nr_watches; i++)
		add_watch(&watches[i], layout.window + watches[i].offset);
	for (unsigned int n = 0; n < count; n++) {
		run_watched(&trials[n]);
		mops += !!(trials[n].form->flags & FORM_MOPS);
		for (unsigned int i = 0; i < nr_watches; i++)
			check_data_hit(&trials[n], &watches[i]);
	}

	printf("forms: %u\nmops: %u\nhits: %lu\n", count / rounds, mops / rounds, watches[0].hits);
	for (unsigned int i = 0; i < nr_watches; i++) {
		expect_stat(&watches[i], "hits", watches[i].hits);
		expect_stat(&watches[i], "emulated", watches[i].emulated);
		expect_stat(&watches[i], "gaps", 0);
		control("del %s\n", watches[i].name);
	}
	free(trials);
}

static void test_site(const struct forms_description *form, struct trial *trials,
		      unsigned int rounds)
{
	struct watch *watch = new_watch();
	char line[1024];

	for (unsigned int i = 0; i < rounds; i++) {
		/* An interrupt would make the loop's instructions really run twice. */
		trials[i].before.irqs_off = !!(form->flags & FORM_LOOP);
		prepare(&trials[i], form, ACCESS_MAX);
	}

	control("add hwbp_test:hwbp_test_forms+%#x:x,name=%s,rearm=%s,record=values\n", form->pc,
		watch->name, rearm);
	for (unsigned int i = 0; i < rounds; i++) {
		run_watched(&trials[i]);
		if (find_hits(watch, line, sizeof(line)) != 1) {
			fail(&trials[i], "expected one hit");
			break;
		}
		expect_pc(&trials[i], line, true);
		expect_text(&trials[i], line, " access=x ");
		expect_text(&trials[i], line, " args=%#llx,", layout.window + ACCESS_MAX);
	}
	if (form->flags & FORM_OPAQUE)
		expect_stat(watch, "deferred", rounds);
	else
		expect_stat(watch, "gaps", 0);

	control("del %s\n", watch->name);
	nr_watches = 0;
}

static void test_code(unsigned int rounds)
{
	struct trial *trials = calloc(rounds, sizeof(*trials));
	unsigned int sites = 0;

	if (!trials)
		err(1, "calloc");
	for (unsigned int i = 0; i < nr_forms; i++) {
		if (forms[i].flags & FORM_BREAK) {
			test_site(&forms[i], trials, rounds);
			sites++;
		}
	}
	printf("sites: %u\n", sites);
	free(trials);
}

static void print_and_delete(const struct watch *watch)
{
	printf("%s\n%s", read_stats(watch), events);
	control("del %s\n", watch->name);
}

static void test_once(const char *name)
{
	const unsigned int offset = FORMS_WINDOW_SIZE - 16;
	const struct forms_description *form = forms;
	struct watch *watch = new_watch();
	struct trial trial = {};

	while (strcmp(form->name, name) != 0)
		if (++form == forms + nr_forms)
			errx(2, "no such form: %s", name);
	prepare(&trial, form, form->flags & FORM_CROSSING ? offset : 0);

	watch->len = 4;
	watch->access = FORM_READS | FORM_WRITES;
	if (form->flags & FORM_STACK)
		add_watch(watch, layout.stack);
	else if (form->flags & FORM_LITERAL)
		add_watch(watch, layout.literal);
	else
		add_watch(watch, layout.window + offset);

	run_watched(&trial);
	printf("x1: %#llx\n", trial.after.registers.x[1]);
	print_and_delete(watch);
}

/*
 * The user buffer's first half is present. Its second half is absent, so that the fault is handled,
 * or denied, so that the copy is cut short.
 */
static int copy_across_pages(struct forms_copy *copy, bool denied, __u8 *user_bytes)
{
	const size_t half = FORMS_WINDOW_SIZE / 2, page = getpagesize();
	__u8 *map;
	int left;

	map = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (map == MAP_FAILED || (denied && mprotect(map + page, page, PROT_NONE)))
		err(1, "mmap");
	memset(map + page - half, 0x55, half);
	memset(copy->window, 0xaa, sizeof(copy->window));
	copy->user = (unsigned long)map + page - half;

	left = ioctl(driver_fd, FORMS_COPY, copy);
	if (left < 0)
		err(1, "copy");
	memcpy(user_bytes, map + page - half, denied ? half : 2 * half);
	munmap(map, 2 * page);
	return left;
}

static void test_copy(bool to_user, bool denied)
{
	struct forms_copy unwatched = { .to_user = to_user }, watched = unwatched;
	__u8 expected[FORMS_WINDOW_SIZE] = {}, found[FORMS_WINDOW_SIZE] = {};
	int left = copy_across_pages(&unwatched, denied, expected);
	struct watch *watch = new_watch();

	watch->len = 1;
	watch->access = FORM_READS | FORM_WRITES;
	add_watch(watch, layout.window + (denied ? 20 : 200));

	if (copy_across_pages(&watched, denied, found) != left ||
	    memcmp(found, expected, sizeof(found)) != 0 ||
	    memcmp(watched.window, unwatched.window, sizeof(watched.window)) != 0)
		errx(1, "the watched copy came out differently");
	read_events();
	wait_until_rearmed(watch);
	printf("left: %d\n", left);
	print_and_delete(watch);
}

int main(int argc, char **argv)
{
	const char *seed = getenv("SEED");
	unsigned int rounds;

	if (argc < 4)
		errx(2, "usage: forms data|code|once|copy REARM ARGUMENT...");
	rearm = argv[2];
	rounds = strtoul(argv[3], NULL, 10);
	srand48(seed ? strtol(seed, NULL, 0) : 1);
	open_driver();

	if (!strcmp(argv[1], "data") && rounds && argc > 4) {
		for (int i = 4; i < argc; i++)
			parse_watch(argv[i]);
		test_data(rounds);
	} else if (!strcmp(argv[1], "code") && rounds) {
		test_code(rounds);
	} else if (!strcmp(argv[1], "once")) {
		test_once(argv[3]);
	} else if (!strcmp(argv[1], "copy") && argc == 5) {
		test_copy(!strcmp(argv[3], "to"), !strcmp(argv[4], "denied"));
	} else {
		errx(2, "bad arguments");
	}
	return failures != 0;
}
