/* The data caches, and the directories that say what is in them. They serve DRAM only, write back,
 * allocate on a write, and share one line size.
 *
 * Coherence is kept between agents. These are the L1s, unless each hart or each cluster has an L2:
 * then they are the L2s, and each includes the L1s below it. A sliced L2 lies behind the directory,
 * a slice in each cluster, and need not include anything. */
#ifndef MODEL_MEMORY_HIERARCHY_H
#define MODEL_MEMORY_HIERARCHY_H

#include "memory/cache.h"
#include "memory/directory.h"
#include "memory/probe.h"

struct hierarchy {
    struct cache l1[MODEL_MAX_HARTS], l2[MODEL_MAX_HARTS];
    struct directory l1_directory, l2_directory;
    const struct directory *agents; /* one of those two */
    bool l2_is_agent, l2_is_sliced;
};

extern struct hierarchy hierarchy __attribute__((visibility("hidden")));

void hierarchy_init(void);

/* A hart's copy becomes clean or invalid. Returns when the hart answers the probe. */
uint64_t hierarchy_revoke_l1(unsigned hart, struct probe probe);
/* The same for an agent, and all below it. */
uint64_t hierarchy_revoke(unsigned agent, struct probe probe);
/* Drops every copy, as DMA has overwritten it. */
void hierarchy_discard(uint64_t line);

/* Whether that L2 has the line, which then becomes the newest of its set. */
bool hierarchy_l2_lookup(unsigned l2, uint64_t line);
/* Puts a line in an L2. Returns when the line that it replaces has left. */
uint64_t hierarchy_l2_fill(unsigned l2, uint64_t line, bool dirty, uint64_t time);
/* Sends an agent's dirty line from that cluster to the L2's slice, or else to DRAM. Returns when it
 * has left. */
uint64_t hierarchy_write_back(unsigned cluster, uint64_t line, uint64_t time);

static inline unsigned agent_of(const struct hart *hart) {
    return hierarchy.l2_is_agent && model.chip.l2_sharing == L2_CLUSTER ? hart->cluster
                                                                        : hart->index;
}

static inline unsigned cluster_of_agent(unsigned agent) {
    return hierarchy.l2_is_agent && model.chip.l2_sharing == L2_CLUSTER
               ? agent
               : model.harts[agent]->cluster;
}

/* The cluster that has a line's slice of the L2, or of a distributed directory. */
static inline unsigned home_of(uint64_t line) {
    return (uint32_t)line % model.layout.clusters;
}

static inline struct cache_set l2_set(unsigned l2, uint64_t line) {
    return cache_set(&hierarchy.l2[l2],
                     hierarchy.l2_is_sliced ? (uint32_t)line / model.layout.clusters : line);
}

#endif
