/* Cancellation, with and without OMP_CANCELLATION. */
#include "conformance.h"

static void of_a_region(void) {
    int passed = 0;
#pragma omp parallel num_threads(5)
    {
        if (omp_get_thread_num() == 3) {
#pragma omp cancel parallel
        }
#pragma omp single nowait
        dawdle(1);
#pragma omp for schedule(dynamic)
        for (int i = 0; i < 10; i++)
            dawdle(i);
#pragma omp atomic
        passed++;
    }
    SHOW(passed);

    /* The same team again, as if nothing had happened. */
#pragma omp parallel num_threads(5)
    {
#pragma omp single
        passed += 1000;
#pragma omp for schedule(dynamic) reduction(+ : passed)
        for (int i = 0; i < 10; i++)
            passed += i;
    }
    SHOW(passed);
}

static void of_a_loop(void) {
    int finished = 0;
#pragma omp parallel num_threads(3)
    for (int round = 0; round < 2; round++) {
#pragma omp for schedule(static, 1)
        for (int i = 0; i < 3; i++) {
#pragma omp cancel for if (round == 0 && i == 1)
            while (round == 0 && omp_get_cancellation()) {
#pragma omp cancellation point for
            }
#pragma omp atomic
            finished++;
        }
    }
    SHOW(finished);
}

static void of_a_taskgroup(void) {
    int ran = 0;
#pragma omp parallel
#pragma omp single
    {
#pragma omp taskgroup
        {
#pragma omp task
            {
#pragma omp cancel taskgroup
            }
#pragma omp taskwait
#pragma omp task
            ran += 1;
        }
#pragma omp task
        ran += 10;
    }
    SHOW(ran);
}

void cancellation(void) {
    SHOW(omp_get_cancellation());
    of_a_region();
    of_a_loop();
    of_a_taskgroup();
}
