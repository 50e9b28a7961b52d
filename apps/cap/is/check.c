/* The output is right if it ascends and holds the input's keys, each as often.
 *
 * The hash is the sum of a 64-bit mix of each key. The mix is one to one, so a single wrong key
 * always changes the sum. */
#include "apps/cap/is/is.h"

#include "apps/helpers/share.h"

enum { KEYS_A_TASK = 16384 };

struct survey {
    const uint32_t *keys;
    size_t count;
    ant_lock_t lock;
    uint64_t hash;
    size_t descents;
};

static void survey_block(void *argument, size_t task) {
    struct survey *survey = argument;
    const uint32_t *keys = survey->keys;
    size_t first = task * KEYS_A_TASK;
    size_t end = smaller(first + KEYS_A_TASK, survey->count);
    uint32_t before = first ? keys[first - 1] : 0;
    uint64_t hash = 0;
    size_t descents = 0;
#pragma GCC unroll 4
    for (size_t i = first; i < end; i++) {
        hash += ant_random(0, keys[i]);
        descents += keys[i] < before;
        before = keys[i];
    }
    ant_lock(&survey->lock);
    survey->hash += hash;
    survey->descents += descents;
    ant_unlock(&survey->lock);
}

static struct survey survey_of(const uint32_t *keys, size_t count) {
    struct survey survey = {.keys = keys, .count = count};
    ant_fork(ANT_ALL_CLUSTERS, survey_block, &survey, divide_up(count, KEYS_A_TASK));
    return survey;
}

uint64_t is_hash(const uint32_t *keys, size_t count) {
    return survey_of(keys, count).hash;
}

bool is_check(const struct is *job, uint64_t input_hash) {
    struct survey output = survey_of(job->sorted, job->count);
    ant_result_crc32("crc32", job->sorted, job->count * sizeof *job->sorted);
    return output.descents == 0 && output.hash == input_hash;
}
