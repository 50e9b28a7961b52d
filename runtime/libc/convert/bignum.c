#include "runtime/libc/convert/bignum.h"

enum { MAX_FIVES = 13 }; /* in a limb */

static void trim(struct bignum *number) {
    while (number->count && !number->limbs[number->count - 1])
        number->count--;
}

int ant__bignum_bits(const struct bignum *number) {
    int count = number->count;
    return count ? count * LIMB_BITS - __builtin_clz(number->limbs[count - 1]) : 0;
}

void ant__bignum_multiply_add(struct bignum *number, uint32_t factor, uint32_t addend) {
    uint64_t carry = addend;
    for (int i = 0; i < number->count; i++, carry >>= LIMB_BITS) {
        carry += (uint64_t)number->limbs[i] * factor;
        number->limbs[i] = (uint32_t)carry;
    }
    if (carry)
        number->limbs[number->count++] = (uint32_t)carry;
}

uint32_t ant__bignum_divide(struct bignum *number, uint32_t divisor) {
    uint32_t rest = 0;
    for (int i = number->count; i--;) {
        uint32_t limb = number->limbs[i];
        number->limbs[i] = (uint32_t)(((uint64_t)rest << LIMB_BITS | limb) / divisor);
        rest = limb - number->limbs[i] * divisor;
    }
    trim(number);
    return rest;
}

static void shift_left(struct bignum *number, int bits) {
    int whole = number->count ? bits / LIMB_BITS : 0;
    ant__bignum_multiply_add(number, UINT32_C(1) << bits % LIMB_BITS, 0);
    number->count += whole;
    for (int i = number->count; whole && i--;)
        number->limbs[i] = i >= whole ? number->limbs[i - whole] : 0;
}

static bool shift_right(struct bignum *number, int bits) {
    uint32_t *limbs = number->limbs;
    int whole = bits / LIMB_BITS;
    uint32_t lost = 0;
    for (int i = 0; i < number->count; i++) {
        uint64_t pair =
            (i + 1 < number->count ? (uint64_t)limbs[i + 1] << LIMB_BITS : 0) | limbs[i];
        if (i <= whole)
            lost |= i < whole ? limbs[i] : limbs[i] % (UINT32_C(1) << bits % LIMB_BITS);
        if (i >= whole)
            limbs[i - whole] = (uint32_t)(pair >> bits % LIMB_BITS);
    }
    number->count = number->count > whole ? number->count - whole : 0;
    trim(number);
    return lost;
}

/* 5 to as many of `fives` as a limb holds. */
static uint32_t power_of_five(int fives) {
    uint32_t power = 1;
    for (int i = fives < MAX_FIVES ? fives : MAX_FIVES; i; i--)
        power *= 5;
    return power;
}

bool ant__bignum_scale(struct bignum *number, int twos, int fives) {
    for (int left = fives; left > 0; left -= MAX_FIVES)
        ant__bignum_multiply_add(number, power_of_five(left), 0);
    if (twos > 0)
        shift_left(number, twos);
    bool inexact = twos < 0 && shift_right(number, -twos);
    for (int left = -fives; left > 0; left -= MAX_FIVES)
        inexact |= ant__bignum_divide(number, power_of_five(left)) != 0;
    return inexact;
}
