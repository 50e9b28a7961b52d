/* Finds the matches again, from a hash table of every place in the reference, and compares a digest
 * that does not depend on their order. */
#include "apps/rodinia/mummer/mummer.h"

#include <string.h>

#include "apps/helpers/share.h"

enum { MAX_HASHED = 31, TASKS = 128 };

struct checker {
    const struct mummer *job;
    uint32_t *heads, *links; /* chains of places in the reference, which end in 0 */
    uint64_t digests[TASKS];
};

/* The last bases that were read. */
struct window {
    uint64_t bases;
    size_t count, wanted, chains;
};

static struct window empty_window(const struct mummer *job) {
    return (struct window){.wanted = smaller((size_t)job->min_length, MAX_HASHED),
                           .chains = job->reference.size};
}

/* Returns whether the window is full. */
static bool slide(struct window *window, uint8_t code) {
    window->bases = window->bases * 4 + code % 4;
    window->count = code < MUMMER_OTHER ? window->count + 1 : 0;
    return window->count >= window->wanted;
}

static size_t chain_of(const struct window *window) {
    uint64_t bases = window->bases & ((UINT64_C(1) << 2 * window->wanted) - 1);
    return (size_t)((bases * 0x9e3779b97f4a7c15U >> 32) * window->chains >> 32);
}

static uint64_t digest_of(uint64_t query, uint64_t reference, uint64_t length) {
    return ant_random(ant_random(query, reference), length);
}

static bool agree(uint8_t a, uint8_t b) {
    return a == b && a < MUMMER_OTHER;
}

static void search(void *argument, size_t task) {
    struct checker *checker = argument;
    const struct mummer job = *checker->job;
    const uint8_t *queries = job.queries.codes;
    const uint8_t *reference = job.reference.codes;
    struct window window = empty_window(&job);
    struct range mine = share_of(job.queries.size, task, 1, TASKS);
    uint64_t digest = 0;

    for (size_t i = mine.first; i < smaller(mine.end + window.wanted - 1, job.queries.size); i++) {
        if (!slide(&window, queries[i]))
            continue;
        size_t q = i + 1 - window.wanted;
        for (size_t r = checker->heads[chain_of(&window)]; r; r = checker->links[r]) {
            if (agree(queries[q - 1], reference[r - 1]))
                continue;
            size_t length = 0;
            while (agree(queries[q + length], reference[r + length]))
                length++;
            if (length >= (size_t)job.min_length)
                digest += digest_of(q, r, length);
        }
    }
    checker->digests[task] = digest;
}

uint64_t mummer_check_bytes(size_t reference_size) {
    return 2 * sizeof(uint32_t) * (uint64_t)reference_size + sizeof(struct checker);
}

bool mummer_check(const struct mummer *job) {
    size_t size = job->reference.size;
    struct checker *checker = ant_app_alloc(1, sizeof *checker);
    checker->job = job;
    checker->heads = memset(ant_app_alloc(size, sizeof(uint32_t)), 0, size * sizeof(uint32_t));
    checker->links = ant_app_alloc(size, sizeof(uint32_t));

    struct window window = empty_window(job);
    for (size_t i = 0; i < size; i++)
        if (slide(&window, job->reference.codes[i])) {
            size_t place = i + 1 - window.wanted;
            uint32_t *head = &checker->heads[chain_of(&window)];
            checker->links[place] = *head;
            *head = (uint32_t)place;
        }
    ant_fork(ANT_ALL_CLUSTERS, search, checker, TASKS);

    size_t found = ant_atomic_load(job->found);
    uint64_t difference = 0;
    int64_t length_sum = 0;
    for (size_t task = 0; task < TASKS; task++)
        difference += checker->digests[task];
    for (const struct mummer_match *match = job->matches; match < job->matches + found; match++) {
        difference -= digest_of(match->query, match->reference, match->length);
        length_sum += match->length;
    }
    ant_result_integer("matches", (int64_t)found);
    ant_result_integer("length_sum", length_sum);
    return difference == 0;
}
