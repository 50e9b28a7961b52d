/* A function's blocks and instructions by number, and which of them differ between work-items. */
#ifndef OPENCL_COMPILER_GRAPH_H
#define OPENCL_COMPILER_GRAPH_H

#include "compiler/ir.h"

struct node {
    block_t block;
    struct list successors, predecessors; /* nodes */
    struct node *post_dominator;          /* the nearest; NULL for the function's end */
    size_t order;                         /* in a walk back from the end; 0 if none leads here */
    size_t region;                        /* that starts here, after a barrier; or 0 */
    bool is_divergent;   /* items may differ in whether they run it, or how often */
    const void *visitor; /* the last walk that came here */
};

struct graph {
    struct list nodes; /* in the function's order */
    void *by_key;      /* a tree of search.h */
};

struct graph graph_of(value_t function);
struct node *node_of(const struct graph *graph, block_t block);

/* Marks a value as one that differs between items, and all that then does too. */
void mark_varying(struct graph *graph, value_t value);
bool is_varying(const struct graph *graph, value_t value);

#endif
