#include "compiler/graph.h"

#include <search.h>

/* A block with its node, or a varying value. */
struct keyed {
    const void *key;
    struct node *node;
};

static int compare(const void *one, const void *other) {
    uintptr_t a = (uintptr_t)((const struct keyed *)one)->key;
    uintptr_t b = (uintptr_t)((const struct keyed *)other)->key;
    return (a > b) - (a < b);
}

static void add(struct graph *graph, const void *key, struct node *node) {
    struct keyed *entry = zeroed(1, sizeof *entry);
    *entry = (struct keyed){key, node};
    tsearch(entry, &graph->by_key, compare);
}

static struct keyed **find(const struct graph *graph, const void *key) {
    return tfind(&(struct keyed){.key = key}, &graph->by_key, compare);
}

struct node *node_of(const struct graph *graph, block_t block) {
    return (*find(graph, block))->node;
}

bool is_varying(const struct graph *graph, value_t value) {
    return find(graph, value);
}

/* ---- Post-dominators, by the iteration of Cooper, Harvey and Kennedy ---- */

static void walk_back(struct node *node, struct list *postorder) {
    node->visitor = postorder;
    for (size_t i = 0; i < node->predecessors.count; i++) {
        struct node *before = node->predecessors.at[i];
        if (before->visitor != postorder)
            walk_back(before, postorder);
    }
    list_add(postorder, node);
    node->order = postorder->count;
}

static struct node *common_post_dominator(struct node *a, struct node *b) {
    while (a && b && a != b) {
        if (a->order < b->order)
            a = a->post_dominator;
        else
            b = b->post_dominator;
    }
    return a == b ? a : NULL;
}

static void find_post_dominators(const struct graph *graph) {
    struct list postorder = {0};
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (!((struct node *)graph->nodes.at[i])->successors.count)
            walk_back(graph->nodes.at[i], &postorder);
    bool *is_known = zeroed(postorder.count + 1, sizeof *is_known); /* by order */
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = postorder.count; i--;) {
            struct node *node = postorder.at[i];
            struct node *nearest = NULL;
            bool is_first = true;
            for (size_t j = 0; j < node->successors.count; j++) {
                struct node *next = node->successors.at[j];
                if (!is_known[next->order])
                    continue;
                nearest = is_first ? next : common_post_dominator(nearest, next);
                is_first = false;
            }
            has_changed |= !is_known[node->order] || nearest != node->post_dominator;
            is_known[node->order] = true;
            node->post_dominator = nearest;
        }
    }
}

struct graph graph_of(value_t function) {
    struct graph graph = {0};
    each_block (block, function) {
        struct node *node = zeroed(1, sizeof *node);
        node->block = block;
        list_add(&graph.nodes, node);
        add(&graph, block, node);
    }
    for (size_t i = 0; i < graph.nodes.count; i++) {
        struct node *node = graph.nodes.at[i];
        value_t terminator = LLVMGetBasicBlockTerminator(node->block);
        for (unsigned j = 0; j < LLVMGetNumSuccessors(terminator); j++) {
            struct node *next = node_of(&graph, LLVMGetSuccessor(terminator, j));
            list_add(&node->successors, next);
            list_add(&next->predecessors, node);
        }
    }
    find_post_dominators(&graph);
    return graph;
}

/* ---- Divergence ---- */

/* Items that part at a branch are together again at its post-dominator. All that is computed on the
 * way may differ, and so may what is chosen there by the way taken. */
static void diverge(struct node *branch, struct list *pending) {
    struct list reached = {0};
    list_add(&reached, branch);
    for (size_t i = 0; i < reached.count; i++) {
        const struct node *node = reached.at[i];
        for (size_t j = 0; j < node->successors.count; j++) {
            struct node *next = node->successors.at[j];
            bool is_join = next == branch->post_dominator;
            if (next->visitor == branch)
                continue;
            next->visitor = branch;
            each_instruction (instruction, next->block)
                if (!next->is_divergent && (!is_join || LLVMIsAPHINode(instruction)))
                    list_add(pending, instruction);
            if (!is_join) {
                next->is_divergent = true;
                list_add(&reached, next);
            }
        }
    }
}

void mark_varying(struct graph *graph, value_t value) {
    struct list pending = {0};
    list_add(&pending, value);
    for (size_t i = 0; i < pending.count; i++) {
        value = pending.at[i];
        if (is_varying(graph, value))
            continue;
        add(graph, value, NULL);
        each_use (use, value)
            list_add(&pending, LLVMGetUser(use));
        if (LLVMIsATerminatorInst(value) && LLVMGetNumSuccessors(value) > 1)
            diverge(node_of(graph, LLVMGetInstructionParent(value)), &pending);
    }
}
