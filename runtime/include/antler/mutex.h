/* Mutexes, condition variables, semaphores and events, for threads and for harts' own work.
 *
 * All start zeroed: free, at 0, or clear. Waiters are served in order. A condition, semaphore
 * or event may be freed as soon as all its waiters have been woken, even before they return. */
#ifndef ANTLER_MUTEX_H
#define ANTLER_MUTEX_H

#include <antler/lock.h>

typedef struct {
    ant_lock_t lock;
} ant_mutex_t;

/* Not recursive, and released by whoever took it. */
void ant_mutex_lock(ant_mutex_t *mutex);
bool ant_mutex_lock_until(ant_mutex_t *mutex, uint64_t cycle);
bool ant_mutex_try_lock(ant_mutex_t *mutex);
void ant_mutex_unlock(ant_mutex_t *mutex);

typedef struct {
    struct ant__wait_queue queue;
} ant_condition_t;

/* Both release the mutex meanwhile. The second returns false if that cycle came first. */
void ant_condition_wait(ant_condition_t *condition, ant_mutex_t *mutex);
bool ant_condition_wait_until(ant_condition_t *condition, ant_mutex_t *mutex, uint64_t cycle);
void ant_condition_signal(ant_condition_t *condition);
void ant_condition_broadcast(ant_condition_t *condition);

typedef struct {
    struct ant__wait_queue queue;
    size_t count;
} ant_semaphore_t;

void ant_semaphore_post(ant_semaphore_t *semaphore, size_t count);
void ant_semaphore_wait(ant_semaphore_t *semaphore);
bool ant_semaphore_wait_until(ant_semaphore_t *semaphore, uint64_t cycle);
bool ant_semaphore_try_wait(ant_semaphore_t *semaphore);

/* An event lets all waiters through, from when it is set until it is cleared. */
typedef struct {
    struct ant__wait_queue queue;
    bool is_set;
} ant_event_t;

void ant_event_set(ant_event_t *event);
void ant_event_clear(ant_event_t *event);
void ant_event_wait(ant_event_t *event);
bool ant_event_wait_until(ant_event_t *event, uint64_t cycle);

#endif
