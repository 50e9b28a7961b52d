/* The wavefront. Each hart has a strip of rows, and goes along it a block at a time. It sends each
 * block's last row to the next hart, which is thus a block behind. If the strips do not cover the
 * matrix, another round follows, whose first hart reads the row above it from DRAM. */
#include "apps/rodinia/nw/kernel.h"
#include "apps/helpers/scratch.h"

enum {
    SIDE = 8, /* of a square, whose column stays in registers; a block is a column of squares */
    TILE = NW_PADDING, /* a strip is at most this high, and goes to DRAM in pieces this wide */
    SUPPLY = 256,      /* columns that the first hart fetches at a time */
    BLOCKS_AHEAD = 4,
};

/* What a hart needs to start on a block. */
struct edge {
    int32_t above[SIDE];
    uint8_t codes[SIDE];
};

/* The cells to the left of a square. */
struct margin {
    int32_t corner, left[SIDE];
};

struct strip {
    struct nw job;
    struct range rows;
    ant_mailbox_t *in, *out; /* NULL for the round's first and last */
    struct margin margins[TILE / SIDE];
    uint8_t worth[NW_CODES][TILE]; /* of a pair, by the column's letter and the row */
    uint8_t tiles[2][TILE][TILE];
    uint8_t letters[SUPPLY], row_above[SUPPLY];
};

static ANT_PER_HART ant_mailbox_t *inbox;

/* A cell fits in 32 bits, but as a long it needs no sign extension. */
static inline long best_of(long a, long b) {
    return a > b ? a : b;
}

static __attribute__((noinline)) void fill_square(struct strip *strip, struct edge *edge,
                                                  size_t row, uint8_t *bytes) {
    struct margin *margin = &strip->margins[row / SIDE];
    long corner = margin->corner;
    long left[SIDE];
#pragma GCC unroll 8
    for (size_t i = 0; i < SIDE; i++)
        left[i] = margin->left[i];

#pragma GCC unroll 8
    for (size_t j = 0; j < SIDE; j++) {
        const uint8_t *worth = &strip->worth[edge->codes[j]][row];
        long diagonal = corner;
        long cell = corner = edge->above[j];
#pragma GCC unroll 8
        for (size_t i = 0; i < SIDE; i++) {
            cell = best_of(best_of(diagonal + worth[i], left[i]), cell);
            diagonal = left[i];
            left[i] = cell;
            bytes[i * TILE + j] = (uint8_t)cell;
        }
        edge->above[j] = (int32_t)cell;
    }

    margin->corner = (int32_t)corner;
#pragma GCC unroll 8
    for (size_t i = 0; i < SIDE; i++)
        margin->left[i] = (int32_t)left[i];
}

/* A pair that is worth less than nothing never wins, so it may as well be worth nothing. */
static void start_strip(struct strip *strip) {
    size_t height = extent_of(strip->rows);
    int32_t bonus = 2 * (int32_t)strip->job.penalty;
    ant_dma_copy(strip->letters, strip->job.first + strip->rows.first, height);
    for (size_t i = 0; i < round_up(height, SIDE); i++) {
        const int8_t *similarity = nw_blosum62[i < height ? nw_codes[strip->letters[i]] : 0];
        for (size_t code = 0; code < NW_CODES; code++)
            strip->worth[code][i] = (uint8_t)best_of(similarity[code] + bonus, 0);
    }
    __builtin_memset(strip->margins, 0, sizeof strip->margins);
}

static void edge_from_dram(struct strip *strip, struct edge *edge, size_t column) {
    const struct nw *job = &strip->job;
    size_t top = strip->rows.first;
    size_t count = smaller(SUPPLY, (size_t)job->cols - column);
    size_t at = column % SUPPLY;
    if (!at) {
        ant_dma_copy(strip->letters, job->second + column, count);
        if (top)
            ant_dma_copy(strip->row_above, job->matrix + (top - 1) * nw_stride(job) + column,
                         count);
    }
    *edge = (struct edge){0};
    int32_t cell = strip->margins[0].corner;
    for (size_t j = 0; j < smaller(count, SIDE); j++) {
        if (top)
            edge->above[j] = cell += (uint8_t)(strip->row_above[at + j] - cell);
        edge->codes[j] = nw_codes[strip->letters[at + j]];
    }
}

static void fill_strip(struct strip *strip) {
    size_t height = extent_of(strip->rows);
    size_t stride = nw_stride(&strip->job);
    size_t cols = (size_t)strip->job.cols;
    uint8_t *to = strip->job.matrix + strip->rows.first * stride;
    ant_dma_t dma = {0};

    start_strip(strip);
    for (size_t first = 0; first < cols; first += TILE) {
        uint8_t(*tile)[TILE] = strip->tiles[first / TILE % 2];
        for (size_t j = 0; j < smaller(TILE, cols - first); j += SIDE) {
            struct edge edge;
            if (strip->in)
                ant_mailbox_receive(strip->in, &edge, sizeof edge);
            else
                edge_from_dram(strip, &edge, first + j);
            for (size_t i = 0; i < height; i += SIDE)
                fill_square(strip, &edge, i, (uint8_t *)tile + i * TILE + j);
            if (strip->out)
                ant_mailbox_send(strip->out, &edge, sizeof edge);
        }
        ant_dma_wait(&dma);
        ant_dma_start_strided(&dma, to + first, stride, tile, TILE, TILE, height);
    }
    ant_dma_wait(&dma);
}

static void fill_on_hart(void *job) {
    unsigned hart = ant_hart();
    size_t harts = ant_harts();

    ant_mailbox_t *in = ant_mailbox_create(ant_cluster(), BLOCKS_AHEAD);
    if (!in)
        ant_app_refuse("too little scratch for a mailbox; raise SCRATCH");
    ant_hart_variable(inbox) = in;
    ant_barrier(); /* a mailbox must be in scratch, so all come before the strips */

    struct strip *strip = scratch_or_dram(sizeof *strip);
    strip->in = hart ? in : NULL;
    ant_dma_copy(&strip->job, job, sizeof strip->job);

    size_t rows = (size_t)strip->job.rows;
    size_t rounds = divide_up(rows, harts * TILE);
    size_t height = round_up(divide_up(rows, harts * rounds), SIDE);
    for (size_t top = 0; top < rows; top += harts * height) {
        size_t first = top + hart * height;
        strip->rows = (struct range){first, smaller(first + height, rows)};
        bool is_last = hart + 1 == harts || strip->rows.end == rows;
        strip->out = is_last ? NULL : ant_hart_variable_in(inbox, hart + 1);
        if (first < rows)
            fill_strip(strip);
        ant_barrier();
    }
    ant_mailbox_destroy(in);
    ant_free(strip);
}

void nw_fill(const struct nw *job) {
    ant_on_all(fill_on_hart, (void *)job);
}
