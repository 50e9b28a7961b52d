/* Doing something once: pthread_once(), and the guards of C++'s local statics. */
#include <pthread.h>

#include "runtime/libc/libc.h"

enum { DONE = 1, BEGUN = 0x100 };

static ant_mutex_t mutex;
static ant_condition_t ended;

bool ant__once_begin(hal_word_t *word) {
    /* Acquire: whatever the first caller did. */
    if (hal_load_acquire(word) == DONE)
        return false;
    ant_mutex_lock(&mutex);
    while (hal_load(word) == BEGUN)
        ant_condition_wait(&ended, &mutex);
    bool first = !hal_load(word);
    if (first)
        hal_store(word, BEGUN);
    ant_mutex_unlock(&mutex);
    return first;
}

void ant__once_end(hal_word_t *word) {
    ant_mutex_lock(&mutex);
    hal_store_release(word, DONE);
    ant_condition_broadcast(&ended);
    ant_mutex_unlock(&mutex);
}

int pthread_once(pthread_once_t *once, void (*function)(void)) {
    if (ant__once_begin((hal_word_t *)once)) {
        function();
        ant__once_end((hal_word_t *)once);
    }
    return 0;
}
