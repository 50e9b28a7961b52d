/* A pthread_exit() that unwinds the stack, and so destroys local objects, as on Linux. */
#include <pthread.h>
#include <unwind.h>

#include "runtime/libc/libc.h"
#include "runtime/libc/pthread/exit.h"

/* The stack ends at the first function without unwinding rules, which is one of the runtime's. */
static _Unwind_Reason_Code before_frame(int version, _Unwind_Action actions,
                                        _Unwind_Exception_Class class,
                                        struct _Unwind_Exception *exception,
                                        struct _Unwind_Context *frame, void *result) {
    (void)version, (void)class, (void)exception;
    if (actions & _UA_END_OF_STACK)
        ant__finish_pthread(result);
    ant__run_cleanups_below(_Unwind_GetCFA(frame));
    return _URC_NO_REASON;
}

static void swallowed(_Unwind_Reason_Code reason, struct _Unwind_Exception *exception) {
    (void)reason, (void)exception;
    ant_panic("a catch (...) has stopped pthread_exit(): it must throw again");
}

void pthread_exit(void *result) {
    static __thread struct _Unwind_Exception exception;
    exception = (struct _Unwind_Exception){.exception_cleanup = swallowed};
    _Unwind_ForcedUnwind(&exception, before_frame, result);
    ant__finish_pthread(result);
}
