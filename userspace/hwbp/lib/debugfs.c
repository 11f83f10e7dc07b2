// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <mntent.h>
#include <spawn.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "debugfs.h"
#include "file.h"
#include "syntax/spec.h"
#include "text.h"
#include "util.h"

#define USUAL_ROOT	"/sys/kernel/debug"

static char *module_dir;

static bool is_debugfs(const char *path)
{
	struct statfs fs;

	return !statfs(path, &fs) && fs.f_type == DEBUGFS_MAGIC;
}

static char *find_mount(void)
{
	FILE *mounts = setmntent("/proc/mounts", "re");
	const struct mntent *entry;
	char *found = NULL;

	if (!mounts)
		return NULL;
	while (!found && (entry = getmntent(mounts))) {
		if (!strcmp(entry->mnt_type, "debugfs") && is_debugfs(entry->mnt_dir))
			found = xstrdup(entry->mnt_dir);
	}
	endmntent(mounts);
	return found;
}

const char *debugfs_root(void)
{
	static const char *root;

	if (!root)
		root = is_debugfs(USUAL_ROOT) ? USUAL_ROOT : find_mount();
	if (!root && !mount("debugfs", USUAL_ROOT, "debugfs", MS_NOSUID | MS_NODEV | MS_NOEXEC, ""))
		root = USUAL_ROOT;
	return root;
}

bool module_is_loaded(void)
{
	return !access("/sys/module/hwbp/initstate", F_OK);
}

static int load_module(void)
{
	char name[] = "modprobe", module[] = "hwbp";
	char * const argv[] = { name, module, NULL };
	int err, status;
	pid_t pid;

	err = posix_spawnp(&pid, name, NULL, NULL, argv, environ);
	if (err == ENOENT)
		err = posix_spawn(&pid, "/sbin/modprobe", NULL, NULL, argv, environ);
	if (!err)
		waitpid(pid, &status, 0);
	if (module_is_loaded())
		return 0;

	if (err)
		print_error("the module is not loaded, and modprobe cannot be run: %s",
			    strerror(err));
	else
		print_error("the module is not loaded, and 'modprobe hwbp' failed");
	print_hint("install it for this kernel with DKMS, or run 'insmod hwbp.ko'");
	print_hint("if it is installed, dmesg says why it was refused");
	return -1;
}

static void explain_denial(void)
{
	char *lockdown = file_read("/sys/kernel/security/lockdown", NULL);

	if (geteuid())
		print_hint("only root can use hwbp: try sudo");
	else if (lockdown && !strstr(lockdown, "[none]"))
		print_hint("the kernel is locked down, which restricts debugfs: see 'hwbp doctor'");
	free(lockdown);
}

/* The files of the module and the command's idea of them change together. */
static int check_version(const char *path)
{
	char *text = file_read(path, NULL);
	const char *version = text ? text_trim(text) : "unknown";
	const int err = strcmp(version, HWBP_VERSION) ? -1 : 0;

	if (err) {
		print_error("the loaded module's version is %s, and this command's is %s", version,
			    HWBP_VERSION);
		print_hint("load the module that matches: rmmod hwbp && modprobe hwbp");
		print_hint("that ends its watches: save them first, from its `control` file");
	}
	free(text);
	return err;
}

int module_connect(enum module_need need)
{
	const char *root;

	if (module_dir)
		return 0;

	root = debugfs_root();
	if (!root || access(root, X_OK)) {
		int err = errno;

		print_error("cannot %s debugfs: %s", root ? "enter" : "mount", strerror(err));
		if (err == ENODEV || err == ENOENT)
			print_hint("it needs sysfs, CONFIG_DEBUG_FS, and no debugfs=off at boot");
		else
			explain_denial();
		return -1;
	}

	if (!module_is_loaded()) {
		if (need == MODULE_LOADED) {
			print_error("the module is not loaded");
			print_hint("'hwbp watch', 'hwbp add' and 'modprobe hwbp' load it");
			return -1;
		}
		if (load_module())
			return -1;
	}

	if (check_version("/sys/module/hwbp/version"))
		return -1;

	/* A path, because an open directory would go stale if the module were loaded again. */
	module_dir = xasprintf("%s/hwbp", root);
	if (access(module_dir, X_OK)) {
		print_error("%s: %s", module_dir, strerror(errno));
		explain_denial();
		free(module_dir);
		module_dir = NULL;
		return -1;
	}
	return 0;
}

int module_open(const char *name, int flags)
{
	char *path = xasprintf("%s/%s", module_dir, name);
	int fd = open(path, flags | O_CLOEXEC);

	free(path);
	return fd;
}

char *module_try_read(const char *name)
{
	char *path = xasprintf("%s/%s", module_dir, name);
	char *text = file_read(path, NULL);

	free(path);
	return text;
}

static void explain_failure(const char *name)
{
	const int err = errno;

	print_error("%s/%s: %s", module_dir, name, strerror(err));
	if (err == EPERM || err == EACCES)
		explain_denial();
}

char *module_read(const char *name)
{
	char *text = module_try_read(name);

	if (!text)
		explain_failure(name);
	return text;
}

/* How the log shows @command, of which it keeps no more than a line may hold. */
static char *logged_form(const char *command)
{
	char *text;
	size_t size, len;
	FILE *out = must(open_memstream(&text, &size));

	fputs("\n  command: ", out);
	for (len = 0; command[len] && len < HWBP_LINE_MAX; len++) {
		const unsigned char c = command[len] == '\t' ? ' ' : command[len];

		if (c < ' ' || c > '~')
			fprintf(out, "\\x%02x", c);
		else
			fputc(c, out);
	}
	fputc('\n', out);
	fclose(out);
	return must(text);
}

/* The log is shared with every other writer, so the last entry need not be ours. */
static char *find_entry(char *log, const char *command)
{
	char *wanted = logged_form(command);
	char *found = NULL;

	for (char *at = strstr(log, wanted); at; at = strstr(at + 1, wanted))
		found = at;
	free(wanted);
	if (!found)
		return NULL;
	while (found > log && !(found[-1] == '\n' && found[0] == '['))
		found--;
	return found;
}

char *logged_about(const char *command)
{
	char *log = module_try_read("error_log");
	const char *entry = log ? find_entry(log, command) : NULL;
	const char *start = entry ? strstr(entry, "hwbp: ") : NULL;
	char *text = start ? xstrdup(start + strlen("hwbp: ")) : NULL;

	free(log);
	return text;
}

void show_hint(const char *watch)
{
	char *text = logged_about(watch);

	if (text && text_after(text, "hint: "))
		print_refusal(text);
	free(text);
}

void show_refusal(const char *command, int err)
{
	char *text = logged_about(command);

	if (text) {
		print_refusal(text);
	} else {
		print_error("%s: %s", command, strerror(err));
		print_hint("%s/error_log may say more", module_dir);
	}
	free(text);
}

int control_open(void)
{
	int fd = module_open("control", O_WRONLY);

	if (fd < 0)
		explain_failure("control");
	return fd;
}

int control_try(int fd, const char *command)
{
	char *line = xasprintf("%s\n", command);
	const int err = write(fd, line, strlen(line)) < 0 ? -errno : 0;

	free(line);
	return err;
}

int control_send(int fd, const char *command)
{
	const int err = control_try(fd, command);

	if (err)
		show_refusal(command, -err);
	return err;
}

int module_query(const char *name, const char *query, char **answer)
{
	const int fd = module_open(name, O_RDWR);
	int err;

	*answer = NULL;
	if (fd < 0)
		return -errno;
	if (write(fd, query, strlen(query)) >= 0)
		*answer = file_read_fd(fd, NULL);
	err = *answer ? 0 : -errno;
	close(fd);
	return err;
}
