/* Three loops, the outer one in parallel. They use DRAM through the caches. */
#include <string.h>

#include "apps/parboil/stencil/cell.h"

static void relax_plane(void *argument, size_t z) {
    const struct jacobi_step *step = argument;
    struct jacobi_rule rule = step->rule;
    size_t plane = rule.width * rule.height;
    for (size_t y = 0; y < rule.height; y++) {
        const float *from = step->from + z * plane + y * rule.width;
        float *to = step->to + z * plane + y * rule.width;
        if (z == 0 || z == rule.depth - 1 || y == 0 || y == rule.height - 1) {
            memcpy(to, from, rule.width * sizeof *to);
            continue;
        }
        to[0] = from[0];
        for (size_t x = 1; x < rule.width - 1; x++)
            to[x] =
                jacobi_cell(rule.alpha, rule.beta, *(from + x - plane), *(from + x - rule.width),
                            from + x, from[x + rule.width], from[x + plane]);
        to[rule.width - 1] = from[rule.width - 1];
    }
}

void jacobi_outer(struct jacobi_step *step) {
    ant_fork(ANT_ALL_CLUSTERS, relax_plane, step, step->rule.depth);
}
