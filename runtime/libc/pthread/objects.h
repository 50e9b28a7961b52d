/* What is stored in the opaque words of <sys/_pthreadtypes.h>. */
#ifndef RUNTIME_LIBC_PTHREAD_OBJECTS_H
#define RUNTIME_LIBC_PTHREAD_OBJECTS_H

#include <pthread.h>

#include "runtime/libc/libc.h"
#include "runtime/sync/lock.h"

#define STORED_IN(type, ours)                                                                      \
    _Static_assert(sizeof(ours) <= sizeof(type), #type " is too small");                           \
    static inline ours *in_##type(type *object) {                                                  \
        return (ours *)object;                                                                     \
    }

#endif
