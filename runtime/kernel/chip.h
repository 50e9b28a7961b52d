/* The chip, its clusters and its harts, as the kernel knows them.
 *
 * Each hart's and each cluster's state lives in that cluster's scratch. The layers above keep
 * theirs in variables of their own: see variables.h. ant__chip itself is in DRAM, and hardly
 * changes after boot, so it stays in every hart's cache. */
#ifndef RUNTIME_KERNEL_CHIP_H
#define RUNTIME_KERNEL_CHIP_H

#include "runtime/kernel/thread.h"

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define OUT_OF_LINE __attribute__((noinline))

/* For a header's larger functions. In a build for size, the image gets one copy of each. */
#ifdef __OPTIMIZE_SIZE__
#define ANT__INLINE __attribute__((weak))
#else
#define ANT__INLINE static inline
#endif

/* What a kernel function needs of its caller. Only the host board checks it. */
#define ANT__ASSERT(condition)                                                                     \
    (HAL_ASSERTS && !(condition) ? ant_panic("%s() needs %s", __func__, #condition) : (void)0)

/* A word in DRAM that no other write takes out of the harts' caches. */
struct cache_line {
    hal_word_t word;
} __attribute__((aligned(64)));

/* A hart's threads. Other harts touch only the last three members. */
struct run_queue {
    struct ant__thread *last; /* in the ring of those that can run; its `next` is running */
    unsigned switches;        /* that are left before a look at the global queue */
    uint64_t put_off_until;   /* when it will start a thread from there, or 0 */
    struct ant__thread *timers, *threads;
    hal_word_t broadcasts_seen;     /* see ant__wake_blocked_on() */
    struct ant__wait_queue blocked; /* for waits that end on many harts at once */
    hal_word_t woken;               /* a stack of threads that other harts have made ready */
    hal_word_t load;                /* threads that were given to the hart, and have not ended */
};

struct hart {
    struct hal_hart hal; /* first, so that hal_self points here too */
    struct cluster *cluster;
    uintptr_t hart_offset,
        cluster_offset; /* from a variable to its copy for this hart or cluster */
    bool leads;         /* it is the first hart of a compute cluster */

    hal_word_t need_resched; /* the running thread may not simply sleep when it waits */
    hal_word_t idle;         /* its primary thread has nothing to do */
    struct run_queue run_queue;
    struct ant__thread primary;

    /* For irq/. Only the hart itself touches these, with interrupts masked. */
    ant_timer_t *timers;  /* the earliest first */
    ant_timer_t *handled; /* the `repeats` of the one whose handler runs, or NULL */
    uintptr_t claimed;    /* the line whose handler runs, plus 1; or 0 */
    uint64_t slice_cycles;
    unsigned lines; /* that it takes */

    /* For spinlock.c. */
    hal_word_t next_in_line, first_in_line;
    bool slept_for_spinlock;
    unsigned spinlocks_held; /* with HAL_ASSERTS */

    /* For the report of a failure. */
    void (*print_hint)(void);
    const struct hal_trace *deadlock_trace;
};

struct cluster {
    unsigned index, first_hart, harts;
};

/* What other clusters need to know of one, without a trip to its scratch. */
struct cluster_entry {
    uintptr_t offset; /* from a variable to this cluster's copy */
    unsigned first_hart, harts;
};

struct chip {
    unsigned harts, clusters; /* that compute */
    unsigned io_harts;
    struct cluster_entry *entries; /* the I/O cluster's comes last */
    uintptr_t root_offset;         /* cluster 0's, which keeps what all clusters write */
    hal_word_t block;              /* the scheduler's ant__block_fn, once there is a thread */
    hal_word_t has_timed_waits;    /* whether any waiter has joined a queue with a deadline */
    size_t scratch_size;
    bool stacks_in_dram;
} __attribute__((aligned(64)));
extern struct chip ant__chip;

static inline struct hart *ant__self(void) {
    return (struct hart *)hal_self;
}

static inline struct hart *ant__hart(unsigned index) {
    return (struct hart *)hal_machine.harts[index];
}

static inline bool ant__is_primary(const struct ant__thread *thread) {
    return thread == &thread->hart->primary;
}

static inline bool ant__in_thread(void) {
    return ant__current != &ant__self()->primary;
}

static inline bool ant__in_handler(const struct hart *self) {
    return HAL_BOARD_HAS_INTERRUPTS && self->hal.handler_frame;
}

/* Whether the program has ever created one. If not, every waiter has its hart to itself. */
static inline bool ant__has_threads(void) {
    return unlikely(hal_load(&ant__chip.block));
}

static inline unsigned ant__all_clusters(void) {
    return ant__chip.clusters + (ant__chip.io_harts != 0);
}

/* These stop the run if there is none. */
struct hart *ant__existing_hart(unsigned index);
const struct cluster_entry *ant__cluster_entry(unsigned cluster);

#endif
