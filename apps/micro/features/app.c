/* The machine's feature list, as in Table 2 of Fang, Varbanescu and Sips (2013). It runs the other
 * microbenchmarks, and sizes the later ones by the cache that the first has found. */
#include "apps/helpers/share.h"
#include "apps/micro/bandwidth/bandwidth.h"
#include "apps/micro/flops/flops.h"
#include "apps/micro/latency/latency.h"
#include "apps/micro/stanza/stanza.h"

enum { BEYOND_CACHE = 4, MIN_BYTES = 65536, MAX_BYTES = 4 << 20, JUMPS = 32 };

static int64_t bytes, transfers, turns;

static const ant_parameter_t parameters[] = {
    LATENCY_BYTES_PARAMETER(bytes),
    BANDWIDTH_TRANSFERS_PARAMETER(transfers),
    FLOPS_TURNS_PARAMETER(turns),
    {0},
};

static struct latency latency;
static struct bandwidth bandwidth;
static struct stanza stanza;
static double flops_of_one, flops_of_all;
static ant_atomic_t faults;
static void *memory;

static size_t max_a_hart(void) {
    return smaller((size_t)bytes / 2, MAX_BYTES);
}

static uint64_t bytes_for(unsigned harts) {
    uint64_t shares = (uint64_t)max_a_hart() * harts;
    return shares > (uint64_t)bytes ? shares : (uint64_t)bytes;
}

static uint64_t plan(void) {
    if (bytes < 16384)
        ant_app_refuse("bytes must be at least 16384");
    return bytes_for(ANT_MAX_HARTS);
}

static void setup(void) {
    memory = ant_app_alloc((size_t)bytes_for(ant_harts()), 1);
    bandwidth = (struct bandwidth){0};
    ant_atomic_store(&faults, 0);
}

static void run(void) {
    flops_of_one = flops_measure(FLOPS_MAD_2, 1, (size_t)turns, &faults);
    flops_of_all = flops_measure(FLOPS_MAD_2, ant_harts(), (size_t)turns, &faults);
    latency_measure(&latency, memory, (size_t)bytes);

    size_t share = smaller(larger(BEYOND_CACHE * latency.cache_bytes, MIN_BYTES), max_a_hart());
    bandwidth_by_harts(&bandwidth, memory, share);
    bandwidth_by_dma(&bandwidth, memory, share, (size_t)transfers);

    size_t elements = (size_t)bytes / sizeof(double) / 4;
    while (stanza_bytes(elements) > (uint64_t)bytes)
        elements /= 2;
    stanza_setup(&stanza, memory, elements, elements / JUMPS, elements);
    stanza_measure(&stanza);
}

static double greatest(const double *values, size_t count) {
    double max = 0;
    for (size_t i = 0; i < count; i++)
        max = values[i] > max ? values[i] : max;
    return max;
}

/* The shortest that comes within a tenth of the best. */
static int64_t long_enough_stanza(void) {
    size_t pass = 0;
    while (stanza.bytes_per_cycle[pass] < 0.9 * greatest(stanza.bytes_per_cycle, stanza.passes))
        pass++;
    return INT64_C(1) << pass;
}

static bool check(void) {
    result_rounded("mhz", millions_a_second(1));
    result_rounded("cores", flops_of_all / flops_of_one);
    result_rounded("mflops", millions_a_second(flops_of_all));
    bool came_home = latency_report(&latency);
    ant_result_integer("prefetching", latency.dram_in_order < 0.75 * latency.dram);
    ant_result_integer("long_enough_stanza", long_enough_stanza());
    result_rounded("read_bytes_per_cycle", greatest(bandwidth.read, bandwidth.steps));
    result_rounded("write_bytes_per_cycle", greatest(bandwidth.write, bandwidth.steps));
    result_rounded("port_bytes_per_cycle", bandwidth.one_cluster.read);
    result_rounded("dma_read_bytes_per_cycle", bandwidth.all_clusters.read);
    result_rounded("dma_write_bytes_per_cycle", bandwidth.all_clusters.write);
    result_rounded("dma_both_bytes_per_cycle", bandwidth.all_clusters.both);
    return came_home && stanza_is_right(&stanza) && ant_atomic_load(&faults) == 0 &&
           ant_atomic_load(&bandwidth.faults) == 0;
}

ANT_APP(features, .summary = "the machine's latencies, cache and bandwidths, as measured",
        .microbenchmark = true, .check_summary = "those of stanza, latency, bandwidth and flops",
        .parameters = parameters, .plan = plan, .setup = setup, .run = run, .check = check);
