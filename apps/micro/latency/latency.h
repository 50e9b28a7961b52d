/* The time of a load whose address is the last one's result, wherever its word may be. */
#ifndef APPS_LATENCY_H
#define APPS_LATENCY_H

#include "apps/helpers/measure.h"

/* Cycles a load, the instruction's own included. */
struct latency {
    double scratch, cache, dram;
    double dram_in_order;           /* of one line after another, which a prefetcher can guess */
    double other_hart;              /* of a line that hart 1 has just written */
    int32_t remote[ANT_MAX_HARTS];  /* of other clusters' scratch: each figure once, rising */
    size_t distances;               /* how many those are */
    size_t cache_bytes, line_bytes; /* 0 if no cache showed */
    bool wrong_end;                 /* some chase did not end where its ring does */
};

/* clang-format off */
#define LATENCY_BYTES_PARAMETER(variable) \
    {"bytes", "of DRAM to chase through; at least twice the cache", \
     "16384 2097152 8388608 67108864", .integer = &(variable), .min = 4096, .max = 1 << 30}
/* clang-format on */

/* `memory` is `bytes` of DRAM, to be overwritten. */
void latency_measure(struct latency *latency, void *memory, size_t bytes);

/* Gives the results, and says whether every chase ended where it should. */
bool latency_report(const struct latency *latency);

#endif
