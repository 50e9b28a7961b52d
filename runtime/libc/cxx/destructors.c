/* What the C++ compiler calls, by the Itanium ABI, to have objects destroyed later. */
#include <stdlib.h>

#include "runtime/libc/libc.h"

void *__dso_handle;

struct destructor {
    struct destructor *earlier;
    void (*function)(void *);
    void *object;
};
static __thread struct destructor *latest;

void ant__end_thread_locals(void) {
    while (latest) {
        struct destructor destructor = *latest;
        free(latest);
        latest = destructor.earlier;
        destructor.function(destructor.object);
    }
}

int __cxa_thread_atexit(void (*function)(void *), void *object, void *module) {
    (void)module;
    struct destructor *destructor = malloc(sizeof *destructor);
    if (!destructor)
        ant_panic("DRAM has no room to note a thread_local object's destructor");
    *destructor = (struct destructor){latest, function, object};
    latest = destructor;
    return 0;
}
