/* SPDX-License-Identifier: GPL-2.0 */
#ifndef HWBP_ARM_UNWIND_H
#define HWBP_ARM_UNWIND_H

void hwbp_unwind_init(void);

#endif
