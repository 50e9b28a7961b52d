#include "apps/rodinia/hotspot/zone.h"

enum { UNROLL = 8 };

/* Moves along a row. */
struct cursor {
    const double *north, *at, *south, *heat;
    double *to;
    double west, self;
};

static inline __attribute__((always_inline)) void
step_cells(const struct hotspot_weights *weights, struct cursor *cursor, size_t count, bool edge) {
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        double east = edge ? cursor->self : cursor->at[i + 1];
        cursor->to[i] = hotspot_cell(weights, cursor->heat[i], cursor->self, cursor->west + east,
                                     cursor->north[i] + cursor->south[i]);
        cursor->west = cursor->self;
        cursor->self = east;
    }
    cursor->north += count;
    cursor->at += count;
    cursor->south += count;
    cursor->heat += count;
    cursor->to += count;
}

static void step_run(const struct zone *zone, size_t y, size_t x, size_t count) {
    struct hotspot_weights weights = zone->job.weights;
    size_t stride = extent_of(zone->whole.columns), index = zone_index(zone, y, x);
    const double *at = zone->now + index;
    struct cursor cursor = {.north = y > 0 ? at - stride : at,
                            .at = at,
                            .south = y + 1 < zone->job.rows ? at + stride : at,
                            .heat = zone->heat + index,
                            .to = zone->next + index,
                            .west = x > 0 ? at[-1] : *at,
                            .self = *at};
    bool to_edge = x + count == zone->job.columns;
    size_t inner = count - to_edge;
    for (const double *end = at + inner / UNROLL * UNROLL; cursor.at != end;)
        step_cells(&weights, &cursor, UNROLL, false);
    if (inner & 4)
        step_cells(&weights, &cursor, 4, false);
    if (inner & 2)
        step_cells(&weights, &cursor, 2, false);
    if (inner & 1)
        step_cells(&weights, &cursor, 1, false);
    if (to_edge)
        step_cells(&weights, &cursor, 1, true);
}

/* A hart's share is a run of cells in reading order. */
static void step_share(const struct zone *zone, struct patch area) {
    size_t width = extent_of(area.columns);
    struct range share = hart_share(extent_of(area.rows) * width);
    size_t y = area.rows.first + share.first / width, x = share.first % width;
    for (size_t left = extent_of(share); left; y++, x = 0) {
        size_t count = smaller(left, width - x);
        step_run(zone, y, area.columns.first + x, count);
        left -= count;
    }
}

static void turn_power_to_heat(const struct zone *zone) {
    struct hotspot_weights weights = zone->job.weights;
    struct range share = hart_share(extent_of(zone->whole.rows) * extent_of(zone->whole.columns));
#pragma GCC unroll 4
    for (double *cell = zone->heat + share.first; cell != zone->heat + share.end; cell++)
        *cell = hotspot_heat(&weights, *cell);
}

static void take_steps(void *shared) {
    struct zone zone = *(const struct zone *)shared;
    if (zone.heat_is_power) {
        turn_power_to_heat(&zone);
        ant_cluster_barrier();
    }
    while (zone.steps--) {
        step_share(&zone, zone_grown(&zone, zone.tile, zone.steps));
        zone_swap(&zone);
        if (zone.steps)
            ant_cluster_barrier();
    }
}

void hotspot_advance(struct zone *zone) {
    ant_on_cluster(take_steps, zone);
    zone->heat_is_power = false;
    if (zone->steps % 2)
        zone_swap(zone);
}
