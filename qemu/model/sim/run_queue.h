/* The harts that could run, in order of (time, index), as a tournament tree: a hart is a leaf, and
 * a node holds the earlier of its two children. A change walks one path to the root without a
 * branch that the host could mispredict. */
#ifndef MODEL_SIM_RUN_QUEUE_H
#define MODEL_SIM_RUN_QUEUE_H

#include "sim/model.h"

struct run_queue {
    size_t leaves; /* a power of two; the root is node 1, and hart i is node leaves + i */
    uint64_t times[2 * MODEL_MAX_HARTS];
    size_t harts[2 * MODEL_MAX_HARTS];
};

static inline void run_queue_init(struct run_queue *queue, unsigned harts) {
    for (queue->leaves = 1; queue->leaves < harts;)
        queue->leaves *= 2;
    for (size_t node = 1; node < 2 * queue->leaves; node++) {
        queue->times[node] = NEVER;
        queue->harts[node] = node % queue->leaves;
    }
}

/* A time of NEVER takes the hart out. Returns the first hart. */
static inline size_t run_queue_set(struct run_queue *queue, size_t hart, uint64_t time) {
    size_t node = queue->leaves + hart;
    queue->times[node] = time;
    for (; node > 1; node /= 2) {
        uint64_t other = queue->times[node ^ 1];
        size_t other_wins = (other < time) | ((other == time) & node); /* the left wins a tie */
        hart ^= (hart ^ queue->harts[node ^ 1]) & -other_wins;
        time = min_u64(time, other);
        queue->times[node / 2] = time;
        queue->harts[node / 2] = hart;
    }
    return hart;
}

/* The earliest time of any hart but that one. */
static inline uint64_t run_queue_earliest_but(const struct run_queue *queue, size_t hart) {
    uint64_t time = NEVER;
    for (size_t node = queue->leaves + hart; node > 1; node /= 2)
        time = min_u64(time, queue->times[node ^ 1]);
    return time;
}

#endif
