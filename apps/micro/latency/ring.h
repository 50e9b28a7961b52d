/* Rings of pointers, and the time that it takes to follow them. One hart at a time. */
#ifndef APPS_LATENCY_RING_H
#define APPS_LATENCY_RING_H

#include "apps/helpers/measure.h"

#define RING_TURN 16 /* the loads in a turn of the loop that chases */

struct ring {
    char *start;
    size_t places, stride;
    size_t partner; /* if not 0, each place is followed by the word this many bytes on */
    bool in_order;  /* else shuffled, to defeat a prefetcher */
};

/* Finds what the clock and the loop cost, so that the chases can leave that out. */
void ring_calibrate(void);

void ring_link(const struct ring *ring);

/* Cycles a load, over `loads` of them rounded up to whole turns. Sets *astray if the chase ends
 * anywhere but where that many steps lead. */
double ring_chase(const struct ring *ring, size_t loads, bool *wrong_end);

#endif
