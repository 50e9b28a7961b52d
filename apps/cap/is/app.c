#include "apps/cap/is/is.h"

#include "apps/helpers/share.h"

enum { GENERATED_BITS = 20, KEYS_PER_TASK = 4096 };

static int64_t count, seed;
static struct is job;
static uint64_t input_hash;

static const ant_parameter_t parameters[] = {
    {"count", "of keys", "4096 8388608 16777216 33554432 67108864 134217728", .integer = &count,
     .min = 1, .max = IS_MAX_KEYS, .from_input = true},
    ANT_SEED_PARAMETER(seed),
    {0},
};

static void read(void) {
    const ant_array_t *given = ant_app_input(0, ANT_U32);
    count = (int64_t)given->rows;
    if (count < 1 || count > IS_MAX_KEYS || given->columns != 1)
        ant_app_refuse("the input must be one column of 1 to %lld keys", (long long)IS_MAX_KEYS);
}

static uint64_t plan(void) {
    uint64_t keys = (uint64_t)count * (ant_app_input(0, ANT_U32) ? 1 : 2);
    return (keys + is_workspace((size_t)count)) * sizeof(uint32_t);
}

static void generate(void *keys, size_t task) {
    uint64_t from = (uint64_t)seed;
    size_t end = smaller((task + 1) * KEYS_PER_TASK, job.count);
    for (size_t i = task * KEYS_PER_TASK; i < end; i++)
        ((uint32_t *)keys)[i] = (uint32_t)(ant_random(from, i) >> (64 - GENERATED_BITS));
}

static void setup(void) {
    const ant_array_t *given = ant_app_input(0, ANT_U32);
    job.count = (size_t)count;
    job.keys = given ? given->data : ant_app_alloc(job.count, sizeof *job.keys);
    job.sorted = ant_app_alloc(job.count, sizeof *job.sorted);
    job.workspace = ant_app_alloc(is_workspace(job.count), sizeof *job.workspace);
    if (!given)
        ant_fork(ANT_ALL_CLUSTERS, generate, job.keys, divide_up(job.count, KEYS_PER_TASK));
    input_hash = is_hash(job.keys, job.count);
    ant_app_output((ant_array_t){ANT_U32, job.count, 1, job.sorted});
}

static void run(void) {
    is_run(&job);
}

static bool check(void) {
    return is_check(&job, input_hash);
}

ANT_APP(is, .summary = "integer sort, by divide and conquer",
        .check_summary = "the order of all keys, and a hash of them as a multiset",
        .parameters = parameters, .input = "integers", .output = "integers", .read = read,
        .plan = plan, .setup = setup, .run = run, .check = check);
