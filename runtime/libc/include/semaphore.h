#ifndef ANTLER_SEMAPHORE_H
#define ANTLER_SEMAPHORE_H

#include <time.h>

#define SEM_VALUE_MAX __INT_MAX__

typedef struct __attribute__((__may_alias__)) {
    unsigned long __words[8];
} sem_t;

__BEGIN_DECLS
int sem_init(sem_t *, int, unsigned);
int sem_destroy(sem_t *);
int sem_post(sem_t *);
int sem_wait(sem_t *);
int sem_trywait(sem_t *);
int sem_timedwait(sem_t *, const struct timespec *);
int sem_clockwait(sem_t *, clockid_t, const struct timespec *);
int sem_getvalue(sem_t *, int *);
__END_DECLS

#endif
