// SPDX-License-Identifier: GPL-2.0
/* churn-objects [ROUNDS]: make and free many kinds of slab objects, by default without end. */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#define PATH	"/tmp/churn-objects"

static char bytes[8192];

static long check(long result, const char *call)
{
	if (result < 0)
		err(EXIT_FAILURE, "%s", call);
	return result;
}

#define must(call)	check(call, #call)

static void use_files(void)
{
	const struct flock lock = { .l_type = F_WRLCK };
	const int file = must(open(PATH, O_RDWR | O_CREAT, 0600));
	const int proc = must(open("/proc/self/statm", O_RDONLY));
	char *map;

	must(pwrite(file, bytes, sizeof(bytes), 1 << 20));
	must(fcntl(file, F_SETLK, &lock));
	map = mmap(NULL, sizeof(bytes), PROT_WRITE, MAP_PRIVATE, file, 1 << 20);
	if (map == MAP_FAILED)
		err(EXIT_FAILURE, "mmap");
	*map = 1;
	must(unlink(PATH));
	must(read(proc, bytes, sizeof(bytes)));
}

/* tmpfs keeps a short target in kmalloc()'s smallest caches, and measures it with strlen(). */
static void use_link(const char *target)
{
	must(symlink(target, PATH));
	must(readlink(PATH, bytes, sizeof(bytes)));
	must(unlink(PATH));
}

/* The kernel allocates a buffer of each size before it finds that there is no such attribute. */
static void use_buffers(void)
{
	for (size_t size = 64; size <= sizeof(bytes) / 2; size *= 2) {
		getxattr("/", "user.none", bytes, size);
		getxattr("/", "user.none", bytes, size / 4 * 3);
	}
}

static void use_events(void)
{
	struct epoll_event event = { .events = EPOLLIN };
	const union sigval value = { 0 };
	sigset_t blocked;
	int ends[2];

	must(pipe(ends));
	must(epoll_ctl(must(epoll_create1(0)), EPOLL_CTL_ADD, ends[0], &event));
	must(eventfd(0, 0));
	sigfillset(&blocked);
	must(sigprocmask(SIG_BLOCK, &blocked, NULL));
	must(sigqueue(getpid(), SIGRTMIN, value));
}

static void exchange(int from, int to)
{
	for (size_t size = 8; size <= sizeof(bytes) / 2; size *= 8) {
		must(write(from, bytes, size));
		must(recv(to, bytes, size, MSG_WAITALL));
	}
}

/* Does nothing on a kernel without a network. */
static void use_sockets(void)
{
	struct sockaddr_in self = { .sin_family = AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } };
	const struct linger reset = { .l_onoff = 1 };
	const int server = socket(AF_INET, SOCK_STREAM, 0);
	socklen_t len = sizeof(self);
	int ends[2];

	if (server < 0)
		return;
	must(socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
	exchange(ends[0], ends[1]);
	must(socket(AF_INET, SOCK_DGRAM, 0));

	must(bind(server, (void *)&self, len));
	must(getsockname(server, (void *)&self, &len));
	must(listen(server, 1));
	ends[0] = must(socket(AF_INET, SOCK_STREAM, 0));
	must(setsockopt(ends[0], SOL_SOCKET, SO_LINGER, &reset, sizeof(reset)));
	must(connect(ends[0], (void *)&self, len));
	ends[1] = must(accept(server, NULL, NULL));
	exchange(ends[0], ends[1]);
	must(close(ends[0]));
}

/* Each round is a process, whose exit frees what it has made. */
int main(int argc, char **argv)
{
	unsigned long rounds = argc > 1 ? strtoul(argv[1], NULL, 0) : ULONG_MAX;
	int status = 0;

	/* An earlier run may have been killed in the middle of a round. */
	unlink(PATH);
	while (!status && rounds--) {
		if (!must(fork())) {
			use_files();
			use_link("short");
			use_link("a bit longer");
			use_buffers();
			use_events();
			use_sockets();
			_exit(EXIT_SUCCESS);
		}
		must(wait(&status));
	}
	return status ? EXIT_FAILURE : EXIT_SUCCESS;
}
