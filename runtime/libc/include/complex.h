#include_next <complex.h>

#ifndef CMPLX
#define CMPLX(real, imaginary) __builtin_complex((double)(real), (double)(imaginary))
#define CMPLXF(real, imaginary) __builtin_complex((float)(real), (float)(imaginary))
#define CMPLXL(real, imaginary) __builtin_complex((long double)(real), (long double)(imaginary))
#endif

/* newlib leaves out most of the long double functions. */
#ifndef __clang__
__BEGIN_DECLS
#define ANT__DECLARE(name) __typeof__(__builtin_##name) name;
/* clang-format off */
ANT__DECLARE(cacosl) ANT__DECLARE(cacoshl) ANT__DECLARE(casinl) ANT__DECLARE(casinhl)
ANT__DECLARE(catanl) ANT__DECLARE(catanhl) ANT__DECLARE(ccosl) ANT__DECLARE(ccoshl)
ANT__DECLARE(cexpl) ANT__DECLARE(clogl) ANT__DECLARE(conjl) ANT__DECLARE(cpowl) ANT__DECLARE(cprojl)
ANT__DECLARE(csinl) ANT__DECLARE(csinhl) ANT__DECLARE(ctanl) ANT__DECLARE(ctanhl)
/* clang-format on */
#undef ANT__DECLARE
                __END_DECLS
#endif
