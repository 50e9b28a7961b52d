/* A plain version, with its own copy of the standard's tables, turns every block of the output back
 * into the input's. It must first give a known answer itself. */
#include <string.h>

#include "apps/helpers/reduce.h"
#include "apps/rodinia/des/des.h"

/* clang-format off */
static const uint8_t s[DES_SBOXES][4][16] = {
    {{14, 4, 13, 1, 2, 15, 11, 8, 3, 10, 6, 12, 5, 9, 0, 7},
     {0, 15, 7, 4, 14, 2, 13, 1, 10, 6, 12, 11, 9, 5, 3, 8},
     {4, 1, 14, 8, 13, 6, 2, 11, 15, 12, 9, 7, 3, 10, 5, 0},
     {15, 12, 8, 2, 4, 9, 1, 7, 5, 11, 3, 14, 10, 0, 6, 13}},
    {{15, 1, 8, 14, 6, 11, 3, 4, 9, 7, 2, 13, 12, 0, 5, 10},
     {3, 13, 4, 7, 15, 2, 8, 14, 12, 0, 1, 10, 6, 9, 11, 5},
     {0, 14, 7, 11, 10, 4, 13, 1, 5, 8, 12, 6, 9, 3, 2, 15},
     {13, 8, 10, 1, 3, 15, 4, 2, 11, 6, 7, 12, 0, 5, 14, 9}},
    {{10, 0, 9, 14, 6, 3, 15, 5, 1, 13, 12, 7, 11, 4, 2, 8},
     {13, 7, 0, 9, 3, 4, 6, 10, 2, 8, 5, 14, 12, 11, 15, 1},
     {13, 6, 4, 9, 8, 15, 3, 0, 11, 1, 2, 12, 5, 10, 14, 7},
     {1, 10, 13, 0, 6, 9, 8, 7, 4, 15, 14, 3, 11, 5, 2, 12}},
    {{7, 13, 14, 3, 0, 6, 9, 10, 1, 2, 8, 5, 11, 12, 4, 15},
     {13, 8, 11, 5, 6, 15, 0, 3, 4, 7, 2, 12, 1, 10, 14, 9},
     {10, 6, 9, 0, 12, 11, 7, 13, 15, 1, 3, 14, 5, 2, 8, 4},
     {3, 15, 0, 6, 10, 1, 13, 8, 9, 4, 5, 11, 12, 7, 2, 14}},
    {{2, 12, 4, 1, 7, 10, 11, 6, 8, 5, 3, 15, 13, 0, 14, 9},
     {14, 11, 2, 12, 4, 7, 13, 1, 5, 0, 15, 10, 3, 9, 8, 6},
     {4, 2, 1, 11, 10, 13, 7, 8, 15, 9, 12, 5, 6, 3, 0, 14},
     {11, 8, 12, 7, 1, 14, 2, 13, 6, 15, 0, 9, 10, 4, 5, 3}},
    {{12, 1, 10, 15, 9, 2, 6, 8, 0, 13, 3, 4, 14, 7, 5, 11},
     {10, 15, 4, 2, 7, 12, 9, 5, 6, 1, 13, 14, 0, 11, 3, 8},
     {9, 14, 15, 5, 2, 8, 12, 3, 7, 0, 4, 10, 1, 13, 11, 6},
     {4, 3, 2, 12, 9, 5, 15, 10, 11, 14, 1, 7, 6, 0, 8, 13}},
    {{4, 11, 2, 14, 15, 0, 8, 13, 3, 12, 9, 7, 5, 10, 6, 1},
     {13, 0, 11, 7, 4, 9, 1, 10, 14, 3, 5, 12, 2, 15, 8, 6},
     {1, 4, 11, 13, 12, 3, 7, 14, 10, 15, 6, 8, 0, 5, 9, 2},
     {6, 11, 13, 8, 1, 4, 10, 7, 9, 5, 0, 15, 14, 2, 3, 12}},
    {{13, 2, 8, 4, 6, 15, 11, 1, 10, 9, 3, 14, 5, 0, 12, 7},
     {1, 15, 13, 8, 10, 3, 7, 4, 12, 5, 6, 11, 0, 14, 9, 2},
     {7, 11, 4, 1, 9, 12, 14, 2, 0, 6, 10, 13, 15, 3, 5, 8},
     {2, 1, 14, 7, 4, 10, 8, 13, 15, 12, 9, 0, 3, 5, 6, 11}},
};
static const uint8_t ip[64] = {
    58, 50, 42, 34, 26, 18, 10, 2,   60, 52, 44, 36, 28, 20, 12, 4,
    62, 54, 46, 38, 30, 22, 14, 6,   64, 56, 48, 40, 32, 24, 16, 8,
    57, 49, 41, 33, 25, 17,  9, 1,   59, 51, 43, 35, 27, 19, 11, 3,
    61, 53, 45, 37, 29, 21, 13, 5,   63, 55, 47, 39, 31, 23, 15, 7};
static const uint8_t p[32] = {
    16, 7, 20, 21,   29, 12, 28, 17,    1, 15, 23, 26,    5, 18, 31, 10,
     2, 8, 24, 14,   32, 27,  3,  9,   19, 13, 30,  6,   22, 11,  4, 25};
static const uint8_t pc1[2][28] = {
    {57, 49, 41, 33, 25, 17,  9,    1, 58, 50, 42, 34, 26, 18,
     10,  2, 59, 51, 43, 35, 27,   19, 11,  3, 60, 52, 44, 36},
    {63, 55, 47, 39, 31, 23, 15,    7, 62, 54, 46, 38, 30, 22,
     14,  6, 61, 53, 45, 37, 29,   21, 13,  5, 28, 20, 12,  4}};
static const uint8_t pc2[DES_SBOXES][6] = {
    {14, 17, 11, 24,  1,  5}, { 3, 28, 15,  6, 21, 10}, {23, 19, 12,  4, 26,  8},
    {16,  7, 27, 20, 13,  2}, {41, 52, 31, 37, 47, 55}, {30, 40, 51, 45, 33, 48},
    {44, 49, 39, 56, 34, 53}, {46, 42, 50, 36, 29, 32}};
static const uint8_t left_shifts[DES_ROUNDS] = {1, 1, 2, 2, 2, 2, 2, 2, 1, 2, 2, 2, 2, 2, 2, 1};
/* clang-format on */

/* The first answer of the substitution table test in NIST SP 800-17. */
#define KNOWN_KEY 0x7ca110454a1a6e57
#define KNOWN_PLAINTEXT 0x01a1d6d039776742
#define KNOWN_CIPHERTEXT 0x690f5b0d9a26939b

struct checker {
    const uint8_t *plaintext, *ciphertext;
    size_t size; /* of the plaintext */
    int direction;
    uint8_t keys[DES_ROUNDS][DES_SBOXES];
    uint32_t sp[DES_SBOXES][64]; /* S, and then P */
};

static uint64_t permute(uint64_t bits, unsigned width, const uint8_t *table, size_t count) {
    uint64_t result = 0;
    for (size_t i = 0; i < count; i++)
        result = result << 1 | (bits >> (width - table[i]) & 1);
    return result;
}

static void schedule(struct checker *checker, uint64_t key) {
    uint64_t c = permute(key, 64, pc1[0], 28), d = permute(key, 64, pc1[1], 28);
    for (size_t round = 0; round < DES_ROUNDS; round++) {
        unsigned by = left_shifts[round];
        c = (c << by | c >> (28 - by)) & 0xfffffff;
        d = (d << by | d >> (28 - by)) & 0xfffffff;
        for (size_t box = 0; box < DES_SBOXES; box++)
            checker->keys[round][box] = (uint8_t)permute(c << 28 | d, 56, pc2[box], 6);
    }
}

static uint32_t f(const struct checker *checker, uint32_t r, size_t round) {
    uint64_t wrapped = (uint64_t)r << 33 | (uint64_t)r << 1 | r >> 31;
    uint32_t result = 0;
    for (size_t box = 0; box < DES_SBOXES; box++)
        result |= checker->sp[box][(wrapped >> (28 - 4 * box) & 63) ^ checker->keys[round][box]];
    return result;
}

/* Whether the rounds lead from one block to the other. The final permutation is the inverse of the
 * initial one, so the second block goes through that too. */
static bool leads_to(const struct checker *checker, uint64_t from, uint64_t to, bool decrypting) {
    uint64_t start = permute(from, 64, ip, 64);
    uint32_t l = (uint32_t)(start >> 32), r = (uint32_t)start;
    for (size_t i = 0; i < DES_ROUNDS; i++) {
        uint32_t next = l ^ f(checker, r, decrypting ? DES_ROUNDS - 1 - i : i);
        l = r;
        r = next;
    }
    return ((uint64_t)r << 32 | l) == permute(to, 64, ip, 64);
}

static bool is_right(const void *context, size_t block) {
    const struct checker *checker = context;
    uint64_t plain = 0, cipher = 0;
    for (size_t i = block * DES_BLOCK; i < (block + 1) * DES_BLOCK; i++) {
        size_t padding = DES_BLOCK - checker->size % DES_BLOCK;
        plain = plain << 8 | (i < checker->size ? checker->plaintext[i] : padding);
        cipher = cipher << 8 | checker->ciphertext[i];
    }
    return checker->direction == DES_ENCRYPT ? leads_to(checker, cipher, plain, true)
                                             : leads_to(checker, plain, cipher, false);
}

bool des_check(const struct des *job) {
    ant_result_integer("output_bytes", (int64_t)job->out_size);
    ant_result_crc32("crc32", job->out, job->out_size);

    bool encrypted = job->direction == DES_ENCRYPT;
    struct checker *checker = ant_app_alloc(1, sizeof *checker);
    checker->plaintext = encrypted ? job->in : job->out;
    checker->ciphertext = encrypted ? job->out : job->in;
    checker->size = encrypted ? job->in_size : job->out_size;
    checker->direction = job->direction;
    for (size_t box = 0; box < DES_SBOXES; box++)
        for (size_t x = 0; x < 64; x++) {
            uint64_t output = s[box][(x >> 4 & 2) | (x & 1)][x >> 1 & 15];
            checker->sp[box][x] = (uint32_t)permute(output << (28 - 4 * box), 32, p, 32);
        }
    schedule(checker, KNOWN_KEY);
    if (!leads_to(checker, KNOWN_PLAINTEXT, KNOWN_CIPHERTEXT, false))
        return false;

    schedule(checker, job->key);
    size_t blocks = checker->size / DES_BLOCK + (job->padding == DES_PKCS7);
    return blocks * DES_BLOCK == (encrypted ? job->out_size : job->in_size) &&
           parallel_all(is_right, checker, blocks);
}
