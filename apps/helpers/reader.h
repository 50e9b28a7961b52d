/* A double-buffered reader: DMA brings rows from DRAM to scratch in chunks. For one hart:
 *
 *     for (reader_start(&reader); reader_next(&reader);)
 *         use(reader.chunk, reader.now);
 */
#ifndef APPS_HELPERS_READER_H
#define APPS_HELPERS_READER_H

#include "apps/helpers/share.h"

struct reader {
    const void *from; /* row 0 */
    size_t row_size;
    struct range rows;
    size_t max_rows; /* of a chunk */
    bool constant;   /* so rows that all fit in one chunk are fetched only once */

    const void *chunk;
    struct range now; /* its rows */

    char *buffers[2];
    unsigned turn;
    ant_dma_t dma;
};

/* Allocates the buffers, once the first five fields are set. */
void reader_open(struct reader *reader);
void reader_close(struct reader *reader);

void reader_start(struct reader *reader);
bool reader_next(struct reader *reader);

#endif
