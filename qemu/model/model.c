/* Builds the model of the chip that the firmware has described. */
#include "model.h"

void *model_ram(const struct model *model, uint64_t address, uint64_t size) {
    const struct hal_device_chip *layout = &model->layout;
    if (address < layout->ram_start || address > layout->ram_end ||
        size > layout->ram_end - address)
        return NULL;
    return (void *)(model->guest_to_host + address);
}

static void reset_hart(const struct model *model, struct hart *hart, unsigned index) {
    static const struct segment nothing;
    const struct hal_device_chip *layout = &model->layout;
    const struct hal_device_hart *entry =
        model_ram(model, layout->hart_table + index * sizeof *entry, sizeof *entry);

    *hart = (struct hart){
        .segment = &nothing,
        .free_start = layout->scratch_start + entry->cluster * layout->scratch_stride,
        .free_size =
            model->chip.cluster_latency || model->chip.bus_word ? 0 : layout->scratch_stride,
        .index = index,
        .cluster = entry->cluster,
        .registers = model_ram(model, entry->registers, sizeof *hart->registers),
    };
}

void model_start(struct model *model) {
    for (unsigned i = 0; i < model->layout.harts; i++)
        reset_hart(model, model->harts[i], i);
    network_init(model);
    cache_init(model);
    pipeline_init(model);
    bus_init(model);
    sched_start(model);
}
