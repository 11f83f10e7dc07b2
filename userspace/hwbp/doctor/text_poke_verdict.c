// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "checks.h"

void judge_text_poke(const struct board *board, const union facts *facts, struct verdict *verdict)
{
	const struct text_poke_facts *text_poke = &facts->text_poke;

	if (text_poke->text_poke_error == EINVAL) {
		verdict_skip(verdict, "this kernel does not know text-poke events");
	} else if (text_poke->text_poke_error) {
		verdict_refused(verdict, "a text-poke event", text_poke->text_poke_error);
	} else if (text_poke->error) {
		verdict_refused(verdict, "other events beside a text-poke event", text_poke->error);
	} else if (text_poke->samples < text_poke->patches) {
		verdict_fault(verdict, "record without --kcore, or update the kernel",
			      "with two dummy events open, %u of %u samples arrived",
			      text_poke->samples, text_poke->patches);
	} else if (!text_poke->has_jump_labels) {
		verdict_skip(verdict, "without CONFIG_JUMP_LABEL a static key patches no text");
	} else {
		verdict->state = text_poke->records ? "emitted" : "not-emitted";
		verdict_summary(verdict,
				"%u of %u samples arrived; this kernel emits %stext-poke records",
				text_poke->samples, text_poke->patches,
				text_poke->records ? "" : "no ");
	}
}
