/* The types of newlib's <threads.h>. */
#ifndef ANTLER_MACHINE_THREADS_H
#define ANTLER_MACHINE_THREADS_H

#include <sys/types.h>

#define ONCE_FLAG_INIT 0
#define TSS_DTOR_ITERATIONS 4

typedef pthread_t thrd_t;
typedef pthread_mutex_t mtx_t;
typedef pthread_cond_t cnd_t;
typedef pthread_key_t tss_t;
typedef pthread_once_t once_flag;

#endif
