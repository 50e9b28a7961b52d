/* Recursive spawn and join, with work stealing.
 *
 *     ant_spawn_t child = ant_spawn(fib, n - 1);
 *     uintptr_t b = fib(n - 2);
 *     return ant_join(child) + b;
 *
 * Join every spawn, the latest first, in the thread that made it. A spawn allocates nothing, and
 * its join is a plain call unless an idle hart has stolen it. Spawns beyond the deque (256 of them,
 * fewer if scratch is small) are not stolen, and run at their join. Each hart has a deque, and a
 * thread gets one from the heap at its first spawn.
 *
 * A hart that waits at a join runs no forks. So a spawn may fork to ANT_THIS_CLUSTER or
 * ANT_ALL_CLUSTERS, but not to a cluster by number; and it waits for its own asynchronous forks. */
#ifndef ANTLER_SPAWN_H
#define ANTLER_SPAWN_H

#include "hal/hal.h"

typedef uintptr_t ant_spawn_fn(uintptr_t argument);

typedef struct {
    ant_spawn_fn *function;
    uintptr_t argument;
} ant_spawn_t;

/* A slot of the deque. */
struct ant__spawned {
    union {
        ant_spawn_t call;
        struct {
            void *thief;
            uintptr_t result;
        } stolen;
    };
    hal_word_t future; /* set once the result is there */
    void *thief_deque;
};

/* The address of the deque's next slot, and where the fast paths end. See runtime/tasks/deque.c. */
extern __thread hal_word_t ant__deque_top __attribute__((tls_model("local-exec")));
extern __thread hal_word_t ant__spawn_below __attribute__((tls_model("local-exec")));
extern __thread hal_word_t ant__join_from __attribute__((tls_model("local-exec")));
void ant__spawn_slowly(ant_spawn_fn *function, uintptr_t argument);
uintptr_t ant__join_slowly(ant_spawn_fn *function, uintptr_t argument);

HAL_INLINE ant_spawn_t ant_spawn(ant_spawn_fn *function, uintptr_t argument) {
    hal_word_t slot = hal_tls_load(ant__deque_top);
    if (__builtin_expect(slot < hal_tls_load(ant__spawn_below), 1)) {
        ((struct ant__spawned *)slot)->call = (ant_spawn_t){function, argument};
        hal_tls_store(ant__deque_top, slot + sizeof(struct ant__spawned));
    } else {
        hal_call_cold(ant__spawn_slowly, function, argument);
    }
    return (ant_spawn_t){function, argument};
}

/* Returns what the function returned. */
HAL_INLINE uintptr_t ant_join(ant_spawn_t spawn) {
    hal_word_t slot = hal_tls_load(ant__deque_top) - sizeof(struct ant__spawned);
    hal_tls_store(ant__deque_top, slot);
    if (__builtin_expect(slot < hal_tls_load(ant__join_from), 0))
        return ant__join_slowly(spawn.function, spawn.argument);
    /* GCC makes a loop of a recursion's last join. This keeps it from saving registers for that
     * loop even in calls that return at once. */
    __asm__("" : "+r"(spawn.argument));
    return spawn.function(spawn.argument);
}

#endif
