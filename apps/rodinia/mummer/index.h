/* A sparse suffix array of a page of the reference, in a cluster's scratch.
 *
 * It has every `step`th suffix, a sample. A sample's key is its first `depth` bases, and a match of
 * depth + step - 1 bases holds a whole key. The samples are sorted by the first `bits` bits of
 * their keys, so a table takes the place of a binary search. */
#ifndef APPS_RODINIA_MUMMER_INDEX_H
#define APPS_RODINIA_MUMMER_INDEX_H

#include "apps/helpers/share.h"
#include "apps/rodinia/mummer/mummer.h"

struct mummer_index {
    const uint8_t *reference;
    size_t depth, step;
    size_t samples, page; /* in the whole reference, and in a page */
    unsigned bits;

    uint32_t *keys;     /* by sample, counted from the page's first */
    uint32_t *suffixes; /* the samples in order, without those whose keys have other letters */
    uint32_t *starts;   /* where each value of the first bits starts among them, and their end */
    uint32_t *spare, *counts;
};

/* For one hart of the cluster. A page is as large as scratch allows. */
void mummer_index_open(struct mummer_index *index, const struct mummer *job);
void mummer_index_close(struct mummer_index *index);

/* For all its harts, with a barrier before they change the index and another after. */
void mummer_index_build(const struct mummer_index *index, size_t first_sample);

static inline unsigned mummer_index_shift(const struct mummer_index *index) {
    return 2 * (unsigned)index->depth - index->bits;
}

#endif
