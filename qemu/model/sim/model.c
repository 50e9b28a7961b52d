#include "sim/model.h"

#include <inttypes.h>

struct model model;

void model_wait_until(struct hart *hart, enum hal_activity activity, uint64_t time) {
    if (time <= hart->clock)
        return;
    if (time > MODEL_LAST_CYCLE)
        die("hart %u waits until cycle %" PRIu64 ", but the clock ends at %" PRIu64, hart->index,
            time, MODEL_LAST_CYCLE);
    hart->spent[activity] += time - hart->clock;
    hart->clock = time;
}

void *model_ram(uint64_t address, uint64_t size) {
    const struct hal_device_chip *layout = &model.layout;
    if (address < layout->ram_start || address > layout->ram_end ||
        size > layout->ram_end - address)
        return NULL;
    return (void *)(model.guest_to_host + address);
}

uint64_t model_dense_ram(void) {
    enum { DENSE_HEAP = 32 << 20 };
    const struct hal_device_chip *layout = &model.layout;
    uint64_t scratch = (layout->clusters + layout->io_clusters) * layout->scratch_stride;
    return min_u64(layout->scratch_start + scratch + DENSE_HEAP, layout->ram_end) -
           layout->ram_start;
}
