#include "apps/helpers/reader.h"
#include "apps/helpers/scratch.h"

#include <antler/app.h>

static bool is_one_chunk(const struct reader *reader) {
    return reader->rows.end - reader->rows.first <= reader->max_rows;
}

static struct range rows_from(const struct reader *reader, size_t first) {
    return (struct range){first, smaller(first + reader->max_rows, reader->rows.end)};
}

static void fetch_next(struct reader *reader) {
    struct range next = rows_from(reader, reader->now.end);
    ant_dma_start(&reader->dma, reader->buffers[reader->turn],
                  (const char *)reader->from + next.first * reader->row_size,
                  (extent_of(next)) * reader->row_size);
}

void reader_open(struct reader *reader) {
    size_t size = reader->max_rows * reader->row_size;
    size_t second = is_one_chunk(reader) ? 0 : size;
    reader->buffers[0] = scratch_or_dram(second + size);
    reader->buffers[1] = reader->buffers[0] + second;
}

void reader_close(struct reader *reader) {
    ant_free(reader->buffers[0]);
}

void reader_start(struct reader *reader) {
    reader->now.end = reader->rows.first;
    if (!(reader->chunk && reader->constant && is_one_chunk(reader)))
        fetch_next(reader);
}

bool reader_next(struct reader *reader) {
    if (reader->now.end == reader->rows.end)
        return false;
    ant_dma_wait(&reader->dma);
    reader->now = rows_from(reader, reader->now.end);
    reader->chunk = reader->buffers[reader->turn];
    reader->turn ^= 1;
    fetch_next(reader);
    return true;
}
