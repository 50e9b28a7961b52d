/* Counts how often each value occurs. Every value is below the number of bins. */
#ifndef APPS_PARBOIL_HISTOGRAM_HISTOGRAM_H
#define APPS_PARBOIL_HISTOGRAM_HISTOGRAM_H

#include <antler/app.h>

struct histogram {
    int64_t count, bins;
    uint32_t *values;
    uint32_t *counts;
};

void histogram_critical(const struct histogram *job);
void histogram_privatised(const struct histogram *job);
bool histogram_check(const struct histogram *job);

#endif
