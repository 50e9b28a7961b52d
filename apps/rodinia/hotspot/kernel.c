/* Each cluster takes a patch of the grid, and the clusters synchronise once in `ghost` steps. A
 * patch that fits in scratch stays there, and only its rim and its ghost zone go through DRAM. A
 * larger one is cut into tiles, which come and go in every round. */
#include "apps/helpers/collective.h"
#include "apps/rodinia/hotspot/zone.h"

enum { SIDES = 4 };

struct cluster {
    struct zone zone;
    struct patch patch;
    size_t down, across; /* its tiles */
    const double *from;  /* this round's grids */
    double *to;
    ant_dma_t fetches[SIDES], stores[SIDES];
};

static void fetch(const struct zone *zone, ant_dma_t *dma, double *buffer, const double *grid,
                  struct patch part) {
    patch_fetch(dma, buffer + zone_index(zone, part.rows.first, part.columns.first),
                extent_of(zone->whole.columns), grid, zone->job.columns, part);
}

static void store(const struct zone *zone, ant_dma_t *dma, double *grid, struct patch part) {
    patch_store(dma, zone->now + zone_index(zone, part.rows.first, part.columns.first),
                extent_of(zone->whole.columns), grid, zone->job.columns, part);
}

static void wait_for(ant_dma_t *dmas) {
    for (int side = 0; side < SIDES; side++)
        ant_dma_wait(&dmas[side]);
}

/* One of the four rectangles that lie between two patches. */
static struct patch frame_side(struct patch outer, struct patch inner, int side) {
    switch (side) {
    case 0:
        return (struct patch){{outer.rows.first, inner.rows.first}, outer.columns};
    case 1:
        return (struct patch){{inner.rows.end, outer.rows.end}, outer.columns};
    case 2:
        return (struct patch){inner.rows, {outer.columns.first, inner.columns.first}};
    default:
        return (struct patch){inner.rows, {inner.columns.end, outer.columns.end}};
    }
}

/* What is in no other cluster's ghost zone, along a side of the grid of that length. */
static struct range core_of(struct range range, size_t ghost, size_t length) {
    size_t first = range.first ? smaller(range.first + ghost, range.end) : 0;
    return (struct range){first,
                          range.end < length ? larger(range.end, first + ghost) - ghost : length};
}

static void load_tile(struct cluster *cluster, struct patch tile) {
    struct zone *zone = &cluster->zone;
    zone->tile = tile;
    zone->whole = zone_grown(zone, tile, zone->job.ghost);
    zone_swap(zone); /* the tile before is still on its way out */
    fetch(zone, &cluster->fetches[0], zone->now, cluster->from, zone->whole);
    fetch(zone, &cluster->fetches[1], zone->heat, zone->job.power, zone->whole);
    zone->heat_is_power = true;
}

static void advance(struct cluster *cluster) {
    wait_for(cluster->fetches);
    wait_for(cluster->stores);
    hotspot_advance(&cluster->zone);
}

static void resident_round(struct cluster *cluster, bool first, bool last) {
    struct zone *zone = &cluster->zone;
    struct patch patch = cluster->patch;
    if (first)
        load_tile(cluster, patch);
    else
        for (int side = 0; side < SIDES; side++)
            fetch(zone, &cluster->fetches[side], zone->now, cluster->from,
                  frame_side(zone->whole, patch, side));
    advance(cluster);

    struct patch core = {core_of(patch.rows, zone->job.ghost, zone->job.rows),
                         core_of(patch.columns, zone->job.ghost, zone->job.columns)};
    if (last)
        store(zone, cluster->stores, cluster->to, patch);
    else
        for (int side = 0; side < SIDES; side++)
            store(zone, &cluster->stores[side], cluster->to, frame_side(patch, core, side));
}

static void streamed_round(struct cluster *cluster) {
    for (size_t i = 0; i < cluster->down * cluster->across; i++) {
        struct patch tile = {
            nth_part(cluster->patch.rows, i / cluster->across, cluster->down),
            nth_part(cluster->patch.columns, i % cluster->across, cluster->across)};
        load_tile(cluster, tile);
        advance(cluster);
        store(&cluster->zone, cluster->stores, cluster->to, tile);
    }
}

/* Cuts the patch until a tile and its zone fit in scratch, and returns their cells. */
static size_t cut_patch(struct cluster *cluster) {
    size_t room = ant_heap_info(ANT_CLUSTER).available / (HOTSPOT_BUFFERS * sizeof(double));
    size_t ghost = cluster->zone.job.ghost;
    struct patch reach = zone_grown(&cluster->zone, cluster->patch, ghost);
    cluster->down = cluster->across = 1;
    for (;;) {
        size_t height = divide_up(extent_of(cluster->patch.rows), cluster->down);
        size_t width = divide_up(extent_of(cluster->patch.columns), cluster->across);
        size_t cells = smaller(height + 2 * ghost, extent_of(reach.rows)) *
                       smaller(width + 2 * ghost, extent_of(reach.columns));
        if (cells <= room || height * width <= 1)
            return cells;
        if (height >= width)
            cluster->down++;
        else
            cluster->across++;
    }
}

static void lead_cluster(void *argument) {
    struct cluster cluster = {0};
    struct zone *zone = &cluster.zone;
    struct hotspot *job = &zone->job;
    ant_dma_copy(job, argument, sizeof *job);
    job->ghost = smaller(job->ghost, job->steps);
    cluster.patch = cluster_patch(job->rows, job->columns, job->ghost, job->ghost);
    bool idle = !extent_of(cluster.patch.rows) || !extent_of(cluster.patch.columns);
    size_t cells = idle ? 0 : cut_patch(&cluster);
    zone->heat = ant_app_scratch(HOTSPOT_BUFFERS * cells * sizeof(double));
    zone->now = zone->heat + cells;
    zone->next = zone->now + cells;

    cluster.from = job->start;
    for (size_t left = job->steps; left; cluster.from = cluster.to) {
        bool first = left == job->steps;
        cluster.to = divide_up(left, job->ghost) % 2 ? job->out : job->spare;
        zone->steps = smaller(left, job->ghost);
        left -= zone->steps;
        if (cluster.down * cluster.across == 1)
            resident_round(&cluster, first, !left);
        else
            streamed_round(&cluster);
        wait_for(cluster.stores);
        if (left)
            leaders_barrier();
    }
    ant_free(zone->heat);
}

void hotspot_ghost_zones(struct hotspot *job) {
    ant_on_clusters(lead_cluster, job);
}
