/* The chip model without QEMU: each hart is a coroutine that runs a C function. */
#ifndef TESTS_HOST_RIG_H
#define TESTS_HOST_RIG_H

#include <ucontext.h>

#include "qemu/model/model.h"
#include "tests/check.h"

enum { RIG_HARTS = 64, RIG_STACK = 1 << 18, RAM = 1 << 24, SCRATCH = 1 << 16 };
enum { RAM_START = 1 << 28, SCRATCHES = RAM_START + (1 << 20), DRAM = RAM_START + (1 << 23) };

static struct model model;
static struct hart harts[RIG_HARTS];
static ucontext_t contexts[RIG_HARTS], outside;
static void (*program)(struct hart *hart);

static inline uint64_t scratch_of(unsigned cluster) {
    return SCRATCHES + (uint64_t)cluster * SCRATCH;
}

static void hand_over(struct hart *from, struct hart *to) {
    swapcontext(&contexts[from->index], &contexts[to->index]);
}

/* The default chip, which test_host.py reads from its file, with one setting changed if given. */
static inline struct chip chip_with(const char *setting) {
    static const char *const defaults[] = {
#ifdef DEFAULT_CHIP
        DEFAULT_CHIP,
#endif
        NULL};
    struct chip chip = {0};
    for (const char *const *each = defaults; *each; each++)
        CHECK(chip_set(&chip, *each));
    CHECK(!setting || chip_set(&chip, setting));
    return chip;
}

static inline void build(unsigned clusters, unsigned harts_each, const char *setting) {
    static struct hart *by_index[RIG_HARTS];
    struct hal_device_hart *table = zeroed(RAM, 1);
    model = (struct model){
        .chip = chip_with(setting),
        .layout = {.ram_start = RAM_START,
                   .ram_end = RAM_START + RAM,
                   .scratch_start = SCRATCHES,
                   .scratch_stride = SCRATCH,
                   .hart_table = RAM_START,
                   .harts = clusters * harts_each,
                   .clusters = clusters},
        .guest_to_host = (uintptr_t)table - RAM_START,
        .harts = by_index,
        .hand_over = hand_over,
    };
    for (unsigned i = 0; i < model.layout.harts; i++) {
        table[i] = (struct hal_device_hart){
            .registers = RAM_START + 4096 + 64 * i, .id = i, .cluster = i / harts_each};
        by_index[i] = &harts[i];
    }
    model_start(&model);
}

/* Executes a segment of that many one-cycle instructions. */
static inline void work(struct hart *hart, uint32_t cycles) {
    if (hart->clock > hart->limit)
        sched_end_quantum(&model, hart);
    core_execute(hart, &(struct segment){.instructions = cycles, .cycles = cycles});
}

/* Executes one access, and returns its stall. */
static inline uint64_t touch(struct hart *hart, enum kind kind, uint64_t address) {
    if (kind == KIND_ATOMIC)
        sched_yield_to_earlier(&model, hart);
    work(hart, 1);
    uint64_t before = hart->clock;
    memory_access(&model, hart, address, kind, before - 1);
    return hart->clock - before;
}

static void live(int index) {
    program(&harts[index]);
    while (sched_sleep(&model, &harts[index], HAL_IDLE, NEVER))
        continue;
}

static __attribute__((noinline)) void prepare(ucontext_t *context, int index) {
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = zeroed(RIG_STACK, 1), .ss_size = RIG_STACK};
    context->uc_link = &outside;
    makecontext(context, (void (*)(void))live, 1, index);
}

/* Runs the function on every hart, and returns the latest clock. */
static inline uint64_t run(void (*function)(struct hart *hart)) {
    program = function;
    for (unsigned i = 0; i < model.layout.harts; i++)
        prepare(&contexts[i], (int)i);
    swapcontext(&outside, &contexts[sched_next(&model)->index]);
    uint64_t latest = 0;
    for (unsigned i = 0; i < model.layout.harts; i++)
        latest = max_u64(latest, harts[i].clock);
    return latest;
}

#endif
