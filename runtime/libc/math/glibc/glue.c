/* What glibc's libm expects of the rest of glibc, and what newlib's <math.h> expects of a libm. */
#define _GNU_SOURCE
#include <fenv.h>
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

const fenv_t fe_dfl_env = 0; /* what FE_DFL_ENV points to */
const fenv_t *fe_dfl_env_p = &fe_dfl_env;

/* newlib's older names. */
/* clang-format off */
REPLACEABLE double pow10(double x) { return exp10(x); }
REPLACEABLE float pow10f(float x) { return exp10f(x); }
REPLACEABLE double gamma_r(double x, int *sign) { return lgamma_r(x, sign); }
REPLACEABLE float gammaf_r(float x, int *sign) { return lgammaf_r(x, sign); }
REPLACEABLE float infinityf(void) { return INFINITY; }
/* clang-format on */
