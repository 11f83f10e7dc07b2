/* SPDX-License-Identifier: GPL-2.0 */
/* Watching a driver's own objects with hwbp. See docs/api.md. */
#ifndef _LINUX_HWBP_H
#define _LINUX_HWBP_H

#include <linux/types.h>

struct hwbp_watch;

/**
 * hwbp_watch_add() - watch a range of kernel memory
 * @addr: the first byte
 * @len: 1 to 32 bytes, or on arm64 up to 2 GiB
 * @options: what follows the length in a watch, such as ":w,name=rx_ring"; or NULL
 *
 * The watch is armed on return, and appears in debugfs like any other. Only hwbp_watch_del()
 * removes it.
 *
 * Context: Process context; sleeps. Takes the CPU hotplug lock.
 * Return: The watch, or an ERR_PTR(). The kernel's log and error_log then say why.
 */
struct hwbp_watch *hwbp_watch_add(const void *addr, size_t len, const char *options);

/**
 * hwbp_watch_add_text() - add a watch that is written as for `control`
 * @text: what follows "add", such as "arg2+8/8:w,during=acme_xmit"
 *
 * As hwbp_watch_add(), but the watch is pending while a module that it names is not there. Add one
 * on a slab cache after creating that, and delete it before destroying it. A driver's watch never
 * shares a slot.
 *
 * Context: Process context; sleeps. Takes the CPU hotplug lock.
 * Return: The watch, or an ERR_PTR(). The kernel's log and error_log then say why.
 */
struct hwbp_watch *hwbp_watch_add_text(const char *text);

/**
 * hwbp_watch_move() - watch other bytes, with the same slots, options and counts
 * @watch: what hwbp_watch_add() returned; a data watch, and not on a per-CPU pointer
 * @addr: the new first byte, or NULL to watch nothing for now
 *
 * This CPU watches @addr on return, unless it is in an NMI. The others follow by interrupt, which
 * makes the count inexact. Of the checks that hwbp_watch_add() makes, only those that need not
 * sleep are made here: so give a driver's own data, and no stack, task or per-CPU variable.
 *
 * Context: Any, but not while hwbp_watch_del() runs.
 * Return: 0; -EINVAL if @addr is not mapped kernel memory; -ERANGE if its alignment needs more
 * slots than that of the first address; or -EOPNOTSUPP for another kind of @watch. After an error
 * the watch is where it was.
 */
int hwbp_watch_move(struct hwbp_watch *watch, const void *addr);

/**
 * hwbp_watch_del() - drop a watch, with its counts and sites
 * @watch: what either way to add returned, be it an error pointer; or NULL
 *
 * No CPU watches the memory any more on return.
 *
 * Context: Process context; sleeps. Takes the CPU hotplug lock.
 */
void hwbp_watch_del(struct hwbp_watch *watch);

#endif
