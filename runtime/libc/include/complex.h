#include_next <complex.h>

/* For <tgmath.h>, as in <math.h>. */
#if !defined __cplusplus && !defined __clang__
#define ANT__DECLARE(name) __typeof__(__builtin_##name) name;
/* clang-format off */
ANT__DECLARE(cacosl) ANT__DECLARE(cacoshl) ANT__DECLARE(casinl) ANT__DECLARE(casinhl)
ANT__DECLARE(catanl) ANT__DECLARE(catanhl) ANT__DECLARE(ccosl) ANT__DECLARE(ccoshl)
ANT__DECLARE(cexpl) ANT__DECLARE(clogl) ANT__DECLARE(conjl) ANT__DECLARE(cpowl) ANT__DECLARE(cprojl)
ANT__DECLARE(csinl) ANT__DECLARE(csinhl) ANT__DECLARE(ctanl) ANT__DECLARE(ctanhl)
/* clang-format on */
#undef ANT__DECLARE
#endif
