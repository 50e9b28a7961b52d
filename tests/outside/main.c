/* Usage: main FILE. It ends with the count of the file's numbers as its status. */
#include <stdio.h>
#include <time.h>

#include "sum.h"

static double numbers[50000000];

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    struct timespec now;
    int count = 0, threads = 0;
    if (!file || clock_gettime(CLOCK_MONOTONIC, &now))
        return 100;
    while (fscanf(file, "%lf", &numbers[count]) == 1)
        count++;
    double sum = sum_roots(numbers, count, &threads);
    printf("%g on %d threads\n", sum, threads);
    return count;
}
