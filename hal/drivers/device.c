/* Finds the chip device and drives it. What it would do, the harts do themselves without it. */
#include "hal/hal.h"

struct hal_machine hal_machine;
__thread struct hal_hart *hal_self HAL_HOT_TLS;
__thread uintptr_t hal_stack_limit;

static struct hal_device_chip chip = {.version = HAL_DEVICE_VERSION};

void hal_init(uintptr_t runtime_start, uintptr_t runtime_end) {
    chip.runtime_start = runtime_start;
    chip.runtime_end = runtime_end;
#if HAL_BOARD_HAS_DEVICE
    extern char boot_code_end[];
    static uint64_t counter_window[3] __attribute__((section(".sdata.first")));
    uintptr_t gp;
    __asm__("mv %0, gp" : "=r"(gp));
    chip.global_pointer = gp;
    chip.counter_window = (uintptr_t)counter_window;
    chip.stack_limit_offset = (uintptr_t)&hal_stack_limit - (uintptr_t)__builtin_thread_pointer();
    chip.code_end = (uintptr_t)boot_code_end;
    __asm__ volatile(".option push\n"
                     ".option norvc\n"
                     ".option norelax\n"
                     "slti x0, x0, %0\n"
                     "j 1f\n"
                     ".word %1 - .\n"
                     "1: .option pop"
                     :
                     : "i"(HAL_DEVICE_ATTACH), "S"(&chip)
                     : "memory");
#endif
    hal_board_init();
}

void hal_describe_chip(void) {
    static struct hal_device_hart table[HAL_BOARD_HAS_DEVICE ? HAL_MAX_HARTS : 1];
    if (!HAL_BOARD_HAS_DEVICE || !chip.clock_hz)
        return;
    for (unsigned i = 0; i < hal_machine.hart_count; i++) {
        struct hal_hart *hart = hal_machine.harts[i];
        table[i] = (struct hal_device_hart){
            .registers = (uintptr_t)&hart->registers,
            .id = (uint32_t)hart->id,
            .cluster = hart->cluster,
            .stack_bottom = hart->stack_bottom,
            .stack_top = hart->stack_top,
            .tls = hart->tls,
            .cluster_heap = hart->cluster_heap,
        };
    }
    chip.ram_start = hal_machine.ram_start;
    chip.ram_end = hal_machine.ram_end;
    chip.scratch_start = hal_machine.scratch_start;
    chip.scratch_stride = hal_machine.scratch_stride;
    chip.timebase_hz = hal_machine.timebase_hz;
    chip.hart_table = (uintptr_t)table;
    chip.harts = hal_machine.hart_count;
    chip.main_hart = hal_machine.main_hart;
    chip.clusters = hal_machine.clusters;
    chip.io_clusters = hal_machine.io_clusters;
}

void hal_hart_online(struct hal_hart *self) {
    self->has_device = chip.clock_hz != 0;
    /* A wake-up by the device takes ten cycles, which leaves nothing for polling to save. */
    self->spins = hal_has_device(self) ? 0 : HAL_BOARD_SPINS;
    hal_self = self;
#ifdef hal_board_hart_online
    hal_board_hart_online(self);
#endif
    if (!self->has_device)
        return;
#ifdef hal_board_prepare_hart
    hal_board_prepare_hart();
#endif
    hal_ring(HAL_DEVICE_JOIN);
}

#if HAL_BOARD_HAS_DEVICE
bool hal_has_overflowed(struct hal_trace *trace) {
    const volatile struct hal_device_overflow *at = &chip.overflow;
    if (!at->pc || at->hart != hal_self->index)
        return false;
    *trace = (struct hal_trace){(uintptr_t)at->pc, (uintptr_t)at->ra, (uintptr_t)at->sp,
                                (uintptr_t)at->fp};
    return true;
}
#endif

void hal_exit(int status) {
    if (hal_self && hal_is_modelled(hal_self)) {
        hal_self->registers.argument[0] = (unsigned)status;
        hal_ring(HAL_DEVICE_EXIT);
    }
    if (hal_machine.hosted)
        hal_host_exit(status);
    hal_board_exit(status);
}

enum hal_timing hal_timing(void) {
    if (!chip.clock_hz)
        return HAL_NATIVE;
    return chip.ideal ? HAL_IDEAL : HAL_CHIP;
}

uint64_t hal_clock_hz(void) {
    return chip.clock_hz ? chip.clock_hz : hal_board_clock_hz();
}

void hal_counters(struct hal_device_counters *counters) {
    if (hal_is_modelled(hal_self)) {
        hal_self->registers.argument[0] = (uintptr_t)counters;
        hal_ring(HAL_DEVICE_COUNTERS);
        return;
    }
    *counters = (struct hal_device_counters){0};
    for (unsigned i = 0; i < hal_machine.hart_count; i++)
        counters->dma_bytes += hal_machine.harts[i]->bytes_copied;
    counters->cycles = hal_board_cycles();
}

void hal_begin_span(struct hal_device_counters *counters, const char *name) {
    if (!hal_is_modelled(hal_self)) {
        hal_counters(counters);
        return;
    }
    hal_self->registers.argument[0] = (uintptr_t)counters;
    hal_self->registers.argument[1] = (uintptr_t)name;
    hal_ring(HAL_DEVICE_BEGIN_SPAN);
}

void hal_fast_forward(bool on) {
#ifdef hal_board_fast_forward
    hal_board_fast_forward(on);
#endif
    if (hal_is_modelled(hal_self)) {
        hal_self->registers.argument[0] = on;
        hal_ring(HAL_DEVICE_FAST_FORWARD);
    }
}

void hal_sleep_until(uint64_t cycle) {
    if (!hal_has_device(hal_self)) {
        hal_native_sleep(cycle);
        return;
    }
    hal_self->registers.argument[0] = cycle;
    hal_ring(HAL_DEVICE_SLEEP_UNTIL);
}
