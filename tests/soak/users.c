// SPDX-License-Identifier: GPL-2.0
/* Actors that use hwbp's files: writers of commands, readers of events, the guard's switch. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "soak.h"

#define CONTROL		HWBP "/control"

/* Each writer has a part of the driver's buffer to itself. */
#define PART_SIZE	8

const char *random_options(void)
{
	static const char *const options[] = {
		"rate=off",
		"rate=off,record=values",
		"rate=off,record=count",
		"rate=off,if=new&1",
		"rate=off,rearm=step",
		"rate=off,rearm=step,record=values",
		"rate=off,record=values,share=yes",
		"record=values",
		"rate=200",
		"rearm=irq_work",
	};

	return PICK(options);
}

/* Returns false if there is no slot for it. */
static bool add_watch(struct ledger *ledger)
{
	int error;

	ledger_open(ledger);
	error = try_write(CONTROL, "add %s:w,name=%s,%s\n", ledger->target->watch, ledger->name,
			  random_options());
	ledger_opened(ledger);
	if (error != ENOSPC)
		must(error, "add");
	totals[error ? TOTAL_FULL : TOTAL_ADDS]++;
	return !error;
}

static void interrupt(const struct ledger *ledger)
{
	int error;

	must_write(CONTROL, "disable %s\n", ledger->name);
	nap(20);
	error = try_write(CONTROL, "enable %s\n", ledger->name);
	if (error != ENOSPC)
		must(error, "enable");
}

static void look_around(const struct ledger *ledger)
{
	static const char *const files[] = {
		CONTROL, HWBP "/stats", HWBP "/slots", HWBP "/error_log", HWBP "/guard",
	};
	char path[PATH_MAX], text[64];

	read_file(PICK(files), text, sizeof(text));
	if (ledger->target == &shared_word)
		return;		/* its thousands of sites would take long to print */
	snprintf(path, sizeof(path), HWBP "/watches/%s/sites", ledger->name);
	read_file(path, text, sizeof(text));
}

void use_a_watch(unsigned int index)
{
	struct target own = {}, *targets[] = { &own, &own, &shared_word, &shared_atomic };
	char name[16], poke[32];
	struct ledger ledger = { .name = name, .target = PICK(targets) };
	unsigned int offset = index * PART_SIZE + random_below(PART_SIZE);

	snprintf(name, sizeof(name), "writer%u", index);
	snprintf(own.watch, sizeof(own.watch), "hwbp_test:hwbp_test_buffer+%u/1", offset);
	snprintf(poke, sizeof(poke), "poke offset=%u", offset);

	nap(500);
	pthread_rwlock_rdlock(&hwbp_lock);
	if (add_watch(&ledger)) {
		do {
			access_target(&own, poke, 1 + random_below(100));
			if (!random_below(8))
				interrupt(&ledger);
			if (!random_below(4))
				look_around(&ledger);
			totals[TOTAL_HITS] += ledger_check(&ledger);
		} while (!random_below(3) && ledger_reset(&ledger));
		must_write(CONTROL, "del %s\n", name);
	}
	pthread_rwlock_unlock(&hwbp_lock);
}

static _Noreturn void read_until_killed(bool stalls, size_t size)
{
	char buf[4096];
	int fd;

	closefrom(STDERR_FILENO + 1);
	fd = open(HWBP "/events", O_RDONLY);
	while (read(fd, buf, size) > 0)
		if (stalls)
			pause();
	_exit(EXIT_FAILURE);
}

void read_events(unsigned int index)
{
	static const size_t sizes[] = { 1, 100, 4096 };
	bool stalls = !random_below(3);
	size_t size = PICK(sizes);
	pid_t reader;
	int status;

	(void)index;
	nap(1500);
	pthread_rwlock_rdlock(&hwbp_lock);
	reader = fork();
	if (reader < 0)
		fail("fork: %s", strerror(errno));
	if (!reader)
		read_until_killed(stalls, size);
	nap(300);
	kill(reader, SIGKILL);
	if (waitpid(reader, &status, 0) != reader || !WIFSIGNALED(status))
		fail("a reader of events met an error or an end");
	pthread_rwlock_unlock(&hwbp_lock);
	totals[TOTAL_READERS]++;
}

void toggle_guard(unsigned int index)
{
	char state[512];
	int error;

	(void)index;
	nap(10000);
	pthread_rwlock_rdlock(&hwbp_lock);
	error = try_write(HWBP "/guard", "%u\n", random_below(2));
	read_file(HWBP "/guard", state, sizeof(state));
	if (!strstr(state, "state: unavailable")) {
		must(error, "switching the guard");
		totals[TOTAL_TOGGLES]++;
	}
	pthread_rwlock_unlock(&hwbp_lock);
}
