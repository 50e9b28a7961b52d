/* Gives each bin a random odd weight. The weights of all the values must add up to those of the
 * bins, each times its count, modulo 2^64. One wrong count always shows; several escape only by a
 * chance of about 2^-32 at worst. */
#include "apps/parboil/histogram/histogram.h"

#include "apps/helpers/share.h"

struct checker {
    const struct histogram *job;
    uint64_t *balances; /* one for each hart */
};

static uint64_t weight(size_t bin) {
    return ant_random(UINT64_MAX, bin) | 1;
}

static void weigh_share(void *argument) {
    const struct checker *checker = argument;
    struct histogram job = *checker->job;
    struct range values = share_of((size_t)job.count, ant_hart(), 1, ant_harts());
    struct range bins = share_of((size_t)job.bins, ant_hart(), 1, ant_harts());
    uint64_t balance = 0;
    for (size_t i = values.first; i < values.end; i++)
        balance += weight(job.values[i]);
    for (size_t bin = bins.first; bin < bins.end; bin++)
        balance -= weight(bin) * job.counts[bin];
    checker->balances[ant_hart()] = balance;
}

bool histogram_check(const struct histogram *job) {
    struct checker checker = {job, ant_app_alloc(ant_harts(), sizeof(uint64_t))};
    ant_on_all(weigh_share, &checker);
    uint64_t balance = 0;
    for (unsigned hart = 0; hart < ant_harts(); hart++)
        balance += checker.balances[hart];
    ant_result_crc32("crc32", job->counts, (size_t)job->bins * sizeof *job->counts);
    return balance == 0;
}
