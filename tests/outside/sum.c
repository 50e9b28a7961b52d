#include "sum.h"

#include <math.h>
#include <omp.h>

double sum_roots(const double *numbers, int count, int *threads) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < count; i++) {
        sum += sqrt(numbers[i]);
        if (i == 0)
            *threads = omp_get_num_threads();
    }
    return sum;
}
