/* Parallel regions, their control variables, and synchronisation. */
#include "conformance.h"

static void sizes(void) {
    for (int size = 1; size <= 70; size += 23) {
        int sum = 0;
        int active = 0;
#pragma omp parallel num_threads(size) reduction(+ : sum, active)
        {
            sum = omp_get_thread_num() + 1000 * omp_get_num_threads();
            active = omp_in_parallel();
        }
        SHOW(sum);
        SHOW(active);
    }
    int threads = 0;
#pragma omp parallel reduction(+ : threads)
    threads++;
    SHOW(threads == omp_get_max_threads());
#pragma omp parallel if (threads < 0)
    SHOW(omp_get_level() * 100 + omp_get_active_level() * 10 + omp_get_num_threads());
}

static void persistence(void) {
    int wrong = 0;
    mine = 11;
#pragma omp parallel copyin(mine)
    mine += omp_get_thread_num();
#pragma omp parallel reduction(+ : wrong)
    wrong = mine != 11 + omp_get_thread_num();
    SHOW(wrong);
}

static void nesting(void) {
    int seen[3][4][2] = {0};
    unsigned digest = 0;
    omp_set_max_active_levels(2);
    for (int round = 0; round < 2; round++) {
#pragma omp parallel num_threads(2 + round) proc_bind(spread)
        {
            omp_set_num_threads(2 + omp_get_thread_num());
#pragma omp parallel proc_bind(close)
#pragma omp parallel num_threads(2)
            seen[omp_get_ancestor_thread_num(1)][omp_get_ancestor_thread_num(2)]
                [omp_get_thread_num()] +=
                100 * omp_get_team_size(2) + 10 * omp_get_level() + omp_get_active_level();
        }
    }
    omp_set_max_active_levels(1);
    for (int i = 0; i < 24; i++)
        digest = then(digest, seen[i / 8][i / 2 % 4][i % 2]);
    SHOW(digest);
    SHOW(omp_get_team_size(1));
}

static void barriers(void) {
    static int stamps[512];
    int wrong = 0;
#pragma omp parallel reduction(+ : wrong)
    for (int round = 1; round <= 5; round++) {
        dawdle(omp_get_thread_num() + round);
        stamps[omp_get_thread_num()] = round;
#pragma omp barrier
        for (int i = 0; i < omp_get_num_threads(); i++)
            wrong += stamps[i] != round;
#pragma omp barrier
    }
    SHOW(wrong);
}

static void singles_and_sections(void) {
    int counts[24] = {0};
    int wrong = 0;
    int last = 0;
#pragma omp parallel reduction(+ : wrong)
    {
        int copy = 0;
        for (int i = 0; i < 20; i++) {
#pragma omp single nowait
            counts[i]++;
        }
#pragma omp single copyprivate(copy)
        copy = 42;
        wrong = copy != 42;
#pragma omp sections lastprivate(conditional : last)
        {
            last = ++counts[20];
#pragma omp section
            counts[21]++;
        }
    }
#pragma omp parallel sections
    {
        counts[22]++;
#pragma omp section
        counts[23]++;
    }
    for (int i = 0; i < 24; i++)
        wrong += counts[i] != 1;
    SHOW(wrong);
    SHOW(last);
}

static void bump(int *count, long seed) {
    int before = *(volatile int *)count;
    dawdle(seed % 3);
    *count = before + 1;
}

static void exclusion(void) {
    int counts[4] = {0};
    long double wide = 0;
    short narrow = 0;
    omp_lock_t lock;
    omp_nest_lock_t nest;
    omp_init_lock(&lock);
    omp_init_nest_lock(&nest);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) {
#pragma omp critical
        bump(&counts[0], i);
#pragma omp critical(named)
        bump(&counts[1], i);
        if (i % 2 || !omp_test_lock(&lock))
            omp_set_lock(&lock);
        bump(&counts[2], i);
        omp_unset_lock(&lock);
        omp_set_nest_lock(&nest);
        counts[3] += omp_test_nest_lock(&nest);
        omp_unset_nest_lock(&nest);
        omp_unset_nest_lock(&nest);
#pragma omp atomic
        wide += i;
#pragma omp atomic
        narrow += 3;
    }
    for (int i = 0; i < 4; i++)
        SHOW(counts[i]);
    SHOW(wide);
    SHOW(narrow);
    omp_set_nest_lock(&nest);
#pragma omp task if (0) shared(nest)
    SHOW(omp_test_nest_lock(&nest));
    omp_unset_nest_lock(&nest);
    omp_destroy_nest_lock(&nest);
    omp_destroy_lock(&lock);
}

static void polling_under_a_lock(void) {
    int next = 0;
#pragma omp parallel num_threads(3)
    for (int done = 0; !done;) {
#pragma omp critical
        next += done = next == 2 - omp_get_thread_num();
    }
    SHOW(next);
}

static void large_private_array(void) {
    int sum = 0;
#pragma omp parallel num_threads(3) reduction(+ : sum)
    {
        volatile char bytes[1 << 20];
        for (int i = 0; i < 1 << 20; i += 4096)
            bytes[i] = (char)omp_get_thread_num();
#pragma omp barrier
        for (int i = 0; i < 1 << 20; i += 4096)
            sum += bytes[i];
    }
    SHOW(sum);
}

static void affinity_format(void) {
    char text[32];
    SHOW(omp_capture_affinity(text, sizeof text, "%0.3n|%4L|%.3{num_threads}|%%|%a"));
    puts(text);
    omp_set_affinity_format("thread %n");
    SHOW(omp_get_affinity_format(text, 4));
    puts(text);
}

void teams_of_threads(void) {
    sizes();
    persistence();
    nesting();
    barriers();
    singles_and_sections();
    exclusion();
    polling_under_a_lock();
    large_private_array();
    affinity_format();
    SHOW(omp_pause_resource_all(omp_pause_hard));
}
