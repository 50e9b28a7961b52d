/* A task is the tours that begin with the same few steps. Its number spells those steps, a digit
 * each: 0 for the nearest unvisited town, 1 for the next. So the pool is one counter, and harts
 * that draw from it move through the tree together, in the order of a serial search. That order
 * finds good tours early. Tasks differ in size a hundredfold, so it takes many to end together. */
#include "apps/cap/tsp/map.h"
#include "apps/cap/tsp/news.h"

enum {
    ENOUGH_TASKS = 1 << 17,
    FEWEST_TOWNS_A_TASK = 6,
    PATHS_BETWEEN_NEWS = 256,
};

struct pool {
    struct tsp *job;
    ant_atomic_t next_task;
};

/* On the stack of its leader. */
struct cluster {
    ant_atomic_t *next_task;
    size_t tasks;
    bool use_trees;
    struct map map;
    struct news news;
};

/* A hart's own. */
struct search {
    struct map map;
    struct news *news;
    ant_atomic_t *next_task;
    bool use_trees;
    int64_t limit; /* a tour has to be shorter than this */
    unsigned until_news;
    struct record path;
};

static void exchange_news(struct search *search, const struct record *found) {
    search->limit = tsp_news_exchange(search->news, search->path.task, found);
    search->until_news = PATHS_BETWEEN_NEWS;
}

static void go_home(struct search *search, size_t town, int64_t length) {
    search->path.length = length + search->map.distances[town * search->map.towns];
    if (search->path.length < search->limit)
        exchange_news(search, &search->path);
}

/* What a path has to go after its next step, at least. `ways_out` adds up the unvisited towns'. */
static inline int64_t bound(const struct search *search, uint32_t unvisited, int64_t ways_out) {
    int64_t tree = search->use_trees ? tsp_tree_bound(&search->map, unvisited) : 0;
    return tree > ways_out ? tree : ways_out;
}

/* Tries every way on from a path that ends at *last. */
static void extend(struct search *search, uint8_t *last, uint32_t unvisited, int64_t length,
                   int64_t ways_out) {
    if (!unvisited) {
        go_home(search, *last, length);
        return;
    }
    if (!--search->until_news)
        exchange_news(search, NULL);

    const struct road *road = tsp_roads_from(&search->map, *last);
    int64_t committed = length + bound(search, unvisited, ways_out);
    for (int64_t slack = search->limit - committed; road->length < slack; road++) {
        if (!(unvisited & road->bit))
            continue;
        last[1] = (uint8_t)road->to;
        extend(search, last + 1, unvisited ^ road->bit, length + road->length,
               ways_out - tsp_way_out(&search->map, road->to));
        slack = search->limit - committed;
    }
}

/* Takes the next task from the pool, and drops any before `first` on the way. */
static size_t draw(ant_atomic_t *next_task, size_t first) {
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

/* As extend(), above the tasks: it goes only towards the hart's task, which is among the `count`
 * from `first` on. It returns once the hart has drawn one beyond them. */
static void descend(struct search *search, uint8_t *last, uint32_t unvisited, int64_t length,
                    int64_t ways_out, size_t first, size_t count) {
    size_t end = first + count;
    if (count == 1) {
        extend(search, last, unvisited, length, ways_out);
    } else {
        const struct road *road = tsp_roads_from(&search->map, *last);
        int64_t committed = length + bound(search, unvisited, ways_out);
        size_t each = count / (search->map.towns - 1 - (size_t)(last - search->path.tour));
        for (; search->path.task < end && road->length < search->limit - committed; road++) {
            if (!(unvisited & road->bit))
                continue;
            if (search->path.task < first + each) {
                last[1] = (uint8_t)road->to;
                descend(search, last + 1, unvisited ^ road->bit, length + road->length,
                        ways_out - tsp_way_out(&search->map, road->to), first, each);
            }
            first += each;
        }
    }
    if (search->path.task < end)
        search->path.task = draw(search->next_task, end);
}

static void work(void *argument) {
    struct cluster *cluster = argument;
    struct search search = {
        .map = cluster->map, &cluster->news, cluster->next_task, cluster->use_trees};
    uint32_t unvisited = 0;
    int64_t ways_out = 0;
    for (size_t town = 1; town < search.map.towns; town++) {
        unvisited |= UINT32_C(1) << town;
        ways_out += tsp_way_out(&search.map, town);
    }
    search.path.task = draw(search.next_task, 0);
    if (search.path.task >= cluster->tasks)
        return;
    exchange_news(&search, NULL);
    descend(&search, search.path.tour, unvisited, 0, ways_out, 0, cluster->tasks);
}

static void write_result(struct tsp *job, const struct tsp *copy, const struct record *best) {
    int32_t tour[TSP_MOST_TOWNS];
    for (size_t i = 0; i < TSP_MOST_TOWNS; i++)
        tour[i] = best->tour[i];
    ant_dma_copy(copy->tour, tour, (size_t)copy->towns * sizeof *tour);
    ant_dma_copy(&job->length, &best->length, sizeof job->length);
}

static void lead_cluster(void *argument) {
    struct pool *pool = argument;
    struct tsp job;
    ant_dma_copy(&job, pool->job, sizeof job);
    struct cluster cluster = {&pool->next_task, .tasks = 1, .use_trees = job.bound == TSP_MST};
    for (size_t left = (size_t)job.towns - 1;
         left > FEWEST_TOWNS_A_TASK && cluster.tasks < ENOUGH_TASKS; left--)
        cluster.tasks *= left;

    tsp_map_open(&cluster.map, &job);
    tsp_news_open(&cluster.news);
    ant_on_cluster(work, &cluster);
    tsp_news_close(&cluster.news);
    tsp_map_close(&cluster.map);
    if (ant_cluster() == 0)
        write_result(pool->job, &job, &cluster.news.best);
}

void tsp_run(struct tsp *job) {
    ant_on_clusters(lead_cluster, &(struct pool){.job = job});
}
