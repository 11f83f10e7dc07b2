/* SPDX-License-Identifier: GPL-2.0 */
/* Where each kind of lock names its holder. All but a plain spinlock do. */
#ifndef HWBP_COMPAT_LOCK_H
#define HWBP_COMPAT_LOCK_H

#include <linux/mutex.h>
#include <linux/rwsem.h>
#include <linux/spinlock.h>

#define HWBP_OWNER_FLAGS	7UL

#ifdef CONFIG_PREEMPT_RT
#define HWBP_SPINLOCK_OWNER	offsetof(spinlock_t, lock.owner)
#define HWBP_MUTEX_OWNER	offsetof(struct mutex, rtmutex.owner)
#define HWBP_RWSEM_OWNER	offsetof(struct rw_semaphore, rwbase.rtmutex.owner)
#define hwbp_rwsem_is_written(count)	((u32)(count) == WRITER_BIAS)
#define hwbp_rwsem_is_read(count)	((u32)(count) & ~(READER_BIAS | WRITER_BIAS))
#else
#define HWBP_SPINLOCK_OWNER	0	/* none */
#define HWBP_MUTEX_OWNER	offsetof(struct mutex, owner)
#define HWBP_RWSEM_OWNER	offsetof(struct rw_semaphore, owner)
#define hwbp_rwsem_is_written(count)	((count) & 1)
#define hwbp_rwsem_is_read(count)	((count) >> 8)
#endif

#endif
