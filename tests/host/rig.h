/* The chip model without QEMU: each hart is a coroutine that runs a C function. */
#ifndef TESTS_HOST_RIG_H
#define TESTS_HOST_RIG_H

#include <ucontext.h>

#include "cpu/core.h"
#include "cpu/pipeline.h"
#include "cpu/vector.h"
#include "device/device.h"
#include "device/dma.h"
#include "memory/bus.h"
#include "memory/memory.h"
#include "network/network.h"
#include "network/reservation.h"
#include "sim/counters.h"
#include "sim/sched.h"
#include "tests/check.h"

enum { RIG_HARTS = 64, RIG_STACK = 1 << 18, RAM = 1 << 24, SCRATCH = 1 << 16 };
enum { RAM_START = 1 << 28, SCRATCHES = RAM_START + (1 << 20), DRAM = RAM_START + (1 << 23) };

static struct hart harts[RIG_HARTS];
static ucontext_t contexts[RIG_HARTS], outside;
static void (*program)(struct hart *hart);

static inline uint64_t scratch_of(unsigned cluster) {
    return SCRATCHES + (uint64_t)cluster * SCRATCH;
}

static void hand_off(struct hart *from, struct hart *to) {
    swapcontext(&contexts[from->index], &contexts[to->index]);
}

/* The default chip, which test_host.py reads from its file, with any settings changed: words like
 * l2.size=4096. */
static inline struct chip chip_with(const char *settings) {
    static const char *const defaults[] = {
#ifdef DEFAULT_CHIP
        DEFAULT_CHIP,
#endif
        NULL};
    struct chip chip = {0};
    for (const char *const *each = defaults; *each; each++)
        CHECK(chip_set(&chip, *each));
    char words[1024];
    snprintf(words, sizeof words, "%s", settings ? settings : "");
    for (char *word = strtok(words, " "); word; word = strtok(NULL, " "))
        CHECK(chip_set(&chip, word));
    return chip;
}

static inline void build(unsigned clusters, unsigned harts_each, const char *settings) {
    static struct hart *by_index[RIG_HARTS];
    struct hal_device_hart *table = alloc_sparse(RAM, 1);
    model = (struct model){
        .chip = chip_with(settings),
        .layout = {.ram_start = RAM_START,
                   .ram_end = RAM_START + RAM,
                   .scratch_start = SCRATCHES,
                   .scratch_stride = SCRATCH,
                   .hart_table = RAM_START,
                   .harts = clusters * harts_each,
                   .clusters = clusters},
        .guest_to_host = (uintptr_t)table - RAM_START,
        .harts = by_index,
        .hand_off = hand_off,
    };
    for (unsigned i = 0; i < model.layout.harts; i++) {
        table[i] = (struct hal_device_hart){
            .registers = RAM_START + 4096 + 64 * i, .id = i, .cluster = i / harts_each};
        by_index[i] = &harts[i];
    }
    device_start();
    for (unsigned i = 0; i < model.layout.harts; i++)
        harts[i].unscheduled = true; /* until run(), the caller plays them all */
}

/* Executes a segment of that many one-cycle instructions. */
static inline void work(struct hart *hart, uint32_t cycles) {
    if (hart->clock > hart->limit)
        sched_end_quantum(hart);
    core_execute(hart, &(struct segment){.instructions = cycles, .cycles = cycles});
}

/* Leaves the hart idle until then. */
static inline struct hart *hart_at(unsigned index, uint64_t time) {
    CHECK(harts[index].clock <= time);
    model_wait_until(&harts[index], HAL_IDLE, time);
    return &harts[index];
}

static inline uint64_t line_at(uint64_t number) {
    return DRAM + number * model.chip.cache_line;
}

/* Executes one access, and returns its stall. */
static inline uint64_t execute(struct hart *hart, struct instruction insn, uint64_t address) {
    static struct instruction code[RIG_HARTS];
    static struct segment segments[RIG_HARTS];
    enum kind kind = insn.kind;
    code[hart->index] = insn;
    segments[hart->index].code = &code[hart->index];
    hart->segment = &segments[hart->index];
    if (kind == KIND_ATOMIC)
        sched_yield_to_earlier(hart);
    work(hart, 1);
    uint64_t before = hart->clock;
    if ((kind != KIND_LOAD && kind != KIND_STORE) || !memory_hit(hart, address, kind == KIND_STORE))
        memory_access(hart, address, kind, before - 1);
    return hart->clock - before;
}

static inline uint64_t touch(struct hart *hart, enum kind kind, uint64_t address) {
    return execute(hart, (struct instruction){.kind = kind, .operands.writes = 1}, address);
}

static void live(int index) {
    program(&harts[index]);
    while (sched_sleep(&harts[index], HAL_IDLE, NEVER))
        continue;
}

static __attribute__((noinline)) void prepare(ucontext_t *context, int index) {
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = alloc_sparse(RIG_STACK, 1), .ss_size = RIG_STACK};
    context->uc_link = &outside;
    makecontext(context, (void (*)(void))live, 1, index);
}

/* Runs the function on every hart, and returns the latest clock. */
static inline uint64_t run(void (*function)(struct hart *hart)) {
    program = function;
    for (unsigned i = 0; i < model.layout.harts; i++) {
        harts[i].unscheduled = false;
        prepare(&contexts[i], (int)i);
    }
    swapcontext(&outside, &contexts[sched_first()->index]);
    uint64_t latest = 0;
    for (unsigned i = 0; i < model.layout.harts; i++)
        latest = max_u64(latest, harts[i].clock);
    return latest;
}

#endif
