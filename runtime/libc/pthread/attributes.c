/* The attribute objects. There is one process, and no priority: an object that may be shared with
 * others is an ordinary one, and only the default scheduling is accepted. */
#include <pthread.h>

#include "runtime/kernel/options.h"
#include "runtime/libc/libc.h"
#include "runtime/memory/heap.h"

enum { USUAL_STACK = 8 << 20, STACKS_IN_DRAM = 2048 };

#define DESTROY(object)                                                                            \
    int pthread_##object##_destroy(pthread_##object##_t *attributes) {                             \
        (void)attributes;                                                                          \
        return 0;                                                                                  \
    }

#define OBJECT(object, ...)                                                                        \
    int pthread_##object##_init(pthread_##object##_t *attributes) {                                \
        *attributes = (pthread_##object##_t){__VA_ARGS__};                                         \
        return 0;                                                                                  \
    }                                                                                              \
    DESTROY(object)

/* `error` is an expression of the `value`. */
#define ATTRIBUTE(object, name, type, member, error)                                               \
    int pthread_##object##_set##name(pthread_##object##_t *attributes, type value) {               \
        int refusal = (error);                                                                     \
        attributes->member = refusal ? attributes->member : value;                                 \
        return refusal;                                                                            \
    }                                                                                              \
    int pthread_##object##_get##name(const pthread_##object##_t *attributes, type *value) {        \
        *value = attributes->member;                                                               \
        return 0;                                                                                  \
    }

/* The constants count from 0. */
static int check(int value, int last_supported, int last) {
    return value < 0 || value > last ? EINVAL : value > last_supported ? ENOTSUP : 0;
}

#define UP_TO(last) check(value, last, last)
#define SHARED(object) ATTRIBUTE(object, pshared, int, __shared, UP_TO(PTHREAD_PROCESS_SHARED))

static size_t usual_stack(void) {
    size_t size = ant__dram_heap->size / STACKS_IN_DRAM & -(size_t)1024;
    size = size < USUAL_STACK ? size : USUAL_STACK;
    return size > ant__options.stack ? size : ant__options.stack;
}

OBJECT(attr, .__stack_size = usual_stack(), .__guard_size = ANT__PAGE)
ATTRIBUTE(attr, stacksize, size_t, __stack_size, value < PTHREAD_STACK_MIN ? EINVAL : 0)
ATTRIBUTE(attr, guardsize, size_t, __guard_size, 0)
ATTRIBUTE(attr, detachstate, int, __detach_state, UP_TO(PTHREAD_CREATE_DETACHED))
ATTRIBUTE(attr, scope, int, __scope, check(value, PTHREAD_SCOPE_SYSTEM, PTHREAD_SCOPE_PROCESS))
ATTRIBUTE(attr, inheritsched, int, __inherits, UP_TO(PTHREAD_EXPLICIT_SCHED))
ATTRIBUTE(attr, schedpolicy, int, __policy, check(value, SCHED_OTHER, SCHED_RR))

int pthread_attr_setschedparam(pthread_attr_t *attributes, const struct sched_param *parameters) {
    (void)attributes;
    return parameters->sched_priority ? EINVAL : 0;
}

int pthread_attr_getschedparam(const pthread_attr_t *attributes, struct sched_param *parameters) {
    (void)attributes;
    parameters->sched_priority = 0;
    return 0;
}

OBJECT(mutexattr, .__type = PTHREAD_MUTEX_DEFAULT)
ATTRIBUTE(mutexattr, type, int, __type, UP_TO(PTHREAD_MUTEX_ERRORCHECK))
ATTRIBUTE(mutexattr, protocol, int, __protocol,
          check(value, PTHREAD_PRIO_INHERIT, PTHREAD_PRIO_PROTECT))
SHARED(mutexattr)

OBJECT(condattr, .__clock = CLOCK_REALTIME)
ATTRIBUTE(condattr, clock, clockid_t, __clock, ant__is_wall_clock(value) ? 0 : EINVAL)
SHARED(condattr)

OBJECT(barrierattr, .__shared = PTHREAD_PROCESS_PRIVATE)
SHARED(barrierattr)

OBJECT(rwlockattr, .__shared = PTHREAD_PROCESS_PRIVATE)
SHARED(rwlockattr)

/* A hint that needs no heeding. */
static int concurrency;

int pthread_setconcurrency(int level) {
    concurrency = level < 0 ? concurrency : level;
    return level < 0 ? EINVAL : 0;
}

int pthread_getconcurrency(void) {
    return concurrency;
}
