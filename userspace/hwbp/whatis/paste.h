/* SPDX-License-Identifier: GPL-2.0 */
/* A report as a person has pasted it, without what loggers, vendors and mailers put before it. */
#ifndef HWBP_WHATIS_PASTE_H
#define HWBP_WHATIS_PASTE_H

/*
 * A copy of @log, which is from log_clean(), to be freed. It has no known prefixes and no empty
 * lines, and one blank or newline between words. So the halves of a wrapped line meet again.
 */
char *paste_strip(const char *log);

#endif
