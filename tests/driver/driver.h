/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of hwbp_test.ko share. docs/testing.md describes the driver. */
#ifndef HWBP_TEST_DRIVER_H
#define HWBP_TEST_DRIVER_H

#include <linux/atomic.h>
#include <linux/debugfs.h>
#include <linux/kernel.h>
#include <linux/module.h>
#include <linux/seq_file.h>

#define HWBP_TEST_BUFFER_SIZE	128
#define HWBP_TEST_LINE_MAX	256

/* For a function that tests expect to see in a call stack, under its own name. */
#define __visible_frame		noinline __noclone

/* After a function's last call, so that the call is not turned into a jump. */
#define keep_frame()		barrier()

/* A share of a run, small enough to be made with interrupts off. */
struct hwbp_test_batch {
	unsigned int count;
	u64 value;		/* of the first access; each further one has the next */
	unsigned int offset;	/* with @size, a range within hwbp_test_buffer */
	unsigned int size;	/* 0 if not given */
};

#define for_each_value(v, batch) \
	for ((v) = (batch)->value; (v) != (batch)->value + (batch)->count; (v)++)

struct hwbp_test_scenario {
	const char *name;
	const char *help;
	/* Makes @batch->count accesses. Returns 0 or an errno, which ends the run. */
	int (*run)(const struct hwbp_test_batch *batch);
	bool sleeps;		/* so it runs in task context only */
	unsigned int reach;	/* of an offset and a size, if not HWBP_TEST_BUFFER_SIZE */
};

/* A line of the `targets` file. */
struct hwbp_test_target {
	const char *name;
	const void *addr;
	size_t size;
};

#define HWBP_TEST_DATA(symbol)	{ #symbol, &(symbol), sizeof(symbol) }
#define HWBP_TEST_TEXT(symbol)	{ #symbol, symbol, 0 }

/* What one file adds to the driver. All is optional, and the arrays end with an empty entry. */
struct hwbp_test_part {
	const struct hwbp_test_scenario *scenarios;
	const struct hwbp_test_target *targets;
	int (*init)(struct dentry *dir);
	void (*exit)(void);	/* runs once the debugfs files are gone */
};

#define __parts_table	__used __section("hwbp_test_parts") __aligned(sizeof(void *))

/* Once in a file, as in HWBP_TEST_PART(.scenarios = scenarios); */
#define HWBP_TEST_PART(...)							\
	static const struct hwbp_test_part this_part = { __VA_ARGS__ };		\
	static const struct hwbp_test_part *const this_part_entry __parts_table = &this_part

/* Defines NAME_fops from NAME_show() and NAME_write(). */
#define HWBP_TEST_FILE(name)							\
	static int name##_open(struct inode *inode, struct file *file)		\
	{									\
		return single_open(file, name##_show, NULL);			\
	}									\
	static const struct file_operations name##_fops = {			\
		.owner = THIS_MODULE,						\
		.open = name##_open,						\
		.read = seq_read,						\
		.write = name##_write,						\
		.llseek = seq_lseek,						\
		.release = single_release,					\
	}

extern u32 hwbp_test_word, hwbp_test_init_word, hwbp_test_level;
extern atomic_t hwbp_test_atomic, hwbp_test_refs;
extern struct hwbp_test_hub hwbp_test_hub;
extern u8 hwbp_test_buffer[HWBP_TEST_BUFFER_SIZE];
extern struct hwbp_test_port hwbp_test_port;
extern struct hwbp_test_capture hwbp_test_capture;
extern struct hwbp_test_mailbox hwbp_test_mailbox;
extern struct hwbp_test_ledger hwbp_test_ledger;
extern struct hwbp_test_priv *hwbp_test_priv;
extern struct hwbp_test_stats __percpu *hwbp_test_stats;

void hwbp_test_take_over(bool lend);

const struct hwbp_test_scenario *hwbp_test_find_scenario(const char *name);

/* Copies one written command into @line, and returns it without surrounding white space. */
char *hwbp_test_get_line(char line[HWBP_TEST_LINE_MAX], const char __user *text, size_t len);

#endif
