/* Estimates energy: a steady draw, and a price for each event that the model counts. */
#include "sim/counters.h"

static uint64_t for_memory(const uint64_t *counts) {
    const struct chip *chip = &model.chip;
    return (counts[HAL_L2_HITS] + counts[HAL_L2_MISSES]) * chip->energy_l2_access +
           counts[HAL_PREFETCHES] * chip->energy_prefetch +
           counts[HAL_FETCH_MISSES] * chip->energy_fetch_miss +
           model.network_bytes * chip->energy_network_byte +
           model.link_bytes * chip->energy_link_byte +
           (model.dram_read_bytes + model.dram_write_bytes) * chip->energy_dram_byte;
}

unsigned __int128 energy_picojoules(const struct hal_device_counters *counters) {
    const struct chip *chip = &model.chip;
    uint64_t clusters = model.layout.clusters + model.layout.io_clusters;
    uint64_t milliwatts = chip->energy_chip_milliwatts + clusters * chip->energy_cluster_milliwatts;
    uint64_t busy = counters->hart_cycles[HAL_COMPUTE] + counters->hart_cycles[HAL_RUNTIME];
    uint64_t mispredictions = 0;
    for (unsigned i = 0; i < model.layout.harts; i++)
        mispredictions += model.harts[i]->mispredictions;

    /* A milliwatt for a microsecond is 1000 picojoules. */
    unsigned __int128 steady = (unsigned __int128)counters->cycles * milliwatts * 1000;
    return steady / chip->clock_mhz + counters->instructions * chip->energy_instruction +
           busy * chip->energy_busy_cycle + mispredictions * chip->energy_misprediction +
           for_memory(counters->memory);
}
