#include "runtime/openmp/openmp.h"

enum { FIRST_SLOTS = 16 };

void ant__omp_grow_deque(struct task_deque *deque) {
    hal_word_t mask = deque->mask ? 2 * deque->mask + 1 : FIRST_SLOTS - 1;
    hal_word_t *ring = ant__omp_allocate(ant_hart(), (mask + 1) * sizeof *ring);
    hal_word_t *old = deque->ring;
    ant__spin_lock(&deque->lock);
    for (hal_word_t i = hal_load(&deque->head); i != hal_load(&deque->tail); i++)
        ring[i & mask] = hal_load(deque_slot(deque, i));
    deque->ring = ring;
    deque->mask = mask;
    ant__spin_unlock(&deque->lock);
    ant_free(old);
}

/* The owner has moved the tail past the head. Under the lock, no thief is half way. */
struct task *ant__omp_pop_slowly(struct task_deque *deque) {
    hal_word_t tail = hal_fetch_add(&deque->tail, 1);
    struct task *task = NULL;
    ant__spin_lock(&deque->lock);
    if (!deque_is_empty(deque)) {
        hal_store(&deque->tail, tail);
        task = (struct task *)hal_load(deque_slot(deque, tail));
    }
    ant__spin_unlock(&deque->lock);
    return task;
}

/* It moves the head and then reads the tail, and the owner does the reverse. So if both want the
 * last task, at least one of them notices. */
struct task *ant__omp_take_head(struct task_deque *deque) {
    hal_word_t head = hal_fetch_add(&deque->head, 1);
    /* Acquire: the task. */
    if ((intptr_t)(hal_load_acquire(&deque->tail) - head) > 0)
        return (struct task *)hal_load(deque_slot(deque, head));
    deque_put_back(deque);
    return NULL;
}
