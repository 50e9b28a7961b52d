#include "apps/helpers/feed.h"

#include <antler/app.h>

static bool is_one_chunk(const struct feed *feed) {
    return feed->rows.end - feed->rows.first <= feed->most_rows;
}

static struct range rows_from(const struct feed *feed, size_t first) {
    return (struct range){first, smaller(first + feed->most_rows, feed->rows.end)};
}

static void fetch_next(struct feed *feed) {
    struct range next = rows_from(feed, feed->now.end);
    ant_dma_start(&feed->dma, feed->buffers[feed->turn],
                  (const char *)feed->from + next.first * feed->row_size,
                  (next.end - next.first) * feed->row_size);
}

void feed_open(struct feed *feed) {
    size_t size = feed->most_rows * feed->row_size;
    size_t second = is_one_chunk(feed) ? 0 : size;
    feed->buffers[0] = ant_app_scratch(second + size);
    feed->buffers[1] = feed->buffers[0] + second;
}

void feed_close(struct feed *feed) {
    ant_free(feed->buffers[0]);
}

void feed_start(struct feed *feed) {
    feed->now.end = feed->rows.first;
    if (!(feed->chunk && feed->constant && is_one_chunk(feed)))
        fetch_next(feed);
}

bool feed_next(struct feed *feed) {
    if (feed->now.end == feed->rows.end)
        return false;
    ant_dma_wait(&feed->dma);
    feed->now = rows_from(feed, feed->now.end);
    feed->chunk = feed->buffers[feed->turn];
    feed->turn ^= 1;
    fetch_next(feed);
    return true;
}
