/* How thieves and victims find each other, without polling. Spawns use this among harts, and
 * OpenMP's tasks among a team's threads.
 *
 * A victim sets its `has_work` bit, and then looks for idle thieves to wake. A thief sets its
 * `idle` bit, and then looks for work. So at least one of them sees the other. */
#ifndef RUNTIME_TASKS_STEAL_H
#define RUNTIME_TASKS_STEAL_H

#include "runtime/lib/bitmap.h"

/* One of `count` that steal from each other. Those from `first` and below `end` are near it. */
struct stealer {
    hal_word_t *has_work, *idle; /* the bitmaps that they all share */
    unsigned index, first, end, count;
    unsigned seed;
};

/* How deep in its tree of tasks the work is that a thief would get from a victim. */
typedef hal_word_t ant__depth_fn(const void *context, unsigned victim);

/* The searches return an index, or ANT__NO_BIT. */
unsigned ant__steal_nearest(const struct stealer *self, const hal_word_t *map);

/* The nearest idle thief, whose bit the caller has cleared and whom it must wake. */
static inline unsigned ant__steal_claim_idle(const struct stealer *self) {
    if (self->count <= ANT__WORD_BITS && !hal_load(self->idle))
        return ANT__NO_BIT;
    unsigned thief;
    do
        thief = ant__steal_nearest(self, self->idle);
    while (thief != ANT__NO_BIT && !ant__bitmap_clear(self->idle, thief));
    return thief;
}

/* The nearest victim with work. */
static inline unsigned ant__steal_find_victim(const struct stealer *self) {
    if (self->count <= ANT__WORD_BITS && !hal_load(self->has_work))
        return ANT__NO_BIT;
    return ant__steal_nearest(self, self->has_work);
}

/* Of that one and a few at random, the one with the shallowest work, which is probably the largest.
 */
unsigned ant__steal_best_victim(struct stealer *self, unsigned best, ant__depth_fn *depth_of,
                                const void *context);

#endif
