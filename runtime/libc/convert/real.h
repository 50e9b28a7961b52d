/* IEEE 754's binary formats to text and back. Both ways are exact, and round once, in the current
 * rounding mode.
 *
 * No option makes newlib's own conversions right on RISC-V: its strtold() knows only the x87's
 * format, strtof() rounds twice, and version 3 prints no long double without cutting every double
 * to 43 digits. */
#ifndef RUNTIME_LIBC_CONVERT_REAL_H
#define RUNTIME_LIBC_CONVERT_REAL_H

#include <fenv.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A number of any of the formats. Its size in bytes says which one. */
union real {
    float as_float;
    double as_double;
    long double as_long_double;
    uint32_t words[4];
};

struct real_format {
    int words;
    int precision;    /* bits, with the hidden one */
    int infinite;     /* the exponent field of infinities and NaNs */
    int min_exponent; /* of the smallest number's one bit */
};

static inline struct real_format ant__real_format(size_t size) {
    int precision = size == 4 ? 24 : size == 8 ? 53 : 113;
    int infinite = (1 << (8 * (int)size - precision)) - 1;
    return (struct real_format){(int)size / 4, precision, infinite, 2 - infinite / 2 - precision};
}

/* Whether a magnitude is to grow by one unit, given how the part that was cut off compares with
 * half of one: below 0, 0 or above. That part is not zero. */
static inline bool ant__rounds_away(bool is_negative, bool is_odd, int against_half) {
    (void)is_negative;
#ifdef FE_UPWARD /* a processor without floating point has no modes */
    int mode = fegetround();
    if (mode != FE_TONEAREST)
        return mode == (is_negative ? FE_DOWNWARD : FE_UPWARD);
#endif
    return against_half ? against_half > 0 : is_odd;
}

/* As strtod(). Returns where the number ends, which is `text` if there is none. */
char *ant__read_real(const char *text, union real *value, size_t size);

#endif
