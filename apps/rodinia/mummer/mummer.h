/* All maximal exact matches of at least `min_length` bases, between queries and a reference. */
#ifndef APPS_RODINIA_MUMMER_MUMMER_H
#define APPS_RODINIA_MUMMER_MUMMER_H

#include <antler/app.h>

#define MUMMER_MAX_LETTERS (1 << 30)

/* A, C, G and T are 0 to 3. This, or any greater code, matches nothing. */
enum { MUMMER_OTHER = 4 };

/* Sequences end to end, with MUMMER_OTHER before and after each. */
struct mummer_text {
    uint8_t *codes;
    size_t size;
};

/* The places count from the start of either text. */
struct mummer_match {
    uint32_t query, reference, length;
};

/* The arrays are in DRAM. */
struct mummer {
    int64_t min_length, max_matches;
    struct mummer_text reference, queries;
    struct mummer_match *matches; /* in no order */
    ant_atomic_t *found;
};

void mummer_run(struct mummer *job);

uint64_t mummer_check_bytes(size_t reference_size);
bool mummer_check(const struct mummer *job);

#endif
