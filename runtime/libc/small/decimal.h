/* Doubles to decimal and back, exactly. It is slow and small: all it does is double and halve a
 * row of digits. */
#ifndef RUNTIME_LIBC_SMALL_DECIMAL_H
#define RUNTIME_LIBC_SMALL_DECIMAL_H

#include <stdbool.h>
#include <stdint.h>

enum { DECIMAL_DIGITS = 780 }; /* a double, or a tie between two, has 768 at most */

/* 0.DIGITS times 10^point. Neither the first nor the last digit is 0, so zero has none. */
struct decimal {
    uint8_t digits[DECIMAL_DIGITS];
    int count, point;
    bool has_more; /* digits other than 0 were lost at the end */
};

/* Of a finite double, without its sign. */
void ant__decimal_of(struct decimal *number, uint64_t bits);

/* To that many digits, ties to even. */
void ant__decimal_round(struct decimal *number, int digits);

static inline int ant__decimal_digit(const struct decimal *number, int place) {
    return place >= 0 && place < number->count ? number->digits[place] : 0;
}

#endif
