/* DMA: by the chip device, by the board's engine, or else as a copy by the hart that waits. */
#include "hal/hal.h"

enum { POLL_CYCLES = 1000 };

/* Whether the rows stay within the address space. A stride may be negative. */
static bool rows_fit(uintptr_t start, intptr_t stride, size_t rows, size_t row_bytes) {
    intptr_t offset;
    uintptr_t last;
    return !__builtin_mul_overflow(stride, rows - 1, &offset) &&
           !__builtin_add_overflow(start, offset, &last) && row_bytes - 1 <= ~start &&
           row_bytes - 1 <= ~last;
}

static __attribute__((noinline)) bool is_addressable(const struct hal_device_transfer *transfer) {
    size_t rows = (size_t)transfer->rows;
    size_t row_bytes = (size_t)transfer->row_bytes;
    size_t bytes;
    return !__builtin_mul_overflow(rows, row_bytes, &bytes) &&
           rows_fit((uintptr_t)transfer->to, (intptr_t)transfer->to_stride, rows, row_bytes) &&
           rows_fit((uintptr_t)transfer->from, (intptr_t)transfer->from_stride, rows, row_bytes);
}

static void each_row(void (*maintain)(uintptr_t, size_t), uint64_t start, uint64_t stride,
                     const struct hal_device_transfer *transfer) {
    for (size_t row = 0; row < transfer->rows; row++)
        maintain((uintptr_t)(start + row * stride), (size_t)transfer->row_bytes);
}

static bool start_on_board(struct hal_hart *self, struct hal_device_transfer *transfer) {
    if (!is_addressable(transfer))
        return false;
    if (!HAL_BOARD_DMA_IS_COHERENT) { /* a dirty line of the destination could be written later */
        each_row(hal_board_cache_flush, transfer->from, transfer->from_stride, transfer);
        each_row(hal_board_cache_flush, transfer->to, transfer->to_stride, transfer);
    }
    if (HAL_BOARD_HAS_DMA) {
        unsigned long interrupts = hal_interrupts_mask(); /* a handler may start one too */
        if (!hal_board_dma_start(self, transfer))
            transfer->done_at = 0;
        hal_interrupts_restore(interrupts);
    }
    return true;
}

bool hal_dma_start(struct hal_device_transfer *transfer) {
    struct hal_hart *self = hal_self;
    if (!hal_has_device(self))
        return start_on_board(self, transfer);
    self->registers.argument[0] = (uintptr_t)transfer;
    hal_ring(HAL_DEVICE_DMA_START);
    return !self->registers.result;
}

bool hal_dma_wait(struct hal_device_transfer *transfer) {
    struct hal_hart *self = hal_self;
    if (hal_has_device(self)) {
        self->registers.argument[0] = (uintptr_t)transfer;
        hal_ring(HAL_DEVICE_DMA_WAIT);
        return !self->registers.result;
    }
    self->bytes_copied += transfer->rows * transfer->row_bytes;
    if (HAL_BOARD_HAS_DMA && transfer->done_at) {
        while (!hal_board_dma_is_done(transfer))
            continue;
        if (!HAL_BOARD_DMA_IS_COHERENT) /* a core may have fetched them meanwhile */
            each_row(hal_board_cache_invalidate, transfer->to, transfer->to_stride, transfer);
        return true;
    }
    for (size_t row = 0; row < transfer->rows; row++)
        __builtin_memmove((void *)(uintptr_t)(transfer->to + row * transfer->to_stride),
                          (const void *)(uintptr_t)(transfer->from + row * transfer->from_stride),
                          (size_t)transfer->row_bytes);
    return true;
}

uint64_t hal_dma_busy_until(const struct hal_device_transfer *transfer) {
    if (hal_has_device(hal_self))
        return transfer->done_at > hal_cycles() ? transfer->done_at : 0;
    bool is_busy = HAL_BOARD_HAS_DMA && transfer->done_at && !hal_board_dma_is_done(transfer);
    return is_busy ? hal_cycles() + POLL_CYCLES : 0;
}
