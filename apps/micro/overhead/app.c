#include "apps/micro/overhead/overhead.h"

static struct overhead job;

static const ant_parameter_t parameters[] = {
    {"repeats", "of each lock, allocation, barrier, fork and message", "8 64",
     .integer = &job.repeats, .min = 1, .max = 1e6},
    {"tasks", "for each hart, in the large forks; and yields of each thread", "64 4096",
     .integer = &job.tasks_per_hart, .min = 1, .max = 1e6},
    {"fib", "whose recursion is spawned", "12 28", .integer = &job.fib_n, .min = 3, .max = 40},
    {0},
};

/* `main` may be on an I/O hart. */
static void on_compute_hart(ant_fn *function, void *argument) {
    ant_signal_t done = {0};
    if (ant_hart() < ant_harts()) {
        function(argument);
        return;
    }
    ant_cluster_start(0, function, argument, &done);
    ant_cluster_wait(&done);
}

static uint64_t plan(void) {
    return 64 * ANT_MAX_HARTS; /* the check's counters */
}

static void run(void) {
    on_compute_hart(overhead_measure, &job);
}

static void report(const char *name, double cycles) {
    ant_result_real(name, (double)(int64_t)(cycles * 10 + 0.5) / 10);
}

static void check_calls(void *verified) {
    *(bool *)verified = overhead_check(&job);
}

static bool check(void) {
    bool verified = false;
    report("lock", job.lock);
    report("alloc_free", job.alloc_free);
    report("rtm_task", job.rtm_task);
    report("artm_task", job.artm_task);
    report("spawn", job.spawn);
    report("barrier", job.barrier);
    report("fork_join", job.fork_join);
    if (ant_harts() > 1) /* one hart has nobody to answer it */
        report("mailbox_round_trip", job.mailbox_round_trip);
    report("thread_yield", job.thread_yield);
    report("alloc_free_list", job.alloc_free_list);
    report("fork_one", job.fork_one);
    report("spawn_lace", job.spawn_lace);
    on_compute_hart(check_calls, &verified);
    return verified;
}

ANT_APP(overhead, .summary = "cycles that the runtime's calls take", .microbenchmark = true,
        .check_summary = "fib's values and every reply; the other calls again, with counters",
        .parameters = parameters, .plan = plan, .run = run, .check = check);
