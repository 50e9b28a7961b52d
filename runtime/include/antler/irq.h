/* Interrupts from devices.
 *
 * A handler runs on its hart with interrupts masked, on the stack of the thread that it has
 * interrupted. It must not wait. Of Antler and the C library, it may call only:
 *
 *   ant_semaphore_post, ant_semaphore_try_wait, ant_event_set, ant_event_clear, ant_signal_set,
 *   ant_mailbox_try_send; ant_dma_start, ant_dma_poll, ant_dma_on_end; ant_uart_try_get, ant_panic;
 *   <antler/atomic.h>, <antler/chip.h> but for ant_sleep, <antler/timer.h>, <antler/variable.h>;
 *   ant_irq_enable and ant_irq_disable for its own hart's lines; and functions that keep no state,
 *   such as memcpy.
 *
 * It may use floating point, but not vectors, errno or thread-local variables. */
#ifndef ANTLER_IRQ_H
#define ANTLER_IRQ_H

#include <antler/team.h>

/* The lines are numbered as the board's controller has them, from 0 to ANT_IRQS - 1. */
#define ANT_IRQS HAL_BOARD_IRQS

/* Routes a line to a hart, and enables it. The handler must make the device lower the line. Returns
 * false if the board has no such line, or it has a handler already. */
bool ant_irq_attach(unsigned irq, unsigned hart, ant_fn *handler, void *argument);
void ant_irq_detach(unsigned irq);

/* Once the line is disabled or detached, its handler is not running, unless that is the caller. An
 * interrupt that comes meanwhile waits. */
void ant_irq_disable(unsigned irq);
void ant_irq_enable(unsigned irq);

/* Masks all interrupts on this hart, and so pre-emption too. Pairs nest. Do not wait or yield in
 * between. */
typedef unsigned long ant_irq_state_t;

HAL_INLINE ant_irq_state_t ant_irq_mask(void) {
    return hal_interrupts_mask();
}

HAL_INLINE void ant_irq_restore(ant_irq_state_t state) {
    hal_interrupts_restore(state);
}

/* The line that the console's UART raises while it holds a byte, or -1. Once it has a handler, the
 * antler command sends the rest of standard input to the UART. */
#define ANT_UART_IRQ HAL_BOARD_UART_IRQ

/* Returns false if the UART holds no byte. For one hart at a time. */
bool ant_uart_try_get(char *byte);

#endif
