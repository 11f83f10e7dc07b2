// SPDX-License-Identifier: GPL-2.0
#include "event_text.h"
#include "line.h"

static int event_scene_text(char *buf, size_t size, const struct hwbp_hit *hit,
			    const struct hwbp_scene *scene)
{
	struct hwbp_line line = hwbp_line_begin(buf, size);
	unsigned int i, byte;

	hwbp_line_word(&line, " at=0x", hit->touch.pc);
	if (scene->insn) {
		hwbp_line_puts(&line, " insn=0x");
		hwbp_line_hex(&line, scene->insn, 8);
	}
	for (i = 0; i != HWBP_ARCH_SAVED_REGS; i++)
		hwbp_line_word(&line, i ? ",0x" : " regs=0x", scene->regs[i]);

	hwbp_line_word(&line, " around=0x", scene->around_addr);
	hwbp_line_puts(&line, ":");
	for (i = 0; i < HWBP_AROUND_PIECES; i++) {
		for (byte = 0; byte < HWBP_AROUND_PIECE; byte++) {
			if (scene->has_around[i])
				hwbp_line_hex(&line, scene->around[i][byte], 2);
			else
				hwbp_line_puts(&line, "??");
		}
	}
	return hwbp_line_end(&line);
}

static int event_hit_text(char *buf, size_t size, const struct hwbp_entry *entry,
			  struct hwbp_frame_cache *names)
{
	const struct hwbp_scene *scene = hwbp_entry_scene(entry);
	const struct hwbp_story *story = hwbp_entry_story(entry);
	const struct hwbp_hit *hit = (const struct hwbp_hit *)entry->body;
	struct hwbp_line line = hwbp_line_begin(buf, size);
	int len;

	hwbp_line_puts(&line, " watch=");
	hwbp_line_puts(&line, hit->watch);
	hwbp_line_puts(&line, " ");
	len = hwbp_line_end(&line);
	len += hwbp_details_text(buf + len, size - len, hit);
	len += hwbp_frames_text(buf + len, hit, names);
	len += hwbp_extra_text(buf + len, size - len, &hit->touch, story);
	if (story)
		len += hwbp_story_frames_text(buf + len, story, names);
	len += hwbp_bound_by_text(buf + len, hit, names);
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
	return len + strscpy(buf + len, "\n", size - len);
}
