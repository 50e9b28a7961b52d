/* The count that the runtime's barriers and OpenMP's share. */
#ifndef RUNTIME_SYNC_BARRIER_H
#define RUNTIME_SYNC_BARRIER_H

#include "hal/hal.h"

/* Returns true to the last of `count` to arrive, which has then acquired from all the others. */
static inline bool ant__arrive(hal_word_t *arrived, hal_word_t count) {
    if (hal_fetch_add(arrived, 1) != count - 1)
        return false;
    hal_store(arrived, 0); /* nobody arrives again before the release that follows */
    return true;
}

#endif
