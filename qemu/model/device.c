/* Carries out the commands of hal/device.h. */
#include "model.h"

#include <inttypes.h>

static void *argument_in_ram(const struct model *model, const struct hart *hart, size_t size) {
    uint64_t address = hart->registers->argument[0];
    void *memory = model_ram(model, address, size);
    if (!memory)
        die("hart %u gave the device the address 0x%" PRIx64 ", outside RAM", hart->index, address);
    return memory;
}

static void wake(struct model *model, struct hart *hart) {
    uint64_t first = hart->registers->argument[0];
    uint64_t count = hart->registers->argument[1];
    if (first >= model->layout.harts || count > model->layout.harts - first)
        die("hart %u woke hart %" PRIu64 ", which does not exist", hart->index, first + count - 1);
    for (uint64_t i = first; i < first + count; i++)
        sched_wake(model, hart, model->harts[i]);
}

void device_command(struct model *model, struct hart *hart, enum hal_device_command command) {
    struct hal_device_registers *registers = hart->registers;
    size_t transfer_size = sizeof(struct hal_device_transfer);

    switch (command) {
    case HAL_DEVICE_CYCLES:
        registers->result = hart->clock;
        break;
    case HAL_DEVICE_SLEEP:
        registers->result = !sched_sleep(model, hart, HAL_IDLE, NEVER);
        break;
    case HAL_DEVICE_SLEEP_FOR_DATA:
        registers->result = !sched_sleep(model, hart, HAL_COMMUNICATION, NEVER);
        break;
    case HAL_DEVICE_SLEEP_UNTIL:
        sched_sleep(model, hart, HAL_IDLE, registers->argument[0]);
        break;
    case HAL_DEVICE_WAKE:
        wake(model, hart);
        break;
    case HAL_DEVICE_DMA_START:
        registers->result = !dma_start(model, hart, argument_in_ram(model, hart, transfer_size));
        break;
    case HAL_DEVICE_DMA_WAIT:
        registers->result = !dma_wait(model, hart, argument_in_ram(model, hart, transfer_size));
        break;
    case HAL_DEVICE_COUNTERS:
    case HAL_DEVICE_BEGIN_SPAN:
        counters_read(model, hart->clock,
                      argument_in_ram(model, hart, sizeof(struct hal_device_counters)));
        break;
    default:
        die("hart %u rang doorbell 0x%x out of turn", hart->index, command);
    }
}
