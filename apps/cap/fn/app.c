#include "apps/cap/fn/fn.h"

#include "apps/helpers/share.h"

static struct fn job;

static const ant_parameter_t parameters[] = {
    {"first", "number of the range", "1 8000001", .integer = &job.first, .min = 1,
     .max = FN_LARGEST_FIRST},
    {"count", "numbers in the range", "512 4096 8192 16384 32768 65536", .integer = &job.count,
     .min = 1, .max = FN_LARGEST_COUNT},
    {0},
};

static uint64_t plan(void) {
    return (uint64_t)(job.count + ANT_MAX_HARTS) * sizeof(struct fraction);
}

static void setup(void) {
    size_t count = (size_t)job.count;
    job.abundancies = ant_app_alloc(round_up(count, ant_harts()), sizeof(struct fraction));
    ant_app_output(
        (ant_array_t){ANT_U32, count, sizeof(struct fraction) / sizeof(uint32_t), job.abundancies});
}

static void run(void) {
    fn_run(&job);
}

static bool check(void) {
    return fn_check(&job);
}

ANT_APP(fn, .summary = "friendly numbers, a map and a reduction",
        .check_summary = "every sigma from prime factors, and the pairs by sorting",
        .parameters = parameters, .plan = plan, .setup = setup, .run = run, .check = check);
