/* Needleman and Wunsch's global alignment, with BLOSUM62 and a fixed penalty for each gap.
 *
 * Cell (i, j) is the best score of the first i letters of one sequence against the first j of the
 * other, plus (i + j) penalties. So raised, row 0 and column 0 are 0, a gap is free, a pair is
 * worth two penalties more, and a cell exceeds its neighbours to the left and above by 0 to 255.
 * The lowest byte of each cell therefore tells the whole matrix. */
#ifndef APPS_RODINIA_NW_NW_H
#define APPS_RODINIA_NW_NW_H

#include <antler/app.h>

#define NW_MAX_LETTERS (1 << 20)
#define NW_MAX_PENALTY 100
#define NW_GAP '-'

enum { NW_PADDING = 32 };

/* A column of the alignment. */
struct nw_pair {
    uint8_t first, second;
};

struct nw {
    int64_t rows, cols, penalty, seed;
    uint8_t *first, *second; /* capital letters; in DRAM, like the arrays below */
    uint8_t *matrix;         /* from cell (1, 1); both sides are rounded up to NW_PADDING */
    struct nw_pair *pairs;   /* room for rows + cols */
    size_t start;            /* of the alignment, which reaches to the end of that room */
    int64_t score;
};

void nw_fill(const struct nw *job);
void nw_trace(struct nw *job);
bool nw_check(const struct nw *job);

#endif
