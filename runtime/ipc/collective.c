/* Clusters are ranked by their distance after the root. A rank's parent is that rank without its
 * lowest set bit. Data is always pulled: its holder leaves an offer in a cell of the taker's, and
 * waits until the taker has copied it. There is a cell for each direction and distance, so each
 * has one giver, whatever the root. */
#include "runtime/sync/wait.h"

struct offer {
    const void *data;
    size_t size;
    hal_word_t taken; /* a cell */
};

static const char what[] = "another cluster in a broadcast or reduction";

static unsigned rank_after(unsigned root) {
    unsigned clusters = ant__chip.clusters;
    if (root >= clusters || ant_cluster() >= clusters)
        ant_panic("broadcast and reduce are among clusters 0 to %u", clusters - 1);
    return ant_cluster() >= root ? ant_cluster() - root : ant_cluster() + clusters - root;
}

/* The cluster that is `distance` after the caller's, round the ring. */
static struct cluster *cluster_after(unsigned distance) {
    unsigned index = ant_cluster() + distance;
    return ant__chip.entries[index < ant__chip.clusters ? index : index - ant__chip.clusters]
        .cluster;
}

/* How many children a rank has; child i is 2^i after it. */
static unsigned children_of(unsigned rank) {
    unsigned count = 0;
    while (!(rank >> count & 1) && rank + (1U << count) < ant__chip.clusters)
        count++;
    return count;
}

static unsigned level_of(unsigned rank) {
    unsigned level = 0;
    while (!(rank >> level & 1))
        level++;
    return level;
}

static struct offer *await_offer(hal_word_t *cell, size_t size) {
    struct offer *offer = (struct offer *)ant__cell_take(cell, what, NULL);
    if (offer->size != size)
        ant_panic("it brings %zu bytes to a broadcast or reduction of %zu", size, offer->size);
    return offer;
}

static void broadcast(unsigned root, void *data, size_t size) {
    unsigned rank = rank_after(root);
    if (rank) {
        hal_word_t *cell = &ant__self()->cluster->from_before[level_of(rank)];
        struct offer *offer = await_offer(cell, size);
        ant_dma_copy(data, offer->data, size);
        ant__cell_put(&offer->taken, ANT__CELL_SET);
    }

    struct offer offers[ANT__TREE_LEVELS];
    unsigned children = children_of(rank);
    for (unsigned level = children; level--;) { /* the largest subtree first */
        offers[level] = (struct offer){.data = data, .size = size};
        ant__cell_put(&cluster_after(1U << level)->from_before[level], (hal_word_t)&offers[level]);
    }
    for (unsigned level = children; level--;)
        ant__cell_take(&offers[level].taken, what, NULL);
}

/* Through two buffers, so that the next piece travels while this one is combined. */
static void fold_in(char *into, const char *from, size_t count, size_t element_size,
                    ant_combine_fn *combine) {
    _Alignas(max_align_t) char buffers[2][ANT_REDUCE_ELEMENT_MAX];
    size_t step = sizeof buffers[0] / element_size;
    size_t piece = count < step ? count : step;
    ant_dma_t dma;

    ant_dma_start(&dma, buffers[0], from, piece * element_size);
    for (unsigned turn = 0; piece; turn ^= 1) {
        ant_dma_wait(&dma);
        from += piece * element_size;
        count -= piece;
        size_t next = count < step ? count : step;
        ant_dma_start(&dma, buffers[turn ^ 1], from, next * element_size);
        combine(into, buffers[turn], piece);
        into += piece * element_size;
        piece = next;
    }
}

static void reduce(unsigned root, void *data, size_t count, size_t element_size,
                   ant_combine_fn *combine) {
    unsigned rank = rank_after(root);
    unsigned children = children_of(rank);
    size_t size = count * element_size;
    if (!element_size || element_size > ANT_REDUCE_ELEMENT_MAX)
        ant_panic("a reduction's elements have 1 to %u bytes, not %zu", ANT_REDUCE_ELEMENT_MAX,
                  element_size);

    for (unsigned level = 0; level < children; level++) {
        struct offer *offer = await_offer(&ant__self()->cluster->from_after[level], size);
        fold_in(data, offer->data, count, element_size, combine);
        ant__cell_put(&offer->taken, ANT__CELL_SET);
    }
    if (rank) {
        unsigned level = level_of(rank);
        struct offer offer = {.data = data, .size = size};
        ant__cell_put(&cluster_after(ant__chip.clusters - (1U << level))->from_after[level],
                      (hal_word_t)&offer);
        ant__cell_take(&offer.taken, what, NULL);
    }
}

void ant_broadcast(unsigned root, void *data, size_t size) {
    broadcast(root, data, size);
}

void ant_reduce(unsigned root, void *data, size_t count, size_t element_size,
                ant_combine_fn *combine) {
    reduce(root, data, count, element_size, combine);
}

void ant_reduce_all(void *data, size_t count, size_t element_size, ant_combine_fn *combine) {
    reduce(0, data, count, element_size, combine);
    broadcast(0, data, count * element_size);
}
