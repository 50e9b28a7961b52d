/* The timed loops. */
#include "apps/micro/overhead/overhead.h"

static struct overhead measured;

static double since(uint64_t start, uint64_t count) {
    return (double)(ant_cycles() - start) / (double)count;
}

static void time_lock(size_t count) {
    ant_lock_t lock = {0};
    uint64_t start = ant_cycles();
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        ant_lock(&lock);
        ant_unlock(&lock);
    }
    measured.lock = since(start, count);
}

static double time_alloc_free(size_t count) {
    bool allocated = true;
    uint64_t start = ant_cycles();
    for (size_t i = 0; i < count; i++) {
        void *block = ant_alloc(ANT_CLUSTER, 64);
        allocated &= block != NULL;
        ant_free(block);
    }
    double cycles = since(start, count);
    measured.allocated &= allocated;
    return cycles;
}

/* Each hole is followed by a block that stays and is no smaller, so none merges with the top. */
static void time_alloc_free_list(size_t count) {
    enum { HOLES = 4 };
    void *holes[HOLES];
    void *kept[HOLES];
    for (int i = 0; i < HOLES; i++) {
        holes[i] = ant_app_scratch((size_t)16 << i);
        kept[i] = ant_app_scratch(128);
    }
    for (int i = 0; i < HOLES; i++)
        ant_free(holes[i]);
    measured.alloc_free_list = time_alloc_free(count);
    for (int i = 0; i < HOLES; i++)
        ant_free(kept[i]);
}

/* The runtime calls these two through pointers, from its own files: neither can be inlined. */
static void empty_task(void *argument, size_t index) {
    (void)argument, (void)index;
}

static void empty(void *argument) {
    (void)argument;
}

static void set_signal(void *signal) {
    ant_signal_set(signal);
}

static void time_forks(size_t per_hart) {
    size_t tasks = per_hart * ant_harts();
    uint64_t start = ant_cycles();
    ant_fork(ANT_ALL_CLUSTERS, empty_task, NULL, tasks);
    measured.rtm_task = since(start, per_hart);

    ant_signal_t joined = {0};
    start = ant_cycles();
    ant_fork_async(ANT_ALL_CLUSTERS, empty_task, &joined, tasks, set_signal);
    ant_signal_wait(&joined);
    measured.artm_task = since(start, per_hart);
}

static void time_fork_one(size_t count) {
    uint64_t start = ant_cycles();
    for (size_t i = 0; i < count; i++)
        ant_fork(ANT_ALL_CLUSTERS, empty_task, NULL, 1);
    measured.fork_one = since(start, count);
}

static __attribute__((noinline)) uintptr_t fib(uintptr_t n) {
    if (n <= 2)
        return 1;
    ant_spawn_t child = ant_spawn(fib, n - 1);
    uintptr_t other = fib(n - 2);
    return ant_join(child) + other;
}

/* As Lace's benchmark has it. */
static __attribute__((noinline)) uintptr_t lace_fib(uintptr_t n) {
    if (n < 2)
        return n;
    ant_spawn_t child = ant_spawn(lace_fib, n - 1);
    uintptr_t other = lace_fib(n - 2);
    return ant_join(child) + other;
}

/* Both spawn once at each inner node of their tree of calls. This counts the leaves. */
static uint64_t leaves(int64_t height) {
    uint64_t count = 0;
    for (uint64_t next = 1; height > 0; height--) {
        next += count;
        count = next - count;
    }
    return count;
}

static double time_spawns(ant_spawn_fn *function, uint64_t spawns, uintptr_t *result) {
    uintptr_t n = (uintptr_t)measured.fib_n;
    uint64_t start = ant_cycles();
    uintptr_t value = function(n);
    double cycles = since(start, spawns) * ant_harts();
    *result = value;
    return cycles;
}

static void time_barriers(void *count) {
    ant_barrier();
    uint64_t start = ant_cycles();
    for (size_t left = (size_t)count; left; left--)
        ant_barrier();
    if (ant_hart() == 0)
        measured.barrier = since(start, (size_t)count);
}

static void time_fork_join(size_t count) {
    uint64_t start = ant_cycles();
    for (size_t i = 0; i < count; i++)
        ant_on_all(empty, NULL);
    measured.fork_join = since(start, count);
}

struct link {
    ant_mailbox_t *here, *there;
    size_t count;
};

static void echo(void *argument) {
    struct link link = *(struct link *)argument;
    for (size_t i = 0; i <= link.count; i++) {
        uintptr_t message;
        ant_mailbox_receive(link.there, &message, sizeof message);
        message++;
        ant_mailbox_send(link.here, &message, sizeof message);
    }
}

static void time_mailbox(size_t count) {
    unsigned neighbour = ant_cluster() == 0 && ant_clusters() > 1;
    struct link link = {ant_mailbox_create(ant_cluster(), 4), ant_mailbox_create(neighbour, 4),
                        count};
    if (!link.here || !link.there)
        ant_app_refuse("too little scratch for a mailbox; raise SCRATCH");
    ant_signal_t done = {0};
    ant_cluster_start(neighbour, echo, &link, &done);

    uintptr_t message = 0;
    uint64_t start = 0;
    for (size_t i = 0; i <= count; i++) {
        if (i == 1) /* the first trip waits for the echo to start */
            start = ant_cycles();
        ant_mailbox_send(link.there, &message, sizeof message);
        ant_mailbox_receive(link.here, &message, sizeof message);
    }
    measured.mailbox_round_trip = since(start, count);
    measured.replies = message;
    ant_cluster_wait(&done);
    ant_mailbox_destroy(link.here);
    ant_mailbox_destroy(link.there);
}

static void *yield_often(void *count) {
    size_t yields = 0;
    for (; yields < (size_t)count; yields++)
        ant_thread_yield();
    measured.yields += yields;
    return NULL;
}

/* Two threads of one hart, so that every yield is a switch. */
static void time_yield(size_t count) {
    ant_thread_t *threads[2];
    measured.yields = 0;
    for (int i = 0; i < 2; i++)
        if (!(threads[i] = ant_thread_create(ANT_THIS_HART, yield_often, (void *)count, 0)))
            ant_app_refuse("there is no room for a thread");
    uint64_t start = ant_cycles();
    ant_thread_join(threads[0]);
    ant_thread_join(threads[1]);
    measured.thread_yield = since(start, 2 * count);
}

void overhead_measure(void *overhead) {
    measured = *(struct overhead *)overhead;
    size_t count = (size_t)measured.repeats;
    size_t tasks = (size_t)measured.tasks_per_hart;
    time_lock(count);
    measured.allocated = true;
    measured.alloc_free = time_alloc_free(count);
    time_forks(tasks);
    measured.spawn = time_spawns(fib, leaves(measured.fib_n) - 1, &measured.fib);
    ant_on_all(time_barriers, (void *)count);
    time_fork_join(count);
    if (ant_harts() > 1)
        time_mailbox(count);
    time_yield(tasks);
    time_alloc_free_list(count);
    time_fork_one(count);
    measured.spawn_lace = time_spawns(lace_fib, leaves(measured.fib_n + 1) - 1, &measured.lace_fib);
    *(struct overhead *)overhead = measured;
}
