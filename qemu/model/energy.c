/* Estimates energy: a steady draw, and a price for each event that the model counts. */
#include "model.h"

void energy_count_traffic(struct model *model, int from, int to, uint64_t bytes) {
    if (from == to)
        return;
    model->network_bytes += bytes;
    if (from == PLACE_DRAM || to == PLACE_DRAM)
        model->dram_bytes += bytes;
    if (model->on_traffic)
        model->on_traffic(from, to, bytes);
}

uint64_t energy_picojoules(const struct model *model, const struct hal_device_counters *counters) {
    const struct chip *chip = &model->chip;
    uint64_t clusters = model->layout.clusters + model->layout.io_clusters;
    uint64_t milliwatts = chip->energy_chip_milliwatts + clusters * chip->energy_cluster_milliwatts;
    uint64_t busy = counters->hart_cycles[HAL_COMPUTE] + counters->hart_cycles[HAL_RUNTIME];

    /* A milliwatt for a microsecond is 1000 picojoules. */
    unsigned __int128 steady = (unsigned __int128)counters->cycles * milliwatts * 1000;
    return (uint64_t)(steady / chip->clock_mhz) +
           counters->instructions * chip->energy_instruction + busy * chip->energy_busy_cycle +
           model->network_bytes * chip->energy_network_byte +
           model->dram_bytes * chip->energy_dram_byte;
}
