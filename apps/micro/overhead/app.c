/* What the runtime's calls cost, each on its ordinary path through the public interface.
 *
 * A figure includes the loop that repeats the call. Tasks and spawns are charged the cycles of all
 * harts together, busy or not. */
#include <antler/app.h>

static int64_t repeats, tasks_a_hart, fib_n;

static const ant_parameter_t parameters[] = {
    {"repeats", "of each lock, allocation, barrier, fork and message", "8 64", .integer = &repeats,
     .least = 1, .most = 1e6},
    {"tasks", "for each hart, in the large forks; and yields of each thread", "64 4096",
     .integer = &tasks_a_hart, .least = 1, .most = 1e6},
    {"fib", "whose recursion is spawned", "12 28", .integer = &fib_n, .least = 3, .most = 40},
    {0},
};

static struct {
    double lock, alloc_free, rtm_task, artm_task, spawn, barrier, fork_join, mailbox_round_trip;
    double thread_yield;
    size_t turns_taken;
    uintptr_t fib, echoed;
    bool allocated;
} measured;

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

static void time_alloc_free(size_t count) {
    bool allocated = true;
    uint64_t start = ant_cycles();
    for (size_t i = 0; i < count; i++) {
        void *block = ant_alloc(ANT_CLUSTER, 64);
        allocated &= block != NULL;
        ant_free(block);
    }
    measured.alloc_free = since(start, count);
    measured.allocated = allocated;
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

static __attribute__((noinline)) uintptr_t fib(uintptr_t n) {
    if (n <= 2)
        return 1;
    ant_spawn_t child = ant_spawn(fib, n - 1);
    uintptr_t other = fib(n - 2);
    return ant_join(child) + other;
}

static uintptr_t fib_by_loop(int64_t n) {
    uintptr_t value = 0;
    for (uintptr_t next = 1; n > 0; n--) {
        next += value;
        value = next - value;
    }
    return value;
}

static void time_spawn(void) {
    uintptr_t n = (uintptr_t)fib_n;
    uint64_t spawns = fib_by_loop(fib_n) - 1;
    uint64_t start = ant_cycles();
    uintptr_t value = fib(n);
    measured.spawn = since(start, spawns) * ant_harts();
    measured.fib = value;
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

struct rally {
    ant_mailbox_t *here, *there;
    size_t count;
};

static void echo(void *argument) {
    struct rally rally = *(struct rally *)argument;
    for (size_t i = 0; i <= rally.count; i++) {
        uintptr_t ball;
        ant_mailbox_receive(rally.there, &ball, sizeof ball);
        ball++;
        ant_mailbox_send(rally.here, &ball, sizeof ball);
    }
}

static void time_mailbox(size_t count) {
    unsigned neighbour = ant_cluster() == 0 && ant_clusters() > 1;
    struct rally rally = {ant_mailbox_create(ant_cluster(), 4), ant_mailbox_create(neighbour, 4),
                          count};
    if (!rally.here || !rally.there)
        ant_app_refuse("too little scratch for a mailbox; raise SCRATCH");
    ant_signal_t done = {0};
    ant_cluster_start(neighbour, echo, &rally, &done);

    uintptr_t ball = 0;
    uint64_t start = 0;
    for (size_t i = 0; i <= count; i++) {
        if (i == 1) /* the first trip waits for the echo to start */
            start = ant_cycles();
        ant_mailbox_send(rally.there, &ball, sizeof ball);
        ant_mailbox_receive(rally.here, &ball, sizeof ball);
    }
    measured.mailbox_round_trip = since(start, count);
    measured.echoed = ball;
    ant_cluster_wait(&done);
    ant_mailbox_destroy(rally.here);
    ant_mailbox_destroy(rally.there);
}

static void *take_turns(void *count) {
    size_t turns = 0;
    for (; turns < (size_t)count; turns++)
        ant_thread_yield();
    measured.turns_taken += turns;
    return NULL;
}

/* Two threads of one hart, so that every yield is a switch. */
static void time_yield(size_t count) {
    ant_thread_t *threads[2];
    measured.turns_taken = 0;
    for (int i = 0; i < 2; i++)
        if (!(threads[i] = ant_thread_create(ANT_THIS_HART, take_turns, (void *)count, 0)))
            ant_app_refuse("there is no room for a thread");
    uint64_t start = ant_cycles();
    ant_thread_join(threads[0]);
    ant_thread_join(threads[1]);
    measured.thread_yield = since(start, 2 * count);
}

static void time_all(void *unused) {
    size_t count = (size_t)repeats;
    (void)unused;
    time_lock(count);
    time_alloc_free(count);
    time_forks((size_t)tasks_a_hart);
    time_spawn();
    ant_on_all(time_barriers, (void *)count);
    time_fork_join(count);
    if (ant_harts() > 1)
        time_mailbox(count);
    time_yield((size_t)tasks_a_hart);
}

/* On a compute hart, even if `main` is not. */
static void run(void) {
    ant_signal_t done = {0};
    if (ant_hart() < ant_harts()) {
        time_all(NULL);
        return;
    }
    ant_cluster_start(0, time_all, NULL, &done);
    ant_cluster_wait(&done);
}

static uint64_t plan(void) {
    return 0;
}

static void report(const char *name, double cycles) {
    ant_result_real(name, (double)(int64_t)(cycles * 10 + 0.5) / 10);
}

static bool check(void) {
    report("lock", measured.lock);
    report("alloc_free", measured.alloc_free);
    report("rtm_task", measured.rtm_task);
    report("artm_task", measured.artm_task);
    report("spawn", measured.spawn);
    report("barrier", measured.barrier);
    report("fork_join", measured.fork_join);
    if (ant_harts() > 1) /* one hart has nobody to answer it */
        report("mailbox_round_trip", measured.mailbox_round_trip);
    report("thread_yield", measured.thread_yield);
    return measured.allocated && measured.turns_taken == 2 * (size_t)tasks_a_hart &&
           measured.fib == fib_by_loop(fib_n) &&
           (ant_harts() == 1 || measured.echoed == (uintptr_t)repeats + 1);
}

ANT_APP(overhead, .summary = "cycles that the runtime's calls take", .microbenchmark = true,
        .check_summary = "fib's value, and every message answered", .parameters = parameters,
        .plan = plan, .run = run, .check = check);
