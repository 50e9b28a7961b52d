/* The clusters' DMA engines. A transfer books its time when it starts, but moves its bytes only
 * when it is waited for: a forgotten wait shows as a wrong result. */
#include "model.h"

#include <string.h>

static bool rows_in_ram(const struct model *model, uint64_t start, uint64_t stride,
                        const struct hal_device_transfer *transfer) {
    uint64_t extent;
    return !__builtin_mul_overflow(stride, transfer->rows - 1, &extent) &&
           !__builtin_add_overflow(extent, transfer->row_bytes, &extent) &&
           model_ram(model, start, extent);
}

static bool is_sound(const struct model *model, const struct hal_device_transfer *transfer) {
    return transfer->rows && transfer->row_bytes &&
           rows_in_ram(model, transfer->from, transfer->from_stride, transfer) &&
           rows_in_ram(model, transfer->to, transfer->to_stride, transfer);
}

/* From the engine's request for the first byte to that byte's arrival. */
static uint64_t latency(const struct model *model, unsigned engine, int from, int to) {
    uint64_t cycles = 0;
    if (from == PLACE_DRAM)
        cycles += model->chip.dram_latency;
    else if (from != (int)engine)
        cycles += 2 * network_one_way(model, engine, (unsigned)from);
    if (to == PLACE_DRAM)
        cycles += model->chip.dram_latency;
    else if (to != (int)engine)
        cycles += network_one_way(model, engine, (unsigned)to);
    return cycles;
}

bool dma_start(struct model *model, struct hart *hart, struct hal_device_transfer *transfer) {
    if (!is_sound(model, transfer))
        return false;
    model->dma_bytes += transfer->rows * transfer->row_bytes;
    transfer->done_at = hart->clock;
    if (model->chip.ideal)
        return true;

    struct cluster *cluster = &model->clusters[hart->cluster];
    cluster->dma_free_at = max_u64(cluster->dma_free_at, hart->clock) + model->chip.dma_setup;

    int from = network_place_of(model, transfer->from);
    int to = network_place_of(model, transfer->to);
    uint64_t beat = model->chip.network_bytes_per_cycle; /* two rows never share a cycle */
    uint64_t bytes = transfer->rows * divide_up(transfer->row_bytes, beat) * beat;
    transfer->done_at =
        network_stream(model, hart->cluster, from, to, cluster->dma_free_at, bytes) +
        latency(model, hart->cluster, from, to);
    return true;
}

bool dma_wait(struct model *model, struct hart *hart, const struct hal_device_transfer *transfer) {
    if (!is_sound(model, transfer))
        return false;
    if (transfer->done_at > hart->clock) {
        hart->spent[HAL_COMMUNICATION] += transfer->done_at - hart->clock;
        hart->clock = transfer->done_at;
    }
    sched_yield_to_earlier(model, hart);

    struct hal_device_transfer t = *transfer; /* the transfer might overwrite its own description */
    bool cached = !model->chip.ideal && network_place_of(model, t.to) == PLACE_DRAM;
    for (uint64_t row = 0; row < t.rows; row++) {
        uint64_t to = t.to + row * t.to_stride;
        memmove(model_ram(model, to, 0), model_ram(model, t.from + row * t.from_stride, 0),
                t.row_bytes);
        if (cached)
            cache_invalidate(model, to, t.row_bytes);
    }
    return true;
}
