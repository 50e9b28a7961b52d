/* Random trees of spawns and forks, against a serial walk of the same tree.
 *
 * A node is a number: its lowest bits are its height, and the rest decide its children and how it
 * runs them. */
#include "tests/target/target.h"

enum { HEIGHT = 5, HEIGHTS = 8, MOST_CHILDREN = 4 };
enum way { SPAWN, FORK, FORK_ASYNC };

struct family {
    uintptr_t values[MOST_CHILDREN]; /* the children, and then their results */
    size_t count;
    uintptr_t result;
    ant_signal_t done;
};

static enum way first_way, last_way;
static bool names_clusters;
static ant_atomic_t visits;

static struct family family_of(uintptr_t node, uint64_t *state) {
    uintptr_t height = node % HEIGHTS;
    struct family family = {.result = node};
    if (height)
        family.count = height == HEIGHT ? MOST_CHILDREN : random_below(state, MOST_CHILDREN + 1);
    for (size_t i = 0; i < family.count; i++)
        family.values[i] = random_below(state, 1 << 24) * HEIGHTS + height - 1;
    return family;
}

static void combine(struct family *family) {
    for (size_t i = 0; i < family->count; i++)
        family->result = family->result * 31 + family->values[i];
}

static uintptr_t walk(uintptr_t node, size_t *nodes) {
    struct family family = family_of(node, &(uint64_t){node});
    ++*nodes;
    for (size_t i = 0; i < family.count; i++)
        family.values[i] = walk(family.values[i], nodes);
    combine(&family);
    return family.result;
}

static uintptr_t visit(uintptr_t node);

static void visit_child(void *argument, size_t index) {
    struct family *family = argument;
    family->values[index] = visit(family->values[index]);
}

static void combine_and_signal(void *argument) {
    struct family *family = argument;
    combine(family);
    ant_signal_set(&family->done);
}

static void spawn_children(struct family *family) {
    ant_spawn_t children[MOST_CHILDREN];
    size_t count = family->count;
    for (size_t i = 0; i < count; i++)
        children[i] = ant_spawn(visit, family->values[i]);
    while (count--)
        family->values[count] = ant_join(children[count]);
}

static uintptr_t visit(uintptr_t node) {
    uint64_t state = node;
    struct family family = family_of(node, &state);
    enum way way = first_way + random_below(&state, last_way - first_way + 1);
    int where = ANT_ALL_CLUSTERS + (int)random_below(&state, 2 + names_clusters * ant_clusters());
    ant_atomic_add(&visits, 1);
    jitter(&state, 400);

    if (way == FORK_ASYNC) {
        ant_fork_async(where, visit_child, &family, family.count, combine_and_signal);
        ant_signal_wait(&family.done);
        return family.result;
    }
    if (way == FORK)
        ant_fork(where, visit_child, &family, family.count);
    else
        spawn_children(&family);
    combine(&family);
    return family.result;
}

static void check_trees(enum way first, enum way last) {
    first_way = first;
    last_way = last;
    /* A hart that waits for a stolen spawn runs no forks, not even those meant for its cluster. */
    names_clusters = first != SPAWN;
    each_seed () {
        uintptr_t root = (uintptr_t)case_seed * HEIGHTS + HEIGHT;
        size_t nodes = 0;
        CHECK(visit(root) == walk(root, &nodes));
        CHECK_EQUAL(count_of(&visits), nodes);
    }
}

CASE(trees_of_spawns) {
    check_trees(SPAWN, SPAWN);
}

CASE(trees_of_forks) {
    check_trees(FORK, FORK_ASYNC);
}

CASE(trees_of_both) {
    check_trees(SPAWN, FORK_ASYNC);
}
