// SPDX-License-Identifier: GPL-2.0
/*
 * use-driver LOAD ROUNDS ARG...: make one of the kernel's drivers allocate, and check all that it
 * gives back. Two processes do so at once, on CPUs 0 and 1.
 *
 *   files DIR        write, rename, list, read and remove files
 *   blocks DEVICE    direct I/O on a loop device, in requests that are merged of two
 *   flows            UDP through a tun device with two queues
 *   frames IF IF     Ethernet frames from one to the other, which gets a new address for each
 */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <linux/aio_abi.h>
#include <linux/if_tun.h>
#include <linux/loop.h>
#include <net/if.h>
#include <net/if_arp.h>
#include <netinet/ip.h>
#include <netinet/udp.h>
#include <netpacket/packet.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORKERS		2
#define FILES		8
#define BLOCK		4096L
#define PAIRS		8
#define PAYLOAD		64

/* For documentation and experiments: RFC 5737 and IEEE 802. */
#define TEST_NET	0xc0000200
#define TEST_ETHERTYPE	0x88b5

#define must(call)	checked((call), #call)

static int worker;

static long checked(long result, const char *call)
{
	if (result < 0)
		err(1, "%s", call);
	return result;
}

static void fill(unsigned char *data, size_t size, int seed)
{
	for (size_t i = 0; i < size; i++)
		data[i] = (seed >> (i % 3 * 8)) + i + worker;
}

static void expect(const void *got, long got_size, const void *wanted, long size)
{
	if (got_size != size || memcmp(got, wanted, size) != 0)
		errx(1, "got %ld bytes, which are not the %ld that were written", got_size, size);
}

/* Names of many lengths, since string routines read ahead by words. */
static void name_file(char name[static 64], char kind, int number)
{
	snprintf(name, 64, "%c%d%.*s", kind, number, number % 37,
		 "-A-long-name-in-Upper-and-lower-case.");
}

static int is_renamed(const struct dirent *entry)
{
	return entry->d_name[0] == 'b';
}

static void files_round(int first)
{
	unsigned char wanted[700], got[sizeof(wanted) + 1];
	char name[64], new_name[64];
	struct dirent **entries;
	int fd, count;

	for (int i = first; i < first + FILES; i++) {
		name_file(name, 'a', i);
		name_file(new_name, 'b', i);
		fill(wanted, sizeof(wanted), i);
		fd = must(open(name, O_WRONLY | O_CREAT | O_EXCL, 0644));
		must(write(fd, wanted, sizeof(wanted)));
		must(close(fd));
		must(rename(name, new_name));
	}
	count = must(scandir(".", &entries, is_renamed, NULL));
	if (count != FILES)
		errx(1, "listed %d files of %d", count, FILES);
	for (int i = 0; i < count; i++) {
		fill(wanted, sizeof(wanted), strtol(entries[i]->d_name + 1, NULL, 10));
		fd = must(open(entries[i]->d_name, O_RDONLY));
		expect(got, must(read(fd, got, sizeof(got))), wanted, sizeof(wanted));
		must(close(fd));
		must(unlink(entries[i]->d_name));
		free(entries[i]);
	}
	free(entries);
}

static void load_files(int rounds, char **args)
{
	const char dir[] = { 'd', '0' + worker, 0 };

	must(chdir(args[0]));
	must(mkdir(dir, 0755));
	must(chdir(dir));
	for (int round = 0; round < rounds; round++)
		files_round(round * FILES);
	must(chdir(".."));
	must(rmdir(dir));
}

/* The block layer merges the neighbours in one submission. A gap follows each pair. */
static void transfer(aio_context_t context, int fd, int opcode, unsigned char *data)
{
	struct iocb requests[2 * PAIRS], *list[2 * PAIRS];
	struct io_event events[2 * PAIRS];

	for (int i = 0; i < 2 * PAIRS; i++) {
		list[i] = &requests[i];
		requests[i] = (struct iocb) {
			.aio_fildes = fd,
			.aio_lio_opcode = opcode,
			.aio_buf = (unsigned long)(data + i * BLOCK),
			.aio_nbytes = BLOCK,
			.aio_offset = (worker * 3 * PAIRS + i + i / 2) * BLOCK,
		};
	}
	if (must(syscall(SYS_io_submit, context, 2 * PAIRS, list)) != 2L * PAIRS ||
	    must(syscall(SYS_io_getevents, context, 2 * PAIRS, 2 * PAIRS, events, NULL)) !=
	    2L * PAIRS)
		errx(1, "some requests were lost");
	for (int i = 0; i < 2 * PAIRS; i++)
		if (events[i].res != BLOCK)
			errx(1, "a request ended with %lld", (long long)events[i].res);
}

static void load_blocks(int rounds, char **args)
{
	static _Alignas(BLOCK) unsigned char wanted[BLOCK * 2 * PAIRS], got[sizeof(wanted)];
	const int fd = must(open(args[0], O_RDWR | O_DIRECT));
	aio_context_t context = 0;

	must(ioctl(fd, LOOP_SET_DIRECT_IO, 1));
	must(syscall(SYS_io_setup, 2 * PAIRS, &context));
	for (int round = 0; round < rounds; round++) {
		for (int i = 0; i < 2 * PAIRS; i++)
			fill(wanted + i * BLOCK, PAYLOAD, round * 2 * PAIRS + i);
		transfer(context, fd, IOCB_CMD_PWRITE, wanted);
		transfer(context, fd, IOCB_CMD_PREAD, got);
		expect(got, sizeof(got), wanted, sizeof(wanted));
	}
}

struct datagram {
	struct iphdr ip;
	struct udphdr udp;
	unsigned char data[PAYLOAD];
};

static uint16_t checksum(const struct iphdr *ip)
{
	uint16_t words[sizeof(*ip) / 2];
	uint32_t sum = 0;

	memcpy(words, ip, sizeof(words));
	for (size_t i = 0; i < sizeof(words) / 2; i++)
		sum += words[i];
	return ~(sum % 0xffff);
}

/* Returns a socket that is bound to @local, on a new device with @queues. */
static int open_tun(const struct sockaddr_in *local, int queues[static 2])
{
	struct ifreq request = { .ifr_flags = IFF_TUN | IFF_NO_PI | IFF_MULTI_QUEUE };
	const int udp = must(socket(AF_INET, SOCK_DGRAM, 0));
	struct sockaddr_in mask = { AF_INET, .sin_addr = { htonl(~3U) } };

	for (int i = 0; i < 2; i++) {
		queues[i] = must(open("/dev/net/tun", O_RDWR));
		must(ioctl(queues[i], TUNSETIFF, &request));
	}
	memcpy(&request.ifr_addr, local, sizeof(*local));
	must(ioctl(udp, SIOCSIFADDR, &request));
	memcpy(&request.ifr_netmask, &mask, sizeof(mask));
	must(ioctl(udp, SIOCSIFNETMASK, &request));
	request.ifr_flags = IFF_UP;
	must(ioctl(udp, SIOCSIFFLAGS, &request));
	must(bind(udp, (const struct sockaddr *)local, sizeof(*local)));
	return udp;
}

/* The driver remembers each flow's queue, so the answer must come on the same one. */
static void load_flows(int rounds, char **args __attribute__((unused)))
{
	const uint32_t net = TEST_NET + 4 * worker;
	const struct sockaddr_in local = { AF_INET, htons(7), .sin_addr = { htonl(net + 1) } };
	struct sockaddr_in peer = { AF_INET, .sin_addr = { htonl(net + 2) } };
	struct datagram got, sent = {
		.ip = {
			.version = 4, .ihl = 5, .ttl = 1, .protocol = IPPROTO_UDP,
			.tot_len = htons(sizeof(sent)),
			.saddr = peer.sin_addr.s_addr, .daddr = local.sin_addr.s_addr,
		},
		.udp = { .dest = local.sin_port, .len = htons(sizeof(sent.udp) + PAYLOAD) },
	};
	int queues[2];
	const int udp = open_tun(&local, queues);
	long size;

	sent.ip.check = checksum(&sent.ip);
	for (int round = 0; round < rounds; round++) {
		peer.sin_port = htons(1024 + round);
		sent.udp.source = peer.sin_port;
		fill(sent.data, PAYLOAD, round);
		must(write(queues[round % 2], &sent, sizeof(sent)));
		expect(&got, must(recv(udp, &got, sizeof(got), 0)), sent.data, PAYLOAD);
		must(sendto(udp, sent.data, PAYLOAD, 0, (struct sockaddr *)&peer, sizeof(peer)));
		size = must(read(queues[round % 2], &got, sizeof(got)));
		expect(got.data, size - (long)(sizeof(got) - PAYLOAD), sent.data, PAYLOAD);
	}
}

/* A card drops frames for others, so one arrives only if the card has got its new address. */
static void load_frames(int rounds, char **args)
{
	struct sockaddr_ll link = { AF_PACKET, htons(TEST_ETHERTYPE), .sll_halen = 6 };
	const int fd = must(socket(AF_PACKET, SOCK_DGRAM, 0));
	struct ifreq request = { .ifr_hwaddr.sa_family = ARPHRD_ETHER };
	unsigned char sent[PAYLOAD], got[PAYLOAD + 1];

	snprintf(request.ifr_name, IFNAMSIZ, "%s", args[worker]);
	link.sll_ifindex = if_nametoindex(args[worker]);
	must(bind(fd, (struct sockaddr *)&link, sizeof(link)));
	link.sll_ifindex = if_nametoindex(args[!worker]);

	for (int round = 0; round < rounds; round++) {
		link.sll_addr[0] = 2;
		link.sll_addr[1] = worker;
		memcpy(link.sll_addr + 2, &round, sizeof(round));
		memcpy(request.ifr_hwaddr.sa_data, link.sll_addr, link.sll_halen);
		must(ioctl(fd, SIOCSIFHWADDR, &request));
		fill(sent, sizeof(sent), round);
		must(sendto(fd, sent, sizeof(sent), 0, (struct sockaddr *)&link, sizeof(link)));
		expect(got, must(recv(fd, got, sizeof(got), 0)), sent, sizeof(sent));
	}
}

static const struct load {
	const char *name;
	int nr_args;
	void (*run)(int rounds, char **args);
} loads[] = {
	{ "files", 1, load_files },
	{ "blocks", 1, load_blocks },
	{ "flows", 0, load_flows },
	{ "frames", 2, load_frames },
	{}
};

int main(int argc, char **argv)
{
	const struct load *load = loads;
	int status, failed = 0;
	cpu_set_t cpus;

	while (load->name && (argc != 3 + load->nr_args || strcmp(argv[1], load->name) != 0))
		load++;
	if (!load->name)
		errx(2, "usage: use-driver files|blocks|flows|frames ROUNDS [ARG...]");

	for (worker = 0; worker < WORKERS; worker++) {
		if (must(fork()))
			continue;
		CPU_ZERO(&cpus);
		CPU_SET(worker, &cpus);
		must(sched_setaffinity(0, sizeof(cpus), &cpus));
		load->run(strtol(argv[2], NULL, 10), argv + 3);
		return 0;
	}
	while (wait(&status) > 0)
		failed |= status;
	return !!failed;
}
