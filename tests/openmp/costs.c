/* What OpenMP's constructs cost. For each pair of arguments, a work and its size, this prints the
 * work, how often it was done, and the clock's ticks: which on Antler are cycles. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEEP(value) __asm__ volatile("" : : "r"(value))

static long fib(long n) {
    long a;
    long b;
    if (n < 2)
        return n;
#pragma omp task shared(a)
    a = fib(n - 1);
#pragma omp task shared(b)
    b = fib(n - 2);
#pragma omp taskwait
    return a + b;
}

/* Each of these returns how often it did its work. */
static long fib_task(long n) {
    long result = 0;
#pragma omp parallel num_threads(1)
    result = fib(n);
    long next = 1;
    long value = 0;
    for (long i = 0; i < n; i++) {
        next += value;
        value = next - value;
    }
    if (result != value)
        abort();
    return 2 * (next - 1);
}

static long deferred_task(long count) {
#pragma omp parallel num_threads(1)
    for (long i = 0; i < count; i++) {
#pragma omp task
        KEEP(i);
#pragma omp taskwait
    }
    return count;
}

static long lone_region(long count) {
    for (long i = 0; i < count; i++) {
#pragma omp parallel num_threads(1)
        KEEP(0);
    }
    return count;
}

static long dynamic_iteration(long count) {
#pragma omp parallel for schedule(dynamic, 1) num_threads(2)
    for (long i = 0; i < count; i++)
        KEEP(i);
    return count;
}

static long region(long count) {
    for (long i = 0; i < count; i++) {
#pragma omp parallel
        KEEP(0);
    }
    return count;
}

static long barrier(long count) {
#pragma omp parallel
    for (long i = 0; i < count; i++) {
#pragma omp barrier
    }
    return count;
}

static long reduction_of_one(long count) {
    double sum = 0;
    for (long i = 0; i < count; i++) {
#pragma omp parallel reduction(+ : sum)
        sum = 1;
    }
    if (sum != (double)count * omp_get_max_threads())
        abort();
    return count;
}

static long reduction(long count) {
    double sum = 0;
    double squares = 0;
    for (long i = 0; i < count; i++) {
#pragma omp parallel reduction(+ : sum, squares)
        sum = squares = 1;
    }
    if (sum + squares != 2.0 * (double)count * omp_get_max_threads())
        abort();
    return count;
}

static const struct {
    const char *name;
    long (*run)(long size);
} works[] = {
    {"fib_task", fib_task},       {"deferred_task", deferred_task},
    {"lone_region", lone_region}, {"dynamic_iteration", dynamic_iteration},
    {"region", region},           {"barrier", barrier},
    {"reduction", reduction},     {"reduction_of_one", reduction_of_one},
};

int main(int argc, char **argv) {
    for (int at = 1; at + 1 < argc; at += 2) {
        for (size_t i = 0; i < sizeof works / sizeof *works; i++) {
            if (strcmp(argv[at], works[i].name) != 0)
                continue;
            works[i].run(2); /* starts the threads */
            double start = omp_get_wtime();
            long count = works[i].run(strtol(argv[at + 1], NULL, 10));
            double ticks = (omp_get_wtime() - start) / omp_get_wtick();
            printf("%s %ld %.0f\n", argv[at], count, ticks);
        }
    }
}
