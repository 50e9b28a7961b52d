/* The runtime's picture of the chip.
 *
 * Each hart's and each cluster's state lives in that cluster's scratch. What all clusters write
 * lives in cluster 0's, as the `root`. ant__chip itself is in DRAM, and never changes after boot,
 * so it stays in every hart's cache. */
#ifndef RUNTIME_CORE_CHIP_H
#define RUNTIME_CORE_CHIP_H

#include <antler.h>

#include "runtime/tasks/state.h"
#include "runtime/threads/state.h"

#define ANT__TREE_LEVELS 9
_Static_assert(HAL_MAX_HARTS <= 1 << ANT__TREE_LEVELS, "a collective's tree must span the chip");

struct barrier {
    hal_word_t arrived, round;
};

struct hart {
    struct hal_hart hal; /* first, so that hal_self points here too */
    struct cluster *cluster;
    struct heap *heap;
    bool leads; /* it answers the chip on its compute cluster's behalf */
    bool counts_waits;
    char *variables;

    struct worker worker;
    struct deque deque;
    struct scheduler scheduler;
    struct ant__context own; /* what it runs apart from threads */

    /* For the report of a failure. */
    const struct heap *full_heap; /* the last that had no room for it */
    size_t refused_size;
    const struct testimony *testimony;
};

struct cluster {
    unsigned index, first_hart, harts;
    struct heap *heap;
    char *variables;
    size_t fixed_bytes; /* of scratch that is not the heap's */

    struct barrier barrier;
    hal_word_t chip_barrier_round; /* the last that the leader has passed */
    struct team team;
    hal_word_t chip_team_round; /* the last that this cluster has taken up */
    struct pool pool;
    ant_lock_t mailboxes_lock;
    ant_mailbox_t *mailboxes; /* for a debugger */

    /* A collective's cells, by distance: from clusters before this one, and after it. */
    hal_word_t from_before[ANT__TREE_LEVELS], from_after[ANT__TREE_LEVELS];
};

struct root {
    struct barrier barrier;
    struct team team;
    struct market market;
    struct thread_queue threads;
};

struct cluster_entry {
    struct cluster *cluster;
    unsigned first_hart, harts;
};

struct chip {
    unsigned harts, clusters; /* that compute */
    unsigned io_harts;
    struct cluster_entry *entries; /* the I/O cluster's comes last */
    struct root *root;
    struct pool *pool; /* cluster 0's own, if it is the only one */
    struct heap *dram;
    size_t scratch_size;
    bool stacks_in_dram;
} __attribute__((aligned(64)));
extern struct chip ant__chip;

static inline struct hart *ant__self(void) {
    return (struct hart *)hal_self;
}

static inline bool ant__in_thread(void) {
    return ant__running != &ant__self()->own;
}

static inline struct hart *ant__hart(unsigned index) {
    return (struct hart *)hal_machine.harts[index];
}

static inline unsigned ant__all_clusters(void) {
    return ant__chip.clusters + (ant__chip.io_harts != 0);
}

static inline void ant__wake_cluster(const struct cluster *cluster) {
    hal_wake(cluster->first_hart, cluster->harts);
}

void ant__wake_leaders(void);

/* These stop the run if there is none. */
struct hart *ant__existing_hart(unsigned index);
const struct cluster_entry *ant__cluster_entry(unsigned cluster);

/* The size of main's stack in DRAM; 0 keeps it on the stack of its hart. */
extern const size_t ant__main_stack_size;

/* The C library's glue provides these. The first runs on the main hart. */
_Noreturn void ant__run_program(void);
void ant__libc_thread_ends(void);

/* A constructor sets this for programs that expect POSIX's one stdin and stdout for all threads. */
extern bool ant__streams_are_shared;

/* Around the program. The second seizes the console, or another hart's line might be cut short. */
void ant__summary_begin(void);
void ant__summary_end(void);

#endif
