#include "memory/coherence.h"

#include "memory/dram.h"
#include "memory/snoop.h"

enum { MESSAGE_BYTES = 8 }; /* of an invalidation, or its acknowledgement */

static bool distributed;
static uint64_t *trackers; /* the hub's: when each is free */

void coherence_init(void) {
    distributed = hierarchy.l2_is_sliced || model.chip.coherence_protocol == PROTOCOL_DISTRIBUTED;
    trackers = alloc_zeroed(model.chip.coherence_trackers + 1, sizeof *trackers);
    snoop_init();
}

/* Requests that conflict come in the order of time. A hart that has run ahead may make others
 * early, and they must not hold up a request from before them. */
static uint64_t await_line(const struct directory_entry *entry, const struct request *request,
                           uint64_t time) {
    return entry->free_at > time && entry->free_at - entry->lead <= request->asked_at
               ? entry->free_at
               : time;
}

static void hold_line(struct directory_entry *entry, const struct request *request,
                      uint64_t until) {
    entry->free_at = until;
    entry->lead = (uint32_t)min_u64(until - request->asked_at, UINT32_MAX);
}

static struct probe probe_for(const struct request *request, uint64_t arrival) {
    return (struct probe){request->line, arrival, .invalidates = request->write};
}

/* `home` sends one invalidation a cycle. Returns when the requester has every acknowledgement. */
static uint64_t invalidate_sharers(const struct request *request, unsigned home, uint64_t time) {
    unsigned here = request->hart->cluster;
    uint64_t done = time;
    uint64_t sharers[DIRECTORY_MAX_WORDS] = {0};
    directory_holders(hierarchy.agents, request->line, sharers);
    each_holder (sharer, sharers, hierarchy.agents->words) {
        if (sharer == agent_of(request->hart))
            continue;
        unsigned there = cluster_of_agent(sharer);
        uint64_t at =
            network_send(home, there, time++, MESSAGE_BYTES) + network_one_way(home, there);
        at = hierarchy_revoke(sharer, probe_for(request, at));
        at = network_send(there, here, at, MESSAGE_BYTES) + network_one_way(there, here);
        done = max_u64(done, at);
        request->hart->counts[HAL_INVALIDATIONS]++;
    }
    return done;
}

static uint64_t send_line(unsigned from, unsigned to, uint64_t time) {
    return network_send(from, to, time, model.chip.cache_line) + network_one_way(from, to);
}

/* Returns when the home's slice has the line. */
static uint64_t read_slice(const struct request *request, unsigned home, uint64_t time) {
    time += model.chip.l2_latency;
    bool hit = hierarchy_l2_lookup(home, request->line);
    request->hart->counts[hit ? HAL_L2_HITS : HAL_L2_MISSES]++;
    if (hit)
        return time;
    uint64_t done = dram_read(home, request->line, time);
    done = max_u64(done, hierarchy_l2_fill(home, request->line, false, time));
    hold_line(directory_entry(hierarchy.agents, request->line), request, done);
    return done;
}

/* The sharer that serves a clean line: the next after the requester's, so that they share the work.
 */
static unsigned peer_with(const struct request *request) {
    unsigned words = hierarchy.agents->words;
    uint64_t peers[DIRECTORY_MAX_WORDS] = {0};
    directory_holders(hierarchy.agents, request->line, peers);
    unsigned peer = directory_next(peers, words, agent_of(request->hart));
    return peer < words * 64 ? peer : directory_next(peers, words, 0);
}

static inline uint64_t read_clean(const struct request *request, unsigned home, uint64_t time) {
    unsigned here = request->hart->cluster;
    if (hierarchy.l2_is_sliced)
        return send_line(home, here, read_slice(request, home, time));
    /* L2s serve each other. An L1 serves only a writer, which has to reach it anyway. */
    if (!(hierarchy.l2_is_agent || request->write) ||
        !directory_entry(hierarchy.agents, request->line)->copies)
        return dram_read(here, request->line, time);
    unsigned there = cluster_of_agent(peer_with(request));
    return send_line(there, here, time + network_one_way(home, there));
}

/* The owner sends the line straight to the requester. For a reader it also writes it back. */
static uint64_t forward(const struct request *request, unsigned home, uint64_t time) {
    struct directory_entry *entry = directory_entry(hierarchy.agents, request->line);
    unsigned there = cluster_of_agent(entry->holders);
    time += network_one_way(home, there);
    time = hierarchy_revoke(entry->holders, probe_for(request, time));
    request->hart->counts[HAL_INVALIDATIONS] += request->write;

    uint64_t done = send_line(there, request->hart->cluster, time);
    hold_line(entry, request,
              request->write ? done
                             : max_u64(done, hierarchy_write_back(there, request->line, time)));
    return done;
}

/* A hub serves each request from DRAM, once the other caches have answered its probe. */
static uint64_t broadcast(const struct request *request, uint64_t time) {
    const struct chip *chip = &model.chip;
    struct directory_entry *entry = directory_entry(hierarchy.agents, request->line);
    unsigned here = request->hart->cluster;
    uint64_t *tracker = trackers;
    for (unsigned i = 1; i < chip->coherence_trackers; i++)
        tracker = trackers[i] < *tracker ? &trackers[i] : tracker;

    uint64_t trip = network_one_way(here, here);
    time += snoop_settle(request->hart, request->asked_at);
    time = max_u64(await_line(entry, request, time + trip), *tracker);
    time = snoop_all(request->hart, time + trip) - trip;
    if (entry->dirty) {
        unsigned there = cluster_of_agent(entry->holders);
        time = hierarchy_revoke(entry->holders, probe_for(request, time + trip)) - trip;
        request->hart->counts[HAL_INVALIDATIONS] += request->write;
        time = dram_write(there, request->line, time + chip->cache_writeback) + chip->dram_latency;
    } else if (request->write && directory_has_others(entry, request->hart->index)) {
        /* coherence.latency covers a probe's own trips */
        time = invalidate_sharers(request, here, time) - 2 * trip;
    }
    time = dram_read(here, request->line, time + chip->coherence_latency);
    hold_line(entry, request, time);
    *tracker = chip->coherence_trackers ? time : 0;
    snoop_note_miss(request->hart, time + trip);
    return time + trip;
}

/* A transaction between agents. `has_copy` is the agent's. */
static inline uint64_t transact(const struct request *request, bool has_copy, uint64_t time) {
    struct directory_entry *entry = directory_entry(hierarchy.agents, request->line);
    unsigned here = request->hart->cluster;
    unsigned home = here;
    if (distributed) {
        home = home_of(request->line);
        time += network_one_way(here, home);
    }
    time = await_line(entry, request, time) + model.chip.coherence_latency;
    if (entry->dirty)
        return forward(request, home, time);

    uint64_t done = has_copy ? time : read_clean(request, home, time);
    if (request->write) {
        if (entry->copies)
            done = max_u64(done, invalidate_sharers(request, home, time));
        hold_line(entry, request, done);
    }
    return done;
}

/* Gets the line into an L2 that is an agent. */
static uint64_t request_l2(const struct request *request, uint64_t time) {
    struct directory_entry *entry = directory_entry(&hierarchy.l2_directory, request->line);
    unsigned l2 = agent_of(request->hart);
    bool hit = hierarchy_l2_lookup(l2, request->line);
    time += model.chip.l2_latency;
    if (hit && (!request->write || entry->copies == 1)) {
        request->hart->counts[HAL_L2_HITS]++;
        time = await_line(entry, request, time);
    } else {
        request->hart->counts[HAL_L2_MISSES]++;
        uint64_t done = transact(request, hit, time);
        time = max_u64(done, hierarchy_l2_fill(l2, request->line, false, time));
    }
    entry->dirty |= request->write;
    return time;
}

/* The other L1s below a cluster's L2 answer it together, in the time of another access to it. */
static uint64_t probe_siblings(const struct request *request, uint64_t time) {
    struct probe probe = probe_for(request, time + model.chip.l2_latency);
    uint64_t harts[DIRECTORY_MAX_WORDS] = {0};
    directory_holders(&hierarchy.l1_directory, request->line, harts);
    each_holder (hart, harts, hierarchy.l1_directory.words) {
        if (hart == request->hart->index)
            continue;
        time = max_u64(time, hierarchy_revoke_l1(hart, probe));
        request->hart->counts[HAL_INVALIDATIONS] += request->write;
    }
    hold_line(directory_entry(&hierarchy.l2_directory, request->line), request, time);
    return time;
}

uint64_t coherence_request(const struct request *request, uint64_t time) {
    if (model.chip.coherence_protocol == PROTOCOL_BROADCAST)
        return broadcast(request, time);
    if (!hierarchy.l2_is_agent)
        return transact(request, request->has_copy, time);
    time = request_l2(request, time);
    if (coherence_conflicts(request->hart, request->line, request->write))
        time = probe_siblings(request, time);
    return time;
}

uint64_t coherence_prefetch_l2(struct hart *hart, uint64_t line, uint64_t time) {
    struct request request = {hart, line, .asked_at = time};
    if (hierarchy.l2_is_agent)
        return request_l2(&request, time);
    uint64_t trip = network_one_way(hart->cluster, home_of(line));
    return read_slice(&request, home_of(line), time + trip) + trip;
}
