/* The clusters' devices. The rest is in ../vexriscv/board.c. */
#include "hal/drivers/clint.h"

#define CLINT 0xf0010000
#define SCRATCH 0x90000000
#define SCRATCH_STEP 0x100000
#define WAKE_UNIT ((volatile struct wake_unit *)0xf0030000)
#define DMA(cluster) ((volatile struct dma *)(0xf0040000 + (cluster)*0x10000))

enum { WAKE_LINE = 1 };
enum { NOT_WOKEN, WOKEN, DEADLOCKED };

struct wake_unit {
    uint32_t join, send; /* the second takes a bit for each hart's id */
    uint32_t take;       /* reading it takes the caller's wake-up, if there is one */
    uint32_t sleep;      /* the same, but if there is none the caller counts as asleep for good */
};

struct dma {
    uint32_t to, from, to_stride, from_stride, row_bytes, rows;
    uint32_t start; /* reading it queues that transfer, and gives how many came before */
    uint32_t has_room, done;
};

static void fence(void) {
    __asm__ volatile("fence" : : : "memory");
}

uintptr_t hal_board_scratch(unsigned cluster) {
    return SCRATCH + cluster * SCRATCH_STEP;
}

bool hal_board_dma_start(struct hal_hart *self, struct hal_device_transfer *transfer) {
    volatile struct dma *dma = DMA(self->cluster);
    if ((transfer->to | transfer->from | transfer->to_stride | transfer->from_stride |
         transfer->row_bytes) %
        sizeof(uint32_t))
        return false;
    hal_board_lock(); /* the cluster's harts share the registers */
    fence();
    bool has_room = dma->has_room;
    if (has_room) {
        dma->to = (uint32_t)transfer->to;
        dma->from = (uint32_t)transfer->from;
        dma->to_stride = (uint32_t)transfer->to_stride;
        dma->from_stride = (uint32_t)transfer->from_stride;
        dma->row_bytes = (uint32_t)transfer->row_bytes;
        dma->rows = (uint32_t)transfer->rows;
        transfer->done_at = (uint64_t)(self->cluster + 1) << 32 | dma->start;
    }
    hal_board_unlock();
    return has_room;
}

bool hal_board_dma_is_done(const struct hal_device_transfer *transfer) {
    uint32_t done = DMA((uint32_t)(transfer->done_at >> 32) - 1)->done;
    fence();
    return (int32_t)(done - (uint32_t)transfer->done_at) > 0;
}

void hal_join_wake_unit(void) {
    WAKE_UNIT->join = true;
}

void hal_board_wake(size_t first, size_t count) {
    uint32_t ids = 0;
    while (count--)
        ids |= 1U << hal_machine.ids[first++];
    fence();
    WAKE_UNIT->send = ids;
    fence();
}

bool hal_board_sleep(struct hal_hart *self, uint64_t deadline) {
    uint32_t state = deadline == HAL_NEVER ? WAKE_UNIT->sleep : WAKE_UNIT->take;
    if (state == NOT_WOKEN) {
        hal_clint_arm(CLINT, self, deadline);
        hal_litex_irq_enable(WAKE_LINE, true);
        hal_csr_set(mie, HAL_IE_EXTERNAL);
        __asm__ volatile("wfi");
        hal_litex_irq_enable(WAKE_LINE, false);
        if (hal_is_pending(HAL_IE_SOFTWARE))
            hal_clint_clear(CLINT, self);
        state = WAKE_UNIT->take;
    }
    fence();
    return state != DEADLOCKED;
}
