/* Linux's futex(), as far as libstdc++ uses it. Without one, GCC 12's std::atomic::wait(),
 * barriers, latches and semaphores can lose a wake-up.
 *
 * Words share a few condition variables, and a wake-up goes to all who wait there. Callers expect
 * wake-ups for no reason. */
#include <stdarg.h>

#include "runtime/libc/cxx/include/sys/syscall.h"
#include "runtime/libc/libc.h"

enum { WAIT = 0, WAKE = 1, WAIT_BITSET = 9, OPERATION = 0x7f };
enum { BUCKETS = 31 }; /* a prime, for words are often a power of two apart */

static struct bucket {
    ant_mutex_t mutex;
    ant_condition_t woken;
} buckets[BUCKETS];

/* A waker changes the word and then takes the mutex, so it cannot come between the test and the
 * wait.
 */
static int wait(struct bucket *bucket, const volatile int *word, int expected, uint64_t deadline) {
    ant_mutex_lock(&bucket->mutex);
    int error = *word != expected                                                    ? EAGAIN
                : ant_condition_wait_until(&bucket->woken, &bucket->mutex, deadline) ? 0
                                                                                     : ETIMEDOUT;
    ant_mutex_unlock(&bucket->mutex);
    return ant__fail_if(error);
}

static int wake(struct bucket *bucket) {
    ant_mutex_lock(&bucket->mutex);
    ant_mutex_unlock(&bucket->mutex);
    ant_condition_broadcast(&bucket->woken);
    return 0;
}

static int futex(va_list arguments) {
    const int *word = va_arg(arguments, const int *);
    int operation = va_arg(arguments, int) & OPERATION;
    struct bucket *bucket = &buckets[(uintptr_t)word / sizeof *word % BUCKETS];
    if (operation != WAIT && operation != WAIT_BITSET)
        return operation == WAKE ? wake(bucket) : ant__fail(ENOSYS);
    int expected = va_arg(arguments, int);
    const struct timespec *time = va_arg(arguments, const struct timespec *);
    uint64_t deadline = HAL_NEVER;
    if (time && !ant__cycles_of(time, &deadline))
        return ant__fail(EINVAL);
    return wait(bucket, word, expected,
                time && operation == WAIT ? deadline + ant_cycles() : deadline);
}

long syscall(long number, ...) {
    va_list arguments;
    va_start(arguments, number);
    int result = number == SYS_futex ? futex(arguments) : ant__fail(ENOSYS);
    va_end(arguments);
    return result;
}
