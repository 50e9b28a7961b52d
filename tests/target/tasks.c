/* RTM, ARTM, calls on other clusters, teams, and spawn and join. */
#include "tests/target/target.h"

enum { TASKS = 1000 };

static ant_atomic_t runs[TASKS], total;

static void mark(void *unused, size_t index) {
    (void)unused;
    ant_atomic_add(&runs[index], 1);
}

static void check_marks(size_t count) {
    for (size_t i = 0; i < TASKS; i++)
        CHECK_EQUAL(count_of(&runs[i]), i < count);
}

CASE(each_index_runs_once) {
    static const size_t counts[] = {0, 1, 2, 17, TASKS};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        for (int where = ANT_ALL_CLUSTERS; where <= 0; where++) {
            ant_fork(where, mark, NULL, counts[i]);
            check_marks(counts[i]);
        }
    }
}

static void add_one(void *amount) {
    ant_atomic_add(&total, (uintptr_t)amount);
}

static void add_ten(void *amount) {
    ant_atomic_add(&total, 10 * (uintptr_t)amount);
}

CASE(different_functions) {
    ant_task_t tasks[] = {{add_one, (void *)3}, {add_ten, (void *)4}, {add_one, (void *)2}};
    ant_signal_t done = {0};
    ant_fork_tasks(ANT_ALL_CLUSTERS, tasks, 3);
    CHECK_EQUAL(count_of(&total), 45);
    ant_fork_tasks_async(ANT_ALL_CLUSTERS, tasks, 2, (ant_task_t){set_signal, &done});
    ant_signal_wait(&done);
    CHECK_EQUAL(count_of(&total), 43);
}

static void check_in_cluster(void *cluster, size_t index) {
    (void)index;
    CHECK_EQUAL(ant_cluster(), (uintptr_t)cluster);
}

CASE(tasks_stay_in_their_cluster) {
    unsigned last = ant_clusters() - 1;
    ant_fork((int)last, check_in_cluster, (void *)(uintptr_t)last, 100);
    ant_fork(ANT_THIS_CLUSTER, check_in_cluster, (void *)(uintptr_t)ant_cluster(), 100);
}

static void branch(void *depth, size_t index) {
    if (depth)
        ant_fork(index ? ANT_THIS_CLUSTER : ANT_ALL_CLUSTERS, branch, (char *)depth - 1, 3);
    else
        add_one((void *)1);
}

static void descend(void *depth, size_t index) {
    if (index == 0 && depth)
        ant_fork(ANT_THIS_CLUSTER, descend, (char *)depth - 1, 2);
    add_one((void *)1);
}

CASE(rtm_nests) {
    branch((void *)5, 0);
    CHECK_EQUAL(count_of(&total), 243);
    descend((void *)20, 0); /* deeper than a pool has slots */
    CHECK_EQUAL(count_of(&total), 41);
}

struct node {
    unsigned n, value;
    struct node *children;
};

static void sum_children(void *argument) {
    struct node *node = argument;
    node->value = node->children[0].value + node->children[1].value;
    free(node->children);
}

static void expand(void *parent, size_t index) {
    struct node *node = &((struct node *)parent)->children[index];
    node->value = node->n = ((struct node *)parent)->n - 1 - (unsigned)index;
    if (node->n < 2)
        return;
    node->children = calloc(2, sizeof *node);
    ant_fork_async(ANT_ALL_CLUSTERS, expand, node, 2, sum_children);
}

CASE(artm_nests) {
    struct node top;
    struct node above = {.n = 12, .children = &top};
    ant_fork(ANT_ALL_CLUSTERS, expand, &above, 1);
    CHECK_EQUAL(top.value, 89);
}

static ant_signal_t all_done;
static ant_atomic_t forked;

static void count_join(void *unused) {
    (void)unused;
    if (ant_atomic_add(&total, 1) == 99)
        ant_signal_set(&all_done);
}

static void wait_for_forker(void *unused, size_t index) {
    (void)unused, (void)index;
    while (!ant_atomic_load(&forked))
        ant_sleep(ant_cycles_per_second() / 10000);
}

CASE(artm_never_blocks) {
    for (int i = 0; i < 100; i++)
        ant_fork_async(ANT_THIS_CLUSTER, wait_for_forker, NULL, 2, count_join);
    ant_atomic_store(&forked, 1);
    ant_signal_wait(&all_done);
    CHECK_EQUAL(count_of(&total), 100);
}

static void next_link(void *left) {
    if (left)
        ant_fork_async(ANT_THIS_CLUSTER, mark, (char *)left - 1, 1, next_link);
    else
        ant_signal_set(&all_done);
}

CASE(continuations_chain) {
    next_link((void *)300);
    ant_signal_wait(&all_done);
    CHECK_EQUAL(count_of(&runs[0]), 300);
}

static void mark_cluster(void *unused) {
    mark(unused, ant_cluster());
}

static void mark_hart(void *unused) {
    mark(unused, ant_hart());
}

static void mark_my_harts(void *unused) {
    ant_on_cluster(mark_hart, unused);
}

CASE(clusters_run_calls) {
    static ant_signal_t done[ANT_MAX_HARTS];
    for (unsigned i = 0; i < ant_clusters(); i++)
        ant_cluster_start(i, mark_cluster, NULL, &done[i]);
    for (unsigned i = 0; i < ant_clusters(); i++)
        ant_cluster_wait(&done[i]);
    check_marks(ant_clusters());
    ant_on_clusters(mark_cluster, NULL);
    check_marks(ant_clusters());
    ant_on_clusters(mark_my_harts, NULL);
    check_marks(ant_harts());
}

static void start_team(void *unused) {
    ant_on_all(mark_hart, unused);
}

CASE(any_hart_starts_a_team) {
    ant_signal_t done = {0};
    ant_cluster_start(ant_clusters() - 1, start_team, NULL, &done);
    ant_cluster_wait(&done);
    check_marks(ant_harts());
}

static void fib_task(void *unused, size_t index) {
    (void)unused, (void)index;
    CHECK_EQUAL(fib(12), 144);
}

CASE(spawns_return_their_results) {
    CHECK_EQUAL(fib(22), 17711);
    ant_fork(ANT_ALL_CLUSTERS, fib_task, NULL, 20);
}

static uintptr_t mark_and_double(uintptr_t index) {
    mark(NULL, index);
    return 2 * index;
}

CASE(spawns_overflow_the_deque) {
    static ant_spawn_t children[TASKS];
    for (size_t i = 0; i < TASKS; i++)
        children[i] = ant_spawn(mark_and_double, i);
    for (size_t i = TASKS; i--;)
        CHECK_EQUAL(ant_join(children[i]), 2 * i);
    check_marks(TASKS);
}
