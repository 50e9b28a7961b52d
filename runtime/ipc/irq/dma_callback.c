/* The end of a transfer is found by a timer, so an engine needs no line of its own. */
#include "runtime/kernel/chip.h"

static void look(void *argument);

static bool look_later(ant_dma_callback_t *callback) {
    const struct hal_device_transfer *transfer = &callback->dma->transfer;
    uint64_t cycle = transfer->rows ? hal_dma_busy_until(transfer) : 0;
    return ant_timer_start(&callback->timer, cycle, 0, look, callback);
}

static void look(void *argument) {
    ant_dma_callback_t *callback = argument;
    if (ant_dma_poll(callback->dma))
        callback->function(callback->argument);
    else
        look_later(callback);
}

bool ant_dma_on_end(ant_dma_t *dma, ant_dma_callback_t *callback, ant_fn *function,
                    void *argument) {
    *callback = (ant_dma_callback_t){.dma = dma, .function = function, .argument = argument};
    return look_later(callback);
}
