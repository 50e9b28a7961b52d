/* async_work_group_copy(), by DMA. A group's first work-item starts each copy, and waits for it. */
#include "runtime/opencl/opencl.h"

enum { IN_FLIGHT = 32 };

/* A ring, in the order of starting. A transfer that has been waited for has no event. */
static __thread struct transfer {
    ant_dma_t dma;
    uintptr_t event;
} transfers[IN_FLIGHT];
static __thread uintptr_t oldest, next;

static void finish(struct transfer *transfer) {
    ant_dma_wait(&transfer->dma);
    transfer->event = 0;
}

uintptr_t ant__cl_start_copy(void *to, size_t to_stride, const void *from, size_t from_stride,
                             size_t row_bytes, size_t rows, uintptr_t event) {
    if (next - oldest == IN_FLIGHT)
        finish(&transfers[oldest++ % IN_FLIGHT]);
    struct transfer *transfer = &transfers[next++ % IN_FLIGHT];
    transfer->event = event ? event : next;
    ant_dma_start_strided(&transfer->dma, to, to_stride, from, from_stride, row_bytes, rows);
    return transfer->event;
}

void ant__cl_wait_for_copies(uintptr_t event) {
    for (uintptr_t i = oldest; i != next; i++) {
        struct transfer *transfer = &transfers[i % IN_FLIGHT];
        if (transfer->event == event)
            finish(transfer);
        oldest += i == oldest && !transfer->event;
    }
}
