/* A step swaps nothing in the finished columns of L and rows of U, which may have left scratch.
 * At the end each is fetched once, and gets all the swaps that it missed. */
#include "apps/cap/lu/kernel.h"

static void replay_swaps(const struct lu_part *part, size_t k, enum lu_axis axis, double *line) {
    for (size_t later = k + 1; later < part->job.n; later++)
        lu_swap(&line[later], &line[part->swaps[later].at[axis]]);
}

static void reorder_step(const struct lu_part *part, size_t k, double *line) {
    size_t n = part->job.n;
    size_t count = n - k - 1;
    double *pivot = part->job.factors + k * n + k;
    size_t cell = sizeof *line;

    ant_dma_copy(line + k + 1, pivot + 1, count * cell);
    replay_swaps(part, k, LU_COLUMN, line);
    ant_dma_copy(pivot + 1, line + k + 1, count * cell);

    ant_dma_copy_strided(line + k + 1, cell, pivot + n, n * cell, cell, count);
    replay_swaps(part, k, LU_ROW, line);
    ant_dma_copy_strided(pivot + n, n * cell, line + k + 1, cell, cell, count);
}

/* The buffers and the resident rows are done with. As many harts work as have room there. */
void lu_reorder(const struct lu_part *part, size_t hart) {
    size_t n = part->job.n;
    size_t room = LU_BUFFERS * part->harts * part->buffer_cells + part->capacity;
    size_t workers = smaller(part->harts, room / n);
    if (hart >= workers)
        return;
    for (size_t own = hart; lu_matrix_row(part, own) + 1 < n; own += workers)
        reorder_step(part, lu_matrix_row(part, own), part->buffers + hart * n);
}
