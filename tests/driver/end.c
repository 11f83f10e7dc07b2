// SPDX-License-Identifier: GPL-2.0
/* Linked last, to end the table of parts: a module has no __stop_ symbols for its sections. */
#include "driver.h"

static const struct hwbp_test_part *const parts_end __parts_table;
