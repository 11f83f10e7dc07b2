// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "isolate.h"
#include "kernel.h"

#define CLEANUP_SECONDS	0.5
#define FILE_BYTES_MAX	(256 << 20)

static int remove_entry(const char *path, const struct stat *stat, int type, struct FTW *walk)
{
	remove(path);
	return 0;
}

static void record_and_decode(const char *data, double deadline, struct coresight_facts *coresight)
{
	const char *const record[] = {
		"perf", "record", "--kcore", "--no-buildid-cache", "-e", "cs_etm//k", "-o", data,
		"--", "cat", "/dev/null", NULL
	};
	const char *const decode[] = {
		"perf", "script", "-i", data, "--itrace=i1000i", "-F", "ip", NULL
	};
	const struct rlimit size = { FILE_BYTES_MAX, FILE_BYTES_MAX };

	/* Where kprobes or BPF lie far from the modules, perf would copy all that is between. */
	signal(SIGXFSZ, SIG_IGN);
	setrlimit(RLIMIT_FSIZE, &size);

	isolate_tool(record, deadline, &coresight->record);
	if (!coresight->record.error && !coresight->record.timed_out && !coresight->record.status)
		isolate_tool(decode, deadline, &coresight->decode);
}

void probe_coresight(const struct board *board, double deadline, union facts *facts)
{
	struct coresight_facts *coresight = &facts->coresight;
	char *dir;

	coresight->has_pmu = !access(PMU_DIR "cs_etm", F_OK);
	if (!coresight->has_pmu)
		return;

	dir = xasprintf("%s/hwbp-doctor.XXXXXX", getenv("TMPDIR") ?: "/tmp");
	if (mkdtemp(dir)) {
		char *data = xasprintf("%s/perf.data", dir);

		record_and_decode(data, deadline - CLEANUP_SECONDS, coresight);
		nftw(dir, remove_entry, 8, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
		free(data);
	} else {
		coresight->scratch_error = errno;
	}
	free(dir);
}
