// SPDX-License-Identifier: GPL-2.0
/*
 * ask-at-random FILE COUNT ADDRESS...: ask `whatis` about COUNT addresses at any distance from
 * those, the same ones each time, and print how many answers had a kind.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static unsigned long long random_word(void)
{
	return (unsigned long long)mrand48() << 32 ^ (unsigned int)mrand48();
}

int main(int argc, char **argv)
{
	unsigned long answered = 0;
	int fd;

	if (argc < 4)
		errx(2, "usage: ask-at-random FILE COUNT ADDRESS...");
	fd = open(argv[1], O_RDWR);
	if (fd < 0)
		err(1, "%s", argv[1]);

	srand48(1);
	for (unsigned long left = strtoul(argv[2], NULL, 10); left; left--) {
		const unsigned long long near = strtoull(argv[3 + left % (argc - 3)], NULL, 16);
		const unsigned long long distance = random_word() >> lrand48() % 64;
		char question[32], answer[4096];
		ssize_t len = sprintf(question, "0x%llx", near ^ distance);

		if (write(fd, question, len) != len)
			err(1, "%s", question);
		len = read(fd, answer, sizeof(answer));
		answered += len > 6 && !memcmp(answer, "kind: ", 6);
	}
	printf("%lu\n", answered);
	return 0;
}
