/* The ways in which a program ends. newlib's exit() has room for 32 handlers, and closes streams
 * that other threads may still be using. */
#include <assert.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/kernel/console.h"
#include "runtime/libc/libc.h"
#include "runtime/libc/summary.h"

void __libc_fini_array(void);
int __cxa_atexit(void (*function)(void *), void *argument, void *module);

struct handler {
    struct handler *earlier;
    void (*plain)(void); /* or one of: */
    void (*with_argument)(void *);
    void (*with_status)(int, void *);
    void *argument;
};

static ant_fair_lock_t handlers_lock;
static struct handler *latest;

static int add(struct handler handler) {
    struct handler *copy = ant_alloc(ANT_DRAM, sizeof *copy);
    if (!copy)
        return -1;
    ant_fair_lock(&handlers_lock);
    handler.earlier = latest;
    *(latest = copy) = handler;
    ant_fair_unlock(&handlers_lock);
    return 0;
}

int atexit(void (*function)(void)) {
    return add((struct handler){.plain = function});
}

REPLACEABLE int on_exit(void (*function)(int, void *), void *argument) {
    return add((struct handler){.with_status = function, .argument = argument});
}

int __cxa_atexit(void (*function)(void *), void *argument, void *module) {
    (void)module;
    return add((struct handler){.with_argument = function, .argument = argument});
}

/* A handler may add others, which then come next. */
static void run_handlers(int status) {
    for (;;) {
        ant_fair_lock(&handlers_lock);
        const struct handler *handler = latest;
        latest = handler ? handler->earlier : NULL;
        ant_fair_unlock(&handlers_lock);
        if (!handler)
            return;
        if (handler->plain)
            handler->plain();
        else if (handler->with_argument)
            handler->with_argument(handler->argument);
        else
            handler->with_status(status, handler->argument);
    }
}

void exit(int status) {
    static ant_mutex_t only_one; /* a second thread that comes here waits for the end */
    static __thread bool is_exiting, is_finishing;
    if (!is_exiting)
        ant_mutex_lock(&only_one);
    is_exiting = true;
    if (ant__end_thread_locals)
        ant__end_thread_locals();
    run_handlers(status);
    if (!is_finishing) {
        is_finishing = true;
        __libc_fini_array();
        run_handlers(status);
    }
    ant__flush_at_exit();
    _exit(status);
}

void _exit(int status) {
    ant__summary_end();
    ant__exit(status & 0xff);
}

void abort(void) {
    if (ant__handle_abort)
        ant__handle_abort(NULL);
    ant__flush_at_exit();
    ant_panic("abort()");
}

void __assert_func(const char *file, int line, const char *function, const char *condition) {
    (void)function;
    ANT__ABORT("%s:%d: assertion failed: %s", file, line, condition);
}

int _getpid_r(struct _reent *reent) {
    (void)reent;
    return 1;
}
