/* Each cluster has a range of the cells. They stay in its scratch if they fit; otherwise each stage
 * takes them in chunks, and fetches the next during this one. The harts take turns at small
 * batches, and send each batch's new gas to DRAM, where other chunks find their neighbours. */
#include "apps/helpers/scratch.h"
#include "apps/rodinia/cfd/flux.h"

enum { BATCH = 16 };

/* Density 1.4 and pressure 1, so that sound has speed 1, at Mach 1.2 along x. */
#define FAR_FIELD ((struct cfd_state){{1.4F, 1.68F, 0, 0, 3.508F}})

/* A blast is gas at rest, with twice the density and pressure in the first eighth of the cells. */
static struct cfd_state initial_state(const struct cfd *job, size_t cell) {
    float factor = cell < (job->cells + 7) / 8 ? 2 : 1;
    return job->start == CFD_BLAST ? (struct cfd_state){{1.4F * factor, 0, 0, 0, 2.5F * factor}}
                                   : FAR_FIELD;
}

struct cluster {
    struct cfd job;
    struct range cells;
    size_t max; /* cells of a chunk */
    bool resident;
    struct cfd_chunk chunks[2];
    struct cfd_gas *next;
    ant_dma_t fetches[3];
};

static struct range chunk_from(const struct cluster *cluster, size_t first) {
    return (struct range){first, smaller(first + cluster->max, cluster->cells.end)};
}

static void fetch(struct cluster *cluster, const struct cfd_chunk *chunk, size_t first,
                  const struct cfd_stage *stage) {
    const struct cfd *job = &cluster->job;
    size_t count = extent_of(chunk_from(cluster, first));
    ant_dma_start(&cluster->fetches[0], chunk->mesh, job->mesh + first, count * sizeof *job->mesh);
    ant_dma_start(&cluster->fetches[1], chunk->gas, stage->all + first, count * sizeof *stage->all);
    if (stage->number)
        ant_dma_start(&cluster->fetches[2], chunk->step_data, job->step_data + first,
                      count * sizeof *job->step_data);
}

/* All harts call it, and the first fetches. After the barrier, the other buffers are free. */
static void await_chunk(struct cluster *cluster, size_t turn, struct range cells,
                        const struct cfd_stage *stage) {
    bool fetches = ant_hart_in_cluster() == 0;
    if (fetches && cells.first == cluster->cells.first)
        fetch(cluster, &cluster->chunks[turn], cells.first, stage);
    for (size_t i = 0; fetches && i < 3; i++)
        ant_dma_wait(&cluster->fetches[i]);
    ant_cluster_barrier();
    if (fetches && cells.end < cluster->cells.end)
        fetch(cluster, &cluster->chunks[!turn], cells.end, stage);
}

static void advance_chunk(const struct cluster *cluster, const struct cfd_chunk *chunk,
                          const struct cfd_stage *stage) {
    size_t count = extent_of(chunk->cells);
    size_t stride = (size_t)ant_cluster_harts(ant_cluster()) * BATCH;
    struct cfd_gas *gas_to = cluster->job.gas[(stage->number + 1) % 2] + chunk->cells.first;
    struct cfd_step_data *step_data_to = cluster->job.step_data + chunk->cells.first;
    ant_dma_t gas = {0};
    ant_dma_t step_data = {0};

    for (size_t i = (size_t)ant_hart_in_cluster() * BATCH; i < count; i += stride) {
        size_t batch = smaller(BATCH, count - i);
        cfd_advance(stage, chunk, (struct range){i, i + batch});
        ant_dma_wait(&gas);
        ant_dma_start(&gas, gas_to + i, stage->next + i, batch * sizeof *gas_to);
        if (!cluster->resident && stage->number % CFD_STAGES == 0) {
            ant_dma_wait(&step_data);
            ant_dma_start(&step_data, step_data_to + i, chunk->step_data + i,
                          batch * sizeof *step_data_to);
        }
    }
    ant_dma_wait(&gas);
    ant_dma_wait(&step_data);
}

static void set_initial_gas(const struct cluster *cluster) {
    struct range room = hart_share(cluster->max);
    struct cfd_gas *gas = cluster->next + room.first;
    for (size_t first = cluster->cells.first + room.first; first < cluster->cells.end;
         first += cluster->max) {
        size_t count = smaller(extent_of(room), cluster->cells.end - first);
        for (size_t i = 0; i < count; i++)
            gas[i] = cfd_gas_of(initial_state(&cluster->job, first + i));
        ant_dma_copy(cluster->job.gas[0] + first, gas, count * sizeof *gas);
    }
}

static void solve_on_hart(void *argument) {
    struct cluster *cluster = argument;
    struct cfd_stage stage = {
        .dt = cluster->job.dt, .far = cfd_gas_of(FAR_FIELD), .next = cluster->next};
    struct cfd_chunk chunks[2] = {cluster->chunks[0], cluster->chunks[1]};

    set_initial_gas(cluster);
    for (; stage.number < cluster->job.steps * CFD_STAGES; stage.number++) {
        ant_barrier();
        stage.all = cluster->job.gas[stage.number % 2];
        size_t turn = 0;
        for (size_t first = cluster->cells.first; first < cluster->cells.end; turn = !turn) {
            chunks[turn].cells = chunk_from(cluster, first);
            if (!cluster->resident || stage.number == 0)
                await_chunk(cluster, turn, chunks[turn].cells, &stage);
            advance_chunk(cluster, &chunks[turn], &stage);
            first = chunks[turn].cells.end;
        }
        if (cluster->resident) {
            struct cfd_gas *old = chunks[0].gas;
            chunks[0].gas = stage.next;
            stage.next = old;
        }
    }
}

static void solve_on_cluster(void *job) {
    struct cluster cluster = {0};
    ant_dma_copy(&cluster.job, job, sizeof cluster.job);
    cluster.cells = cluster_share(cluster.job.cells, ant_cluster());

    size_t room = ant_heap_info(ANT_CLUSTER).available;
    size_t count = larger(extent_of(cluster.cells), 1);
    size_t in_chunk =
        sizeof(struct cfd_cell) + sizeof(struct cfd_step_data) + sizeof(struct cfd_gas);
    cluster.resident = count <= room / (in_chunk + sizeof *cluster.next);
    size_t sets = cluster.resident ? 1 : 2;
    size_t each = sets * in_chunk + sizeof *cluster.next;
    cluster.max = divide_up(count, divide_up(count, larger(room / each, BATCH)));

    cluster.next = scratch_or_dram(cluster.max * each);
    void *free = cluster.next + cluster.max;
    for (struct cfd_chunk *chunk = cluster.chunks; chunk < cluster.chunks + sets; chunk++) {
        chunk->gas = free;
        chunk->step_data = (struct cfd_step_data *)(chunk->gas + cluster.max);
        chunk->mesh = (struct cfd_cell *)(chunk->step_data + cluster.max);
        free = chunk->mesh + cluster.max;
    }
    ant_on_cluster(solve_on_hart, &cluster);
    ant_free(cluster.next);
}

void cfd_run(const struct cfd *job) {
    ant_on_clusters(solve_on_cluster, (void *)job);
}
