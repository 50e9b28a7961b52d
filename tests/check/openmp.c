/* Faults of OpenMP programs. */
#include <omp.h>

#include "corpus.h"

enum { N = 200 };

static volatile long shared, a[N + 1], b[N + 1];

PROGRAM(carried_dependence) {
#pragma omp parallel for
    for (int i = 0; i < N; i++)
        a[i] = (faulty ? a : b)[i + 1]; /* race: carried_dependence */
}

PROGRAM(no_reduction) {
    volatile long sum = 0;
    long part = 0;
#pragma omp parallel for reduction(+ : part) schedule(dynamic)
    for (int i = 0; i < N; i++) {
        part += i;
        if (faulty)
            sum += i; /* race: no_reduction */
    }
    USE(part);
}

PROGRAM(nowait) {
#pragma omp parallel
    {
#pragma omp for nowait
        for (int i = 0; i < N; i++)
            a[i] = i;
        if (!faulty) {
#pragma omp barrier
        }
#pragma omp single
        USE(a[0] + a[N - 1]); /* race: nowait */
    }
}

/* NOLINTBEGIN(bugprone-branch-clone): the branches differ in their directives */
PROGRAM(master_has_no_barrier) {
#pragma omp parallel
    {
        if (faulty) {
#pragma omp master
            shared = 1; /* race: master_has_no_barrier */
        } else {
#pragma omp single
            shared = 1;
        }
        USE(shared);
    }
}

PROGRAM(two_critical_names) {
#pragma omp parallel
    if (faulty && omp_get_thread_num() == 1) {
#pragma omp critical(other)
        shared++; /* race: two_critical_names */
    } else {
#pragma omp critical
        shared++;
    }
}
/* NOLINTEND(bugprone-branch-clone) */

PROGRAM(outside_ordered) {
#pragma omp parallel for ordered schedule(static, 1)
    for (int i = 0; i < 32; i++) {
#pragma omp ordered
        a[0]++;
        if (faulty)
            shared++; /* race: outside_ordered */
    }
}

PROGRAM(two_sections) {
#pragma omp parallel sections
    {
#pragma omp section
        shared = 1; /* race: two_sections */
#pragma omp section
        *(faulty ? &shared : a) = 2;
    }
}

/* One thread runs both tasks. */
PROGRAM(sibling_tasks) {
#pragma omp parallel num_threads(1)
    for (int i = 0; i < 2; i++) {
#pragma omp task
        a[faulty ? 0 : i] = i; /* race: sibling_tasks */
    }
}

static long fib(int n) {
    volatile long left = 0;
    if (n < 2)
        return n;
#pragma omp task shared(left)
    left = fib(n - 1);
    long right = fib(n - 2);
    if (faulty)
        USE(left); /* race: result_before_taskwait */
#pragma omp taskwait
    return left + right;
}

PROGRAM(result_before_taskwait) {
#pragma omp parallel
#pragma omp single
    USE(fib(12));
}

PROGRAM(taskwait_misses_grandchildren) {
#pragma omp parallel
#pragma omp single
    {
#pragma omp taskgroup
        {
#pragma omp task
#pragma omp task
            shared = 1;
#pragma omp taskwait
            if (faulty)
                USE(shared); /* race: taskwait_misses_grandchildren */
        }
        USE(shared);
    }
}

PROGRAM(writer_declared_as_reader) {
#pragma omp parallel
#pragma omp single
    {
#pragma omp task depend(out : a[0])
        a[0] = 1;
#pragma omp task depend(in : a[0])
        USE(a[0]);
#pragma omp task depend(in : a[0])
        if (faulty)
            a[0] = 2; /* race: writer_declared_as_reader */
#pragma omp task depend(inout : a[0])
        a[0] = 3;
    }
}

PROGRAM(task_that_may_be_deferred) {
#pragma omp parallel
#pragma omp single
    {
#pragma omp task if (faulty)
        shared = 1;
        shared = 2; /* race: task_that_may_be_deferred */
    }
}

PROGRAM(taskloop_overlaps) {
#pragma omp parallel
#pragma omp single
#pragma omp taskloop grainsize(10)
    for (int i = 0; i < N; i++)
        a[faulty ? i / 20 : i] = i; /* race: taskloop_overlaps */
}

PROGRAM(lock_for_each_thread) {
    omp_lock_t common;
    omp_init_lock(&common);
#pragma omp parallel
    {
        omp_lock_t own;
        omp_init_lock(&own);
        omp_set_lock(faulty ? &own : &common);
        shared++; /* race: lock_for_each_thread */
        omp_unset_lock(faulty ? &own : &common);
    }
}

PROGRAM(single_in_nested_regions) {
    omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2)
    {
        int outer = omp_get_thread_num();
#pragma omp parallel num_threads(2)
#pragma omp single
        a[faulty ? 0 : outer]++; /* race: single_in_nested_regions */
    }
}
