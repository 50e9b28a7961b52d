/* Reads a floating-point number. */
#include <ctype.h>
#include <errno.h>

#include "runtime/libc/convert/bignum.h"
#include "runtime/libc/convert/conversion.h"
#include "runtime/libc/convert/real.h"

#define MAX_POWER (INT64_C(1) << 40) /* no text is so long that a greater one could be undone */

/* 0.DIGITS times base^point, times 10^power or in hexadecimal 2^power. */
struct numeral {
    const char *first; /* that is not 0; the point may come among the rest */
    int64_t count;     /* up to the last that is not 0 */
    int64_t point, power;
    unsigned base;
    uint64_t digits; /* all of them as a whole number, if there are few */
    int64_t all;     /* how many, with the zeros at the end */
};

/* These return where their part ends, or NULL if it is not there. */
static const char *skip_word(const char *at, const char *word) {
    while (*word && (*at | LOWER_CASE) == *word)
        at++, word++;
    return *word ? NULL : at;
}

static const char *skip_payload(const char *at) {
    if (*at++ != '(')
        return NULL;
    while (isalnum((unsigned char)*at) || *at == '_')
        at++;
    return *at == ')' ? at + 1 : NULL;
}

static const char *scan_power(const char *at, struct numeral *numeral) {
    if ((*at++ | LOWER_CASE) != (numeral->base == 10 ? 'e' : 'p'))
        return NULL;
    int sign = *at == '-' ? -1 : 1;
    at += *at == '-' || *at == '+';
    if (ant__digit_of(*at) >= 10)
        return NULL;
    for (; ant__digit_of(*at) < 10; at++)
        if (numeral->power < MAX_POWER)
            numeral->power = numeral->power * 10 + ant__digit_of(*at);
    numeral->power *= sign;
    return at;
}

static inline const char *scan_numeral(const char *at, unsigned base, struct numeral *numeral) {
    const char *start = at;
    const char *point = NULL;
    for (; *at == '0' || (*at == '.' && !point); at++)
        point = *at == '.' ? at : point;
    struct numeral n = {.first = at, .base = base};
    for (unsigned digit;; at++) {
        if ((digit = ant__digit_of(*at)) < base) {
            n.digits = n.digits * base + digit;
            n.all++;
            n.count = digit ? n.all : n.count;
        } else if (*at == '.' && !point) {
            point = at;
        } else {
            break;
        }
    }
    n.point = point ? point - n.first + (point < n.first) : n.all;
    *numeral = n;
    return at == start + (point != NULL) ? NULL : scan_power(at, numeral) ?: at;
}

/* Clinger's fast path: if the digits and the power of ten are both exact in the format, then one
 * operation rounds correctly. Returns whether that is so. */
static bool convert_quickly(union real *value, size_t size, bool is_negative,
                            const struct numeral *numeral) {
    static const double tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    bool is_float = size == sizeof(float);
    int64_t power = numeral->point + numeral->power - numeral->all;
    int64_t distance = power < 0 ? -power : power;
    if (size > sizeof(double) || numeral->base != 10 || numeral->all > (is_float ? 7 : 15) ||
        distance > (is_float ? 10 : 22))
        return false;
    double digits = (double)(is_negative ? -(int64_t)numeral->digits : (int64_t)numeral->digits);
    double scale = tens[distance];
    if (is_float)
        value->as_float = power < 0 ? (float)digits / (float)scale : (float)digits * (float)scale;
    else
        value->as_double = power < 0 ? digits / scale : digits * scale;
    return true;
}

static int clamp(int64_t value, int low, int high) {
    return value < low ? low : value > high ? high : (int)value;
}

/* Adds to the exponent field, which a hidden bit may have carried into. Returns the sum. */
static int add_exponent(union real *value, const struct real_format *format, int exponent) {
    uint32_t *top = &value->words[format->words - 1];
    int shift = (format->precision - 1) % LIMB_BITS;
    *top += (uint32_t)exponent << shift;
    return (int)(*top >> shift);
}

static void overflow(union real *value, const struct real_format *format, bool is_negative) {
    *value = (union real){.words = {0}};
    add_exponent(value, format, format->infinite);
    if (!ant__rounds_away(is_negative, false, 1)) /* the greatest number is one unit less */
        for (int i = 0; !value->words[i]--; i++)
            continue;
    errno = ERANGE;
}

/* Stores number 2^exponent. That has more bits than the format, and may have lost some already. */
static void encode(union real *value, const struct real_format *format, bool is_negative,
                   struct bignum *number, int exponent, bool has_lost) {
    int unit = exponent + ant__bignum_bits(number) - format->precision;
    unit = unit > format->min_exponent ? unit : format->min_exponent;
    has_lost |= ant__bignum_scale(number, exponent - unit + 1, 0);
    bool has_half = ant__bignum_scale(number, -1, 0);
    bool is_odd = number->count && number->limbs[0] % 2;
    if ((has_half || has_lost) && ant__rounds_away(is_negative, is_odd, has_half ? has_lost : -1))
        ant__bignum_multiply_add(number, 1, 1);

    for (int i = 0; i < number->count; i++)
        value->words[i] = number->limbs[i];
    int field =
        add_exponent(value, format, clamp(unit - format->min_exponent, 0, format->infinite));
    if (field >= format->infinite)
        overflow(value, format, is_negative);
    else if (!field && (has_half || has_lost))
        errno = ERANGE;
}

static __attribute__((noinline)) void convert(union real *value, const struct real_format *format,
                                              bool is_negative, const struct numeral *numeral) {
    /* A tie between two numbers has fewer digits than this, so later ones only break the tie. */
    int count = clamp(numeral->count, 0, format->precision - format->min_exponent * 7 / 10);
    int bits = count * (numeral->base == 10 ? 10 : 12) / 3 + 1;
    /* Beyond these limits it is zero or infinite in any case. */
    int limit = 4 - format->min_exponent;
    int twos;
    int fives = 0;
    if (numeral->base == 10) {
        limit = DIGITS_OF_BITS(limit) + 1;
        twos = fives = clamp(numeral->point + numeral->power, -limit, limit) - count;
    } else {
        twos = clamp(4 * numeral->point + numeral->power, -limit, limit) - 4 * count;
    }

    int wanted = format->precision + 2 + (fives < 0 ? BITS_OF_FIVES(-fives) : 0);
    uint32_t limbs[LIMBS_OF_BITS((bits > wanted ? bits : wanted) +
                                 (fives > 0 ? BITS_OF_FIVES(fives) : 0))];
    struct bignum number = {limbs, 0};
    uint32_t factor = 1;
    uint32_t digits = 0;
    const char *at = numeral->first;
    for (int left = count; left--;) {
        at += *at == '.';
        factor *= numeral->base;
        digits = digits * numeral->base + ant__digit_of(*at++);
        if (!left || factor > UINT32_MAX / 16) {
            ant__bignum_multiply_add(&number, factor, digits);
            factor = 1, digits = 0;
        }
    }
    int shift = clamp(wanted - ant__bignum_bits(&number), 0, wanted);
    bool has_lost = ant__bignum_scale(&number, shift, fives) || count < numeral->count;
    encode(value, format, is_negative, &number, twos - shift, has_lost);
}

char *ant__read_real(const char *text, union real *value, size_t size) {
    const struct real_format format = ant__real_format(size);
    const char *at = text;
    const char *end;
    struct numeral numeral;
    *value = (union real){.words = {0}};
    while (isspace((unsigned char)*at))
        at++;
    bool is_negative = *at == '-';
    at += *at == '-' || *at == '+';

    if ((*at == '0' && skip_word(at + 1, "x") && (end = scan_numeral(at + 2, 16, &numeral))) ||
        (end = scan_numeral(at, 10, &numeral))) {
        if (numeral.count && !convert_quickly(value, size, is_negative, &numeral))
            convert(value, &format, is_negative, &numeral);
    } else if ((end = skip_word(at, "inf"))) {
        end = skip_word(end, "inity") ?: end;
        add_exponent(value, &format, format.infinite);
    } else if ((end = skip_word(at, "nan"))) {
        end = skip_payload(end) ?: end;
        add_exponent(value, &format, format.infinite);
        value->words[format.words - 1] |= value->words[format.words - 1] >> 1; /* a quiet one */
    } else {
        return (char *)text;
    }
    value->words[format.words - 1] |= (uint32_t)is_negative << (LIMB_BITS - 1);
    return (char *)end;
}
