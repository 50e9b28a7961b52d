#include "apps/micro/latency/latency.h"

static int64_t bytes;

static const ant_parameter_t parameters[] = {LATENCY_BYTES_PARAMETER(bytes), {0}};

static void *memory;
static struct latency latency;

static uint64_t plan(void) {
    return (uint64_t)bytes;
}

static void setup(void) {
    memory = ant_app_alloc((size_t)bytes, 1);
}

static void run(void) {
    latency_measure(&latency, memory, (size_t)bytes);
}

static bool check(void) {
    return latency_report(&latency);
}

ANT_APP(latency, .summary = "cycles that a load takes, by where its word is",
        .microbenchmark = true, .check_summary = "where every chase ends", .parameters = parameters,
        .plan = plan, .setup = setup, .run = run, .check = check);
