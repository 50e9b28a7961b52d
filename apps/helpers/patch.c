#include "apps/helpers/patch.h"

static unsigned harts_before(unsigned cluster) {
    return cluster < ant_clusters() ? ant_cluster_first_hart(cluster) : ant_harts();
}

struct patch cluster_patch(size_t rows, size_t columns, size_t extra_rows, size_t extra_columns) {
    unsigned clusters = ant_clusters();
    unsigned width = 1;
    uint64_t min = UINT64_MAX;
    for (unsigned across = 1; across <= clusters; across++) {
        if (clusters % across)
            continue;
        uint64_t time = (uint64_t)(divide_up(rows, clusters / across) + extra_rows) *
                        (divide_up(columns, across) + extra_columns);
        if (time < min) {
            min = time;
            width = across;
        }
    }

    unsigned cluster = ant_cluster();
    unsigned leftmost = cluster - cluster % width;
    unsigned above = harts_before(leftmost);
    unsigned abreast = harts_before(leftmost + width) - above;
    return (struct patch){
        share_of(rows, above, abreast, ant_harts()),
        share_of(columns, harts_before(cluster) - above, ant_cluster_harts(cluster), abreast)};
}

static void move(ant_dma_t *dma, double *to, size_t to_stride, const double *from,
                 size_t from_stride, struct patch patch) {
    ant_dma_start_strided(dma, to, to_stride * sizeof *to, from, from_stride * sizeof *from,
                          extent_of(patch.columns) * sizeof *to, extent_of(patch.rows));
}

void patch_fetch(ant_dma_t *dma, double *buffer, size_t stride, const double *grid, size_t width,
                 struct patch patch) {
    if (extent_of(patch.rows) && extent_of(patch.columns))
        move(dma, buffer, stride, grid + patch.rows.first * width + patch.columns.first, width,
             patch);
}

void patch_store(ant_dma_t *dma, const double *buffer, size_t stride, double *grid, size_t width,
                 struct patch patch) {
    if (extent_of(patch.rows) && extent_of(patch.columns))
        move(dma, grid + patch.rows.first * width + patch.columns.first, width, buffer, stride,
             patch);
}
