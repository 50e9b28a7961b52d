#include "runtime/libc/small/decimal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { FRACTION_BITS = 52, LEAST_EXPONENT = -1074, INFINITE = 0x7ff };
enum { MAX_POWER = 400 }; /* a power of ten beyond every double */

static void append(struct decimal *number, unsigned digit) {
    if (number->count < DECIMAL_DIGITS)
        number->digits[number->count++] = (uint8_t)digit;
    else
        number->has_more |= digit != 0;
}

static void prepend(struct decimal *number, unsigned digit) {
    if (number->count == DECIMAL_DIGITS)
        number->has_more |= number->digits[--number->count] != 0;
    memmove(number->digits + 1, number->digits, (size_t)number->count++);
    number->digits[0] = (uint8_t)digit;
    number->point++;
}

static void trim(struct decimal *number) {
    while (number->count && !number->digits[number->count - 1])
        number->count--;
}

static void multiply(struct decimal *number, unsigned digit) {
    unsigned carry = 0;
    for (int i = number->count; i--; carry /= 10) {
        carry += number->digits[i] * digit;
        number->digits[i] = carry % 10;
    }
    if (carry)
        prepend(number, carry);
    trim(number);
}

/* By 2^power. To halve is to multiply by 5 and move the point. */
static void scale(struct decimal *number, int power) {
    for (; power > 0; power--)
        multiply(number, 2);
    for (; power < 0; power++, number->point--)
        multiply(number, 5);
}

void ant__decimal_of(struct decimal *number, uint64_t bits) {
    int exponent = (int)(bits >> FRACTION_BITS & INFINITE);
    uint64_t hidden = UINT64_C(1) << FRACTION_BITS;
    number->count = number->point = number->has_more = 0;
    for (uint64_t whole = bits % hidden + (exponent ? hidden : 0); whole; whole /= 10)
        prepend(number, (unsigned)(whole % 10));
    trim(number);
    if (number->count)
        scale(number, LEAST_EXPONENT + exponent - (exponent != 0));
}

void ant__decimal_round(struct decimal *number, int digits) {
    if (digits >= number->count)
        return;
    int next = ant__decimal_digit(number, digits);
    bool is_tie = next == 5 && digits + 1 == number->count && !number->has_more;
    number->count = digits > 0 ? digits : 0;
    if (is_tie ? ant__decimal_digit(number, digits - 1) % 2 : next >= 5) {
        while (number->count && number->digits[number->count - 1] == 9)
            number->count--;
        if (number->count)
            number->digits[number->count - 1]++;
        else
            prepend(number, 1);
    }
    trim(number);
}

static uint64_t bits_of(struct decimal *number) {
    if (!number->count || number->point < -MAX_POWER)
        return 0;
    if (number->point > MAX_POWER)
        return (uint64_t)INFINITE << FRACTION_BITS;
    int exponent = 0; /* to bring it between 1/2 and 1 */
    for (; number->point > 0; exponent++)
        scale(number, -1);
    for (; number->point < 0 || number->digits[0] < 5; exponent--)
        scale(number, 1);

    int unit = exponent - FRACTION_BITS - 1;
    unit = unit < LEAST_EXPONENT ? LEAST_EXPONENT : unit;
    if (unit - LEAST_EXPONENT >= INFINITE - 1)
        return (uint64_t)INFINITE << FRACTION_BITS;
    scale(number, exponent - unit);
    ant__decimal_round(number, number->point);
    uint64_t whole = 0;
    for (int i = 0; i < number->point; i++)
        whole = whole * 10 + (unsigned)ant__decimal_digit(number, i);
    /* The hidden bit carries into the exponent, and so does a fraction that was rounded up. */
    return ((uint64_t)(unit - LEAST_EXPONENT) << FRACTION_BITS) + whole;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Returns where the digits end, or NULL if there are none. */
static const char *read_digits(struct decimal *number, const char *at) {
    bool any = false;
    for (bool after_point = false; is_digit(*at) || (*at == '.' && !after_point); at++) {
        any |= *at != '.';
        if (*at == '.') {
            after_point = true;
        } else if (*at == '0' && !number->count) {
            number->point -= after_point;
        } else {
            append(number, (unsigned)(*at - '0'));
            number->point += !after_point;
        }
    }
    trim(number);
    return any ? at : NULL;
}

static const char *read_exponent(struct decimal *number, const char *start) {
    if (*start != 'e' && *start != 'E')
        return start;
    const char *at = start + 1 + (start[1] == '+' || start[1] == '-');
    if (!is_digit(*at))
        return start;
    int power = 0;
    for (; is_digit(*at); at++)
        power = power < 1000000 ? power * 10 + *at - '0' : power;
    number->point += start[1] == '-' ? -power : power;
    return at;
}

/* Only decimal numbers: no hexadecimal, inf or nan. */
__attribute__((weak)) double strtod(const char *text, char **end) {
    struct decimal number = {0};
    const char *sign = text;
    while (*sign == ' ' || (*sign >= '\t' && *sign <= '\r'))
        sign++;
    const char *at = read_digits(&number, sign + (*sign == '+' || *sign == '-'));
    at = at ? read_exponent(&number, at) : text;
    if (end)
        *end = (char *)at;

    bool is_zero = !number.count;
    uint64_t bits = bits_of(&number);
    if (bits >> FRACTION_BITS == INFINITE || (!bits && !is_zero))
        errno = ERANGE;
    bits |= (uint64_t)(at != text && *sign == '-') << 63;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
