/* SPDX-License-Identifier: GPL-2.0 */
/* The sources that read a kernel's log, for their tests and their fuzzer. */
#ifndef HWBP_UNIT_LOGS_H
#define HWBP_UNIT_LOGS_H

#include "module/arch/arm64/insn/decode.c"
#include "module/arch/arm64/insn/decode_compute.c"
#include "module/arch/arm64/insn/decode_memory.c"
#include "module/arch/arm64/insn/decode_system.c"
#include "userspace/hwbp/data/action_log.c"
#include "userspace/hwbp/data/balance.c"
#include "userspace/hwbp/data/dumps.c"
#include "userspace/hwbp/data/event.c"
#include "userspace/hwbp/data/frame.c"
#include "userspace/hwbp/data/library.c"
#include "userspace/hwbp/data/record.c"
#include "userspace/hwbp/data/sites.c"
#include "userspace/hwbp/lib/colour.c"
#include "userspace/hwbp/lib/file.c"
#include "userspace/hwbp/lib/log.c"
#include "userspace/hwbp/lib/text.c"
#include "userspace/hwbp/lib/util.c"
#include "userspace/hwbp/view/insn.c"
#include "userspace/hwbp/whatis/crash.c"
#include "userspace/hwbp/whatis/oops.c"
#include "userspace/hwbp/whatis/paste.c"
#include "userspace/hwbp/whatis/propose.c"
#include "userspace/hwbp/whatis/read_heap.c"
#include "userspace/hwbp/whatis/read_symptom.c"
#include "userspace/hwbp/whatis/trace.c"

#define FAULTING_PC	0xffff800080001010UL

bool image_kernel_source(uint64_t address, struct source *source)
{
	return false;
}

bool image_module_source(const char *module, const char *function, int64_t offset,
			 struct source *source)
{
	return false;
}

static inline uint64_t faulting_pc(const struct oops *oops)
{
	return FAULTING_PC;
}

/* To be freed. */
static inline char *cleaned(const void *bytes, size_t size)
{
	char *log = memcpy(xcalloc(size + 1, 1), bytes, size);

	log_clean(log, size);
	return log;
}

#endif
