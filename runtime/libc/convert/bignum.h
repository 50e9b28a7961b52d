/* Whole numbers of any size, as far as converting floating-point numbers needs them. */
#ifndef RUNTIME_LIBC_CONVERT_BIGNUM_H
#define RUNTIME_LIBC_CONVERT_BIGNUM_H

#include <stdbool.h>
#include <stdint.h>

enum { LIMB_BITS = 32 };

/* The lowest limb comes first, and the highest is not 0. The caller provides the room. */
struct bignum {
    uint32_t *limbs;
    int count;
};

/* Upper bounds, for n >= 0: the bits of 5^n, the decimal digits of 2^n, and the limbs of n bits. */
#define BITS_OF_FIVES(n) ((n)*2378 / 1024 + 1)
#define DIGITS_OF_BITS(n) ((n)*1234 / 4096 + 1)
#define LIMBS_OF_BITS(n) ((n) / LIMB_BITS + 2)

int ant__bignum_bits(const struct bignum *number);
void ant__bignum_multiply_add(struct bignum *number, uint32_t factor, uint32_t addend);
/* Returns the remainder. */
uint32_t ant__bignum_divide(struct bignum *number, uint32_t divisor);
/* Multiplies by 2^twos 5^fives, and rounds down. Returns whether that lost anything. */
bool ant__bignum_scale(struct bignum *number, int twos, int fives);

#endif
