/* Brings rows from DRAM to scratch in chunks, the next while this one is used. For one hart:
 *
 *     for (feed_start(&feed); feed_next(&feed);)
 *         use(feed.chunk, feed.now);
 */
#ifndef APPS_HELPERS_FEED_H
#define APPS_HELPERS_FEED_H

#include "apps/helpers/share.h"

struct feed {
    const void *from; /* row 0 */
    size_t row_size;
    struct range rows;
    size_t most_rows; /* of a chunk */
    bool constant;    /* so rows that all fit in one chunk are fetched only once */

    const void *chunk;
    struct range now; /* its rows */

    char *buffers[2];
    unsigned turn;
    ant_dma_t dma;
};

/* Allocates the buffers, once the first five fields are set. */
void feed_open(struct feed *feed);
void feed_close(struct feed *feed);

void feed_start(struct feed *feed);
bool feed_next(struct feed *feed);

#endif
