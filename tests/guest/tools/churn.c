// SPDX-License-Identifier: GPL-2.0
/* churn: fork, file and network load without end, and with no exec, which is dear to emulate. */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define ROUNDS_PER_FORK	100

/* Returns -1 on a kernel without IPv4. */
static int open_loop(void)
{
	struct sockaddr_in self = { .sin_family = AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } };
	const int fd = socket(AF_INET, SOCK_DGRAM, 0);
	socklen_t len = sizeof(self);

	if (fd >= 0 && (bind(fd, (void *)&self, len) || getsockname(fd, (void *)&self, &len) ||
			connect(fd, (void *)&self, len)))
		err(EXIT_FAILURE, "loopback");
	return fd;
}

static void read_file(const char *path)
{
	const int fd = open(path, O_RDONLY);
	char text[64];

	if (fd < 0 || read(fd, text, sizeof(text)) < 0 || close(fd))
		err(EXIT_FAILURE, "%s", path);
}

int main(void)
{
	const int loop = open_loop();
	static char packet[3000];

	for (unsigned long round = 0;; round++) {
		read_file("/proc/uptime");
		if (loop >= 0 && (write(loop, packet, sizeof(packet)) < 0 ||
				  read(loop, packet, sizeof(packet)) < 0))
			err(EXIT_FAILURE, "UDP");
		if (round % ROUNDS_PER_FORK)
			continue;
		if (!fork())
			_exit(EXIT_SUCCESS);
		if (wait(NULL) < 0)
			err(EXIT_FAILURE, "fork");
	}
}
