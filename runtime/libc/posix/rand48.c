/* The drand48() family: one sequence for all harts, where newlib would seed only the caller's.
 * As on Linux, it starts from 0 and takes no lock. */
#include <stdlib.h>

#include "runtime/libc/libc.h"

static unsigned short state[3];

REPLACEABLE void srand48(long seed) {
    state[0] = 0x330e;
    state[1] = (unsigned short)seed;
    state[2] = (unsigned short)(seed >> 16);
}

REPLACEABLE unsigned short *seed48(unsigned short seed[3]) {
    static unsigned short before[3];
    for (int i = 0; i < 3; i++) {
        unsigned short next = seed[i]; /* which may be before[i] */
        before[i] = state[i];
        state[i] = next;
    }
    return before;
}

REPLACEABLE double drand48(void) {
    return erand48(state);
}

REPLACEABLE long lrand48(void) {
    return nrand48(state);
}

/* newlib's jrand48() is never negative where long has 64 bits. */
REPLACEABLE long mrand48(void) {
    return (int32_t)jrand48(state);
}
