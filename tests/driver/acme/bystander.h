/* SPDX-License-Identifier: GPL-2.0 */
/* What hwbp_test.ko exports to hwbp_acme.ko. */
#ifndef HWBP_TEST_BYSTANDER_H
#define HWBP_TEST_BYSTANDER_H

#include <linux/types.h>

void hwbp_test_kfree(void *object);
void hwbp_test_churn(size_t size);

/* Take over an object from kmalloc(), which has @node at @offset. That is the same for all. */
void hwbp_test_adopt(struct list_head *node, size_t offset);

#endif
