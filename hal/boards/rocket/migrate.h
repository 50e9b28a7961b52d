/* Migration between QEMU and the RTL, which is a suspend to RAM.
 *
 * One hart leads: it has the others save their registers, saves its own, and ends the machine. The
 * host, qemu/antler/runners/rocket.py, then starts a machine on the same RAM, with every hart at
 * hal_rocket_resume. The first migration comes as the harts go online, and the host chooses where
 * to. Each later one is to the other machine. */
#ifndef HAL_BOARDS_ROCKET_MIGRATE_H
#define HAL_BOARDS_ROCKET_MIGRATE_H

#include "hal/hal.h"

/* Set from when the leader asks until it has resumed. It tells the host a migration from an end. */
extern hal_word_t hal_rocket_migrating;

/* What the other harts call when they see it set. It returns on the next machine. */
void hal_rocket_follow(struct hal_hart *self);

/* Saves this hart, and calls `stop`, which does not return. This does, on the next machine. */
void hal_rocket_suspend(void (*stop)(void));

#endif
