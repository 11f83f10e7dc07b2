/* SPDX-License-Identifier: GPL-2.0 */
/* guard(), scoped_guard() and __free(), which came in Linux 6.5 and its backports. */
#ifndef HWBP_COMPAT_CLEANUP_H
#define HWBP_COMPAT_CLEANUP_H

#include <linux/mutex.h>
#include <linux/rcupdate.h>

#ifndef HWBP_HAVE_CLEANUP_H
#define __free(name)	__attribute__((__cleanup__(hwbp_free_##name)))
#define DEFINE_FREE(name, type, free) \
	static inline void hwbp_free_##name(void *variable) { type _T = *(type *)variable; free; }

#define HWBP_DEFINE_GUARD(name, type, parameter, argument, take, drop, ...)	\
struct hwbp_guard_##name { typeof(type) *lock; __VA_ARGS__; };			\
static inline void hwbp_drop_##name(struct hwbp_guard_##name *_T) { drop; }	\
static inline struct hwbp_guard_##name hwbp_take_##name(parameter)		\
{ struct hwbp_guard_##name _T[1] = { { argument } }; take; return *_T; }

#define DEFINE_LOCK_GUARD_0(name, ...)	     HWBP_DEFINE_GUARD(name, void, void, NULL, __VA_ARGS__)
#define DEFINE_LOCK_GUARD_1(name, type, ...) HWBP_DEFINE_GUARD(name, type, type * l, l, __VA_ARGS__)
#define HWBP_GUARD(name, id) \
	struct hwbp_guard_##name id __attribute__((__cleanup__(hwbp_drop_##name))) = \
		hwbp_take_##name
#define guard(name)	HWBP_GUARD(name, __UNIQUE_ID(guard))
#define scoped_guard(name, ...) \
	for (HWBP_GUARD(name, held)(__VA_ARGS__), *done = NULL; !done; done = &held)

DEFINE_LOCK_GUARD_0(rcu, rcu_read_lock(), rcu_read_unlock())
DEFINE_LOCK_GUARD_1(mutex, struct mutex, mutex_lock(_T->lock), mutex_unlock(_T->lock))
#endif

#endif
