#include "apps/micro/bandwidth/bandwidth.h"

static int64_t bytes, transfers;

static const ant_parameter_t parameters[] = {
    {"bytes", "of DRAM for each hart; well beyond its cache", "16384 65536 262144 2097152",
     .integer = &bytes, .min = 4096, .max = 1 << 30},
    BANDWIDTH_TRANSFERS_PARAMETER(transfers),
    {0},
};

static void *memory;
static struct bandwidth bandwidth;

static uint64_t plan(void) {
    return (uint64_t)bytes * ANT_MAX_HARTS;
}

static void setup(void) {
    memory = ant_app_alloc(ant_harts(), (size_t)bytes);
    bandwidth = (struct bandwidth){0};
}

static void run(void) {
    bandwidth_by_harts(&bandwidth, memory, (size_t)bytes);
    bandwidth_by_dma(&bandwidth, memory, (size_t)bytes, (size_t)transfers);
}

static bool check(void) {
    static int32_t read[BANDWIDTH_STEPS];
    static int32_t write[BANDWIDTH_STEPS];
    for (size_t i = 0; i < bandwidth.steps; i++) {
        read[i] = whole(millions_a_second(bandwidth.read[i]));
        write[i] = whole(millions_a_second(bandwidth.write[i]));
    }
    ant_result_list("harts", bandwidth.harts, bandwidth.steps);
    ant_result_list("read_mb_s", read, bandwidth.steps);
    ant_result_list("write_mb_s", write, bandwidth.steps);
    result_rounded("dma_read_mb_s", millions_a_second(bandwidth.all_clusters.read));
    result_rounded("dma_write_mb_s", millions_a_second(bandwidth.all_clusters.write));
    result_rounded("dma_both_mb_s", millions_a_second(bandwidth.all_clusters.both));
    return ant_atomic_load(&bandwidth.faults) == 0;
}

ANT_APP(bandwidth, .summary = "how fast DRAM is read and written, by harts and by DMA",
        .microbenchmark = true, .check_summary = "what is read is what was written",
        .parameters = parameters, .plan = plan, .setup = setup, .run = run, .check = check);
