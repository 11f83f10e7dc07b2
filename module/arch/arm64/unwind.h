/* SPDX-License-Identifier: GPL-2.0 */
#ifndef HWBP_ARM64_UNWIND_H
#define HWBP_ARM64_UNWIND_H

int hwbp_unwind_init(void);
void hwbp_unwind_exit(void);

#endif
