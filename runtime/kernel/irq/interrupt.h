/* What the parts of an interrupt call in each other, all with interrupts masked. */
#ifndef RUNTIME_KERNEL_IRQ_INTERRUPT_H
#define RUNTIME_KERNEL_IRQ_INTERRUPT_H

#include "runtime/kernel/chip.h"

/* Each hart calls it at boot, if the image has it. */
void ant__interrupts_start(void);

/* Puts that in the image of any program that uses the file which says this. */
#define ANT__NEEDS_INTERRUPTS __asm__(".globl ant__interrupts_start")

/* After the handler of a timer, and of a line. */
void ant__end_timer(struct hart *self);
void ant__end_line(struct hart *self);

/* Carries out another hart's ant_irq_enable() or ant_irq_disable(), if it is for this one. */
void ant__serve_line_request(struct hart *self);

/* Sends a handler that would wait down the slow path, which refuses. A plain store will do: if it
 * is lost to another hart's, that has set the flag too. */
static inline struct hart *ant__begin_handler(struct hal_hart *self) {
    struct hart *hart = (struct hart *)self;
    hart->need_resched = (hal_word_t)self;
    return hart;
}

#endif
