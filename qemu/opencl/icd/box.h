/* The part of a buffer, or of the program's memory, that a transfer touches: slices of rows. */
#ifndef OPENCL_ICD_BOX_H
#define OPENCL_ICD_BOX_H

#include "icd/icd.h"

struct box {
    uint64_t start, row_pitch, slice_pitch;
    uint64_t span; /* from its first byte to after its last */
    uint64_t row_bytes, rows, slices;
};

/* As the program gives it. */
struct rectangle {
    const size_t *origin, *region;
    size_t row_pitch, slice_pitch;
};

#define RANGE(offset, size)                                                                        \
    ((struct rectangle){(size_t[]){offset, 0, 0}, (size_t[]){size, 1, 1}, 0, 0})

/* Returns false if it is no box, or reaches past `limit`. */
bool box_of(struct rectangle given, uint64_t limit, struct box *box);

/* Checks that the call may use the buffer. The box is in the whole buffer. */
cl_int box_in_buffer(const struct enqueue *call, cl_mem buffer, struct rectangle given,
                     struct box *box);

static inline uint64_t box_row(const struct box *box, uint64_t index) {
    return box->start + index / box->rows * box->slice_pitch + index % box->rows * box->row_pitch;
}

static inline bool box_has_gaps(const struct box *box) {
    return box->span != box->row_bytes * box->rows * box->slices;
}

/* For two boxes of one shape. */
bool boxes_overlap(const struct box *one, const struct box *other);

#endif
