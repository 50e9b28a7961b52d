/* The cipher, by look-up tables.
 *
 * Each half of a block is kept *expanded*, as the S-boxes take it: 8 fields of 6 bits. Two fields
 * share a lane of 16 bits, above three zeros, so a lane is the offset of a table's entry in bytes.
 * The initial permutation, a round's function and the final permutation each turn a half into the
 * exclusive or of one entry for each field, or for each lane if the tables are paired. */
#ifndef APPS_RODINIA_DES_CIPHER_H
#define APPS_RODINIA_DES_CIPHER_H

#include "apps/rodinia/des/des.h"

enum { DES_FIELD_BITS = 6, DES_FIELD_VALUES = 1 << DES_FIELD_BITS };
enum { DES_LANES = 4, DES_LANE_BITS = 16, DES_LANE_VALUES = DES_FIELD_VALUES * DES_FIELD_VALUES };
enum des_stage { DES_INITIAL, DES_ROUND, DES_FINAL, DES_STAGES };

/* So many blocks go through the rounds together, and share the loads of the keys. */
enum { DES_BATCH = 4 };

struct des_tables {
    uint64_t keys[DES_ROUNDS]; /* expanded, in the order of their use */
    uint64_t fields[DES_STAGES][DES_SBOXES][DES_FIELD_VALUES];
    /* If the tables are paired. Given one base and offsets, GCC would add both at each look-up. */
    uint64_t *lanes[DES_STAGES][DES_LANES];
    uint64_t lane_entries[];
};

static inline unsigned des_field_shift(unsigned field) {
    return field / 2 * DES_LANE_BITS + 3 + field % 2 * DES_FIELD_BITS;
}

/* A block's left half is its even bits, in memory's order. This moves the two of each lane that lie
 * below the fields into gaps. The right half is the same bits of the block shifted right by one. */
static inline uint64_t des_gather_half(uint64_t block) {
    return (block & 0x5550555055505550) | (block & 0x0005000500050005) << 5;
}

/* Every hart of a cluster makes this call, which ends with a barrier. */
void des_fill_tables(struct des_tables *tables, const struct des *job);

/* Both buffers have room for whole batches, and may be the same. Any bits will do in the rest. */
void des_transform(const struct des_tables *tables, bool paired, uint64_t *out, const uint64_t *in,
                   size_t blocks);

#endif
