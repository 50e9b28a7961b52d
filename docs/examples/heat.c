/* Heat spreads over a square plate from its hot edge, by Jacobi's method, with OpenMP.
 *
 * Usage: heat [SIDE [STEPS]] */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Returns how much the plate has changed. */
static double step(long n, const double *old, double *next) {
    double change = 0;
#pragma omp parallel for reduction(+ : change)
    for (long y = 1; y < n - 1; y++)
        for (long i = y * n + 1; i < y * n + n - 1; i++) {
            next[i] = (old[i - n] + old[i - 1] + old[i + 1] + old[i + n]) * 0.25;
            change += fabs(next[i] - old[i]);
        }
    return change;
}

int main(int argc, char **argv) {
    long n = argc > 1 ? strtol(argv[1], NULL, 10) : 258;
    long steps = argc > 2 ? strtol(argv[2], NULL, 10) : 4;
    double *plates = n > 2 ? calloc(2 * n * n, sizeof(double)) : NULL;
    if (!plates) {
        fprintf(stderr, "heat: cannot make a plate with a side of %ld\n", n);
        return 1;
    }
    double *plate[2] = {plates, plates + n * n};
    for (long x = 0; x < n; x++)
        plate[0][x] = plate[1][x] = 100;

    double change = 0;
    for (long i = 0; i < steps; i++)
        change = step(n, plate[i % 2], plate[1 - i % 2]);
    printf("the last step changed the plate by %.3f\n", change);
    free(plates);
    return 0;
}
