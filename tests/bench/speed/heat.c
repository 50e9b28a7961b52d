/* Floating point over grids in DRAM: heat spreads over a plate, and each step sums its squares. */
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 1000, STEPS = 16 };

typedef double row_t[SIDE];

static double step(row_t *to, row_t *from) {
    double energy = 0;
#pragma omp parallel for reduction(+ : energy)
    for (int y = 1; y < SIDE - 1; y++) {
        for (int x = 1; x < SIDE - 1; x++) {
            double around = from[y][x - 1] + from[y][x + 1] + from[y - 1][x] + from[y + 1][x];
            to[y][x] = 0.6 * from[y][x] + 0.1 * around;
            energy += to[y][x] * to[y][x];
        }
    }
    return energy;
}

int main(void) {
    row_t *plates[] = {calloc(SIDE, sizeof(row_t)), calloc(SIDE, sizeof(row_t))};
#pragma omp parallel for
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            plates[0][y][x] = plates[1][y][x] = (x * 13 + y * 29) % 97;
    double energy = 0;
    for (int i = 0; i < STEPS; i++)
        energy = step(plates[!(i % 2)], plates[i % 2]);
    printf("%.6g\n", energy);
    free(plates[0]);
    free(plates[1]);
}
