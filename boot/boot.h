/* What boot/start.S and boot/boot.c share. */
#ifndef BOOT_BOOT_H
#define BOOT_BOOT_H

#include "hal/riscv/word.h"

/* In struct hal_hart. */
#define BOOT_HART_STACK_TOP 0
#define BOOT_HART_TLS HAL_WORD
#define BOOT_HART_ID (2 * HAL_WORD)

#ifndef __ASSEMBLER__
#include "hal/hal.h"

/* hal_machine.harts, once it is complete; the other harts wait for this. */
extern hal_word_t boot_harts;
extern hal_word_t boot_hart_count;

void boot_start(void);
void boot_prepare(uintptr_t id, const void *device_tree);
_Noreturn void boot_hart(struct hal_hart *self);
_Noreturn void boot_trap(struct hal_trace *trace);
#endif

#endif
