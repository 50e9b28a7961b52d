/* printf()'s %f, %e, %g and %a. */
#include <string.h>

#include "runtime/libc/convert/bignum.h"
#include "runtime/libc/convert/print.h"

enum { USUAL_PRECISION = 6 };
enum { MAX_DIGITS = 1 << 15 }; /* further ones are zeros in every format */

/* 0.TEXT times base^point. */
struct digits {
    char *text; /* with room for one more before it */
    int count, point;
    bool has_lost; /* digits other than 0, after these */
};

/* A finite number, on its way out. */
struct printing {
    struct sink *sink;
    const struct conversion *conversion;
    char prefix[4]; /* the sign, and 0x */
    bool is_negative, upper_case;
    struct bignum significand;
    int exponent; /* of the significand's lowest bit */
};

static int min(int one, int other) {
    return one < other ? one : other;
}

static int max(int one, int other) {
    return one > other ? one : other;
}

/* Writes them backwards from `end`, and leaves the number at 0. */
static struct digits digits_of(struct bignum *number, unsigned base, bool upper_case, char *end) {
    char *first = end;
    while (number->count) {
        char *group = first - (base == 10 ? 9 : 7);
        uint32_t rest = ant__bignum_divide(number, base == 10 ? 1000000000 : 1 << 28);
        first = ant__print_digits(first, rest, base, upper_case);
        while (number->count && first > group)
            *--first = '0';
    }
    return (struct digits){first, (int)(end - first), (int)(end - first), false};
}

static int value_of(const struct digits *digits, int place) {
    return place >= 0 && place < digits->count ? (int)ant__digit_of(digits->text[place]) : 0;
}

/* Keeps that many digits, and then drops the zeros at their end. */
static void round_to(struct digits *digits, int keep, int base, const struct printing *p) {
    bool rest = digits->has_lost;
    for (int place = max(keep + 1, 0); place < digits->count; place++)
        rest |= digits->text[place] != '0';
    int next = value_of(digits, keep);
    bool is_odd = value_of(digits, keep - 1) % 2;
    digits->count = max(min(keep, digits->count), 0);
    if ((next || rest) && ant__rounds_away(p->is_negative, is_odd, 2 * next + rest - base)) {
        while (value_of(digits, digits->count - 1) == base - 1)
            digits->count--;
        if (!digits->count) {
            *--digits->text = '0';
            digits->count = 1;
            digits->point += 1 - min(keep, 0);
        }
        int last = value_of(digits, digits->count - 1);
        ant__print_digits(digits->text + digits->count, last + 1, base, p->upper_case);
    }
    while (digits->count && digits->text[digits->count - 1] == '0')
        digits->count--;
}

/* With the point after `point` digits, and then `decimals` more. */
static void put_number(const struct printing *p, const struct digits *digits, int point,
                       int decimals, struct piece exponent) {
    int whole = max(min(point, digits->count), 0);
    int zeros = min(max(-point, 0), decimals);
    int fraction = min(digits->count - whole, decimals - zeros);
    const struct piece pieces[] = {
        {p->prefix, strlen(p->prefix)},
        {digits->text, whole},
        {NULL, max(point, 1) - whole},
        {".", decimals || p->conversion->alternate},
        {NULL, zeros},
        {digits->text + whole, fraction},
        {NULL, decimals - zeros - fraction},
        exponent,
    };
    ant__print_field(p->sink, p->conversion, pieces, sizeof pieces / sizeof *pieces);
}

static void put_with_exponent(const struct printing *p, const struct digits *digits, int point,
                              int decimals, char letter, int exponent) {
    char text[8];
    char *end = text + sizeof text;
    char *first = ant__print_digits(end, max(exponent, -exponent), 10, false);
    while (end - first < (letter == 'e' ? 2 : 1))
        *--first = '0';
    *--first = exponent < 0 ? '-' : '+';
    *--first = (char)(p->upper_case ? letter - LOWER_CASE : letter);
    put_number(p, digits, point, decimals, (struct piece){first, (size_t)(end - first)});
}

static void print_hexadecimal(struct printing *p, int fraction_bits) {
    char text[32];
    struct digits digits = digits_of(&p->significand, 16, p->upper_case, text + sizeof text);
    int exponent = digits.count ? p->exponent + fraction_bits : 0;
    int precision = p->conversion->precision;
    digits.point -= fraction_bits / 4;
    round_to(&digits, digits.point + (precision < 0 ? MAX_DIGITS : min(precision, MAX_DIGITS)), 16,
             p);
    if (precision < 0)
        precision = digits.count ? max(digits.count - digits.point, 0) : 0;
    memcpy(p->prefix + strlen(p->prefix), p->upper_case ? "0X" : "0x", 2);
    put_with_exponent(p, &digits, digits.point, precision, 'p', exponent);
}

/* %g takes the form of %f or of %e, and drops the zeros at the end. */
static void put_decimal(const struct printing *p, const struct digits *digits, int style,
                        int decimals) {
    int exponent = digits->count ? digits->point - 1 : 0;
    if (style == 'g') {
        style = exponent >= -4 && exponent <= decimals ? 'f' : 'e';
        if (!p->conversion->alternate)
            decimals = digits->count - 1;
        if (style == 'f')
            decimals = min(decimals, INT_MAX - 4) - exponent;
    }
    if (style == 'f')
        put_number(p, digits, exponent + 1, max(decimals, 0), (struct piece){0});
    else
        put_with_exponent(p, digits, 1, max(decimals, 0), 'e', exponent);
}

static void print_decimal(const struct printing *p, int style) {
    int decimals = p->conversion->precision < 0 ? USUAL_PRECISION : p->conversion->precision;
    decimals -= style == 'g' && decimals;
    int wanted = min(decimals, MAX_DIGITS);
    int bits = ant__bignum_bits(&p->significand);
    int magnitude = bits + p->exponent - 1;

    /* Times 10^power, it has a digit more than is wanted before its point, or else all its digits.
     */
    int least_tens = magnitude >= 0 ? magnitude * 1233 / 4096 : -DIGITS_OF_BITS(-magnitude);
    int power = min(wanted + 1 - (style == 'f' ? 0 : least_tens), max(-p->exponent, 0));
    int twos = p->exponent + power;
    int max_bits = bits + (power > 0 ? BITS_OF_FIVES(power) : 0);
    uint32_t limbs[LIMBS_OF_BITS(max_bits + max(twos, 0))];
    struct bignum number = {limbs, p->significand.count};
    for (int i = 0; i < number.count; i++)
        limbs[i] = p->significand.limbs[i];
    bool has_lost = ant__bignum_scale(&number, twos, power);

    char text[1 + DIGITS_OF_BITS(ant__bignum_bits(&number))];
    struct digits digits = digits_of(&number, 10, false, text + sizeof text);
    digits.point -= power;
    digits.has_lost = has_lost;
    round_to(&digits, wanted + (style == 'f' ? digits.point : 1), 10, p);
    put_decimal(p, &digits, style, decimals);
}

void ant__print_real(struct sink *sink, const struct conversion *conversion,
                     const union real *value, size_t size) {
    const struct real_format format = ant__real_format(size);
    union real copy = *value;
    uint32_t *top = &copy.words[format.words - 1];
    uint32_t hidden_bit = UINT32_C(1) << (format.precision - 1) % LIMB_BITS;
    int field = (int)(*top >> (format.precision - 1) % LIMB_BITS) & format.infinite;
    bool is_negative = *top >> (LIMB_BITS - 1);
    bool is_finite = field != format.infinite;
    *top = (*top & (hidden_bit - 1)) | (field && is_finite ? hidden_bit : 0);

    struct printing p = {sink,
                         conversion,
                         {(char)(is_negative ? '-' : conversion->sign)},
                         is_negative,
                         conversion->letter < 'a',
                         {copy.words, format.words},
                         format.min_exponent + max(field - 1, 0)};
    while (p.significand.count && !copy.words[p.significand.count - 1])
        p.significand.count--;
    p.exponent = p.significand.count ? p.exponent : 0;

    if (!is_finite) {
        struct conversion without_zeros = *conversion;
        without_zeros.zeros = false;
        const char *name = &"infnanINFNAN"[3 * (p.significand.count > 0) + 6 * p.upper_case];
        ant__print_field(sink, &without_zeros,
                         (struct piece[]){{p.prefix, strlen(p.prefix)}, {name, 3}}, 2);
    } else if ((conversion->letter | LOWER_CASE) == 'a') {
        print_hexadecimal(&p, format.precision - 1);
    } else {
        print_decimal(&p, conversion->letter | LOWER_CASE);
    }
}
