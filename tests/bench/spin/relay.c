/* A token goes round the threads, each of which spins until it comes. The work is the same on any
 * number of threads. */
#include <omp.h>
#include <stdio.h>

enum { LEGS = 640, WORK = 20000 };

static volatile int leg;

int main(void) {
#pragma omp parallel
    for (int mine = omp_get_thread_num(); mine < LEGS; mine += omp_get_num_threads()) {
        while (leg != mine) {
#pragma omp flush
        }
        for (volatile int i = 0; i < WORK; i++)
            continue;
        leg = mine + 1;
    }
    printf("%d\n", leg);
}
