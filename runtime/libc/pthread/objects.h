/* What lies in the opaque words of <sys/_pthreadtypes.h>. */
#ifndef RUNTIME_LIBC_PTHREAD_OBJECTS_H
#define RUNTIME_LIBC_PTHREAD_OBJECTS_H

#include <pthread.h>

#include "runtime/libc/libc.h"

#define LIES_IN(type, ours)                                                                        \
    _Static_assert(sizeof(ours) <= sizeof(type), #type " is too small");                           \
    static inline ours *in_##type(type *object) {                                                  \
        return (ours *)object;                                                                     \
    }

/* A deadline, for something that has no wait with one: tries it, with longer and longer sleeps. */
int ant__try_until(bool (*attempt)(void *), void *object, const struct timespec *deadline);

#endif
