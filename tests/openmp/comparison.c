/* The same work for any OpenMP and C library. It prints each one's name, and its nanoseconds. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define KEEP(value) __asm__ volatile("" : : "r"(value) : "memory")

enum { CYCLES_A_TURN = 3 }; /* of work()'s loop, on the default chip */

static void work(long cycles) {
    for (long turns = cycles / CYCLES_A_TURN; turns; turns--)
        KEEP(turns);
}

/* Each does its work `count` times on every thread. */
static void loop(long count, long grain) {
    for (long i = 0; i < count; i++) {
#pragma omp parallel for
        for (int each = 0; each < omp_get_max_threads(); each++)
            work(grain);
    }
}

static void region(long count, long unused) {
    for (long i = 0; i < count; i++) {
#pragma omp parallel
        KEEP(unused);
    }
}

static void barrier(long count, long unused) {
#pragma omp parallel
    for (long i = 0; i < count; i++) {
        KEEP(unused);
#pragma omp barrier
    }
}

static void task(long count, long unused) {
#pragma omp parallel
    for (long i = 0; i < count; i++) {
#pragma omp task
        KEEP(unused);
#pragma omp taskwait
    }
}

static void lock(long count, long unused) {
    static omp_lock_t shared;
    omp_init_lock(&shared);
#pragma omp parallel
    for (long i = 0; i < count; i++) {
        omp_set_lock(&shared);
        KEEP(unused);
        omp_unset_lock(&shared);
    }
    omp_destroy_lock(&shared);
}

static void allocate(long count, long size) {
#pragma omp parallel
    for (long i = 0; i < count; i++) {
        void *block = malloc((size_t)size);
        KEEP(block);
        free(block);
    }
}

static const struct {
    const char *name;
    void (*run)(long count, long argument);
    long count, argument;
    int is_shared_out; /* the time is for one thread's turn, and not for all of theirs */
} works[] = {
    {"region", region, 20, 0, 0}, {"barrier", barrier, 50, 0, 0},    {"task", task, 10, 0, 1},
    {"lock", lock, 10, 0, 1},     {"malloc", allocate, 4000, 64, 0}, {"100", loop, 20, 100, 0},
    {"1000", loop, 20, 1000, 0},  {"10000", loop, 10, 10000, 0},     {"100000", loop, 5, 100000, 0},
};

int main(void) {
    for (size_t i = 0; i < sizeof works / sizeof *works; i++) {
        works[i].run(2, works[i].argument); /* starts the threads, and fills their caches */
        double start = omp_get_wtime();
        works[i].run(works[i].count, works[i].argument);
        double times =
            (double)works[i].count * (works[i].is_shared_out ? omp_get_max_threads() : 1);
        printf("%s %f\n", works[i].name, (omp_get_wtime() - start) * 1e9 / times);
    }
}
