/* A pthread_once() that an exception can pass, as std::call_once() needs. The next caller then
 * tries again. */
#include "runtime/libc/pthread/once.h"

struct attempt {
    pthread_once_t *once;
    bool has_succeeded;
};

static void end(const struct attempt *attempt) {
    ant__once_end(attempt->once, attempt->has_succeeded);
}

int pthread_once(pthread_once_t *once, void (*function)(void)) {
    if (ant__once_begin(once)) {
        __attribute__((cleanup(end))) struct attempt attempt = {once, false};
        function();
        attempt.has_succeeded = true;
    }
    return 0;
}
