/* What glibc's libm expects of the rest of glibc, and what newlib's <math.h> expects of a libm. */
#include <math.h>

#include "runtime/libc/libc.h"

/* newlib/build.sh gives the stack protector's two names this prefix. */
const uintptr_t ant__libm_stack_chk_guard = 0xff0a0d00;

void ant__libm_stack_chk_fail(void) {
    ant_panic("a function of libm has found its stack overwritten");
}

/* For nan(): the text chooses no payload. */
#define QUIET_NAN(name, type)                                                                      \
    type name(const char *text, char **end, char closing) {                                        \
        (void)text, (void)end, (void)closing;                                                      \
        return NAN;                                                                                \
    }
QUIET_NAN(__strtof_nan, float)
QUIET_NAN(__strtod_nan, double)
QUIET_NAN(__strtold_nan, long double)

int *__signgam(void) {
#undef signgam
    extern int signgam;
    return &signgam;
}
