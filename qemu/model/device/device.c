/* Carries out the commands of hal/device.h. */
#include "device/device.h"

#include "cpu/pipeline.h"
#include "cpu/spin.h"
#include "device/csr.h"
#include "device/dma.h"
#include "memory/memory.h"
#include "memory/paging.h"
#include "network/network.h"
#include "sim/counters.h"
#include "sim/sched.h"

#include <inttypes.h>

static void reset_hart(struct hart *hart, unsigned index) {
    static const struct segment nothing;
    const struct hal_device_chip *layout = &model.layout;
    const struct hal_device_hart *entry =
        model_ram(layout->hart_table + index * sizeof *entry, sizeof *entry);

    *hart = (struct hart){
        .segment = &nothing,
        .index = index,
        .random_state = index,
        .cluster = entry->cluster,
        .register_file = hart->register_file,
        .registers = model_ram(entry->registers, sizeof *hart->registers),
    };
}

void device_fast_forward(bool on) {
    static struct range { uint64_t start, size; } scratches[MODEL_MAX_HARTS];
    on |= model.chip.ideal;
    for (unsigned i = 0; i < model.layout.harts && on != model.fast_forward; i++) {
        struct hart *hart = model.harts[i];
        if (on)
            scratches[i] = (struct range){hart->free_start, hart->free_size};
        hart->free_start = on ? 0 : scratches[i].start;
        hart->free_size = on ? UINT64_MAX : scratches[i].size;
    }
    model.fast_forward = on;
}

void device_start(void) {
    for (unsigned i = 0; i < model.layout.harts; i++)
        reset_hart(model.harts[i], i);
    network_init();
    memory_init();
    dma_init();
    pipeline_init();
    spin_init();
    csr_init();
    sched_start();
    device_fast_forward(false);
}

static void *argument_in_ram(const struct hart *hart, size_t size) {
    uint64_t address = hart->registers->argument[0];
    void *memory = model_ram(address, size);
    if (!memory)
        die("hart %u gave the device the address 0x%" PRIx64 ", outside RAM", hart->index, address);
    return memory;
}

static uint64_t arrival_of_signal(const struct hart *from, const struct hart *to) {
    uint64_t arrival = from->clock + model.chip.wake_latency;
    return arrival +
           (to->cluster != from->cluster ? network_one_way(from->cluster, to->cluster) : 0);
}

void device_wake(struct hart *waker, struct hart *sleeper) {
    sched_wake(waker, sleeper, arrival_of_signal(waker, sleeper));
}

static void interrupt(struct hart *hart) {
    uint64_t index = hart->registers->argument[0];
    if (index >= model.layout.harts)
        die("hart %u interrupted hart %" PRIu64 ", which does not exist", hart->index, index);
    sched_interrupt(hart, model.harts[index], arrival_of_signal(hart, model.harts[index]));
}

uint64_t device_byte_cycles(void) {
    enum { BAUD = 115200, BITS = 10 };
    return model.layout.clock_hz * BITS / BAUD;
}

static void wake(struct hart *hart) {
    uint64_t first = hart->registers->argument[0];
    uint64_t count = hart->registers->argument[1];
    if (first >= model.layout.harts || count > model.layout.harts - first)
        die("hart %u woke hart %" PRIu64 ", which does not exist", hart->index, first + count - 1);
    for (uint64_t i = first; i < first + count; i++)
        device_wake(hart, model.harts[i]);
}

void device_command(struct hart *hart, enum hal_device_command command) {
    struct hal_device_registers *registers = hart->registers;
    size_t transfer_size = sizeof(struct hal_device_transfer);

    switch (command) {
    case HAL_DEVICE_CYCLES:
        registers->cycles = hart->clock;
        break;
    case HAL_DEVICE_SLEEP:
        registers->result = !sched_sleep(hart, HAL_IDLE, NEVER);
        break;
    case HAL_DEVICE_SLEEP_FOR_DATA:
        registers->result = !sched_sleep(hart, HAL_COMMUNICATION, NEVER);
        break;
    case HAL_DEVICE_SLEEP_UNTIL:
        sched_sleep(hart, HAL_IDLE, registers->argument[0]);
        break;
    case HAL_DEVICE_WAKE:
        wake(hart);
        break;
    case HAL_DEVICE_DMA_START:
        registers->result = !dma_start(hart, argument_in_ram(hart, transfer_size));
        break;
    case HAL_DEVICE_DMA_WAIT:
        registers->result = !dma_wait(hart, argument_in_ram(hart, transfer_size));
        break;
    case HAL_DEVICE_COUNTERS:
    case HAL_DEVICE_BEGIN_SPAN:
        counters_read(hart->clock, argument_in_ram(hart, sizeof(struct hal_device_counters)));
        break;
    case HAL_DEVICE_FAST_FORWARD:
        device_fast_forward(registers->argument[0]);
        break;
    case HAL_DEVICE_INTERRUPT:
        interrupt(hart);
        break;
    case HAL_DEVICE_ALARM:
        sched_set_interrupt(hart, BY_ALARM, registers->argument[0]);
        sched_set_interrupt(hart, BY_TIME_SLICE, registers->argument[1]);
        break;
    case HAL_DEVICE_WAKE_SELF:
        hart->wake_at = hart->wake_at == NEVER ? hart->clock : hart->wake_at;
        break;
    case HAL_DEVICE_LISTEN:
        sched_set_interrupt(hart, BY_UART,
                            registers->argument[0] ? hart->clock + device_byte_cycles() : NEVER);
        break;
    case HAL_DEVICE_PAGE_TABLE:
        paging_start(registers->argument[0]);
        break;
    default:
        die("hart %u rang doorbell 0x%x at the wrong time", hart->index, command);
    }
}
