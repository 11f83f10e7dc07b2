// SPDX-License-Identifier: GPL-2.0
/* How a watch maps to the debug registers of 32-bit ARM. */
#include <linux/hash.h>

#include "abort_path.h"
#include "detour.h"
#include "step.h"
#include "trap.h"
#include "unwind.h"

#define GRANULE_MAX	8

int hwbp_arch_check(const struct hwbp_spec *spec, unsigned long addr, struct hwbp_refusal *why)
{
	unsigned int len = spec->len ?: HWBP_LEN_MAX;
	const struct hwbp_span span = { addr, len, spec->access };
	const struct hwbp_span writes = { addr, len, HWBP_ACCESS_W };
	const char *remedy = "watch something else", *use;

	if (spec->access == HWBP_ACCESS_X && spec->len && spec->len != HWBP_INSN_SIZE)
		return hwbp_refuse(why, -EINVAL, spec->column.len, "leave the length out",
				   "a breakpoint covers one instruction");

	use = hwbp_abort_path_uses(&span);
	if (!use)
		return 0;
	if (spec->access == HWBP_ACCESS_X)
		remedy = "break on a function that calls it";
	else if (!hwbp_abort_path_uses(&writes))
		remedy = "watch only the writes, with :w";
	return hwbp_refuse(why, -EINVAL, spec->column.target, remedy,
			   "0x%lx %s on the way to the handler, where a hit would repeat for ever",
			   addr, use);
}

/*
 * perf takes only an aligned power of two. For any other part of a granule ask for all of it, from
 * its start: hwbp_arch_attach() then selects the bytes.
 */
unsigned int hwbp_arch_split(unsigned long addr, unsigned int len, enum hwbp_access access,
			     struct hwbp_piece pieces[HWBP_ARCH_PIECES_MAX])
{
	unsigned int offset, size, count = 0;

	if (access == HWBP_ACCESS_X) {
		pieces[0] = (struct hwbp_piece) { 0, HWBP_ARCH_INSN_ALIGN, access };
		return 1;
	}

	for (offset = 0; offset < len; offset += size) {
		unsigned int before = (addr + offset) & (hwbp_watch_granule - 1);

		size = min(hwbp_watch_granule - before, len - offset);
		if (is_power_of_2(size) && IS_ALIGNED(before, size))
			pieces[count++] = (struct hwbp_piece) { offset, size, access };
		else
			pieces[count++] = (struct hwbp_piece) {
				offset - before, hwbp_watch_granule, access
			};
	}
	return count;
}

perf_overflow_handler_t hwbp_arch_handler(enum hwbp_access access)
{
	return hwbp_detour_handler;
}

void hwbp_arch_attach(struct hwbp_armed *armed)
{
	unsigned int i, byte;

	if (armed->access == HWBP_ACCESS_X)
		armed->len = HWBP_ARCH_INSN_ALIGN;

	for (i = 0; i < armed->nr_events; i++) {
		struct arch_hw_breakpoint *info = counter_arch_bp(armed->events[i]);

		armed->port.home[i] = info->address;
		for (byte = 0; byte < GRANULE_MAX; byte++)
			if (info->address + byte - armed->addr >= armed->len)
				info->ctrl.len &= ~BIT(byte);
	}
}

/* perf enables whatever it installs. So a parked slot gets an unmapped address of its own. */
static u32 port_parking(const struct hwbp_armed *armed, unsigned int piece)
{
	return (1 + armed->id * HWBP_ARCH_PIECES_MAX + piece) * GRANULE_MAX;
}

static void port_move(struct perf_event *event, u32 from, u32 to)
{
	unsigned long slots = hwbp_slots_like(event, from);

	counter_arch_bp(event)->address = to;
	if (!slots || event->state != PERF_EVENT_STATE_ACTIVE)
		return;

	if (is_power_of_2(slots)) {
		hwbp_write_value(hwbp_type_of(event), __ffs(slots), to);
	} else {
		/* Only the kernel knows which of the twins is this event's. */
		event->pmu->del(event, 0);
		event->pmu->add(event, PERF_EF_START);
	}
}

/* It may be parked already, and then a slot at its home is a twin's. */
void hwbp_arch_park(struct hwbp_armed *armed)
{
	unsigned int i;

	for (i = 0; i < armed->nr_events; i++)
		if (!hwbp_slots_like(armed->events[i], port_parking(armed, i)))
			port_move(armed->events[i], armed->port.home[i], port_parking(armed, i));
}

void hwbp_arch_unpark(struct hwbp_armed *armed)
{
	unsigned int i;

	for (i = 0; i < armed->nr_events; i++)
		port_move(armed->events[i], port_parking(armed, i), armed->port.home[i]);
}

enum hwbp_health hwbp_arch_audit(struct hwbp_armed *armed)
{
	enum hwbp_health health = HWBP_HEALTH_GOOD;
	unsigned int i, slot;

	if (hwbp_step_slot_is(HWBP_STEP_SLOT_DEAF) || !hwbp_debug_is_on())
		return HWBP_HEALTH_DEAD;
	hwbp_step_abandon();

	for (i = 0; i < armed->nr_events; i++) {
		struct perf_event *event = armed->events[i];
		unsigned long slots = hwbp_slots_like(event, counter_arch_bp(event)->address);

		if (!slots)
			return HWBP_HEALTH_DEAD;
		hwbp_for_each_slot(slot, slots)
			if (hwbp_set_enabled(hwbp_type_of(event), slot, true))
				health = HWBP_HEALTH_REPAIRED;
	}
	return health;
}

u64 hwbp_arch_signature(const struct pt_regs *regs)
{
	u64 signature = 0;
	unsigned int i;

	for (i = 0; i <= HWBP_REG_PC; i++)
		signature = ror64(signature, 29) * GOLDEN_RATIO_64 + regs->uregs[i];
	return signature;
}

bool hwbp_arch_is_interruptible(const struct pt_regs *regs)
{
	return interrupts_enabled(regs);
}

void hwbp_arch_cpu_up(unsigned int cpu)
{
	hwbp_abort_path_survey(cpu);
	hwbp_step_slot_get(cpu);
}

void hwbp_arch_cpu_down(unsigned int cpu)
{
	hwbp_step_slot_put(cpu);
}

const char *hwbp_arch_guard_start(void)
{
	return "perf cannot watch kernel addresses on 32-bit ARM: there is nothing to guard";
}

void hwbp_arch_guard_stop(void)
{
}

int hwbp_arch_init(void)
{
	int ret;

	hwbp_abort_path_init();
	hwbp_unwind_init();

	ret = hwbp_debug_regs_init();
	if (ret)
		return ret;
	ret = hwbp_traps_init();
	if (ret)
		goto err_regs;
	ret = hwbp_step_init();
	if (ret)
		goto err_traps;
	return 0;

err_traps:
	hwbp_traps_exit();
err_regs:
	hwbp_debug_regs_exit();
	return ret;
}

void hwbp_arch_exit(void)
{
	hwbp_step_exit();
	hwbp_traps_exit();
	hwbp_debug_regs_exit();
}
