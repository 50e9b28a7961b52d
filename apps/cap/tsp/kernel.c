/* A task is the tours that begin with the same few steps. Its number spells those steps, a digit
 * each: 0 for the nearest unvisited town, 1 for the next. So the pool is one counter, and harts
 * that draw from it move through the tree together, in the order of a serial search. That order
 * finds good tours early. */
#include "apps/cap/tsp/search.h"

enum { ENOUGH_PATHS = 1 << 14, FEWEST_TOWNS_A_PATH = 6 };

struct pool {
    struct tsp *job;
    ant_atomic_t next_task;
};

/* Takes a task, and drops any before `first`, which the caller has seen to be pruned. */
static size_t draw_from(ant_atomic_t *next_task, size_t first) {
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

static size_t draw(struct tsp_cluster *cluster, size_t first) {
    size_t task = draw_from(cluster->next_task, first);
    ant_atomic_store(&cluster->drawn, task);
    return task;
}

/* Below the place lie `count` tasks from `first` on, and `task` is one. Does that, and each that
 * the hart draws next, and returns the first that lies beyond. */
static size_t do_tasks(struct search *search, const struct place *place, size_t first, size_t count,
                       size_t task) {
    size_t end = first + count;
    size_t roads = search->map.towns - 1 - place->steps;
    if (count == 1 || roads == 0) {
        tsp_search_below(search, place);
        return draw(search->cluster, end);
    }
    int64_t committed = tsp_committed(search, place);
    size_t each = count / roads;
    size_t below = count - each * (roads - 1); /* the nearest town gets what is over */
    for (const struct road *road = place->roads;
         task < end && road->length < search->limit - committed; road++) {
        if (!(place->unvisited & road->bit))
            continue;
        if (task < first + below) {
            struct place next = tsp_step(search, place, road);
            task = do_tasks(search, &next, first, below, task);
        }
        first += below;
        below = each;
    }
    return task < end ? draw(search->cluster, end) : task;
}

static void work(void *unused) {
    (void)unused;
    struct search search = tsp_search_begin();
    struct place home = {.roads = search.map.roads};
    for (size_t i = 0; i + 1 < search.map.towns; i++) {
        home.unvisited |= home.roads[i].bit;
        home.ways_out += home.roads[i].onward->length;
    }
    size_t task = draw(search.cluster, 0);
    if (task < search.cluster->tasks)
        do_tasks(&search, &home, 0, search.cluster->tasks, task);
}

/* The largest tasks would be those whose last step is to the nearest town. So that step gets a
 * task for each step after it, which nearly doubles the count. */
static size_t count_tasks(size_t towns) {
    size_t paths = 1;
    size_t left = towns - 1;
    for (; left > FEWEST_TOWNS_A_PATH && paths < ENOUGH_PATHS; left--)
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
    ant_atomic_store(&cluster->drawn, 0);
    cluster->tasks = count_tasks((size_t)job.towns);
    tsp_map_open(&cluster->map, &job);
    tsp_news_open(&cluster->news);
}

static void write_result(struct tsp *job, const struct map *map, const struct record *best) {
    int32_t tour[TSP_MOST_TOWNS] = {0};
    for (size_t i = 0; i + 1 < map->towns; i++)
        tour[i + 1] = tsp_roads_from(map, (size_t)tour[i])[best->choices[i]].to;
    ant_dma_copy(job->tour, tour, map->towns * sizeof *tour);
    job->length = best->length;
}

static void close_cluster(void *job) {
    struct tsp_cluster *cluster = tsp_clusters[ant_cluster()];
    tsp_news_close(&cluster->news);
    if (ant_cluster() == 0)
        write_result(job, &cluster->map, &cluster->news.best);
    tsp_map_close(&cluster->map);
    ant_free(cluster);
}

void tsp_run(struct tsp *job) {
    struct pool pool = {.job = job};
    ant_on_clusters(open_cluster, &pool);
    ant_on_all(work, NULL);
    ant_on_clusters(close_cluster, job);
}
