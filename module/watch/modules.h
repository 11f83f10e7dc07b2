/* SPDX-License-Identifier: GPL-2.0 */
/* Following other modules as they come and go. */
#ifndef HWBP_MODULES_H
#define HWBP_MODULES_H

int hwbp_modules_init(void);
void hwbp_modules_exit(void);

/* Poll the sources that want it, for as long as there are any. */
void hwbp_modules_start_polling(void);

#endif
