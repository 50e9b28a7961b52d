/* DMA: moves blocks between DRAM and any cluster's scratch while the harts compute.
 *
 * From start to wait, the source must not change, the destination must not be used, and the
 * ant_dma_t must stay where it is. Transfers are not ordered among themselves, and source and
 * destination must not overlap. Any alignment will do. Without an engine, the wait copies. */
#ifndef ANTLER_DMA_H
#define ANTLER_DMA_H

#include <antler/timer.h>

/* One transfer at a time. A zeroed one, or one that was waited for, has none. */
typedef struct {
    struct hal_device_transfer transfer;
} ant_dma_t;

/* Rows of `row_bytes`, whose starts are a stride apart. */
void ant_dma_start_strided(ant_dma_t *dma, void *to, size_t to_stride, const void *from,
                           size_t from_stride, size_t row_bytes, size_t rows);

HAL_INLINE void ant_dma_start(ant_dma_t *dma, void *to, const void *from, size_t size) {
    ant_dma_start_strided(dma, to, 0, from, 0, size, 1);
}

/* Returns at once if there is no transfer. Any hart may wait. */
void ant_dma_wait(ant_dma_t *dma);

/* Returns false while the transfer is under way. Otherwise it counts as the wait. */
bool ant_dma_poll(ant_dma_t *dma);

/* Calls a function when the transfer has ended, as the handler of a timer on this hart. That counts
 * as the wait, and `callback` must stay where it is until then. Returns false, and does nothing, if
 * the board has no timer interrupt. */
typedef struct {
    ant_timer_t timer;
    ant_dma_t *dma;
    ant_fn *function;
    void *argument;
} ant_dma_callback_t;
bool ant_dma_on_end(ant_dma_t *dma, ant_dma_callback_t *callback, ant_fn *function, void *argument);

/* Start and wait in one. */
void ant_dma_copy(void *to, const void *from, size_t size);
void ant_dma_copy_strided(void *to, size_t to_stride, const void *from, size_t from_stride,
                          size_t row_bytes, size_t rows);

#endif
