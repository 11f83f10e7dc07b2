/* SPDX-License-Identifier: GPL-2.0 */
/* with_simd(statement): kernel_neon_begin() took no buffer until scoped_ksimd() came. */
#ifndef HWBP_TEST_FORMS_COMPAT_H
#define HWBP_TEST_FORMS_COMPAT_H

#include <asm/neon.h>
#include <asm/simd.h>

#ifdef scoped_ksimd
#define with_simd(statement)	({ scoped_ksimd() { statement; } })
#else
#define with_simd(statement)	({ kernel_neon_begin(); statement; kernel_neon_end(); })
#endif

#endif
