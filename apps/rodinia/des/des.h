/* The Data Encryption Standard (FIPS 46-3), in electronic codebook mode. */
#ifndef APPS_RODINIA_DES_H
#define APPS_RODINIA_DES_H

#include <antler/app.h>

enum { DES_BLOCK = 8, DES_ROUNDS = 16, DES_SBOXES = 8 };
enum des_direction { DES_ENCRYPT, DES_DECRYPT };
enum des_padding { DES_PKCS7, DES_NO_PADDING };

/* The texts are in DRAM. */
struct des {
    uint64_t key;
    int direction, padding;
    bool paired; /* a look-up covers two S-boxes */
    const uint8_t *in;
    size_t in_size;
    uint8_t *out;    /* has room for a block more than `in` */
    size_t out_size; /* the kernel sets it */
};

/* The scratch in which a cluster's tables fit. */
size_t des_tables_size(bool paired);

void des_run(struct des *job);
bool des_check(const struct des *job);

#endif
