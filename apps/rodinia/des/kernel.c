/* Blocks are independent. Each cluster makes the tables in its scratch, and each hart streams its
 * share of the blocks: while it works on one chunk, DMA fetches the next and stores the last. */
#include <string.h>

#include "apps/helpers/reader.h"
#include "apps/helpers/scratch.h"
#include "apps/rodinia/des/cipher.h"

enum { CHUNK = 16 * DES_BATCH }; /* blocks */

struct cluster {
    struct des job;
    struct des_tables *tables;
};

static void stream(const struct cluster *cluster, struct range blocks) {
    const struct des *job = &cluster->job;
    uint64_t results[2][CHUNK];
    ant_dma_t store = {0};
    struct reader text = {.from = job->in, DES_BLOCK, blocks, CHUNK};
    reader_open(&text);
    reader_start(&text);
    for (unsigned turn = 0; reader_next(&text); turn ^= 1) {
        size_t count = extent_of(text.now);
        des_transform(cluster->tables, job->paired, results[turn], text.chunk, count);
        ant_dma_wait(&store);
        ant_dma_start(&store, job->out + text.now.first * DES_BLOCK, results[turn],
                      count * DES_BLOCK);
    }
    ant_dma_wait(&store);
    reader_close(&text);
}

static bool adds_padding(const struct des *job) {
    return job->padding == DES_PKCS7 && job->direction == DES_ENCRYPT;
}

/* Each byte of the padding holds its length, from 1 to 8. */
static void encrypt_last_block(const struct cluster *cluster) {
    const struct des *job = &cluster->job;
    size_t rest = job->in_size % DES_BLOCK, start = job->in_size - rest;
    uint64_t batch[DES_BATCH];
    memset(batch, (int)(DES_BLOCK - rest), sizeof batch);
    ant_dma_copy(batch, job->in + start, rest);
    des_transform(cluster->tables, job->paired, batch, batch, 1);
    ant_dma_copy(job->out + start, batch, DES_BLOCK);
}

static size_t padding_length(const struct des *job) {
    uint8_t last[DES_BLOCK];
    ant_dma_copy(last, job->out + job->in_size - DES_BLOCK, DES_BLOCK);
    size_t length = last[DES_BLOCK - 1], equal = 1;
    while (equal < DES_BLOCK && last[DES_BLOCK - 1 - equal] == length)
        equal++;
    if (!length || length > equal)
        ant_app_refuse("the decrypted text does not end in padding: the key is wrong, or the input "
                       "is cut off or is not DES in ECB mode, or it needs padding=none");
    return length;
}

static void work(void *argument) {
    const struct cluster *cluster = argument;
    des_fill_tables(cluster->tables, &cluster->job);
    struct range mine = share_of(cluster->job.in_size / DES_BLOCK, ant_hart(), 1, ant_harts());
    if (extent_of(mine))
        stream(cluster, mine);
    if (ant_hart() == 0 && adds_padding(&cluster->job))
        encrypt_last_block(cluster);
}

static void lead_cluster(void *job) {
    struct cluster cluster;
    ant_dma_copy(&cluster.job, job, sizeof cluster.job);
    cluster.tables = scratch_or_dram(des_tables_size(cluster.job.paired));
    ant_on_cluster(work, &cluster);
    ant_free(cluster.tables);
}

void des_run(struct des *job) {
    ant_on_clusters(lead_cluster, job);
    job->out_size = job->in_size;
    if (adds_padding(job))
        job->out_size += DES_BLOCK - job->in_size % DES_BLOCK;
    else if (job->padding == DES_PKCS7)
        job->out_size -= padding_length(job);
}
