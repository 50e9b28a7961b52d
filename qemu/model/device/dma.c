/* The clusters' DMA engines. A transfer books its time when it starts, but moves its bytes only
 * when it is waited for: a forgotten wait shows as a wrong result. */
#include "device/dma.h"

#include "cpu/spin.h"
#include "memory/memory.h"
#include "network/network.h"
#include "sim/sched.h"

#include <string.h>

static uint64_t *engine_free_at; /* by cluster */

void dma_init(void) {
    engine_free_at =
        alloc_zeroed(model.layout.clusters + model.layout.io_clusters, sizeof(uint64_t));
}

static bool rows_in_ram(uint64_t start, uint64_t stride,
                        const struct hal_device_transfer *transfer) {
    uint64_t extent;
    return !__builtin_mul_overflow(stride, transfer->rows - 1, &extent) &&
           !__builtin_add_overflow(extent, transfer->row_bytes, &extent) &&
           model_ram(start, extent);
}

/* Rows may overlap, but together they may not be larger than RAM. */
static bool is_valid(const struct hal_device_transfer *transfer) {
    return transfer->rows && transfer->row_bytes &&
           transfer->rows <=
               (model.layout.ram_end - model.layout.ram_start) / transfer->row_bytes &&
           rows_in_ram(transfer->from, transfer->from_stride, transfer) &&
           rows_in_ram(transfer->to, transfer->to_stride, transfer);
}

/* From the engine's request for the first byte to that byte's arrival. */
static uint64_t latency(unsigned engine, int from, int to) {
    uint64_t cycles = 0;
    if (from == PLACE_DRAM)
        cycles += model.chip.dram_latency;
    else if (from != (int)engine)
        cycles += 2 * network_one_way(engine, (unsigned)from);
    if (to == PLACE_DRAM)
        cycles += model.chip.dram_latency;
    else if (to != (int)engine)
        cycles += network_one_way(engine, (unsigned)to);
    return cycles;
}

bool dma_start(struct hart *hart, struct hal_device_transfer *transfer) {
    if (!is_valid(transfer))
        return false;
    model.dma_bytes += transfer->rows * transfer->row_bytes;
    transfer->done_at = hart->clock;
    if (model.fast_forward)
        return true;

    uint64_t *free_at = &engine_free_at[hart->cluster];
    *free_at = max_u64(*free_at, hart->clock) + model.chip.dma_setup;

    int from = network_place_of(transfer->from);
    int to = network_place_of(transfer->to);
    uint64_t beat = model.chip.network_bytes_per_cycle; /* two rows never share a cycle */
    uint64_t bytes = transfer->rows * divide_up(transfer->row_bytes, beat) * beat;
    transfer->done_at =
        memory_stream(hart->cluster, from, to, *free_at, bytes) + latency(hart->cluster, from, to);
    return true;
}

bool dma_wait(struct hart *hart, const struct hal_device_transfer *transfer) {
    if (!is_valid(transfer))
        return false;
    model_wait_until(hart, HAL_COMMUNICATION, transfer->done_at);
    sched_yield_to_earlier(hart);

    struct hal_device_transfer t = *transfer; /* the transfer might overwrite its own description */
    bool cached = !model.chip.ideal && network_place_of(t.to) == PLACE_DRAM;
    for (uint64_t row = 0; row < t.rows; row++) {
        uint64_t to = t.to + row * t.to_stride;
        memmove(model_ram(to, 0), model_ram(t.from + row * t.from_stride, 0), t.row_bytes);
        if (spin_watched)
            spin_on_write(hart, to, t.row_bytes, hart->clock);
        if (cached)
            memory_invalidate(to, t.row_bytes);
    }
    return true;
}
