/* SPDX-License-Identifier: GPL-2.0 */
/* What a bug report needs beside the verdicts. */
#ifndef HWBP_DOCTOR_ATTACHMENTS_H
#define HWBP_DOCTOR_ATTACHMENTS_H

/* As KTAP diagnostics, on standard output. */
void attachments_print(void);

#endif
