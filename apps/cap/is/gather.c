/* Collects a bucket from the runs. Two neighbouring columns of the table say where it lies. */
#include "apps/cap/is/sorter.h"

/* Fetches the pieces of as many runs as there is room for, and returns how many. */
static size_t find_pieces(const struct sorter *sorter, size_t bucket, struct range *runs) {
    size_t count = smaller(runs->end - runs->first, sorter->max_pieces);
    size_t width = values_of(sorter->digit) + 1;
    ant_dma_copy_strided(sorter->pieces, sizeof(struct span),
                         sorter->table + runs->first * width + bucket,
                         width * sizeof *sorter->table, sizeof(struct span), count);
    runs->first += count;
    return count;
}

size_t is_gather_count(const struct sorter *sorter, size_t bucket, struct range runs) {
    size_t keys = 0;
    while (runs.first < runs.end)
        for (size_t i = find_pieces(sorter, bucket, &runs); i--;)
            keys += length_of(sorter->pieces[i]);
    return keys;
}

void is_gather_start(const struct sorter *sorter, size_t bucket, struct range runs, uint32_t *to) {
    while (runs.first < runs.end) {
        size_t count = find_pieces(sorter, bucket, &runs);
        for (size_t i = 0; i < count; i++) {
            struct span piece = sorter->pieces[i];
            ant_dma_wait(&sorter->transfers[i]);
            ant_dma_start(&sorter->transfers[i], to, sorter->job.keys + piece.first,
                          length_of(piece) * sizeof *to);
            to += length_of(piece);
        }
    }
}

void is_gather_wait(const struct sorter *sorter) {
    for (size_t i = 0; i < smaller(sorter->runs, sorter->max_pieces); i++)
        ant_dma_wait(&sorter->transfers[i]);
}
