// SPDX-License-Identifier: GPL-2.0
/*
 * user-buffer: hold 128 KiB at 0x10000000, and obey lines of "[WHO] VERB [OFFSET [COUNT]]".
 * It prints "ok" when it is ready, and after each line.
 *
 * WHO is "child", "thread", or "cpus" for a thread on each CPU. The verbs are in verbs[].
 */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <linux/futex.h>

#define BUFFER		((char *)0x10000000)
#define SIZE		(128 << 10)
#define ELSEWHERE	((char *)0x20000000)

struct order {
	void (*verb)(const struct order *order);
	char *at;
	unsigned int count;
	int pipe[2];
};

static pid_t holder;

static long check(long result, const char *call)
{
	if (result < 0)
		err(EXIT_FAILURE, "%s", call);
	return result;
}

#define must(call)		check((long)(call), #call)
#define for_each_value(order)	for (uint32_t value = 1; value <= (order)->count; value++)

static void do_store(const struct order *order)
{
	for_each_value(order)
		__atomic_store_n((uint32_t *)order->at, value, __ATOMIC_RELAXED);
}

static void do_exclusive(const struct order *order)
{
	uint32_t sum, failed;

	for_each_value(order)
		asm volatile("1:	ldxr	%w0, %2\n"
			     "	add	%w0, %w0, #1\n"
			     "	stxr	%w1, %w0, %2\n"
			     "	cbnz	%w1, 1b"
			     : "=&r" (sum), "=&r" (failed), "+Q" (*(uint32_t *)order->at));
}

static void do_expect(const struct order *order)
{
	const uint32_t word = __atomic_load_n((uint32_t *)order->at, __ATOMIC_RELAXED);

	if (word != order->count)
		errx(EXIT_FAILURE, "the word is %u, not %u", word, order->count);
}

static void do_read(const struct order *order)
{
	for_each_value(order) {
		must(write(order->pipe[1], &value, 1));
		must(read(order->pipe[0], order->at, 1));
	}
}

static void do_fill(const struct order *order)
{
	static char bytes[4096];

	memset(bytes, 0x5a, sizeof(bytes));
	must(write(order->pipe[1], bytes, sizeof(bytes)));
	must(read(order->pipe[0], order->at, order->count));
}

static void do_write(const struct order *order)
{
	for_each_value(order)
		must(write(order->pipe[1], order->at, 1));
}

static void do_put(const struct order *order)
{
	for_each_value(order) {
		must(write(order->pipe[1], "", 1));
		must(ioctl(order->pipe[0], FIONREAD, order->at));
	}
}

static void do_futex(const struct order *order)
{
	uint32_t other = 0;

	for_each_value(order)
		must(syscall(SYS_futex, &other, FUTEX_WAKE_OP_PRIVATE, 0, 0, order->at,
			     FUTEX_OP(FUTEX_OP_ADD, 1, FUTEX_OP_CMP_EQ, 0)));
}

static void skip_instruction(__attribute__((unused)) int number,
			     __attribute__((unused)) siginfo_t *info, void *context)
{
	((ucontext_t *)context)->uc_mcontext.pc += 4;
}

static void do_signal(const struct order *order)
{
	const stack_t stack = { .ss_sp = BUFFER, .ss_size = order->at + sizeof(long) - BUFFER };
	const struct sigaction action = {
		.sa_sigaction = skip_instruction, .sa_flags = SA_ONSTACK | SA_SIGINFO
	};

	must(sigaltstack(&stack, NULL));
	must(sigaction(SIGILL, &action, NULL));
	for_each_value(order)
		asm volatile("str wzr, [%0]; udf #0" : : "r" (order->at) : "memory");
}

static void run_scenario(const char *name, const char *at, unsigned int count)
{
	const int run = must(open("/sys/kernel/debug/hwbp_test/run", O_WRONLY));

	must(dprintf(run, "%s offset=%td n=%u", name, at - BUFFER, count));
	close(run);
}

static void do_pinned(const struct order *order)
{
	run_scenario("user-pinned", order->at, order->count);
}

/* The driver's timer stays on this CPU. */
static void do_interrupt(const struct order *order)
{
	uint32_t *request = (uint32_t *)(order->at + 4096);
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(0, &cpus);
	must(sched_setaffinity(0, sizeof(cpus), &cpus));
	for_each_value(order) {
		run_scenario("user-interrupt", order->at, 1);
		__atomic_store_n((uint32_t *)order->at, 0, __ATOMIC_RELAXED);
		__atomic_store_n(request, value, __ATOMIC_RELEASE);
		while (__atomic_load_n(request, __ATOMIC_ACQUIRE))
			;
	}
}

static void do_remote(const struct order *order)
{
	for_each_value(order) {
		const struct iovec from = { &value, 1 }, to = { order->at, 1 };

		must(process_vm_writev(holder, &from, 1, &to, 1, 0));
	}
}

static void do_map(const struct order *order)
{
	must(mmap(order->at, BUFFER + SIZE - order->at, PROT_READ | PROT_WRITE,
		  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_POPULATE, -1, 0));
}

static void do_unmap(const struct order *order)
{
	must(munmap(order->at, BUFFER + SIZE - order->at));
}

static void do_move(const struct order *order)
{
	must(mremap(order->at, SIZE, SIZE, MREMAP_MAYMOVE | MREMAP_FIXED, ELSEWHERE));
}

static void do_discard(const struct order *order)
{
	must(madvise(order->at, BUFFER + SIZE - order->at, MADV_DONTNEED));
}

static void do_protect(const struct order *order)
{
	must(mprotect(order->at, BUFFER + SIZE - order->at, (int)order->count));
}

static void do_exec(__attribute__((unused)) const struct order *order)
{
	must(execl("/proc/self/exe", "user-buffer", NULL));
}

static const struct {
	const char *name;
	void (*verb)(const struct order *order);
} verbs[] = {
	{ "store", do_store },		/* 1 to COUNT in the word, by the process itself */
	{ "exclusive", do_exclusive },	/* add 1 to it, with LDXR and STXR */
	{ "expect", do_expect },	/* fail unless it is COUNT */
	{ "read", do_read },		/* copy_to_user() of one byte: 1 to COUNT */
	{ "fill", do_fill },		/* one copy_to_user() of COUNT bytes */
	{ "write", do_write },		/* copy_from_user() of one byte */
	{ "put", do_put },		/* put_user() of 1 to COUNT in the word */
	{ "futex", do_futex },		/* the kernel adds 1 to it, atomically */
	{ "signal", do_signal },	/* store, and take a signal on a stack that ends there */
	{ "pinned", do_pinned },	/* the test driver stores in it, through a pinned page */
	{ "interrupt", do_interrupt },	/* store, and wait until an interrupt has stored too */
	{ "remote", do_remote },	/* process_vm_writev() of one byte, to the first process */
	{ "map", do_map },		/* these take the buffer from OFFSET to its end */
	{ "unmap", do_unmap },
	{ "move", do_move },
	{ "discard", do_discard },
	{ "protect", do_protect },	/* COUNT is the PROT_ bits */
	{ "exec", do_exec },		/* the new program maps the same address */
};

static void *obey(void *shared)
{
	struct order order = *(struct order *)shared;

	must(pipe2(order.pipe, O_CLOEXEC));
	order.verb(&order);
	close(order.pipe[0]);
	close(order.pipe[1]);
	return NULL;
}

static void obey_in_child(struct order *order)
{
	int status;

	if (!must(fork())) {
		obey(order);
		_exit(EXIT_SUCCESS);
	}
	must(wait(&status));
	if (status)
		errx(EXIT_FAILURE, "the child has status %#x", status);
}

/* Thread N runs on CPU N. */
static void obey_in_threads(struct order *order, long count)
{
	pthread_t threads[CPU_SETSIZE];
	pthread_attr_t attr;
	cpu_set_t cpus;

	pthread_attr_init(&attr);
	for (long i = 0; i < count; i++) {
		CPU_ZERO(&cpus);
		CPU_SET(i, &cpus);
		if (pthread_attr_setaffinity_np(&attr, sizeof(cpus), &cpus) ||
		    pthread_create(&threads[i], &attr, obey, order))
			errx(EXIT_FAILURE, "no thread on CPU %ld", i);
	}
	while (count--)
		pthread_join(threads[count], NULL);
	pthread_attr_destroy(&attr);
}

static unsigned long take_number(char **line, unsigned long otherwise)
{
	const char *word = strsep(line, "\n ");

	return word && *word ? strtoul(word, NULL, 0) : otherwise;
}

static void obey_line(char *line)
{
	const char *who = strsep(&line, "\n "), *name = who;
	struct order order = {};

	if (!strcmp(who, "child") || !strcmp(who, "thread") || !strcmp(who, "cpus"))
		name = strsep(&line, "\n ") ?: "";
	for (size_t i = 0; i < sizeof(verbs) / sizeof(*verbs); i++)
		if (!strcmp(name, verbs[i].name))
			order.verb = verbs[i].verb;
	if (!order.verb)
		errx(2, "no verb %s", name);
	order.at = BUFFER + take_number(&line, 0);
	order.count = take_number(&line, 1);

	if (who == name)
		obey(&order);
	else if (!strcmp(who, "child"))
		obey_in_child(&order);
	else
		obey_in_threads(&order, !strcmp(who, "cpus") ? sysconf(_SC_NPROCESSORS_ONLN) : 1);
}

int main(void)
{
	char line[128];

	holder = getpid();
	do_map(&(struct order) { .at = BUFFER });
	while (puts("ok") >= 0 && !fflush(stdout) && fgets(line, sizeof(line), stdin))
		obey_line(line);
	return EXIT_SUCCESS;
}
