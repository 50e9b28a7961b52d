/* A thread's deque of tasks, by the THE protocol of Cilk-5. Its owner pushes and pops at the tail,
 * and takes the lock only when it may be racing a thief for the last task. Thieves take the head.
 *
 * Spawns have another kind, whose top is private until its owner's next spawn or join. That would
 * not do here: a thread may queue tasks, and then compute for long without calling the runtime. */
#ifndef RUNTIME_OPENMP_DEQUE_H
#define RUNTIME_OPENMP_DEQUE_H

#include "runtime/openmp/state.h"

void ant__omp_grow_deque(struct task_deque *deque);
struct task *ant__omp_pop_slowly(struct task_deque *deque);

static inline hal_word_t *deque_slot(const struct task_deque *deque, hal_word_t index) {
    return &deque->ring[index & deque->mask];
}

static inline bool deque_is_empty(const struct task_deque *deque) {
    return (intptr_t)(hal_load(&deque->tail) - hal_load(&deque->head)) <= 0;
}

/* It orders all earlier accesses before all later ones. One slot stays free, which a thief may
 * still be reading. The head is past the tail while a thief that came too late moves it back. */
static inline void deque_push(struct task_deque *deque, struct task *task) {
    hal_word_t tail = hal_load(&deque->tail);
    if (unlikely((intptr_t)(tail - hal_load(&deque->head)) >= (intptr_t)deque->mask))
        ant__omp_grow_deque(deque);
    hal_store(deque_slot(deque, tail), (hal_word_t)task);
    hal_swap(&deque->tail, tail + 1);
}

/* If it returns NULL, every thief has also finished what it does under the lock. */
static inline struct task *deque_pop(struct task_deque *deque) {
    hal_word_t tail = hal_fetch_add(&deque->tail, (hal_word_t)-1) - 1;
    if (unlikely((intptr_t)(tail - hal_load(&deque->head)) < 0))
        return ant__omp_pop_slowly(deque);
    return (struct task *)hal_load(deque_slot(deque, tail));
}

/* For a thief that holds the lock. The task is its own, unless it then calls deque_put_back(). */
struct task *ant__omp_take_head(struct task_deque *deque);

static inline void deque_put_back(struct task_deque *deque) {
    hal_store_release(&deque->head, hal_load(&deque->head) - 1); /* it has read the task */
}

#endif
