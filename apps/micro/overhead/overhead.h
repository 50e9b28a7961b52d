/* What the runtime's calls cost, each on its ordinary path through the public interface. */
#ifndef APPS_MICRO_OVERHEAD_OVERHEAD_H
#define APPS_MICRO_OVERHEAD_OVERHEAD_H

#include <antler/app.h>

struct overhead {
    int64_t repeats, tasks_per_hart, fib_n;

    /* In cycles, the loop that repeats the call included. The tasks of large forks, and spawns, are
     * charged the cycles of all harts together, busy or not. */
    double lock, alloc_free, alloc_free_list, rtm_task, artm_task, fork_one, spawn, spawn_lace;
    double barrier, fork_join, mailbox_round_trip, thread_yield;

    /* What the timed calls left behind, for the check. */
    size_t yields;
    uintptr_t fib, lace_fib, replies;
    bool allocated;
};

/* Each takes a struct overhead, and must run on a compute hart. */
void overhead_measure(void *overhead);
bool overhead_check(const struct overhead *job);

#endif
