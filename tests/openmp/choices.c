/* What OpenMP leaves to the implementation, and misuse. The first argument picks the case. */
#include <antler.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A token goes round the team three times, and each time the threads poll in another way. */
static void spin(void) {
    static int token;
    static unsigned digest;
#pragma omp parallel
    {
        int turn = omp_get_thread_num();
        for (int round = 0; round < 3; round++, turn += omp_get_num_threads()) {
            for (int seen = -1; seen != turn;) {
                if (round == 0) {
#pragma omp flush
                }
                if (round == 1) {
#pragma omp atomic read
                    seen = token;
                } else {
                    seen = round == 0 ? token : *(volatile int *)&token;
                }
            }
#pragma omp flush
            digest = digest * 31 + turn;
#pragma omp flush
            token = turn + 1;
#pragma omp flush
        }
    }
    printf("%d %u\n", token, digest);
}

static void print_harts(const char *name, const unsigned *harts, int count) {
    printf("%s", name);
    for (int i = 0; i < count; i++)
        printf(" %u", harts[i]);
    puts("");
}

static void places(void) {
    unsigned harts[6];
    printf("%d places of %d\n", omp_get_num_places(), omp_get_place_num_procs(0));
#pragma omp parallel num_threads(6)
    harts[omp_get_thread_num()] = ant_hart();
    print_harts("plain", harts, 6);
#pragma omp parallel num_threads(3) proc_bind(close)
    harts[omp_get_thread_num()] = ant_hart();
    print_harts("close", harts, 3);
    omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2) proc_bind(spread)
#pragma omp parallel num_threads(3) proc_bind(master)
    harts[omp_get_ancestor_thread_num(1) * 3 + omp_get_thread_num()] = ant_hart();
    print_harts("spread", harts, 6);
}

static void scratch(void) {
    enum { SMALL = 1 << 16, LARGE = 1 << 24 };
    size_t before = ant_heap_info(ANT_CLUSTER).used;
    void *small = omp_alloc(SMALL, omp_low_lat_mem_alloc);
    void *large = omp_alloc(LARGE, omp_low_lat_mem_alloc);
    void *plain = omp_alloc(SMALL, omp_default_mem_alloc);
    printf("%d %zu\n", small && large && plain, (ant_heap_info(ANT_CLUSTER).used - before) / SMALL);
}

static void settings(void) {
    omp_sched_t schedule;
    int chunk;
    omp_get_schedule(&schedule, &chunk);
    printf("schedule %d,%d priority %d\n", schedule & 7, chunk, omp_get_max_task_priority());
#pragma omp parallel
#pragma omp master
#pragma omp parallel
#pragma omp master
    printf("teams of %d and %d\n", omp_get_team_size(1), omp_get_team_size(2));
}

static void stack(void) {
    int sum = 0;
#pragma omp parallel reduction(+ : sum)
    {
        size_t size = omp_get_thread_num() ? 20 << 20 : 1;
        volatile char *bytes = __builtin_alloca(size);
        bytes[0] = bytes[size - 1] = 1;
#pragma omp barrier
        sum = bytes[0] + bytes[size - 1];
    }
    printf("%d\n", sum);
}

/* Each task waits for all the others, so this ends only if every thread steals one. */
static void stealing(void) {
    static int begun;
#pragma omp parallel
#pragma omp single
    for (int i = 0; i < omp_get_num_threads(); i++) {
#pragma omp task
        {
#pragma omp atomic
            begun++;
            while (*(volatile int *)&begun < omp_get_num_threads())
                continue;
        }
    }
    printf("%d\n", begun);
}

static size_t heaps_used(void) {
    return ant_heap_info(ANT_CLUSTER).used + ant_heap_info(ANT_DRAM).used;
}

/* Thieves race the owner for a deque's only task, again and again. */
static void contended(void) {
#pragma omp parallel
    {
#pragma omp barrier /* every thread has its stack */
#pragma omp master
        {
            size_t before = heaps_used();
            for (int i = 0; i < 2000; i++) {
#pragma omp task
                for (int turns = i % 23; turns; turns--)
                    __asm__ volatile("");
#pragma omp taskwait
            }
            printf("%zu\n", heaps_used() - before);
        }
    }
}

static void barrier(void) {
#pragma omp barrier
}

static void lone_barrier(void) {
#pragma omp parallel
#pragma omp master
    barrier();
}

static void barrier_in_task(void) {
#pragma omp parallel
#pragma omp task
    barrier();
}

static void offload(void) {
#pragma omp target
    puts("on the host");
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {
        {"spin", spin},
        {"places", places},
        {"scratch", scratch},
        {"settings", settings},
        {"stack", stack},
        {"stealing", stealing},
        {"contended", contended},
        {"lone_barrier", lone_barrier},
        {"barrier_in_task", barrier_in_task},
        {"offload", offload},
    };
    for (size_t i = 0; argc > 1 && i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(argv[1], cases[i].name) == 0) {
            cases[i].run();
            return EXIT_SUCCESS;
        }
    }
    return EXIT_FAILURE;
}
