/* Gauss-Seidel sweeps as a pipeline, as in the NAS benchmark LU: each thread has a band of columns,
 * and spins on `omp flush` until its left neighbour has finished the row. */
#include <omp.h>
#include <stdio.h>

enum { SIDE = 512, SWEEPS = 16, MAX_THREADS = 512 };

static double grid[SIDE + 2][SIDE + 2];
static struct { _Alignas(64) int rows; } finished[MAX_THREADS];

static void await_row(int thread, int row) {
    while (finished[thread].rows < row) {
#pragma omp flush
    }
#pragma omp flush
}

static void sweep(int me, int threads, int rows_before) {
    for (int y = 1; y <= SIDE; y++) {
        if (me > 0)
            await_row(me - 1, rows_before + y);
        for (int x = 1 + me * SIDE / threads; x <= (me + 1) * SIDE / threads; x++)
            grid[y][x] =
                0.1 + 0.25 * (grid[y - 1][x] + grid[y][x - 1] + grid[y][x + 1] + grid[y + 1][x]);
#pragma omp flush
        finished[me].rows = rows_before + y;
    }
}

int main(void) {
#pragma omp parallel
    for (int i = 0; i < SWEEPS; i++) {
        sweep(omp_get_thread_num(), omp_get_num_threads(), i * SIDE);
#pragma omp barrier
    }
    printf("%.9g\n", grid[SIDE / 2][SIDE / 2]);
}
