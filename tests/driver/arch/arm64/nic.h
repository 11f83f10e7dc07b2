/* SPDX-License-Identifier: GPL-2.0 */
/* An object with a lock of each kind, and an array of pointers to such. */
#ifndef HWBP_TEST_NIC_H
#define HWBP_TEST_NIC_H

#include <linux/mutex.h>
#include <linux/rwsem.h>
#include <linux/spinlock.h>

#define HWBP_TEST_PORTS	200

struct hwbp_test_nic {
	u64 id;
	u32 mtu;
	u32 speed;
	u32 duplex;
	/* Whichever of these the `lock` file names guards @speed. */
	spinlock_t lock;
	raw_spinlock_t raw_lock;
	struct mutex mutex;	/* likewise */
	struct rw_semaphore rwsem;
};

extern struct hwbp_test_nic hwbp_test_nic, *hwbp_test_ports[HWBP_TEST_PORTS];
extern spinlock_t hwbp_test_spinlock;
extern raw_spinlock_t hwbp_test_raw_spinlock;
extern struct mutex hwbp_test_mutex;
extern struct rw_semaphore hwbp_test_rwsem;

void hwbp_test_nic_init(struct hwbp_test_nic *nic, u64 id);

#endif
