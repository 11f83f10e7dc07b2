/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The subcommands. Each returns the exit status. argv[0] is "hwbp NAME", so that the messages
 * of getopt_long(), which is ready for use, read well.
 */
#ifndef HWBP_COMMANDS_H
#define HWBP_COMMANDS_H

int cmd_watch(int argc, char **argv);
int cmd_add(int argc, char **argv);
int cmd_del(int argc, char **argv);
int cmd_stats(int argc, char **argv);
int cmd_report(int argc, char **argv);
int cmd_whatis(int argc, char **argv);
int cmd_slots(int argc, char **argv);
int cmd_doctor(int argc, char **argv);

#endif
