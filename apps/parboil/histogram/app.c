#include "apps/parboil/histogram/histogram.h"

#include "apps/helpers/share.h"

enum { MAX_VALUES = 1 << 30, MAX_BINS = 1 << 20 };
enum { CRITICAL, PRIVATISED };

static struct histogram job;
static int64_t seed;
static int variant;

static const ant_parameter_t parameters[] = {
    {"values", "to be counted", "4096 1048576 4194304 16777216 67108864 268435456",
     .integer = &job.count, .min = 1, .max = MAX_VALUES, .from_input = true},
    {"bins", "one for each value from 0", "256", .integer = &job.bins, .min = 1, .max = MAX_BINS},
    {"variant", "one table under a lock, or one for each hart", "privatised", .choice = &variant,
     .choices = "critical privatised"},
    ANT_SEED_PARAMETER(seed),
    {0},
};

static void read(void) {
    const ant_array_t *given = ant_app_input(0, ANT_U32);
    if (!given->rows || given->rows > MAX_VALUES || given->columns != 1)
        ant_app_refuse("the input must be one column of 1 to %d values", MAX_VALUES);
    job.count = (int64_t)given->rows;
}

static uint64_t plan(void) {
    return (uint64_t)(job.bins + (ant_app_input(0, ANT_U32) ? 0 : job.count)) * sizeof(uint32_t);
}

static void generate(void *unused) {
    (void)unused;
    struct range mine = share_of((size_t)job.count, ant_hart(), 1, ant_harts());
    for (size_t i = mine.first; i < mine.end; i++)
        job.values[i] = (uint32_t)((ant_random((uint64_t)seed, i) >> 32) * job.bins >> 32);
}

static void refuse_values_without_a_bin(void) {
    size_t largest = 0;
    for (size_t i = 1; i < (size_t)job.count; i++)
        if (job.values[i] > job.values[largest])
            largest = i;
    if (job.values[largest] >= job.bins)
        ant_app_refuse("bins=%ld is too few: value number %zu of the input, its largest, is %lu; "
                       "bins may be up to %d",
                       (long)job.bins, largest + 1, (unsigned long)job.values[largest], MAX_BINS);
}

static void setup(void) {
    const ant_array_t *given = ant_app_input(0, ANT_U32);
    job.values = given ? given->data : ant_app_alloc((size_t)job.count, sizeof *job.values);
    job.counts = ant_app_alloc((size_t)job.bins, sizeof *job.counts);
    if (given)
        refuse_values_without_a_bin();
    else
        ant_on_all(generate, NULL);
    ant_app_output((ant_array_t){ANT_U32, (size_t)job.bins, 1, job.counts});
}

static void run(void) {
    (variant == CRITICAL ? histogram_critical : histogram_privatised)(&job);
}

static bool check(void) {
    return histogram_check(&job);
}

ANT_APP(histogram, .summary = "a histogram, a reduction",
        .check_summary = "the counts have the same fingerprint as the values",
        .parameters = parameters, .input = "integers", .output = "integers", .read = read,
        .plan = plan, .setup = setup, .run = run, .check = check);
