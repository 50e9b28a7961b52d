/* The trace-back, from the last cell to the first. Each step depends on the one before, so one hart
 * takes them all, and fetches only the windows of the matrix that the path crosses. */
#include "apps/helpers/scratch.h"
#include "apps/rodinia/nw/kernel.h"

enum { WINDOW = 31, UP = WINDOW + 1 };

/* Row 0 and column 0 of a window serve only as neighbours. */
struct window {
    uint8_t cells[UP * UP];
    uint8_t first[WINDOW], second[WINDOW];
    struct nw_pair pairs[2 * WINDOW];
};

/* Fetches the window from cell (top, left) to cell (top + rows, left + cols). */
static void fetch(struct window *window, const struct nw *job, size_t top, size_t left, size_t rows,
                  size_t cols) {
    ant_dma_t cells = {0};
    ant_dma_t first;
    size_t stride = nw_stride(job);
    size_t i = !top; /* the matrix's own row 0 and column 0 are not stored */
    size_t j = !left;
    if (i || j)
        __builtin_memset(window->cells, 0, sizeof window->cells);
    if (rows && cols)
        ant_dma_start_strided(&cells, &window->cells[i * UP + j], UP,
                              job->matrix + (top + i - 1) * stride + left + j - 1, stride,
                              cols + 1 - j, rows + 1 - i);
    ant_dma_start(&first, window->first, job->first + top, rows);
    ant_dma_copy(window->second, job->second + left, cols);
    ant_dma_wait(&first);
    ant_dma_wait(&cells);
}

void nw_trace(struct nw *job) {
    struct window *window = scratch_or_dram(sizeof *window);
    struct nw_pair *end = window->pairs + 2 * WINDOW;
    size_t row = (size_t)job->rows;
    size_t column = (size_t)job->cols;
    int bonus = 2 * (int)job->penalty;
    int32_t raised = 0;

    job->start = row + column;
    while (row || column) {
        size_t i = smaller(row, WINDOW);
        size_t j = smaller(column, WINDOW);
        size_t top = row - i;
        size_t left = column - j;
        struct nw_pair *pair = end;
        fetch(window, job, top, left, i, j);

        for (const uint8_t *cell = &window->cells[i * UP + j]; i && j;) {
            uint8_t first = window->first[i - 1];
            uint8_t second = window->second[j - 1];
            int worth = nw_similarity(first, second) + bonus;
            if (__builtin_expect((uint8_t)(*cell - cell[-UP - 1]) == worth, 1)) {
                *--pair = (struct nw_pair){first, second};
                raised += worth;
                cell -= UP + 1, i--, j--;
            } else if (*cell == cell[-UP]) {
                *--pair = (struct nw_pair){first, NW_GAP};
                cell -= UP, i--;
            } else {
                *--pair = (struct nw_pair){NW_GAP, second};
                cell--, j--;
            }
        }
        while (i && !left)
            *--pair = (struct nw_pair){window->first[--i], NW_GAP};
        while (j && !top)
            *--pair = (struct nw_pair){NW_GAP, window->second[--j]};

        row = top + i;
        column = left + j;
        job->start -= (size_t)(end - pair);
        ant_dma_copy(job->pairs + job->start, pair, (size_t)(end - pair) * sizeof *pair);
    }
    job->score = raised - job->penalty * (job->rows + job->cols);
    ant_free(window);
}
