#include "apps/rodinia/bfs/bfs.h"

static struct bfs job;
static double degree;
static int64_t seed;

static const ant_parameter_t parameters[] = {
    {"nodes", "of the graph", "512 65536 262144 1000000 4000000 16000000",
     .integer = &job.graph.rows, .min = 1, .max = SPARSE_MAX_ROWS, .from_input = true},
    {"degree", "the mean number of arcs that leave a node", "6", .real = &degree,
     .max = SPARSE_MAX_ENTRIES, .from_input = true},
    {"source", "a node, from 0; with INPUT, the file's own unless given", "0",
     .integer = &job.source, .max = SPARSE_MAX_ROWS - 1},
    ANT_SEED_PARAMETER(seed),
    {0},
};

static const ant_array_t *given_source(void) {
    return ant_app_input(SPARSE_ARRAYS, ANT_U32);
}

static void read(void) {
    sparse_read(&job.graph);
    if (job.graph.rows != job.graph.columns || given_source()->rows * given_source()->columns != 1)
        ant_app_refuse("the input must be a square pattern and one source");
    degree = (double)job.graph.entries / (double)job.graph.rows;
}

static void refuse_stray_source(void) {
    if (job.source >= job.graph.rows)
        ant_app_refuse("source=%lld: the nodes are 0 to %lld", (long long)job.source,
                       (long long)job.graph.rows - 1);
}

static uint64_t plan(void) {
    refuse_stray_source();
    if (!given_source()) {
        job.graph.columns = job.graph.rows;
        job.graph.entries = (int64_t)(degree * (double)job.graph.rows);
    }
    /* The distances and the queue, and the check's own. */
    return sparse_plan(&job.graph) + 4 * (uint64_t)job.graph.rows * sizeof(uint32_t);
}

/* An even share of the arcs would start each node at a mark. It starts at random before the next.
 */
static uint32_t first_arc(uint64_t node) {
    uint64_t nodes = (uint64_t)job.graph.rows;
    uint64_t arcs = (uint64_t)job.graph.entries;
    uint64_t mark = arcs * node / nodes;
    uint64_t gap = arcs * (node + 1) / nodes - mark;
    if (node == 0 || node == nodes || gap == 0)
        return (uint32_t)mark;
    return (uint32_t)(mark + ant_random((uint64_t)seed, arcs + node) % gap);
}

static void generate(size_t node) {
    job.graph.starts[node] = first_arc(node);
    for (size_t arc = job.graph.starts[node], end = first_arc(node + 1); arc < end; arc++)
        job.graph.indices[arc] =
            (uint32_t)(ant_random((uint64_t)seed, arc) % (uint64_t)job.graph.rows);
}

static void setup(void) {
    if (given_source() && !ant_app_given("source"))
        job.source = *(uint32_t *)given_source()->data;
    refuse_stray_source();
    size_t nodes = (size_t)job.graph.rows;
    sparse_setup(&job.graph, generate);
    job.distances = ant_app_alloc(nodes, sizeof *job.distances);
    job.queue = ant_app_alloc(nodes, sizeof *job.queue);
    ant_app_output((ant_array_t){ANT_I32, nodes, 1, job.distances});
}

static void run(void) {
    bfs_run(&job);
}

static bool check(void) {
    return bfs_check(&job);
}

ANT_APP(bfs, .summary = "breadth-first search, by levels",
        .check_summary = "every distance against a serial search", .parameters = parameters,
        .input = "graph", .output = "integers", .read = read, .plan = plan, .setup = setup,
        .run = run, .check = check);
