/* What happens beyond the L1 on a miss: the coherence protocol, the L2 and DRAM.
 *
 * A transaction changes the caches' states at once, and then works out when it ends. Those on one
 * line are serial, but for reads of a clean line, which may overlap each other. A hart keeps the
 * use of its copy until the probe arrives: see probe.h. */
#ifndef MODEL_MEMORY_COHERENCE_H
#define MODEL_MEMORY_COHERENCE_H

#include "memory/hierarchy.h"

struct request {
    struct hart *hart;
    uint64_t line;
    uint64_t asked_at; /* the time of the instruction behind it */
    bool write;
    bool has_copy; /* in its L1, so that it needs only the right to write */
};

void coherence_init(void);

/* Carries out a request that leaves the L1 at `time`, and returns when it is complete. The caller
 * then enters its L1 in the directory. */
uint64_t coherence_request(const struct request *request, uint64_t time);
/* Brings a line that no other cache has to give up as far as the L2. */
uint64_t coherence_prefetch_l2(struct hart *hart, uint64_t line, uint64_t time);

/* Whether another cache would have to give up its copy, or its right to write. */
static inline bool coherence_conflicts(const struct hart *hart, uint64_t line, bool write) {
    const struct directory_entry *l1 = directory_entry(&hierarchy.l1_directory, line);
    if ((write || l1->dirty) && directory_has_others(l1, hart->index))
        return true;
    if (!hierarchy.l2_is_agent)
        return false;
    const struct directory_entry *l2 = directory_entry(&hierarchy.l2_directory, line);
    return (write || l2->dirty) && directory_has_others(l2, agent_of(hart));
}

#endif
