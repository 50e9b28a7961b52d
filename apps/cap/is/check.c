/* The output is right if it ascends and holds the input's keys, each as often.
 *
 * The hash is the sum of a 64-bit mix of each key. The mix is one to one, so a single wrong key
 * always changes the sum. */
#include "apps/cap/is/is.h"

#include "apps/helpers/share.h"

enum { KEYS_PER_TASK = 16384 };

struct scan {
    const uint32_t *keys;
    size_t count;
    ant_lock_t lock;
    uint64_t hash;
    size_t descents;
};

static void scan_block(void *argument, size_t task) {
    struct scan *scan = argument;
    const uint32_t *keys = scan->keys;
    size_t first = task * KEYS_PER_TASK;
    size_t end = smaller(first + KEYS_PER_TASK, scan->count);
    uint32_t before = first ? keys[first - 1] : 0;
    uint64_t hash = 0;
    size_t descents = 0;
#pragma GCC unroll 4
    for (size_t i = first; i < end; i++) {
        hash += ant_random(0, keys[i]);
        descents += keys[i] < before;
        before = keys[i];
    }
    ant_lock(&scan->lock);
    scan->hash += hash;
    scan->descents += descents;
    ant_unlock(&scan->lock);
}

static struct scan scan_keys(const uint32_t *keys, size_t count) {
    struct scan scan = {.keys = keys, .count = count};
    ant_fork(ANT_ALL_CLUSTERS, scan_block, &scan, divide_up(count, KEYS_PER_TASK));
    return scan;
}

uint64_t is_hash(const uint32_t *keys, size_t count) {
    return scan_keys(keys, count).hash;
}

bool is_check(const struct is *job, uint64_t input_hash) {
    struct scan output = scan_keys(job->sorted, job->count);
    ant_result_crc32("crc32", job->sorted, job->count * sizeof *job->sorted);
    return output.descents == 0 && output.hash == input_hash;
}
