/* A task is the tours that begin with the same few steps. Its number spells those steps, a digit
 * each: 0 for the nearest unvisited town, 1 for the next. So the pool is one counter, and harts
 * that claim from it move through the tree together, in the order of a serial search. That order
 * finds good tours early. */
#include "apps/cap/tsp/search.h"

enum { ENOUGH_PATHS = 1 << 14, MIN_TOWNS_PER_PATH = 6 };

struct pool {
    struct tsp *job;
    ant_atomic_t next_task;
};

/* Takes a task, and drops any before `first`, which the caller has seen to be pruned. */
static size_t claim_from(ant_atomic_t *next_task, size_t first) {
    size_t task = ant_atomic_add(next_task, 1);
    if (task >= first)
        return task;
    for (size_t next = task + 1, seen; next < first; next = seen) {
        seen = ant_atomic_compare_swap(next_task, next, first + 1);
        if (seen == next)
            return first;
    }
    return ant_atomic_add(next_task, 1);
}

static size_t claim(struct tsp_cluster *cluster, size_t first) {
    size_t task = claim_from(cluster->next_task, first);
    ant_atomic_store(&cluster->claimed, task);
    return task;
}

/* Below the node lie `count` tasks from `first` on, and `task` is one. Does that, and each that
 * the hart claims next, and returns the first that lies beyond. */
static size_t do_tasks(struct search *search, const struct node *node, size_t first, size_t count,
                       size_t task) {
    size_t end = first + count;
    size_t edges = search->graph.towns - 1 - node->steps;
    if (count == 1 || edges == 0) {
        tsp_search_below(search, node);
        return claim(search->cluster, end);
    }
    int64_t lower_bound = tsp_lower_bound(search, node);
    size_t each = count / edges;
    size_t below = count - each * (edges - 1); /* the nearest town gets what is over */
    for (const struct edge *edge = node->edges;
         task < end && edge->length < search->limit - lower_bound; edge++) {
        if (!(node->unvisited & edge->bit))
            continue;
        if (task < first + below) {
            struct node next = tsp_step(search, node, edge);
            task = do_tasks(search, &next, first, below, task);
        }
        first += below;
        below = each;
    }
    return task < end ? claim(search->cluster, end) : task;
}

static void work(void *unused) {
    (void)unused;
    struct search search = tsp_search_begin();
    struct node root = {.edges = search.graph.edges};
    for (size_t i = 0; i + 1 < search.graph.towns; i++) {
        root.unvisited |= root.edges[i].bit;
        root.min_out_sum += root.edges[i].onward->length;
    }
    size_t task = claim(search.cluster, 0);
    if (task < search.cluster->tasks)
        do_tasks(&search, &root, 0, search.cluster->tasks, task);
}

/* The largest tasks would be those whose last step is to the nearest town. So that step gets a
 * task for each step after it, which nearly doubles the count. */
static size_t count_tasks(size_t towns) {
    size_t paths = 1;
    size_t left = towns - 1;
    for (; left > MIN_TOWNS_PER_PATH && paths < ENOUGH_PATHS; left--)
        paths *= left;
    return paths == 1 ? 1 : paths / (left + 1) * 2 * left;
}

static void open_cluster(void *argument) {
    struct pool *pool = argument;
    struct tsp job;
    ant_dma_copy(&job, pool->job, sizeof job);
    struct tsp_cluster *cluster = tsp_clusters[ant_cluster()] = ant_app_scratch(sizeof *cluster);
    cluster->use_trees = job.bound == TSP_MST;
    cluster->next_task = &pool->next_task;
    ant_atomic_store(&cluster->claimed, 0);
    cluster->tasks = count_tasks((size_t)job.towns);
    tsp_incumbent_open(&cluster->incumbent); /* first, since a mailbox must be in scratch */
    tsp_graph_open(&cluster->graph, &job);
}

static void write_result(struct tsp *job, const struct graph *graph, const struct path_key *best) {
    int32_t tour[TSP_MAX_TOWNS] = {0};
    for (size_t i = 0; i + 1 < graph->towns; i++)
        tour[i + 1] = tsp_edges_from(graph, (size_t)tour[i])[best->choices[i]].to;
    ant_dma_copy(job->tour, tour, graph->towns * sizeof *tour);
    job->length = best->length;
}

static void close_cluster(void *job) {
    struct tsp_cluster *cluster = tsp_clusters[ant_cluster()];
    tsp_incumbent_close(&cluster->incumbent);
    if (ant_cluster() == 0)
        write_result(job, &cluster->graph, &cluster->incumbent.best);
    tsp_graph_close(&cluster->graph);
    ant_free(cluster);
}

void tsp_run(struct tsp *job) {
    struct pool pool = {.job = job};
    ant_on_clusters(open_cluster, &pool);
    ant_on_all(work, NULL);
    ant_on_clusters(close_cluster, job);
}
