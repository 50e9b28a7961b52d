/* Sets of harts. A zeroed set is empty. */
#ifndef ANTLER_HART_SET_H
#define ANTLER_HART_SET_H

#include <antler/chip.h>
#include <antler/team.h>

typedef struct {
    uint32_t bits[(ANT_MAX_HARTS + 31) / 32];
} ant_hart_set_t;

/* Both take `count` harts from `first`, which must exist. */
void ant_hart_set_add(ant_hart_set_t *set, unsigned first, unsigned count);
void ant_hart_set_remove(ant_hart_set_t *set, unsigned first, unsigned count);

bool ant_hart_set_has(const ant_hart_set_t *set, unsigned hart);
unsigned ant_hart_set_count(const ant_hart_set_t *set);

/* Runs the function in a thread on each hart of the set, and returns when all have ended. Any
 * number of such calls may be under way. Returns false, having run none, if there is no room. */
bool ant_on_harts(const ant_hart_set_t *set, ant_fn *function, void *argument);

#endif
