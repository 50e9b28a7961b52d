/* The stanza triad: a = b + s c over a stanza of elements, then a jump, and so on to the end. */
#ifndef APPS_STANZA_H
#define APPS_STANZA_H

#include "apps/helpers/measure.h"

#define STANZA_STEPS 32

/* Pass i has stanzas of 2^i elements, and s = i + 1. */
struct stanza {
    size_t elements, jump, passes;
    double *a, *b, *c;
    double bytes_per_cycle[STANZA_STEPS];
};

/* What the arrays take. */
uint64_t stanza_bytes(uint64_t elements);

/* Lays the arrays out in `memory`, and fills them. */
void stanza_setup(struct stanza *stanza, void *memory, size_t elements, size_t jump,
                  size_t longest);
void stanza_measure(struct stanza *stanza);
bool stanza_is_right(const struct stanza *stanza);

#endif
