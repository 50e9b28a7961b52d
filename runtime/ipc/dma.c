#include "runtime/kernel/chip.h"

static _Noreturn void refuse(const struct hal_device_transfer *transfer) {
    ant_panic("a DMA transfer of %zu rows of %zu bytes from %p to %p leaves RAM",
              (size_t)transfer->rows, (size_t)transfer->row_bytes,
              (void *)(uintptr_t)transfer->from, (void *)(uintptr_t)transfer->to);
}

static inline void start(struct hal_device_transfer *transfer, void *to, size_t to_stride,
                         const void *from, size_t from_stride, size_t row_bytes, size_t rows) {
    transfer->to = (uintptr_t)to;
    transfer->from = (uintptr_t)from;
    transfer->to_stride = to_stride;
    transfer->from_stride = from_stride;
    transfer->row_bytes = row_bytes;
    transfer->rows = row_bytes ? rows : 0;
    if (transfer->rows && !hal_dma_start(transfer))
        refuse(transfer);
}

static inline void finish(struct hal_device_transfer *transfer) {
    if (transfer->rows && !hal_dma_wait(transfer))
        refuse(transfer);
    transfer->rows = 0;
}

void ant_dma_start_strided(ant_dma_t *dma, void *to, size_t to_stride, const void *from,
                           size_t from_stride, size_t row_bytes, size_t rows) {
    start(&dma->transfer, to, to_stride, from, from_stride, row_bytes, rows);
}

void ant_dma_wait(ant_dma_t *dma) {
    finish(&dma->transfer);
}

bool ant_dma_poll(ant_dma_t *dma) {
    if (dma->transfer.rows && hal_dma_busy_until(&dma->transfer))
        return false;
    finish(&dma->transfer);
    return true;
}

void ant_dma_copy(void *to, const void *from, size_t size) {
    struct hal_device_transfer transfer;
    start(&transfer, to, 0, from, 0, size, 1);
    finish(&transfer);
}

void ant_dma_copy_strided(void *to, size_t to_stride, const void *from, size_t from_stride,
                          size_t row_bytes, size_t rows) {
    struct hal_device_transfer transfer;
    start(&transfer, to, to_stride, from, from_stride, row_bytes, rows);
    finish(&transfer);
}
