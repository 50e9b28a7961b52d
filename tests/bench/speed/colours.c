/* Integer work that misses the caches: each vertex of a random graph hashes its neighbours'
 * colours into its own. */
#include "hash.h"

#include <stdio.h>

enum { VERTICES = 1 << 17, NEIGHBOURS = 8, PASSES = 12 };

static uint32_t neighbours[VERTICES][NEIGHBOURS];
static uint32_t colours[2][VERTICES];

static void refine(uint32_t *to, const uint32_t *from) {
#pragma omp parallel for schedule(dynamic, 256)
    for (int v = 0; v < VERTICES; v++) {
        uint32_t colour = from[v];
        for (int i = 0; i < NEIGHBOURS; i++)
            colour += hash(from[neighbours[v][i]]);
        to[v] = colour;
    }
}

int main(void) {
#pragma omp parallel for
    for (int v = 0; v < VERTICES; v++) {
        colours[0][v] = hash(~v);
        for (int i = 0; i < NEIGHBOURS; i++)
            neighbours[v][i] = hash(v * NEIGHBOURS + i) % VERTICES;
    }
    for (int pass = 0; pass < PASSES; pass++)
        refine(colours[!(pass % 2)], colours[pass % 2]);
    printf("%lu\n", (unsigned long)colours[PASSES % 2][VERTICES / 2]);
}
