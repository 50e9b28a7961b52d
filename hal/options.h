/* The optional parts of the port contract. A board defines a macro in hal_board.h, and supplies the
 * functions below it. docs/porting.md is the guide. */
#ifndef HAL_OPTIONS_H
#define HAL_OPTIONS_H

/* ---- Timer interrupts, which pre-emption needs too ---- */
#ifndef HAL_BOARD_HAS_INTERRUPTS
#define HAL_BOARD_HAS_INTERRUPTS 0
#endif
/* Has the timer interrupt this hart from that cycle on. HAL_NEVER turns it off. */
void hal_board_set_timer(struct hal_hart *self, uint64_t cycle);
/* Clears what hal_board_interrupt() has raised, before later loads. */
void hal_board_acknowledge(struct hal_hart *self);

/* ---- External interrupts: lines 0 to HAL_BOARD_IRQS - 1 ----
 *
 * hal_board_irq_claim(self), inline, returns a pending line that this hart takes, or else
 * HAL_BOARD_IRQS or a line that does not exist. */
#ifndef HAL_BOARD_IRQS
#define HAL_BOARD_IRQS 0
#define hal_board_irq_claim(self) 0U
#endif
/* For the calling hart. */
void hal_board_irq_enable(struct hal_hart *self, unsigned irq, bool on);
void hal_board_irq_complete(struct hal_hart *self, unsigned irq);

/* The line that is raised while the UART holds a byte, after hal_board_listen(true). */
#ifndef HAL_BOARD_UART_IRQ
#define HAL_BOARD_UART_IRQ (-1)
#endif
void hal_board_listen(bool on);
bool hal_board_can_get(void); /* whether hal_board_get() would return at once */

/* ---- Clusters of that many harts, in the order of hal_machine.ids ---- */
#ifndef HAL_BOARD_CLUSTER_HARTS
#define HAL_BOARD_CLUSTER_HARTS 0
#endif

/* ---- A scratchpad of that many bytes for each of those clusters, which all harts can reach ----
 */
#ifndef HAL_BOARD_SCRATCH_SIZE
#define HAL_BOARD_SCRATCH_SIZE 0
#endif
uintptr_t hal_board_scratch(unsigned cluster);

/* ---- A DMA engine. It may use the transfer's `done_at` as it likes ---- */
#ifndef HAL_BOARD_HAS_DMA
#define HAL_BOARD_HAS_DMA 0
#endif
/* Starts the transfer after the caller's earlier accesses, and sets `done_at` to anything but 0.
 * Returns false if the engine cannot take it, now or ever; the hart that waits then copies it. */
bool hal_board_dma_start(struct hal_hart *self, struct hal_device_transfer *transfer);
/* For any hart. Once it is true, later loads see the bytes. */
bool hal_board_dma_is_done(const struct hal_device_transfer *transfer);

/* If the engine does not see the caches, these two must act on all harts' copies. */
#ifndef HAL_BOARD_DMA_IS_COHERENT
#define HAL_BOARD_DMA_IS_COHERENT 1
#endif
void hal_board_cache_flush(uintptr_t start, size_t size); /* writes back, and drops the lines */
void hal_board_cache_invalidate(uintptr_t start, size_t size); /* drops the lines that are clean */

/* ---- A unit that keeps each hart's wake-up, in place of a word in memory and an interrupt ---- */
#ifndef HAL_BOARD_HAS_WAKE_UNIT
#define HAL_BOARD_HAS_WAKE_UNIT 0
#endif
/* As hal_sleep(), but it also ends at the deadline, or when an interrupt is pending. */
bool hal_board_sleep(struct hal_hart *self, uint64_t deadline);
/* As hal_wake(), but it wakes the caller too if that is among them. */
void hal_board_wake(size_t first, size_t count);

/* ---- Protection ---- */

/* With 8, PMP also protects the image's code and constants. */
#ifndef HAL_BOARD_PMP_ENTRIES
#define HAL_BOARD_PMP_ENTRIES 0
#endif

/* With 8 PMP entries and user mode, and RAM to spare: without the chip device, each hart's and each
 * thread's stack gets a guard of that many bytes. */
#ifndef HAL_BOARD_WIDE_GUARD
#define HAL_BOARD_WIDE_GUARD 0
#endif

#endif
