/* Clusters are ranked by their distance after the root. A rank's parent is that rank without its
 * lowest set bit. Data is always pulled: its holder leaves an offer in a future of the receiver's,
 * and waits until the receiver has copied it. There is a future for each direction and distance, so
 * each has one sender, whatever the root. */
#include "runtime/kernel/variables.h"
#include "runtime/kernel/wait.h"

enum { LEVELS = 9 };
_Static_assert(HAL_MAX_HARTS <= 1 << LEVELS, "the tree must span the chip");

/* Futures, by distance: from the clusters before this one, and from those after it. */
static ANT_PER_CLUSTER struct inbox { hal_word_t from_before[LEVELS], from_after[LEVELS]; } inbox;

struct offer {
    const void *data;
    size_t size;
    hal_word_t taken; /* a future */
};

static const char what[] = "another cluster in a broadcast or reduction";

static unsigned rank_after(unsigned root) {
    unsigned clusters = ant__chip.clusters;
    if (root >= clusters || ant_cluster() >= clusters)
        ant_panic("broadcast and reduce are among clusters 0 to %u", clusters - 1);
    return ant_cluster() >= root ? ant_cluster() - root : ant_cluster() + clusters - root;
}

/* That of the cluster that is `distance` after the caller's, round the ring. */
static struct inbox *inbox_after(unsigned distance) {
    unsigned index = ant_cluster() + distance;
    return ant__in_cluster(inbox, index < ant__chip.clusters ? index : index - ant__chip.clusters);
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

static struct offer *await_offer(hal_word_t *future, size_t size) {
    struct offer *offer = (struct offer *)ant__future_take(future, what, NULL);
    if (offer->size != size)
        ant_panic("it brings %zu bytes to a broadcast or reduction of %zu", size, offer->size);
    return offer;
}

static void broadcast(unsigned root, void *data, size_t size) {
    unsigned rank = rank_after(root);
    if (rank) {
        hal_word_t *future = &ant__per_cluster(inbox, ant__self())->from_before[level_of(rank)];
        struct offer *offer = await_offer(future, size);
        ant_dma_copy(data, offer->data, size);
        ant__future_set(&offer->taken, ANT__FUTURE_SET);
    }

    struct offer offers[LEVELS];
    unsigned children = children_of(rank);
    for (unsigned level = children; level--;) { /* the largest subtree first */
        offers[level] = (struct offer){.data = data, .size = size};
        ant__future_set(&inbox_after(1U << level)->from_before[level], (hal_word_t)&offers[level]);
    }
    for (unsigned level = children; level--;)
        ant__future_take(&offers[level].taken, what, NULL);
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
    size_t size;
    if (!element_size || element_size > ANT_REDUCE_ELEMENT_MAX)
        ant_panic("a reduction's elements have 1 to %u bytes, not %zu", ANT_REDUCE_ELEMENT_MAX,
                  element_size);
    if (__builtin_mul_overflow(count, element_size, &size))
        ant_panic("a reduction of %zu elements of %zu bytes is larger than memory", count,
                  element_size);

    for (unsigned level = 0; level < children; level++) {
        struct offer *offer =
            await_offer(&ant__per_cluster(inbox, ant__self())->from_after[level], size);
        fold_in(data, offer->data, count, element_size, combine);
        ant__future_set(&offer->taken, ANT__FUTURE_SET);
    }
    if (rank) {
        unsigned level = level_of(rank);
        struct offer offer = {.data = data, .size = size};
        ant__future_set(&inbox_after(ant__chip.clusters - (1U << level))->from_after[level],
                        (hal_word_t)&offer);
        ant__future_take(&offer.taken, what, NULL);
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
