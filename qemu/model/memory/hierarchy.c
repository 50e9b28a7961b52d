#include "memory/hierarchy.h"

#include "memory/dram.h"

struct hierarchy hierarchy;

void hierarchy_init(void) {
    const struct chip *chip = &model.chip;
    const struct hal_device_chip *layout = &model.layout;
    hierarchy.l2_is_sliced = chip->l2_size && chip->l2_sharing == L2_SLICED;
    hierarchy.l2_is_agent = chip->l2_size && !hierarchy.l2_is_sliced;
    hierarchy.agents = hierarchy.l2_is_agent ? &hierarchy.l2_directory : &hierarchy.l1_directory;

    for (unsigned i = 0; i < layout->harts; i++)
        hierarchy.l1[i] = cache_of(chip->cache_size, chip->cache_line, chip->cache_ways);
    directory_init(&hierarchy.l1_directory, layout->harts);

    unsigned l2s =
        chip->l2_sharing == L2_PRIVATE ? layout->harts : layout->clusters + layout->io_clusters;
    for (unsigned i = 0; i < l2s && chip->l2_size; i++)
        hierarchy.l2[i] = cache_of(chip->l2_size, chip->cache_line, chip->l2_ways);
    if (hierarchy.l2_is_agent)
        directory_init(&hierarchy.l2_directory, l2s);
}

static struct probe eviction(uint64_t line) {
    return (struct probe){.line = line, .invalidates = true, .evicts = true};
}

uint64_t hierarchy_revoke_l1(unsigned hart, struct probe probe) {
    struct cache_set set = cache_set(&hierarchy.l1[hart], probe.line);
    struct directory_entry *entry = directory_entry(&hierarchy.l1_directory, probe.line);
    uint64_t answer = probe.evicts ? 0 : probe_send(hart, probe, entry->dirty);
    if (probe.invalidates) {
        cache_invalidate(set, probe.line, !probe.evicts);
        directory_remove(&hierarchy.l1_directory, probe.line, hart);
    } else {
        *cache_way(set, probe.line) &= ~(uint64_t)TAG_DIRTY;
        entry->dirty = false;
    }
    return answer;
}

/* An L2 that is an agent keeps its dirty bits in the directory. */
uint64_t hierarchy_revoke(unsigned agent, struct probe probe) {
    if (!hierarchy.l2_is_agent)
        return hierarchy_revoke_l1(agent, probe);

    uint64_t answer = probe.arrival;
    uint64_t harts[DIRECTORY_MAX_WORDS] = {0};
    directory_holders(&hierarchy.l1_directory, probe.line, harts);
    each_holder (hart, harts, hierarchy.l1_directory.words)
        if (agent_of(model.harts[hart]) == agent)
            answer = max_u64(answer, hierarchy_revoke_l1(hart, probe));
    if (probe.invalidates) {
        cache_invalidate(l2_set(agent, probe.line), probe.line, false);
        directory_remove(&hierarchy.l2_directory, probe.line, agent);
    }
    directory_entry(&hierarchy.l2_directory, probe.line)->dirty = false;
    return answer;
}

void hierarchy_discard(uint64_t line) {
    if (hierarchy.l2_is_sliced)
        cache_invalidate(l2_set(home_of(line), line), line, false);
    if (!directory_entry(hierarchy.agents, line)->copies)
        return;
    uint64_t agents[DIRECTORY_MAX_WORDS] = {0};
    directory_holders(hierarchy.agents, line, agents);
    each_holder (agent, agents, hierarchy.agents->words)
        hierarchy_revoke(agent, eviction(line));
}

bool hierarchy_l2_lookup(unsigned l2, uint64_t line) {
    struct cache_set set = l2_set(l2, line);
    uint64_t *way = cache_way(set, line);
    if (!tag_holds(*way, line))
        return false;
    cache_promote(set, way, *way);
    return true;
}

uint64_t hierarchy_l2_fill(unsigned l2, uint64_t line, bool dirty, uint64_t time) {
    struct cache_set set = l2_set(l2, line);
    uint64_t *way = cache_way(set, line);
    if (tag_holds(*way, line)) { /* a write-back is no use of the line, so it keeps its place */
        *way |= dirty ? TAG_DIRTY : 0;
        return time;
    }
    uint64_t victim = cache_promote(set, way, tag_of(line, TAG_VALID | (dirty ? TAG_DIRTY : 0)));
    if (hierarchy.l2_is_sliced)
        return victim & TAG_DIRTY ? dram_write(l2, tag_line(victim), time) : time;

    directory_add(&hierarchy.l2_directory, line, l2, dirty);
    if (!(victim & TAG_VALID))
        return time;
    if (directory_entry(&hierarchy.l2_directory, tag_line(victim))->dirty)
        time = dram_write(cluster_of_agent(l2), tag_line(victim), time);
    hierarchy_revoke(l2, eviction(tag_line(victim)));
    return time;
}

uint64_t hierarchy_write_back(unsigned cluster, uint64_t line, uint64_t time) {
    if (!hierarchy.l2_is_sliced)
        return dram_write(cluster, line, time);
    time = network_send(cluster, home_of(line), time, model.chip.cache_line);
    return hierarchy_l2_fill(home_of(line), line, true, time);
}
