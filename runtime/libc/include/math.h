/* Linux leaves the name `infinity` to programs. */
#pragma push_macro("infinity")
#undef infinity
#define infinity ant__infinity
#include_next <math.h>
#pragma pop_macro("infinity")

/* newlib's macro is not exact for powers of two. */
#undef log2

/* <tgmath.h> names these, and GCC does some inline. newlib has none, so a call fails to link. */
#if __ISO_C_VISIBLE >= 1999 && !defined __cplusplus && !defined __clang__
#define ANT__DECLARE(name) __typeof__(__builtin_##name) name;
/* clang-format off */
ANT__DECLARE(acosl) ANT__DECLARE(acoshl) ANT__DECLARE(asinl) ANT__DECLARE(asinhl)
ANT__DECLARE(atanl) ANT__DECLARE(atan2l) ANT__DECLARE(atanhl) ANT__DECLARE(cbrtl)
ANT__DECLARE(ceill) ANT__DECLARE(copysignl) ANT__DECLARE(cosl) ANT__DECLARE(coshl)
ANT__DECLARE(erfl) ANT__DECLARE(erfcl) ANT__DECLARE(expl) ANT__DECLARE(exp2l) ANT__DECLARE(expm1l)
ANT__DECLARE(fabsl) ANT__DECLARE(fdiml) ANT__DECLARE(floorl) ANT__DECLARE(fmal) ANT__DECLARE(fmaxl)
ANT__DECLARE(fminl) ANT__DECLARE(fmodl) ANT__DECLARE(frexpl) ANT__DECLARE(ilogbl)
ANT__DECLARE(ldexpl) ANT__DECLARE(lgammal) ANT__DECLARE(llrintl) ANT__DECLARE(llroundl)
ANT__DECLARE(logl) ANT__DECLARE(log10l) ANT__DECLARE(log1pl) ANT__DECLARE(log2l) ANT__DECLARE(logbl)
ANT__DECLARE(lrintl) ANT__DECLARE(lroundl) ANT__DECLARE(nearbyintl) ANT__DECLARE(nextafterl)
ANT__DECLARE(nexttowardl) ANT__DECLARE(powl) ANT__DECLARE(remainderl) ANT__DECLARE(remquol)
ANT__DECLARE(rintl) ANT__DECLARE(roundl) ANT__DECLARE(scalblnl) ANT__DECLARE(scalbnl)
ANT__DECLARE(sinl) ANT__DECLARE(sinhl) ANT__DECLARE(tanl) ANT__DECLARE(tanhl) ANT__DECLARE(tgammal)
ANT__DECLARE(truncl)
/* clang-format on */
#undef ANT__DECLARE
#endif
