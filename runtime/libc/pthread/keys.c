/* A thread's identity, and its values by key. Harts have both too. */
#include <pthread.h>
#include <stdlib.h>

#include "runtime/libc/libc.h"

/* A key's age is odd while it exists, and a value counts only for the age that it was set in. */
static struct key {
    hal_word_t age;
    void (*destructor)(void *);
} keys[PTHREAD_KEYS_MAX];

static __thread struct specific {
    hal_word_t age;
    void *value;
} * specifics;

pthread_t pthread_self(void) {
    return (pthread_t)ant__current;
}

int pthread_equal(pthread_t one, pthread_t other) {
    return one == other;
}

/* 0 if there is no such key. */
static hal_word_t age_of(pthread_key_t key) {
    hal_word_t age = key < PTHREAD_KEYS_MAX ? hal_load(&keys[key].age) : 0;
    return age % 2 ? age : 0;
}

int pthread_key_create(pthread_key_t *key, void (*destructor)(void *)) {
    for (pthread_key_t i = 0; i < PTHREAD_KEYS_MAX; i++) {
        if (hal_fetch_or(&keys[i].age, 1) % 2 == 0) {
            keys[i].destructor = destructor;
            *key = i;
            return 0;
        }
    }
    return EAGAIN;
}

int pthread_key_delete(pthread_key_t key) {
    if (!age_of(key))
        return EINVAL;
    hal_fetch_add(&keys[key].age, 1);
    return 0;
}

void *pthread_getspecific(pthread_key_t key) {
    hal_word_t age = age_of(key);
    return age && specifics && specifics[key].age == age ? specifics[key].value : NULL;
}

int pthread_setspecific(pthread_key_t key, const void *value) {
    if (!age_of(key))
        return EINVAL;
    if (!specifics && !(specifics = calloc(PTHREAD_KEYS_MAX, sizeof *specifics)))
        return ENOMEM;
    specifics[key] = (struct specific){age_of(key), (void *)value};
    return 0;
}

/* A destructor may set values again. */
void ant__end_specifics(void) {
    bool again = specifics;
    for (unsigned round = 0; again && round < PTHREAD_DESTRUCTOR_ITERATIONS; round++) {
        again = false;
        for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX; key++) {
            void *value = specifics[key].value ? pthread_getspecific(key) : NULL;
            if (value && keys[key].destructor) {
                specifics[key].value = NULL;
                keys[key].destructor(value);
                again = true;
            }
        }
    }
    free(specifics);
    specifics = NULL;
}
