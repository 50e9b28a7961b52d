#include "apps/rodinia/des/cipher.h"

#define INLINE static inline __attribute__((always_inline))

INLINE uint64_t entry_at(const uint64_t *table, size_t offset) {
    return *(const uint64_t *)((const char *)table + offset);
}

INLINE uint64_t look_up(const struct des_tables *tables, bool paired, enum des_stage stage,
                        uint64_t half) {
    if (paired) {
        uint64_t *const *lanes = tables->lanes[stage];
        return entry_at(lanes[0], (uint16_t)half) ^ entry_at(lanes[1], (uint32_t)half >> 16) ^
               entry_at(lanes[2], (uint16_t)(half >> 32)) ^ entry_at(lanes[3], half >> 48);
    }
    uint64_t sum = 0;
#pragma GCC unroll 8
    for (unsigned field = 0; field < DES_SBOXES; field++)
        sum ^= tables->fields[stage][field][(half >> des_field_shift(field)) % DES_FIELD_VALUES];
    return sum;
}

INLINE void apply_round(const struct des_tables *tables, bool paired, uint64_t key, uint64_t *into,
                        const uint64_t *from) {
#pragma GCC unroll 4
    for (size_t i = 0; i < DES_BATCH; i++)
        into[i] ^= look_up(tables, paired, DES_ROUND, from[i] ^ key);
}

INLINE void transform(const struct des_tables *tables, bool paired, uint64_t *out,
                      const uint64_t *in, size_t blocks) {
    for (const uint64_t *end = in + blocks; in < end; in += DES_BATCH, out += DES_BATCH) {
        uint64_t left[DES_BATCH], right[DES_BATCH];
#pragma GCC unroll 4
        for (size_t i = 0; i < DES_BATCH; i++) {
            left[i] = look_up(tables, paired, DES_INITIAL, des_gather_half(in[i]));
            right[i] = look_up(tables, paired, DES_INITIAL, des_gather_half(in[i] >> 1));
        }
        for (const uint64_t *key = tables->keys; key < tables->keys + DES_ROUNDS; key += 2) {
            apply_round(tables, paired, key[0], left, right);
            apply_round(tables, paired, key[1], right, left);
        }
#pragma GCC unroll 4
        for (size_t i = 0; i < DES_BATCH; i++) /* the halves change places */
            out[i] = look_up(tables, paired, DES_FINAL, right[i]) |
                     look_up(tables, paired, DES_FINAL, left[i]) << 1;
    }
}

void des_transform(const struct des_tables *tables, bool paired, uint64_t *out, const uint64_t *in,
                   size_t blocks) {
    if (paired)
        transform(tables, true, out, in, blocks);
    else
        transform(tables, false, out, in, blocks);
}
