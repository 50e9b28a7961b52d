/* Doing something once. */
#include "runtime/libc/pthread/once.h"

#include "runtime/libc/libc.h"

enum { NOT_BEGUN, DONE, BEGUN };

static ant_mutex_t mutex;
static ant_condition_t ended;

bool ant__once_begin(pthread_once_t *once) {
    hal_word_t *word = (hal_word_t *)once;
    /* Acquire: whatever the first caller did. */
    if (hal_load_acquire(word) == DONE)
        return false;
    ant_mutex_lock(&mutex);
    while (hal_load(word) == BEGUN)
        ant_condition_wait(&ended, &mutex);
    bool first = hal_load(word) == NOT_BEGUN;
    if (first)
        hal_store(word, BEGUN);
    ant_mutex_unlock(&mutex);
    return first;
}

void ant__once_end(pthread_once_t *once, bool has_succeeded) {
    ant_mutex_lock(&mutex);
    hal_store_release((hal_word_t *)once, has_succeeded ? DONE : NOT_BEGUN);
    ant_condition_broadcast(&ended);
    ant_mutex_unlock(&mutex);
}

/* A C++ program gets the one in cxx/once.c instead. */
REPLACEABLE int pthread_once(pthread_once_t *once, void (*function)(void)) {
    if (ant__once_begin(once)) {
        function();
        ant__once_end(once, true);
    }
    return 0;
}
