/* SPDX-License-Identifier: GPL-2.0 */
/* Ending a watch whose memory has become something that the way to the handler uses. */
#ifndef HWBP_ARM_REUSE_H
#define HWBP_ARM_REUSE_H

int hwbp_reuse_init(void);
void hwbp_reuse_exit(void);

#endif
