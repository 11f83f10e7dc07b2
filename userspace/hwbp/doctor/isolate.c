// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "isolate.h"

#define REAP_SECONDS	0.2	/* a task that is stuck in the kernel is then left behind */
#define POLL_MS		5

/* Like fork(), but the child does not outlive us. */
static pid_t fork_dependant(void)
{
	pid_t parent = getpid(), pid;

	/* If our parent ignored it, children would be reaped unseen. */
	signal(SIGCHLD, SIG_DFL);
	fflush(NULL);
	pid = fork();
	if (!pid && (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent))
		_exit(EXIT_FAILURE);
	return pid;
}

static bool wait_until(pid_t pid, double deadline, int *status)
{
	while (waitpid(pid, status, WNOHANG) != pid) {
		if (now() >= deadline)
			return false;
		poll(NULL, 0, POLL_MS);
	}
	return true;
}

/* Returns false if the child had to be killed. */
static bool finish(pid_t pid, double deadline, int *status)
{
	if (wait_until(pid, deadline, status))
		return true;
	kill(pid, SIGKILL);
	wait_until(pid, now() + REAP_SECONDS, status);
	return false;
}

/* None of this is essential, so failures are ignored. */
static void prepare_probe(void)
{
	struct rlimit files;

	setpriority(PRIO_PROCESS, 0, PRIO_MIN);
	if (!unshare(CLONE_NEWNS))
		mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL);
	if (!getrlimit(RLIMIT_NOFILE, &files)) {
		files.rlim_cur = files.rlim_max;
		setrlimit(RLIMIT_NOFILE, &files);
	}
}

bool isolate_probe(probe_t probe, const struct board *board, double deadline, union facts *facts,
		   struct verdict *verdict)
{
	union facts *shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE,
				   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int status;
	pid_t pid;

	must(shared == MAP_FAILED ? NULL : shared);
	pid = fork_dependant();
	if (!pid) {
		prepare_probe();
		probe(board, deadline, shared);
		_exit(EXIT_SUCCESS);
	}

	if (pid < 0)
		verdict_fault(verdict, "free some memory or processes, and try again",
			      "the check could not be started: %s", strerror(errno));
	else if (!finish(pid, deadline, &status))
		verdict_fault(verdict, "look in dmesg for a stuck CPU, or raise --timeout",
			      "the check did not finish in time, and was killed");
	else if (status)
		verdict_fault(verdict, "look in dmesg for an oops or the OOM killer",
			      "the check ended early: %s",
			      WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it gave up");
	else
		*facts = *shared;

	munmap(shared, sizeof(*shared));
	return verdict->outcome != OUTCOME_FAIL;
}

/* Keep the start of the output. The rest is read too, or the writer would block. */
static void collect(int fd, double deadline, char *output, size_t size)
{
	struct pollfd source = { .fd = fd, .events = POLLIN };
	char excess[4096];
	size_t len = 0;

	while (now() < deadline) {
		bool full = len == size - 1;
		ssize_t got;

		if (poll(&source, 1, POLL_MS) <= 0)
			continue;
		got = full ? read(fd, excess, sizeof(excess)) :
			     read(fd, output + len, size - 1 - len);
		if (got <= 0)
			break;
		if (!full)
			len += got;
	}
	output[len] = '\0';
}

void isolate_tool(const char *const argv[], double deadline, struct tool_result *result)
{
	int ends[2];
	pid_t pid;

	if (pipe2(ends, O_CLOEXEC)) {
		result->error = errno;
		return;
	}
	pid = fork_dependant();
	if (!pid) {
		dup2(ends[1], STDOUT_FILENO);
		dup2(ends[1], STDERR_FILENO);
		execvp(argv[0], (char *const *)argv);
		/* Seen by the parent, because a probe's facts are shared memory. */
		result->error = errno;
		_exit(EXIT_FAILURE);
	}
	if (pid < 0)
		result->error = errno;
	close(ends[1]);
	if (pid > 0) {
		collect(ends[0], deadline, result->output, sizeof(result->output));
		result->timed_out = !finish(pid, deadline, &result->status);
	}
	close(ends[0]);
}
