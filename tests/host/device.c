/* The scheduler, sleep and wake, DMA and the counters. */
#include "tests/host/rig.h"

static uint64_t latest_atomic;

static void take_turns(struct hart *hart) {
    uint64_t state = hart->index;
    for (int i = 0; i < 200; i++) {
        work(hart, 1 + random_below(&state, 3000));
        sched_yield_to_earlier(hart);
        CHECK(hart->clock >= latest_atomic);
        latest_atomic = hart->clock;
    }
}

CASE(harts_synchronise_in_the_order_of_their_clocks) {
    build(4, 16, NULL);
    CHECK_EQUAL(run(take_turns), latest_atomic);
}

static void keep_within_a_quantum(struct hart *hart) {
    for (int i = 0; i < 1000; i++) {
        work(hart, 100);
        CHECK(hart->clock <= harts[!hart->index].clock + model.chip.model_quantum + 100);
    }
}

CASE(no_hart_runs_more_than_a_quantum_ahead) {
    build(1, 2, NULL);
    CHECK_EQUAL(run(keep_within_a_quantum), 100000);
}

static void wake_the_others(struct hart *hart) {
    if (hart->index == 0) {
        work(hart, 500);
        for (unsigned i = 1; i < 4; i++)
            device_wake(hart, &harts[i]);
        return;
    }
    work(hart, hart->index == 3 ? 900 : 1);
    CHECK(sched_sleep(hart, HAL_IDLE, NEVER));
}

CASE(a_wake_up_travels_and_is_kept) {
    build(2, 2, NULL);
    run(wake_the_others);
    CHECK_EQUAL(harts[1].clock, 510);
    CHECK_EQUAL(harts[2].clock, 522);
    CHECK_EQUAL(harts[3].clock, 900);
    CHECK_EQUAL(harts[1].spent[HAL_IDLE], 509);
}

static void sleep_alone(struct hart *hart) {
    CHECK(sched_sleep(hart, HAL_IDLE, 7000));
    CHECK(!sched_sleep(hart, HAL_IDLE, NEVER));
}

CASE(only_a_sleep_without_a_deadline_is_a_deadlock) {
    build(1, 1, NULL);
    CHECK_EQUAL(run(sleep_alone), 7000);
}

enum { BLOCK = 32768 };

static void fetch_block(struct hart *hart) {
    struct hal_device_transfer transfer = {
        .to = scratch_of(hart->cluster), .from = DRAM, .row_bytes = BLOCK, .rows = 1};
    char *from = model_ram(transfer.from, BLOCK);
    char *to = model_ram(transfer.to, BLOCK);
    from[BLOCK - 1] = 1;
    CHECK(dma_start(hart, &transfer));
    CHECK(!to[BLOCK - 1]);
    CHECK(dma_wait(hart, &transfer));
    CHECK(to[BLOCK - 1]);
}

CASE(dma_is_bound_by_the_port_and_then_by_dram) {
    build(1, 1, NULL);
    CHECK_EQUAL(run(fetch_block), 20 + BLOCK / 8 + 100);
    build(8, 1, NULL);
    CHECK_BETWEEN(run(fetch_block), BLOCK / 8, BLOCK / 8 + 150);
    build(32, 1, NULL);
    CHECK_BETWEEN(run(fetch_block), 32 * BLOCK / 64, 32 * BLOCK / 64 + 150);
}

CASE(dma_stays_in_ram) {
    build(1, 1, NULL);
    struct hal_device_transfer transfer = {.to = DRAM, .from = DRAM, .row_bytes = 8, .rows = 3};
    transfer.to_stride = RAM / 2;
    CHECK(!dma_start(harts, &transfer));
    transfer.to_stride = UINT64_MAX / 2 + 1;
    CHECK(!dma_start(harts, &transfer));
    transfer.to_stride = 0;
    transfer.rows = UINT64_C(1) << 61;
    CHECK(!dma_start(harts, &transfer));
}

static void read_counters(struct hart *hart) {
    struct hal_device_counters counters;
    if (hart->index == 2)
        return;
    work(hart, hart->index ? 5000 : 1000);
    sched_yield_to_earlier(hart);
    counters_read(hart->clock, &counters);
    CHECK_EQUAL(counters.hart_cycles[HAL_COMPUTE], hart->index ? 6000 : 2000);
    CHECK_EQUAL(counters.hart_cycles[HAL_IDLE], hart->index ? 9000 : 1000);
    CHECK_EQUAL(counters.main_cycles[HAL_COMPUTE], 1000);
}

CASE(counters_cover_every_hart_up_to_one_moment) {
    build(1, 3, NULL);
    run(read_counters);
}
