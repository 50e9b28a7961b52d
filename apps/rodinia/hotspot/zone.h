/* A tile of the grid in a cluster's scratch, with a ghost zone of its neighbours' cells around it.
 * Each step invalidates the outermost ring, so a zone that is n cells deep lasts for n steps. */
#ifndef APPS_RODINIA_HOTSPOT_ZONE_H
#define APPS_RODINIA_HOTSPOT_ZONE_H

#include "apps/helpers/patch.h"
#include "apps/rodinia/hotspot/cell.h"

struct zone {
    struct hotspot job;
    struct patch tile, whole; /* in the grid */
    size_t steps;             /* to take now */

    /* Each holds `whole`, row by row. */
    double *now, *next, *heat;
    bool heat_is_power; /* as it was fetched */
};

/* With that many more cells on each side, as far as the grid goes. */
static inline struct patch zone_grown(const struct zone *zone, struct patch patch, size_t by) {
    return (struct patch){
        {larger(patch.rows.first, by) - by, smaller(patch.rows.end + by, zone->job.rows)},
        {larger(patch.columns.first, by) - by, smaller(patch.columns.end + by, zone->job.columns)}};
}

static inline size_t zone_index(const struct zone *zone, size_t y, size_t x) {
    return (y - zone->whole.rows.first) * extent_of(zone->whole.columns) + x -
           zone->whole.columns.first;
}

static inline void zone_swap(struct zone *zone) {
    double *old = zone->now;
    zone->now = zone->next;
    zone->next = old;
}

/* Takes the steps on the cluster's harts, and leaves the tile in `now`. */
void hotspot_advance(struct zone *zone);

#endif
