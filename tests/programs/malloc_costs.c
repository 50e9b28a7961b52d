/* Prints the cycles that all harts take for PAIRS of malloc() and free(), once they are warm. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { PAIRS = 16384 };

int main(void) {
    double start = 0;
    for (int pairs = PAIRS / 64; pairs <= PAIRS; pairs *= 64) {
        start = omp_get_wtime();
#pragma omp parallel for
        for (int i = 0; i < pairs; i++) {
            void *volatile block = malloc(64);
            free(block);
        }
    }
    printf("%.0f\n", (omp_get_wtime() - start) / omp_get_wtick());
}
