/* Integer sort: unsigned 32-bit keys, into ascending order. */
#ifndef APPS_CAP_IS_IS_H
#define APPS_CAP_IS_IS_H

#include <antler/app.h>

/* A key's place has to fit in 32 bits. */
#define IS_MAX_KEYS (INT64_C(1) << 31)

/* All in DRAM. */
struct is {
    size_t count;
    uint32_t *keys; /* the sort overwrites them */
    uint32_t *sorted;
    uint32_t *workspace; /* of is_workspace() words */
};

size_t is_workspace(size_t count);
void is_run(const struct is *job);

/* A hash of keys that does not depend on their order. The check needs that of the input. */
uint64_t is_hash(const uint32_t *keys, size_t count);
bool is_check(const struct is *job, uint64_t input_hash);

#endif
