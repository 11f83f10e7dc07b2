// SPDX-License-Identifier: GPL-2.0
/*
 * The `control` file.
 *
 * A write that returns an error has changed nothing. The syntax of all its lines is checked before
 * the first is run, and if one is then refused, the watches that the write added are removed again.
 * What was done to older watches cannot be taken back, not even the loss of a slot or a turn to a
 * new one. In that case the write is short, and it is the attempt to write the rest that fails.
 *
 * An add whose next command disables it is never armed. Lists that were saved before there was
 * enabled=no rely on that.
 */
#include <linux/jhash.h>
#include <linux/uaccess.h>
#include "kernel/alloc.h"
#include "record/error_log.h"
#include "watch/watches.h"
#include "files.h"

/*
 * `echo -n` ends its line by ending the write, but `cat` and `dd` end a write wherever their block
 * does. The size tells them apart.
 */
#define COPY_BLOCK	512
#define WRITE_MAX	SZ_64K	/* a longer write is short, at the end of a block */
#define HELD_MAX	(2 * HWBP_RAW_LINE_MAX)

/* One open file, and the owner of the watches attached to it. Under the commands lock. */
struct control_file {
	char held[HELD_MAX];	/* a line that a block cut in two, and perhaps the add before it */
	size_t held_len;
	bool has_armed;		/* it has run an add that was not disabled */

	/* What a short write left unwritten, and the errno for the attempt to write it. */
	struct {
		size_t size;	/* 0 if there is none */
		size_t hashed;	/* how many of its bytes were seen */
		u32 hash;
		int err;
	} rest;

	/* These are too large for the stack. */
	struct hwbp_command command, next;
	struct hwbp_refusal why;
	char shown[HWBP_LINE_MAX + 1];
};

/* The lines of one write. */
struct control_batch {
	struct control_file *file;
	const char *text;
	size_t size;		/* of the whole lines */
	size_t tail;		/* of an unfinished one after them */
	bool ends_block;	/* so more may follow */
	size_t done;		/* the lines in so many bytes have taken effect, and no others */
	const struct hwbp_watch *older;	/* the newest watch before it, until @touched_older */
	bool touched_older;
};

static struct control_file *control_file_of(struct file *file)
{
	return ((struct seq_file *)file->private_data)->private;
}

static struct hwbp_watch *newest_watch(void)
{
	return list_empty(&hwbp_watches) ? NULL :
	       list_last_entry(&hwbp_watches, struct hwbp_watch, node);
}

/* Does @name, which is empty for all, stand for a watch that the batch did not add? */
static bool names_older(const struct control_batch *batch, const char *name)
{
	const struct hwbp_watch *watch = batch->older;

	if (watch)
		list_for_each_entry_from_reverse(watch, &hwbp_watches, node)
			if (!name[0] || !strcmp(watch->spec.name, name))
				return true;
	return false;
}

/* It drops when a range is squeezed, or a turn is ended. */
static unsigned int slots_of_older(const struct control_batch *batch)
{
	const struct hwbp_watch *watch = batch->older;
	unsigned int count = 0;

	if (!watch || batch->touched_older)
		return 0;
	list_for_each_entry_from_reverse(watch, &hwbp_watches, node)
		count += hwbp_watch_nr_slots(watch);
	return count;
}

static int run_command(struct control_batch *batch)
{
	struct control_file *file = batch->file;
	struct hwbp_command *command = &file->command;
	const enum hwbp_owner_type owner_type =
		command->kind == HWBP_COMMAND_ATTACH ? HWBP_OWNER_FILE : HWBP_OWNER_USER;
	const unsigned int slots = slots_of_older(batch);
	bool is_for_older = false;
	int err = 0;

	if (hwbp_command_adds(command)) {
		file->has_armed |= !command->spec.disabled;
		err = PTR_ERR_OR_ZERO(hwbp_watches_add(&command->spec, owner_type, file,
						       &file->why));
	} else if (command->kind != HWBP_COMMAND_NONE) {
		is_for_older = !batch->touched_older && names_older(batch, command->name);
		err = hwbp_watches_apply(command, &file->why);
	}
	if (!err && (is_for_older || slots_of_older(batch) != slots))
		batch->touched_older = true;
	return err;
}

/* Parse the first command from @offset on into @file->next. False if there is none. */
static bool peek_command(const struct control_batch *batch, size_t offset)
{
	struct control_file *file = batch->file;
	size_t len;

	for (; offset < batch->size; offset += len + 1) {
		len = hwbp_line_len(batch->text + offset, batch->size - offset);
		hwbp_command_parse(batch->text + offset, len, &file->next, &file->why);
		if (file->next.kind != HWBP_COMMAND_NONE)
			return true;
	}
	return false;
}

/* If @command comes right after the add of @spec, does it disable that watch? */
static bool disables(const struct hwbp_command *command, struct hwbp_spec *spec)
{
	hwbp_watches_name(spec);
	return command->kind == HWBP_COMMAND_DISABLE &&
	       (!command->name[0] || !strcmp(command->name, spec->name));
}

/*
 * Might the next block disable the add that is this block's last command? To wait delays the watch
 * and its errors, so that is done only for what can be a saved list. Such a list names its watches,
 * and has the disabled ones first.
 */
static bool may_be_disabled_later(const struct control_batch *batch)
{
	const struct control_file *file = batch->file;

	if (!batch->ends_block || file->command.kind != HWBP_COMMAND_ADD ||
	    batch->size + batch->tail - batch->done > HELD_MAX)
		return false;
	if (batch->tail)
		return !strncasecmp(batch->text + batch->size, "disable",
				    min(batch->tail, strlen("disable")));
	return batch->done && file->command.spec.name[0] && !file->has_armed;
}

/* Parse each line and, if @run, run it. It stops at a refusal, or at an add that has to wait. */
static int walk_lines(struct control_batch *batch, bool run)
{
	struct control_file *file = batch->file;
	struct hwbp_command *command = &file->command;
	size_t len;
	int err;

	for (batch->done = 0; batch->done < batch->size; batch->done += len + 1) {
		const char *line = batch->text + batch->done;

		len = hwbp_line_len(line, batch->size - batch->done);
		err = hwbp_command_parse(line, len, command, &file->why);
		if (run && !err && hwbp_command_adds(command) && !command->spec.disabled) {
			if (peek_command(batch, batch->done + len + 1))
				command->spec.disabled = disables(&file->next, &command->spec);
			else if (may_be_disabled_later(batch))
				return 0;
		}
		if (!err && run)
			err = run_command(batch);
		if (err) {
			hwbp_error_log(HWBP_LOG_QUIETLY, command->line, &file->why);
			return err;
		}
		cond_resched();
	}
	batch->done = batch->size;
	return 0;
}

static int run_lines(struct control_batch *batch)
{
	int err;

	batch->older = newest_watch();
	err = walk_lines(batch, false) ?: walk_lines(batch, true);
	if (err && !batch->touched_older) {
		while (newest_watch() != batch->older)
			hwbp_watches_remove(newest_watch());
		batch->done = 0;
	}
	return err;
}

/* The length of the unfinished last line, or 0 if that is already too long to wait for. */
static size_t tail_len(const char *text, size_t size)
{
	size_t len = 0;

	while (len < size && !hwbp_ends_line(text[size - 1 - len]))
		len++;
	return len <= HWBP_RAW_LINE_MAX || hwbp_line_fits(text + size - len, len) ? len : 0;
}

/* @data has the first @taken bytes of a write of @count, and room before it for the held ones. */
static ssize_t write_locked(struct control_file *file, char *data, size_t taken, size_t count)
{
	size_t held = file->held_len, size = held + taken, written;
	struct control_batch batch = {
		.file = file,
		.text = data - held,
		.ends_block = !(taken % COPY_BLOCK),
	};
	bool is_rest = count == file->rest.size &&
		       jhash(data, file->rest.hashed, 0) == file->rest.hash;
	int err;

	lockdep_assert_held(&hwbp_commands_mutex);
	file->rest.size = 0;
	if (is_rest)
		return file->rest.err;
	memcpy(data - held, file->held, held);
	file->held_len = 0;
	batch.tail = batch.ends_block ? tail_len(batch.text, size) : 0;
	batch.size = size - batch.tail;
	err = run_lines(&batch);
	if (!err) {
		/* Only the end of a long comment can be cut off. */
		file->held_len = min_t(size_t, size - batch.done, HELD_MAX);
		memcpy(file->held, batch.text + batch.done, file->held_len);
		return taken;
	}
	if (!batch.done)
		return err;
	/* The rest is not parsed again: it may end within a line, yet not look like a block. */
	written = batch.done - held;
	file->rest.size = count - written;
	file->rest.hashed = taken - written;
	file->rest.hash = jhash(data + written, file->rest.hashed, 0);
	file->rest.err = err;
	return written;
}

/* The position plays no part, and stays as it is for reading. */
static ssize_t control_write(struct file *filp, const char __user *buf, size_t count, loff_t *pos)
{
	char *room __free(hwbp_memory) = NULL;
	const size_t taken = min_t(size_t, count, WRITE_MAX);

	room = kvmalloc(HELD_MAX + taken, HWBP_GFP);
	if (!count || !room)
		return count ? -ENOMEM : 0;
	if (copy_from_user(room + HELD_MAX, buf, taken))
		return -EFAULT;
	guard(hwbp_commands)();
	return write_locked(control_file_of(filp), room + HELD_MAX, taken, count);
}

/* Only now is it known that nothing follows what is held. */
static int control_flush(struct file *filp, fl_owner_t id)
{
	struct control_file *file = control_file_of(filp);
	struct control_batch batch = { .file = file, .text = file->held };
	int err;

	if (!(filp->f_mode & FMODE_WRITE))
		return 0;
	guard(hwbp_commands)();
	batch.size = file->held_len;
	err = run_lines(&batch);
	file->held_len = 0;
	return err;
}

static void show_watch(struct seq_file *m, const struct hwbp_watch *watch)
{
	static const char *const verbs[] = {
		[HWBP_OWNER_USER] = "# ended",
		[HWBP_OWNER_FILE] = "# attach",
		[HWBP_OWNER_API] = "# api",
	};
	struct control_file *file = m->private;
	struct hwbp_spec *spec = &file->command.spec;
	/* Its address is another object's by now. */
	const bool restores = watch->owner_type == HWBP_OWNER_USER &&
			      !READ_ONCE(watch->source->ended);

	/* A line that has no room for enabled=no relies on the disable after it. */
	*spec = watch->spec;
	spec->disabled = watch->disabled;
	if (strlen("add ") + hwbp_spec_format(spec, NULL, 0) > HWBP_LINE_MAX)
		spec->disabled = false;
	hwbp_spec_format(spec, file->shown, sizeof(file->shown));
	seq_printf(m, "%s %s\n", restores ? "add" : verbs[watch->owner_type], file->shown);
	if (watch->disabled)
		seq_printf(m, "%sdisable %s\n", restores ? "" : "# ", watch->spec.name);
}

static int control_show(struct seq_file *m, void *unused)
{
	const struct hwbp_watch *watch;
	int disabled;

	/* Disabled ones first: may_be_disabled_later() relies on that. */
	guard(hwbp_commands)();
	for (disabled = true; disabled >= 0; disabled--)
		hwbp_for_each_watch(watch)
			if (watch->disabled == disabled)
				show_watch(m, watch);
	return 0;
}

/* fopen() seeks to the end in order to append, which seq_lseek() refuses. The size is 0. */
static loff_t control_llseek(struct file *filp, loff_t offset, int whence)
{
	return seq_lseek(filp, offset, whence == SEEK_END ? SEEK_SET : whence);
}

static int control_open(struct inode *inode, struct file *filp)
{
	struct control_file *file = kvzalloc(sizeof(*file), HWBP_GFP);
	int err;

	if (!file)
		return -ENOMEM;
	err = single_open(filp, control_show, file);
	if (err) {
		kvfree(file);
		return err;
	}
	filp->f_mode |= FMODE_PWRITE;
	return 0;
}

static int control_release(struct inode *inode, struct file *filp)
{
	struct control_file *file = control_file_of(filp);

	if (filp->f_mode & FMODE_WRITE) {
		guard(hwbp_commands)();
		hwbp_watches_remove_owned(file);
	}
	kvfree(file);
	return single_release(inode, filp);
}

const struct file_operations hwbp_control_fops = {
	.owner = THIS_MODULE,
	.open = control_open,
	.read = seq_read,
	.write = control_write,
	.llseek = control_llseek,
	.flush = control_flush,
	.release = control_release,
};
