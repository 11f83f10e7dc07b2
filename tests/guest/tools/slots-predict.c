// SPDX-License-Identifier: GPL-2.0
/*
 * Asks hwbp whether a breakpoint would be admitted, then asks the kernel for it, and fails if they
 * disagree.
 *
 * slots-predict random SEED COUNT   COUNT random requests; prints what became of each kind
 * slots-predict steps STEP...       data breakpoints, which must also fare as each STEP says:
 *
 *   take:WHO:CPU:COUNT   are admitted. WHO is task a, b or c, or - for CPU-wide; CPU may be `any`
 *   refuse:WHO:CPU       is refused
 *   close:INDEX          closes that one of those taken, counting from 0
 */
#include <fcntl.h>

#include "slots.h"

#define QUERY		"/sys/kernel/debug/hwbp/slots_query"
#define TARGETS		3
#define OPEN_MAX	256
#define CROWD		24	/* open events at which each request is followed by a close */

enum kind { CPU_WIDE, PER_TASK, PER_TASK_PER_CPU, PTRACE, KINDS };

struct target {
	pid_t pid;
	unsigned int ptrace_slots[2];	/* data, code */
};

struct request {
	struct target *target;		/* NULL for CPU-wide */
	int cpu;
	bool code, disabled, by_ptrace;
};

static struct target targets[TARGETS];
static int events[OPEN_MAX];
static unsigned int event_count;
static int query_fd;
static char answer[4096];

static bool predict(const struct request *request)
{
	const char *access = request->code ? ":x" : "/4:rw";
	char pid[32] = "", cpus[32] = "";
	ssize_t len;

	if (request->target)
		snprintf(pid, sizeof(pid), "pid=%d ", request->target->pid);
	if (request->cpu != ANY_CPU)
		snprintf(cpus, sizeof(cpus), ",cpus=%d", request->cpu);
	if (dprintf(query_fd, "explain %s0x1000%s%s\n", pid, access, cpus) < 0)
		err(1, "cannot write " QUERY);
	len = read(query_fd, answer, sizeof(answer) - 1);
	if (len <= 0)
		err(1, "cannot read " QUERY);
	answer[len] = '\0';
	return !strncmp(answer, "admitted: yes\n", strlen("admitted: yes\n"));
}

/* Returns -1 with errno set if the kernel refuses. */
static int submit(const struct request *request)
{
	struct perf_event_attr attr = breakpoint_attr(request->code, 0);
	struct target *target = request->target;
	int fd;

	if (request->by_ptrace) {
		if (ptrace_set_slots(target->pid, request->code,
				     target->ptrace_slots[request->code] + 1))
			return -1;
		target->ptrace_slots[request->code]++;
		return 0;
	}

	if (event_count == OPEN_MAX)
		errx(1, "too many events");
	attr.disabled = request->disabled;
	fd = open_event(&attr, target ? target->pid : NO_TASK, request->cpu);
	if (fd < 0 && errno == EINVAL && !target && !HAVE_CPU_WIDE_EVENTS)
		return 0;
	if (fd >= 0)
		events[event_count++] = fd;
	return fd;
}

static bool check(const struct request *request)
{
	const bool predicted = predict(request);
	const bool admitted = submit(request) >= 0;

	/* The second is for a type of slot that the machine lacks. */
	if (!admitted && errno != ENOSPC && errno != EOPNOTSUPP)
		err(1, "the request failed");
	if (admitted != predicted)
		errx(1, "the kernel %s a request for pid %d on CPU %d, but hwbp said:\n%s",
		     admitted ? "admitted" : "refused",
		     request->target ? request->target->pid : NO_TASK, request->cpu, answer);
	return admitted;
}

static unsigned int below(unsigned int limit)
{
	return random() % limit;
}

/* Only its exit frees a task's ptrace slots. perf's events on it stay, and keep theirs. */
static void replace_target(struct target *target)
{
	end_target(target->pid);
	*target = (struct target){ .pid = start_target(true) };
}

static void release_some(void)
{
	if (below(CROWD) < event_count) {
		const unsigned int victim = below(event_count);

		close(events[victim]);
		events[victim] = events[--event_count];
	}
	if (!below(10))
		replace_target(&targets[below(TARGETS)]);
}

static void run_random(unsigned int seed, unsigned int count)
{
	static const char *const names[] = { "cpu", "task", "task-cpu", "ptrace" };
	const unsigned int kinds = HAVE_PTRACE_SLOTS ? KINDS : PTRACE;
	const unsigned int cpus = sysconf(_SC_NPROCESSORS_ONLN);
	unsigned int outcomes[KINDS][2][2] = {};

	srandom(seed);
	while (count--) {
		const enum kind kind = below(kinds);
		struct request request = { .cpu = ANY_CPU, .by_ptrace = kind == PTRACE };

		if (kind != CPU_WIDE)
			request.target = &targets[below(TARGETS)];
		if (kind == CPU_WIDE || kind == PER_TASK_PER_CPU)
			request.cpu = (int)below(cpus);
		request.code = below(2);
		request.disabled = below(2);
		outcomes[kind][request.code][check(&request)]++;
		release_some();
	}

	for (unsigned int kind = 0; kind < kinds; kind++) {
		for (int code = 0; code < 2; code++)
			printf("%s %s admitted %u refused %u\n", names[kind],
			       code ? "code" : "data", outcomes[kind][code][true],
			       outcomes[kind][code][false]);
	}
}

static void run_step(const char *step)
{
	char *rest = strdup(step);
	char *verb = strsep(&rest, ":");
	const char *who = strsep(&rest, ":") ?: "";
	const char *cpu = strsep(&rest, ":");
	const bool take = !strcmp(verb, "take");
	struct request request = {};

	if (!strcmp(verb, "close") && strtoul(who, NULL, 10) < event_count) {
		close(events[strtoul(who, NULL, 10)]);
	} else if (cpu && *who && strchr("-abc", *who) && (take || !strcmp(verb, "refuse"))) {
		request.target = *who == '-' ? NULL : &targets[*who - 'a'];
		request.cpu = strcmp(cpu, "any") ? (int)strtol(cpu, NULL, 10) : ANY_CPU;
		for (long left = rest ? strtol(rest, NULL, 10) : 1; left > 0; left--) {
			if (check(&request) != take)
				errx(1, "%s: both the kernel and hwbp said otherwise", step);
		}
	} else {
		errx(2, "'%s' is not a step", step);
	}
	free(verb);
}

int main(int argc, char **argv)
{
	const bool randomly = argc == 4 && !strcmp(argv[1], "random");

	if (!randomly && (argc < 3 || strcmp(argv[1], "steps") != 0))
		errx(2, "usage: slots-predict random SEED COUNT | steps STEP...");
	query_fd = open(QUERY, O_RDWR);
	if (query_fd < 0)
		err(1, QUERY);
	for (int i = 0; i < TARGETS; i++)
		targets[i].pid = start_target(true);

	if (randomly)
		run_random(strtoul(argv[2], NULL, 10), strtoul(argv[3], NULL, 10));
	for (int i = 2; !randomly && i < argc; i++)
		run_step(argv[i]);

	for (int i = 0; i < TARGETS; i++)
		end_target(targets[i].pid);
	return 0;
}
