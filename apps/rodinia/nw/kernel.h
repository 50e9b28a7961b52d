/* What the fill and the trace-back share: the scores, and the matrix's layout. */
#ifndef APPS_RODINIA_NW_KERNEL_H
#define APPS_RODINIA_NW_KERNEL_H

#include "apps/helpers/share.h"
#include "apps/rodinia/nw/nw.h"

enum { NW_CODES = 24 };

/* A letter that the table lacks has the code of X. */
extern const uint8_t nw_codes[256];
extern const int8_t nw_blosum62[NW_CODES][NW_CODES];

static inline int nw_similarity(uint8_t a, uint8_t b) {
    return nw_blosum62[nw_codes[a]][nw_codes[b]];
}

static inline size_t nw_stride(const struct nw *job) {
    return round_up((size_t)job->cols, NW_PADDING);
}

#endif
