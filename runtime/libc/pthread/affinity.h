/* What thread.c and affinity.c call in each other. */
#ifndef RUNTIME_LIBC_PTHREAD_AFFINITY_H
#define RUNTIME_LIBC_PTHREAD_AFFINITY_H

#include <pthread.h>

#include "runtime/libc/libc.h"

/* Of the harts in the set, or of all if it is NULL, the one that a new thread should go to. */
unsigned ant__choose_hart(const __cpu_set_t *set);

/* Whether pthread_create() has made the calling thread. */
bool ant__is_pthread(void);

/* The set that the caller's new thread is to have, or NULL for all harts. */
const __cpu_set_t *ant__affinity_for(const pthread_attr_t *attributes) IF_LINKED;
void ant__begin_affinity(pthread_t thread, const __cpu_set_t *set) IF_LINKED;

static inline bool ant__has_hart(const __cpu_set_t *set, size_t hart) {
    return set->__bits[hart / (8 * sizeof(long))] >> hart % (8 * sizeof(long)) & 1;
}

#endif
