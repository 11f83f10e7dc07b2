// SPDX-License-Identifier: GPL-2.0
#include "event_text.h"

static int event_scene_text(char *buf, size_t size, const struct hwbp_hit *hit,
			    const struct hwbp_scene *scene)
{
	const unsigned long *reg = scene->regs;
	int len = scnprintf(buf, size, " at=0x%lx", hit->touch.pc);
	unsigned int i, byte;

	if (scene->insn)
		len += scnprintf(buf + len, size - len, " insn=0x%08x", scene->insn);
	for (; reg != scene->regs + HWBP_ARCH_SAVED_REGS; reg++)
		len += scnprintf(buf + len, size - len, "%s0x%lx",
				 reg == scene->regs ? " regs=" : ",", *reg);

	len += scnprintf(buf + len, size - len, " around=0x%lx:", scene->around_addr);
	for (i = 0; i < HWBP_AROUND_PIECES; i++) {
		if (scene->has_around[i])
			len += scnprintf(buf + len, size - len, "%*phN", HWBP_AROUND_PIECE,
					 scene->around[i]);
		else
			for (byte = 0; byte < HWBP_AROUND_PIECE; byte++)
				len += scnprintf(buf + len, size - len, "??");
	}
	return len;
}

static int event_hit_text(char *buf, size_t size, const struct hwbp_entry *entry,
			  struct hwbp_frame_cache *names)
{
	const struct hwbp_scene *scene = hwbp_entry_scene(entry);
	const struct hwbp_hit *hit = (const struct hwbp_hit *)entry->body;
	int len = scnprintf(buf, size, " watch=%s ", hit->watch);

	len += hwbp_details_text(buf + len, size - len, hit);
	len += hwbp_frames_text(buf + len, hit, names);
	len += hwbp_extra_text(buf + len, size - len, &hit->touch);
	len += hwbp_bound_by_text(buf + len, size - len, hit);
	return scene ? len + event_scene_text(buf + len, size - len, hit, scene) : len;
}

static int event_gap_text(char *buf, size_t size, const struct hwbp_gap *gap, unsigned int cpu)
{
	static const char * const names[] = {
		[HWBP_OFF_DEFERRED] = "deferred",
		[HWBP_OFF_THROTTLED] = "throttled",
		[HWBP_OFF_MISSING] = "missing",
	};

	return scnprintf(buf, size, " watch=%s cpu=%u gap=%s gap_ns=%llu", gap->watch, cpu,
			 names[gap->why], gap->ns);
}

int hwbp_loss_text(char *buf, size_t size, const struct hwbp_ring_item *item, unsigned int cpu)
{
	int len = hwbp_time_text(buf, size, item->time);

	return len + scnprintf(buf + len, size - len, " lost=%u cpu=%u\n", item->lost, cpu);
}

int hwbp_entry_text(char *buf, size_t size, const struct hwbp_entry *entry, unsigned int cpu,
		    struct hwbp_frame_cache *names)
{
	int len = hwbp_time_text(buf, size, entry->body[0]);

	if (entry->type == HWBP_ENTRY_HIT)
		len += event_hit_text(buf + len, size - len, entry, names);
	else
		len += event_gap_text(buf + len, size - len, (const void *)entry->body, cpu);
	return len + scnprintf(buf + len, size - len, "\n");
}
