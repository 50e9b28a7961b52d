/* Every hart is there, knows its place, computes, and can be woken. */
#include "tests/target/target.h"

#include <math.h>

static unsigned visits[ANT_MAX_HARTS];
static __thread unsigned initialised = 7, zeroed;

static void visit(void *unused) {
    (void)unused;
    visits[ant_hart()]++;
    CHECK_EQUAL(ant_hart(), ant_cluster_first_hart(ant_cluster()) + ant_hart_in_cluster());
    CHECK(ant_hart_in_cluster() < ant_cluster_harts(ant_cluster()));
    CHECK_EQUAL(initialised++ + zeroed++, 7);

    volatile double side = ant_hart() + 1;
    CHECK(sqrt(side * side) == side);
}

CASE(all_check_in) {
    ant_on_all(visit, NULL);
    for (unsigned i = 0; i < ANT_MAX_HARTS; i++)
        CHECK_EQUAL(visits[i], i < ant_harts());
}

CASE(clusters_are_even) {
    unsigned harts = 0;
    for (unsigned i = 0; i < ant_clusters(); i++) {
        CHECK_EQUAL(ant_cluster_first_hart(i), harts);
        CHECK_BETWEEN(ant_cluster_harts(0) - ant_cluster_harts(i), 0, 1);
        harts += ant_cluster_harts(i);
    }
    CHECK_EQUAL(harts, ant_harts());
}

static ant_signal_t turns[ANT_MAX_HARTS];

/* Each hart is woken alone, by the one before it. */
static void pass_along(void *count) {
    if (ant_hart() > 0)
        ant_signal_wait(&turns[ant_hart()]);
    CHECK_EQUAL((*(unsigned *)count)++, ant_hart());
    if (ant_hart() + 1 < ant_harts())
        ant_signal_set(&turns[ant_hart() + 1]);
}

CASE(each_is_woken_singly) {
    unsigned count = 0;
    ant_on_all(pass_along, &count);
    CHECK_EQUAL(count, ant_harts());
}

CASE(sleep_lasts) {
    uint64_t span = ant_cycles_per_second() / 1000;
    uint64_t start = ant_cycles();
    ant_sleep(span);
    CHECK(ant_cycles() - start >= span);
}
