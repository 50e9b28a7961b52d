/* Makes the look-up tables and the rounds' keys from the standard's tables, which number bits from
 * 1 at the most significant. */
#include "apps/helpers/share.h"
#include "apps/rodinia/des/cipher.h"

/* A row's 16 entries are its hexadecimal digits. */
static const uint64_t sbox_rows[DES_SBOXES][4] = {
    {0xe4d12fb83a6c5907, 0x0f74e2d1a6cb9538, 0x41e8d62bfc973a50, 0xfc8249175b3ea06d},
    {0xf18e6b34972dc05a, 0x3d47f28ec01a69b5, 0x0e7ba4d158c6932f, 0xd8a13f42b67c05e9},
    {0xa09e63f51dc7b428, 0xd709346a285ecbf1, 0xd6498f30b12c5ae7, 0x1ad069874fe3b52c},
    {0x7de3069a1285bc4f, 0xd8b56f03472c1ae9, 0xa690cb7df13e5284, 0x3f06a1d8945bc72e},
    {0x2c417ab6853fd0e9, 0xeb2c47d150fa3986, 0x421bad78f9c5630e, 0xb8c71e2d6f09a453},
    {0xc1af92680d34e75b, 0xaf427c9561de0b38, 0x9ef528c3704a1db6, 0x432c95fabe17608d},
    {0x4b2ef08d3c975a61, 0xd0b7491ae35c2f86, 0x14bdc37eaf680592, 0x6bd814a7950fe23c},
    {0xd2846fb1a93e50c7, 0x1fd8a374c56b0e92, 0x7b419ce206adf358, 0x21e74a8dfc90356b},
};

static const uint8_t permutation[32] = {16, 7, 20, 21, 29, 12, 28, 17, 1,  15, 23,
                                        26, 5, 18, 31, 10, 2,  8,  24, 14, 32, 27,
                                        3,  9, 19, 13, 30, 6,  22, 11, 4,  25};

static const uint8_t choice_1[56] = {57, 49, 41, 33, 25, 17, 9,  1,  58, 50, 42, 34, 26, 18,
                                     10, 2,  59, 51, 43, 35, 27, 19, 11, 3,  60, 52, 44, 36,
                                     63, 55, 47, 39, 31, 23, 15, 7,  62, 54, 46, 38, 30, 22,
                                     14, 6,  61, 53, 45, 37, 29, 21, 13, 5,  28, 20, 12, 4};

static const uint8_t choice_2[48] = {
    14, 17, 11, 24, 1,  5,  3,  28, 15, 6,  21, 10, 23, 19, 12, 4,  26, 8,  16, 7,  27, 20, 13, 2,
    41, 52, 31, 37, 47, 55, 30, 40, 51, 45, 33, 48, 44, 49, 39, 56, 34, 53, 46, 42, 50, 36, 29, 32};

/* How far the key's halves have been rotated by each round. */
static const uint8_t rotations[DES_ROUNDS] = {1,  2,  4,  6,  8,  10, 12, 14,
                                              15, 17, 19, 21, 23, 25, 27, 28};

enum { KEY_HALF = 28 };

static uint64_t round_key(uint64_t key, size_t round) {
    uint64_t expanded = 0;
    for (unsigned i = 0; i < sizeof choice_2; i++) {
        unsigned chosen = choice_2[i] - 1U, half = chosen < KEY_HALF ? 0 : KEY_HALF;
        unsigned rotated = chosen + rotations[round];
        unsigned bit = choice_1[rotated < half + KEY_HALF ? rotated : rotated - KEY_HALF];
        unsigned shift = des_field_shift(i / DES_FIELD_BITS) + 5 - i % DES_FIELD_BITS;
        expanded |= (key >> (64 - bit) & 1) << shift;
    }
    return expanded;
}

/* The expansion of one bit of a half, counted from 0. It is among the middle four of a field, and
 * the outer two of those are in the neighbouring fields too. */
static uint64_t expanded_bit(unsigned bit) {
    unsigned field = bit / 4;
    uint64_t expanded = UINT64_C(16) >> bit % 4 << des_field_shift(field);
    if (bit % 4 == 0)
        expanded |= UINT64_C(1) << des_field_shift((field + DES_SBOXES - 1) % DES_SBOXES);
    if (bit % 4 == 3)
        expanded |= UINT64_C(32) << des_field_shift((field + 1) % DES_SBOXES);
    return expanded;
}

/* Where in a little-endian block the initial permutation finds that bit of the left half. Each of
 * the half's bytes takes one bit from every byte of the block, the last first. */
static uint64_t source_of(unsigned bit) {
    return UINT64_C(1) << (8 * (7 - bit % 8) + 6 - bit / 8 * 2);
}

/* Given the entries at the powers of two, it fills in those of a linear map. */
static void combine_bits(uint64_t *table, size_t size) {
    for (size_t bit = 2; bit < size; bit *= 2)
        for (size_t rest = 1; rest < bit; rest++)
            table[bit + rest] = table[bit] ^ table[rest];
}

static void fill_permutation(uint64_t *table, enum des_stage stage, unsigned field) {
    table[0] = 0;
    for (size_t bit = 1; bit < DES_FIELD_VALUES; bit *= 2)
        table[bit] = 0;
    if (stage == DES_FINAL) {
        for (unsigned i = 0; i < 4; i++)
            table[16 >> i] = source_of(4 * field + i);
    } else {
        for (unsigned bit = 0; bit < 32; bit++) {
            size_t value =
                (des_gather_half(source_of(bit)) >> des_field_shift(field)) % DES_FIELD_VALUES;
            if (value)
                table[value] = expanded_bit(bit);
        }
    }
    combine_bits(table, DES_FIELD_VALUES);
}

/* An entry is the S-box's output, permuted and expanded. */
static void fill_sbox(uint64_t *table, unsigned sbox) {
    uint64_t outputs[16] = {0};
    for (unsigned bit = 0; bit < sizeof permutation; bit++)
        if ((permutation[bit] - 1U) / 4 == sbox)
            outputs[8 >> (permutation[bit] - 1) % 4] = expanded_bit(bit);
    combine_bits(outputs, 16);
    for (unsigned row = 0; row < 4; row++) {
        uint64_t digits = sbox_rows[sbox][row];
        for (unsigned column = 0; column < 16; column++, digits <<= 4)
            table[row / 2 * 32 + 2 * column + row % 2] = outputs[digits >> 60];
    }
}

/* The caller's share of the lanes' entries. The lower field's entries stay in registers. */
static void pair_fields(struct des_tables *tables) {
    enum { HELD = 16, PARTS = DES_FIELD_VALUES / HELD };
    struct range mine = hart_share(DES_STAGES * DES_LANES * PARTS);
    for (size_t task = mine.first; task < mine.end; task++) {
        size_t stage = task / PARTS / DES_LANES, lane = task / PARTS % DES_LANES;
        size_t first = task % PARTS * HELD;
        uint64_t lower[HELD],
            *entries = tables->lane_entries + task / PARTS * DES_LANE_VALUES + first;
        if (!first)
            tables->lanes[stage][lane] = entries;
#pragma GCC unroll 16
        for (size_t i = 0; i < HELD; i++)
            lower[i] = tables->fields[stage][2 * lane][first + i];
        for (size_t value = 0; value < DES_FIELD_VALUES; value++, entries += DES_FIELD_VALUES) {
            uint64_t upper = tables->fields[stage][2 * lane + 1][value];
#pragma GCC unroll 16
            for (size_t i = 0; i < HELD; i++)
                entries[i] = upper ^ lower[i];
        }
    }
}

size_t des_tables_size(bool paired) {
    size_t entries = paired ? DES_STAGES * DES_LANES * DES_LANE_VALUES : 0;
    return sizeof(struct des_tables) + entries * sizeof(uint64_t);
}

void des_fill_tables(struct des_tables *tables, const struct des *job) {
    struct range mine = hart_share(DES_ROUNDS);
    for (size_t i = mine.first; i < mine.end; i++)
        tables->keys[i] =
            round_key(job->key, job->direction == DES_ENCRYPT ? i : DES_ROUNDS - 1 - i);

    mine = hart_share(DES_STAGES * DES_SBOXES);
    for (size_t task = mine.first; task < mine.end; task++) {
        enum des_stage stage = task % DES_STAGES;
        unsigned field = (unsigned)task / DES_STAGES;
        if (stage == DES_ROUND)
            fill_sbox(tables->fields[stage][field], field);
        else
            fill_permutation(tables->fields[stage][field], stage, field);
    }
    ant_cluster_barrier();
    if (job->paired) {
        pair_fields(tables);
        ant_cluster_barrier();
    }
}
