#include "runtime/tasks/steal.h"

enum { SAMPLES = 4 };

/* Searches the near ones, then those after them, then those before. Each starts from itself, or
 * they would all fall on one victim. */
unsigned ant__steal_nearest(const struct stealer *self, const hal_word_t *map) {
    unsigned found = ant__bitmap_find(map, self->index + 1, self->end);
    if (found == ANT__NO_BIT)
        found = ant__bitmap_find(map, self->first, self->count);
    return found == ANT__NO_BIT ? ant__bitmap_find(map, 0, self->first) : found;
}

static unsigned random_index(struct stealer *self) {
    self->seed = self->seed * 1664525 + 2 * self->index + 1013904223;
    return (uint64_t)self->seed * self->count >> 32;
}

unsigned ant__steal_best_victim(struct stealer *self, unsigned best, ant__depth_fn *depth_of,
                                const void *context) {
    hal_word_t least = depth_of(context, best);
    for (unsigned i = 0; i < SAMPLES && least > 1; i++) {
        unsigned other = ant__bitmap_find(self->has_work, random_index(self), self->count);
        hal_word_t depth = other == ANT__NO_BIT ? least : depth_of(context, other);
        if (depth < least) {
            least = depth;
            best = other;
        }
    }
    return best;
}
