/* runtime/libc/pthread knows what the words hold. All zeros is an object ready for use. */
#ifndef ANTLER_SYS_PTHREADTYPES_H
#define ANTLER_SYS_PTHREADTYPES_H

typedef unsigned long pthread_t, pthread_once_t;
typedef unsigned pthread_key_t;

typedef struct {
    unsigned long __bits[128 / sizeof(long)];
} __cpu_set_t;

typedef struct {
    __SIZE_TYPE__ __stack_size, __guard_size;
    int __detach_state, __scope, __inherits, __policy;
    int __has_affinity;
    __cpu_set_t __affinity;
} pthread_attr_t;

typedef struct {
    int __type, __shared, __protocol;
} pthread_mutexattr_t;

typedef struct {
    unsigned long __clock;
    int __shared;
} pthread_condattr_t;

typedef struct {
    int __shared;
} pthread_barrierattr_t;

typedef struct {
    int __shared;
} pthread_rwlockattr_t;

typedef struct __attribute__((__may_alias__)) {
    unsigned long __words[12];
} pthread_mutex_t, pthread_spinlock_t;

typedef struct __attribute__((__may_alias__)) {
    unsigned long __words[8];
} pthread_cond_t;

typedef struct __attribute__((__may_alias__)) {
    unsigned long __words[20];
} pthread_barrier_t;

typedef struct __attribute__((__may_alias__)) {
    unsigned long __words[20];
} pthread_rwlock_t;

#endif
